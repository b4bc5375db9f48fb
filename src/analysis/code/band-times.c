/* Finds when each thread's memory was in each band, once for all threads that share a memory. */
#include "analysis/code/code.h"

#include "analysis/query/selection.h"

typedef struct {
    GArray *spans[HR_N_BANDS];
} Times;

static void times_free(gpointer data)
{
    Times *times = data;
    for (guint band = 0; band < HR_N_BANDS; band++)
        g_array_unref(times->spans[band]);
    g_free(times);
}

/* The socket rows behind a thread's series. */
static GPtrArray *sockets_of(HrRun *run, const HrSeries *series)
{
    const GPtrArray *rows = hr_run_series(run, HR_ROWS_SOCKETS);
    GPtrArray *sockets = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        HrSeries *row = rows->pdata[i];
        if (row == series || (series->row.socket == HR_WHOLE && row->row.node == series->row.node))
            g_ptr_array_add(sockets, row);
    }
    return sockets;
}

static Times *times_new(const HrScope *scope, const HrBands *bands, const HrSeries *series)
{
    g_autoptr(GPtrArray) sockets = sockets_of(scope->query->run, series);
    g_autoptr(GArray) left = g_array_ref(scope->spans);
    Times *times = g_new(Times, 1);
    for (guint band = HR_N_BANDS; band-- > 0;) {
        g_autoptr(GArray) moments = hr_band_moments(bands, sockets, band);
        g_autoptr(GArray) before = g_steal_pointer(&left);
        times->spans[band] = hr_spans_intersect(before, moments);
        left = hr_spans_subtract(before, moments);
    }
    return times;
}

HrBandTimes *hr_band_times_new(const HrScope *scope, GError **error)
{
    HrBands bands;
    if (!hr_query_require(scope->query, HR_NEED_TRAFFIC, error) ||
        !hr_bands_read(scope->query, &bands, error))
        return NULL;

    g_autoptr(HrBandTimes) all = g_new(HrBandTimes, 1);
    all->by_series = g_hash_table_new_full(NULL, NULL, NULL, times_free);
    for (guint band = 0; band < HR_N_BANDS; band++)
        all->thread_spans[band] = g_new0(GArray *, scope->query->run->input->n_threads);

    for (guint i = 0; i < scope->placement->n_selected; i++) {
        guint thread = scope->placement->selected[i];
        const HrSeries *series = scope->placement->series[thread];
        if (!series)
            continue;
        Times *times = g_hash_table_lookup(all->by_series, series);
        if (!times) {
            if (!hr_query_check(scope->query, error))
                return NULL;
            times = times_new(scope, &bands, series);
            g_hash_table_insert(all->by_series, (gpointer)series, times);
        }
        for (guint band = 0; band < HR_N_BANDS; band++)
            all->thread_spans[band][thread] = times->spans[band];
    }
    return g_steal_pointer(&all);
}

void hr_band_times_free(HrBandTimes *times)
{
    for (guint band = 0; band < HR_N_BANDS; band++)
        g_free(times->thread_spans[band]);
    g_hash_table_unref(times->by_series);
    g_free(times);
}

HrSelection *hr_band_select(const HrScope *scope, const HrSelection *selection, HrBand band)
{
    g_autoptr(HrBandTimes) times = hr_band_times_new(scope, NULL);
    if (!times)
        return NULL;

    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) moments = hr_spans_new();
    for (guint thread = 0; thread < scope->query->run->input->n_threads; thread++) {
        GArray *spans = times->thread_spans[band][thread];
        if (spans && g_hash_table_add(added, spans))
            g_array_append_vals(moments, spans->data, spans->len);
    }
    hr_spans_join(moments);
    return hr_selection_narrow(selection, moments);
}
