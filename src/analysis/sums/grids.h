/* A table's sums by place, step of time and row. The more places a grid tells apart, the longer its
 * steps are. */
#pragma once

#include "analysis/sums/adder.h"
#include "analysis/sums/places.h"

typedef struct {
    HrSplit split;
    HrTimeSteps steps;
    guint n_places;
    guint n_rows; /* the table's, and then one for all together */
    guint n_fields;
    double *sums;   /* by place, step, row and field */
    guint8 *filled; /* by place, step and row */
} HrGrid;

typedef struct {
    HrAdder adder;
    guint n_grids; /* none if the table cannot follow a selection */
    HrGrid grids[HR_N_SPLITS];
} HrGrids;

/* The query's time, within its run. It is never empty. */
HrSpan hr_query_time(const HrQuery *query);

/* Whether the table of that name may have grids. */
gboolean hr_grids_offered(const char *name);

/* For the table of that name, which the query gave and which may have been cut short. */
HrGrids *hr_grids_new(const HrQuery *query, const HrThreadPlaces *places, const char *name,
                      const HrTable *table, GError **error);
void hr_grids_free(HrGrids *grids);

/* Sets `fields` to one row's sums over the steps from `first` to before `end`. FALSE if it has none
 * there. */
gboolean hr_grid_sum(const HrGrid *grid, guint place, guint row, guint first, guint end,
                     double fields[HR_MOST_FIELDS]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrGrids, hr_grids_free)
