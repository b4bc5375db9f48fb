/* A question put to a run. Every table, plot and report takes one. */
#pragma once

#include "analysis/run.h"
#include "base/options.h"

typedef struct {
    HrRun *run;
    HrRun *other;           /* the second run of a comparison, or NULL */
    HrSelection *selection; /* never NULL */
    GHashTable *options;    /* HrOption name to value, both strings */
    GCancellable *cancellable;
} HrQuery;

/* A query over the whole run, with no options. It holds references to what it points at. */
HrQuery *hr_query_new(HrRun *run);
HrQuery *hr_query_copy(const HrQuery *query);
void hr_query_free(HrQuery *query);

/* Copies `selection`. */
void hr_query_select(HrQuery *query, const HrSelection *selection);

/* A NULL value removes the option. */
void hr_query_set(HrQuery *query, const char *name, const char *value);
const char *hr_query_get(const HrQuery *query, const char *name, const char *fallback);

/* See hr_options_number() and hr_options_choice(). */
gboolean hr_query_number(const HrQuery *query, const char *name, double min, double max,
                         double *value, GError **error);
gboolean hr_query_choice(const HrQuery *query, const char *name, const char *const *choices,
                         guint *value, GError **error);

/* The selected rows' HrSeries. Free the array with g_ptr_array_unref(). */
GPtrArray *hr_query_series(const HrQuery *query, HrRowKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrQuery, hr_query_free)
