/* A question put to one or more runs. Every table, plot and report takes one. */
#pragma once

#include "analysis/query/selection.h"
#include "base/options.h"
#include "base/table.h"
#include "model/run.h"

typedef struct {
    HrRun *run;
    HrOptions *options;
} HrQueryRun;

typedef struct {
    guint n_runs; /* 1 or more */
    HrQueryRun *runs;
    HrRun *run;             /* the first, which is the one that most analyses are about */
    HrOptions *options;     /* and its options */
    HrSelection *selection; /* never NULL; each run counts its time from its own start */
    GCancellable *cancellable;
    GPtrArray *study; /* HrRun: what is kept of a scaling study's runs, shared by copies; or NULL */

    /* These are for one table, and copies lack them. */
    gboolean wants_moments; /* findings get their evidence even where that takes another pass */
    gsize most_rows;        /* unless 0, only so many are read, so it may omit the others */
    HrDrain *drain;         /* or NULL */
} HrQuery;

/* A query over the whole run. It holds references to its runs, and copies of their options. */
HrQuery *hr_query_new(HrRun *run, const HrOptions *options);
HrQuery *hr_query_copy(const HrQuery *query);
/* A copy that is about the run at that place, which changes places with the first. It has the
 * same selected times; hr_query_side() gives it its own main loop. */
HrQuery *hr_query_about(const HrQuery *query, guint place);
void hr_query_free(HrQuery *query);

/* Puts a run at a place, which may be the next free one. With NULL options it keeps those that are
 * there or, if it is new, shares the first run's. */
void hr_query_put_run(HrQuery *query, guint place, HrRun *run, const HrOptions *options);
void hr_query_keep_runs(HrQuery *query, guint n_runs);
/* Copies `selection`. */
void hr_query_select(HrQuery *query, const HrSelection *selection);

/* As hr_options_set() and hr_options_text(), for all runs. An option that is true of one run is the
 * first's, and under its name with "-b" the second's. */
gboolean hr_query_set(HrQuery *query, const char *name, const char *text, GError **error);
const char *hr_query_get(const HrQuery *query, const char *name);
/* What it says for those options, as one text that tells a cached value's variants apart. */
char *hr_query_spell(const HrQuery *query, const HrOption *options);

/* Whether any run was generated, which everything saved from it must say. */
gboolean hr_query_is_synthetic(const HrQuery *query);
/* FALSE, with G_IO_ERROR_CANCELLED, once the query is cancelled. */
static inline gboolean hr_query_check(const HrQuery *query, GError **error)
{
    return !g_cancellable_set_error_if_cancelled(query->cancellable, error);
}

/* Whether the table has all the rows that will be read. The next is then counted as omitted. */
static inline gboolean hr_query_omits_row(const HrQuery *query, HrTable *table)
{
    gboolean full = query->most_rows > 0 && table->n_rows >= query->most_rows;
    table->n_omitted += full;
    return full;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrQuery, hr_query_free)
