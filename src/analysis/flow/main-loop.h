/* A run's main loop, and selecting its whole iterations. It is the outermost loop that takes most
 * time: of the MPI calls or, where they form none, of the parallel regions. */
#pragma once

#include "analysis/query/query.h"

typedef struct {
    GArray *iterations; /* the HrSpan of each whole one, in order; never empty */
    /* What an iteration does, in words that outlast an edit: "7 MPI_Isend CommSend". */
    GStrv marks;
} HrMainLoop;

/* Owned by the run. Fails with HR_ERROR_MISSING, saying why, if it has no whole iteration. */
const HrMainLoop *hr_main_loop_get(const HrQuery *query, GError **error);

/* The HrSpan of the iterations that are wholly selected. Fails likewise if there is none. */
GArray *hr_main_loop_iterations(const HrQuery *query, GError **error);

/* Narrows the selected time to those iterations. A selection that is another run's main loop
 * becomes this run's. On failure the query is as it was. */
gboolean hr_main_loop_select(HrQuery *query, GError **error);

/* As hr_query_about(), but where the main loop is selected, the copy has its run's own. */
HrQuery *hr_query_side(const HrQuery *query, guint place, GError **error);

/* Whether the marks of two runs are those of one loop. */
gboolean hr_main_loops_match(const char *const *a, const char *const *b);
