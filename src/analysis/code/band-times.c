/* Finds when each thread's memory was in each band, once for all threads that share a memory. */
#include "analysis/code/code.h"

#include "analysis/query/selection.h"

typedef struct {
    GArray *spans[HR_N_BANDS];
    double chosen; /* the threads' time that hr_band_select() has counted */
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
    Times *times = g_new0(Times, 1);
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
        const HrSeries *series = hr_placement_series(scope->placement)[thread];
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

static double time_within(const HrScope *scope, guint thread, const GArray *spans,
                          HrGrouping grouping, const guint32 *marks)
{
    if (!marks)
        return (double)hr_spans_length(spans, HR_TIME_END);
    HrTally tallies[2] = {0};
    HrMeter meter;
    hr_meter_init(&meter, NULL, spans);
    hr_profile_thread(scope, grouping, thread, &meter, marks, tallies);
    return tallies[1].exposure.time;
}

/* Whether all memories are in the band exactly when one of them is. */
static gboolean all_agree(const HrBandTimes *times, HrBand band, const GArray *spans)
{
    GHashTableIter iter;
    gpointer value;
    g_hash_table_iter_init(&iter, times->by_series);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        const GArray *other = ((const Times *)value)->spans[band];
        if (other->len != spans->len ||
            (spans->len > 0 && memcmp(other->data, spans->data, spans->len * sizeof(HrSpan)) != 0))
            return FALSE;
    }
    return TRUE;
}

HrSelection *hr_band_select(const HrScope *scope, HrBand band, HrGrouping grouping,
                            const guint32 *marks)
{
    g_autoptr(HrBandTimes) times = hr_band_times_new(scope, NULL);
    const HrSeries *memory = NULL;
    const Times *longest = NULL;
    for (guint i = 0; times && i < scope->placement->n_selected; i++) {
        guint thread = scope->placement->selected[i];
        const HrSeries *series = hr_placement_series(scope->placement)[thread];
        Times *own = g_hash_table_lookup(times->by_series, series);
        if (!own || !hr_query_check(scope->query, NULL))
            continue;
        own->chosen += time_within(scope, thread, own->spans[band], grouping, marks);
        if (!longest || own->chosen > longest->chosen) {
            longest = own;
            memory = series;
        }
    }
    if (!longest)
        return NULL;

    g_autoptr(HrSelection) moments =
        hr_selection_narrow(scope->query->selection, longest->spans[band]);
    return all_agree(times, band, longest->spans[band])
               ? g_steal_pointer(&moments)
               : hr_selection_of_memory(moments, memory->row.node, memory->row.socket);
}
