/* A run's series: the memory metrics of all its rows, computed when first asked for. */
#pragma once

#include "analysis/memory/rows.h"
#include "analysis/query/query.h"

/* An empty series whose zeroed columns are in the arena. It copies the row's label. */
HrSeries *hr_series_new(HrArena *arena, const HrRow *row, gsize capacity);
void hr_series_free(gpointer data);

/* The HrSeries of all rows of a kind that have values, owned by the run. The first call for a kind
 * takes time, so the window makes it off the main thread. */
const GPtrArray *hr_run_series(HrRun *run, HrRowKind kind);
/* Makes them now, which can be cancelled. */
gboolean hr_query_prepare_series(const HrQuery *query, HrRowKind kind, GError **error);
/* The selected ones, or none if the query is cancelled before they are made. Free the array with
 * g_ptr_array_unref(). */
GPtrArray *hr_query_series(const HrQuery *query, HrRowKind kind);

/* The selected socket under most stress in those times or, without curves, with most traffic; and
 * its sums. NULL if none has readings there. */
const HrSeries *hr_busiest_socket(const HrQuery *query, const GArray *spans, HrSums *sums);

#define HR_PER_CHANNEL_OPTION                                                                      \
    {                                                                                              \
        "per-channel", NULL, N_("One row per memory channel, not per socket")                      \
    }

/* Sockets or, with that option, channels. */
static inline HrRowKind hr_rows_asked(const HrQuery *query)
{
    return hr_query_get(query, "per-channel") ? HR_ROWS_CHANNELS : HR_ROWS_SOCKETS;
}

/* Fails with HR_ERROR_MISSING, saying why, unless the run has sockets' or links' series. */
gboolean hr_run_require_series(HrRun *run, HrRowKind kind, GCancellable *cancellable,
                               GError **error);

/* All notices about the input, mapping, platforms and readings. Free with g_ptr_array_unref(). */
HrNotices *hr_run_notices(HrRun *run);
