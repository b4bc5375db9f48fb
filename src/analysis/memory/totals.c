/* Totals rows from their series or, for the channels of a whole run, straight from the readings.
 * That spares series as large as all the sockets'. */
#include "analysis/memory/totals.h"

#include "analysis/memory/series-set.h"
#include "base/parallel.h"

void hr_row_totals_add(HrRowTotals *totals, const HrInterval *interval, const HrMetrics *metrics)
{
    double seconds = (gint64)(interval->to - interval->from) * (1 / HR_SECOND);
    float values[HR_N_METRICS] = {interval->read + interval->write, interval->read, interval->write,
                                  metrics->latency, metrics->stress};
    hr_sums_add_interval(&totals->sums, seconds, values, metrics->flags,
                         hr_row_limit(totals->row, metrics->curve));
    if (totals->row->write_unknown && totals->row->model)
        hr_best_case_add(&totals->best, totals->row, interval->read + interval->write, seconds);
    totals->window.from = totals->intervals++ == 0 ? interval->from : totals->window.from;
    totals->window.to = interval->to;
}

typedef struct {
    GPtrArray *plans;
    HrRowTotals *totals;
    GCancellable *cancellable; /* while they are made */
} Channels;

static void total_channel(gsize index, gpointer data)
{
    const Channels *channels = data;
    const HrRowPlan *plan = channels->plans->pdata[index];
    HrRowTotals totals = {&plan->row};
    g_auto(HrIntervalCursor) cursor = {0};
    hr_intervals_start(&cursor, plan);
    HrInterval batch[HR_INTERVAL_BATCH];
    for (gsize n; !g_cancellable_is_cancelled(channels->cancellable) &&
                  (n = hr_intervals_next(&cursor, batch, HR_INTERVAL_BATCH));)
        for (const HrInterval *interval = batch; interval < batch + n; interval++) {
            HrMetrics metrics = hr_interval_metrics(&plan->row, interval);
            hr_row_totals_add(&totals, interval, &metrics);
        }
    totals.is_silent = totals.sums.integral[HR_METRIC_BANDWIDTH] == 0;
    channels->totals[index] = totals;
}

static void channels_free(gpointer data)
{
    Channels *channels = data;
    g_ptr_array_unref(channels->plans);
    g_free(channels->totals);
    g_free(channels);
}

static gpointer channels_new(gconstpointer run, guint number, GCancellable *cancellable,
                             GError **error)
{
    g_autoptr(HrNotices) unused = hr_notices_new();
    GPtrArray *plans = hr_rows_plan(run, HR_ROWS_CHANNELS, unused);
    Channels *channels = g_new(Channels, 1);
    *channels = (Channels){plans, g_new(HrRowTotals, plans->len), cancellable};
    hr_parallel_for(plans->len, total_channel, channels);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&channels, channels_free);
    return channels;
}

static void add_whole_channels(const HrQuery *query, GArray *all)
{
    static const HrCached cached = {channels_new, channels_free};
    const Channels *channels =
        hr_cache_get(query->run->cache, &cached, 0, query->run, query->cancellable, NULL);
    for (guint i = 0; channels && i < channels->plans->len; i++)
        if (channels->totals[i].intervals > 0 &&
            hr_row_selected(channels->totals[i].row, query->selection))
            g_array_append_val(all, channels->totals[i]);
}

/* Those with values that the spans touch. */
static gsize count_intervals(const HrSeries *series, const GArray *spans)
{
    gsize count = 0, next = 0;
    for (guint k = 0; k < spans->len; k++) {
        HrSpan span = g_array_index(spans, HrSpan, k);
        if (span.to <= series->time[0])
            continue;
        gsize first = hr_series_find_near(series, span.from, next);
        gsize end = MIN(hr_series_find_near(series, span.to - 1, first) + 1, series->n);
        for (gsize i = MAX(first, next); i < end; i++)
            count += !(series->flags[i] & HR_INTERVAL_GAP);
        next = end;
    }
    return count;
}

GArray *hr_query_totals(const HrQuery *query, HrRowKind kind, gboolean in_full)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(HrRowTotals));
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    guint64 end = query->run->recording->end;
    if (kind == HR_ROWS_CHANNELS && hr_spans_length(spans, end) == end) {
        add_whole_channels(query, all);
        return all;
    }

    g_autoptr(GPtrArray) rows = hr_query_series(query, kind);
    for (guint i = 0; i < rows->len && hr_query_check(query, NULL); i++) {
        const HrSeries *series = rows->pdata[i];
        HrRowTotals totals = {&series->row,
                              .window = {MAX(series->time[0], query->selection->from),
                                         MIN(series->time[series->n], query->selection->to)}};
        hr_series_sum_spans(series, spans, &totals.sums);
        totals.is_silent =
            totals.sums.integral[HR_METRIC_BANDWIDTH] == 0 && hr_series_is_silent(series);
        if (in_full) {
            totals.best = hr_series_best_case(series, spans);
            totals.intervals = count_intervals(series, spans);
        }
        g_array_append_val(all, totals);
    }
    return all;
}
