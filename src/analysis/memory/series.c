/* Sums a series over time ranges, through a tree of summaries above its intervals. */
#include "analysis/memory/series.h"

#include "analysis/memory/ratios.h"
#include "base/order.h"

/* A summary of the lowest level covers this many intervals, and each higher one this many below. */
#define LEAF 32
#define FAN_OUT 8

/* Sums without any time have no extremes yet. */
static inline void open_sums(HrSums *sums)
{
    for (guint i = 0; G_UNLIKELY(sums->seconds == 0) && i < HR_N_METRICS; i++) {
        sums->min[i] = INFINITY;
        sums->max[i] = -INFINITY;
    }
}

static inline void add_interval(HrSums *sums, double seconds, const float *values,
                                HrIntervalFlags flags, double limit)
{
#pragma GCC unroll 5
    for (guint i = 0; i < HR_N_METRICS; i++) {
        sums->integral[i] += values[i] * seconds;
        sums->min[i] = MIN(sums->min[i], values[i]);
        sums->max[i] = MAX(sums->max[i], values[i]);
    }
    double unused = limit - values[HR_METRIC_BANDWIDTH];
    sums->seconds += seconds;
    sums->saturated_seconds += ((flags & HR_INTERVAL_SATURATED) != 0) * seconds;
    sums->core_limit_seconds += ((flags & HR_INTERVAL_CORE_LIMIT) != 0) * seconds;
    sums->limit_gb += limit * seconds;
    sums->headroom_gb += (unused + fabs(unused)) / 2 * seconds;
}

void hr_sums_add_interval(HrSums *sums, double seconds, const float values[HR_N_METRICS],
                          HrIntervalFlags flags, double limit)
{
    open_sums(sums);
    add_interval(sums, seconds, values, flags, limit);
}

void hr_sums_add(HrSums *sums, const HrSums *more)
{
    if (more->seconds == 0)
        return;
    if (sums->seconds == 0) {
        *sums = *more;
        return;
    }
    for (guint i = 0; i < HR_N_METRICS; i++) {
        sums->integral[i] += more->integral[i];
        sums->min[i] = MIN(sums->min[i], more->min[i]);
        sums->max[i] = MAX(sums->max[i], more->max[i]);
    }
    sums->seconds += more->seconds;
    sums->saturated_seconds += more->saturated_seconds;
    sums->core_limit_seconds += more->core_limit_seconds;
    sums->limit_gb += more->limit_gb;
    sums->headroom_gb += more->headroom_gb;
}

double hr_sums_mean(const HrSums *sums, HrMetric metric)
{
    return sums->seconds > 0 ? sums->integral[metric] / sums->seconds : NAN;
}

double hr_sums_peak(const HrSums *sums, HrMetric metric)
{
    return sums->seconds > 0 ? sums->max[metric] : NAN;
}

double hr_sums_write_percent(const HrSums *sums)
{
    return hr_sums_ratio(sums, HR_RATIO_WRITES);
}

static inline void add_part(const HrSeries *series, gsize i, guint64 nanoseconds, HrSums *sums)
{
    if (series->flags[i] & HR_INTERVAL_GAP)
        return;
    float values[HR_N_METRICS] = {series->read[i] + series->write[i], series->read[i],
                                  series->write[i], series->latency[i], series->stress[i]};
    add_interval(sums, (gint64)nanoseconds * (1 / HR_SECOND), values, series->flags[i],
                 hr_row_limit(&series->row, series->curve[i]));
}

static void add_intervals(const HrSeries *series, gsize first, gsize end, HrSums *sums)
{
    open_sums(sums);
    HrSums local = *sums; /* stays in registers */
    for (gsize i = first; i < end; i++)
        add_part(series, i, series->time[i + 1] - series->time[i], &local);
    *sums = local;
}

void hr_series_summarise(HrSeries *series, HrArena *arena)
{
    gsize n = series->n / LEAF;
    for (guint level = 0; level < HR_SERIES_LEVELS && n > 0; level++, n /= FAN_OUT) {
        HrSums *sums = series->levels[level] = hr_arena_array(arena, HrSums, n);
        for (gsize i = 0; level == 0 && i < n; i++)
            add_intervals(series, i * LEAF, (i + 1) * LEAF, &sums[i]);
        for (gsize i = 0; level > 0 && i < n * FAN_OUT; i++)
            hr_sums_add(&sums[i / FAN_OUT], &series->levels[level - 1][i]);
    }
}

/* Adds whole intervals, through the largest summaries that fit. */
static void add_range(const HrSeries *series, gsize first, gsize end, HrSums *sums)
{
    gsize low = (first + LEAF - 1) / LEAF, high = end / LEAF;
    if (low >= high) {
        add_intervals(series, first, end, sums);
        return;
    }
    add_intervals(series, first, low * LEAF, sums);
    add_intervals(series, high * LEAF, end, sums);

    for (guint level = 0; low < high; level++, low /= FAN_OUT, high /= FAN_OUT) {
        gboolean top = level + 1 == HR_SERIES_LEVELS;
        while (low < high && (top || low % FAN_OUT != 0))
            hr_sums_add(sums, &series->levels[level][low++]);
        while (low < high && high % FAN_OUT != 0)
            hr_sums_add(sums, &series->levels[level][--high]);
    }
}

gsize hr_series_find(const HrSeries *series, guint64 time)
{
    return hr_time_find(series->time + 1, sizeof *series->time, series->n, time);
}

/* `first` is the interval that holds `from`; returns the one that holds `to`. */
static gsize add_span(const HrSeries *series, gsize first, guint64 from, guint64 to, HrSums *sums)
{
    if (first == series->n || to <= MAX(from, series->time[first]))
        return first;

    gsize last = hr_series_find_near(series, to, first);
    open_sums(sums);
    add_part(series, first, MIN(to, series->time[first + 1]) - MAX(from, series->time[first]),
             sums);
    if (last > first + 1)
        add_range(series, first + 1, last, sums);
    if (last > first && last < series->n && to > series->time[last])
        add_part(series, last, to - series->time[last], sums);
    return last;
}

void hr_series_sum(const HrSeries *series, guint64 from, guint64 to, HrSums *sums)
{
    add_span(series, hr_series_find(series, from), from, to, sums);
}

void hr_series_sum_spans(const HrSeries *series, const GArray *spans, HrSums *sums)
{
    gsize at = 0;
    for (guint i = 0; i < spans->len && at < series->n; i++) {
        const HrSpan *span = &g_array_index(spans, HrSpan, i);
        at = add_span(series, hr_series_find_near(series, span->from, at), span->from, span->to,
                      sums);
    }
}

gboolean hr_series_is_silent(const HrSeries *series)
{
    HrSums sums = {0};
    hr_series_sum(series, 0, HR_TIME_END, &sums);
    return sums.integral[HR_METRIC_BANDWIDTH] == 0;
}

typedef struct {
    const GPtrArray *series;
    HrIntervalTest test;
    gpointer data;
} Sieve;

static GArray *moments_of(guint index, gconstpointer data)
{
    const Sieve *sieve = data;
    const HrSeries *row = sieve->series->pdata[index];
    GArray *moments = hr_spans_new();
    for (gsize i = 0; i < row->n; i++) {
        gsize first = i;
        while (i < row->n && !(row->flags[i] & HR_INTERVAL_GAP) && sieve->test(row, i, sieve->data))
            i++;
        HrSpan span = {row->time[first], row->time[i]};
        if (i > first)
            g_array_append_val(moments, span);
    }
    return moments;
}

GArray *hr_series_moments(const GPtrArray *series, HrIntervalTest test, gpointer data)
{
    return hr_spans_unite_all(series->len, moments_of, &(Sieve){series, test, data});
}

gboolean hr_row_selected(const HrRow *row, const HrSelection *selection)
{
    return hr_selection_has(selection->nodes, row->node) &&
           (row->socket == HR_WHOLE || hr_selection_has(selection->sockets, row->socket));
}
