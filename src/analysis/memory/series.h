/* One row's memory metrics over time, in columns, with summaries that answer for any time range in
 * logarithmic time. */
#pragma once

#include "analysis/query/selection.h"
#include "base/arena.h"
#include "platform/curve-model.h"

/* A socket's memory, one channel of it, or a whole node. */
typedef struct {
    guint node;
    int socket;  /* HR_WHOLE for a node */
    int channel; /* HR_WHOLE for a socket or node */
    HrMemoryKind memory;
    double scale;              /* its bandwidth times this is looked up on the curves */
    gboolean write_assumed;    /* its counters do not split reads from writes */
    const HrCurveModel *model; /* NULL for a link or node, or when no platform was chosen */
    char *label;               /* "NODE.Skt0.MC1" */
    gboolean one_way;          /* only its reads, or only its writes, are counted */
    /* No one has stated the share that is assumed, so each interval gets its worst case. */
    gboolean write_unknown;
    gboolean from_misses; /* a node's reads by its threads' cache misses: a lower bound */
} HrRow;

typedef enum {
    HR_INTERVAL_GAP = 1 << 0, /* nothing is known; its values are 0 */
    HR_INTERVAL_SATURATED = 1 << 1,
    HR_INTERVAL_PAST_CURVE = 1 << 2,
    HR_INTERVAL_FAR_RATIO = 1 << 3,  /* over 10 points from any curve */
    HR_INTERVAL_CORE_LIMIT = 1 << 4, /* in place of saturated, on curves without a knee */
    HR_INTERVAL_AT_LIMIT = HR_INTERVAL_SATURATED | HR_INTERVAL_CORE_LIMIT,
} HrIntervalFlags;

typedef enum {
    HR_METRIC_BANDWIDTH,
    HR_METRIC_READ,
    HR_METRIC_WRITE,
    HR_METRIC_LATENCY,
    HR_METRIC_STRESS,
    HR_N_METRICS,
} HrMetric;

/* Totals over some time, gaps left out. Start it zeroed; min and max mean nothing while `seconds`
 * is 0. */
typedef struct {
    double seconds;
    double integral[HR_N_METRICS]; /* of each metric over time; for bandwidths, GB */
    double saturated_seconds, core_limit_seconds;
    double limit_gb;    /* what would have moved at the saturation bandwidth */
    double headroom_gb; /* the part of that which was left unused */
    float min[HR_N_METRICS], max[HR_N_METRICS];
} HrSums;

#define HR_SERIES_LEVELS 8

/* Interval i runs from time[i] to time[i + 1]. Without curves, latency and stress are NAN. A
 * link's traffic is all in `write`. */
typedef struct {
    HrRow row;
    gsize n;
    guint64 *time;
    float *read, *write; /* GB/s */
    float *latency, *stress;
    guint8 *curve; /* into row.model's curves */
    guint8 *flags; /* HrIntervalFlags */

    HrSums *levels[HR_SERIES_LEVELS];
} HrSeries;

/* The first interval that ends after `time`, or n. */
gsize hr_series_find(const HrSeries *series, guint64 time);

/* The same, quicker when the answer is close to `near`. */
static inline gsize hr_series_find_near(const HrSeries *series, guint64 time, gsize near)
{
    return hr_time_find_near(series->time + 1, sizeof *series->time, series->n, time, near);
}

/* Whether it reads zero throughout the run. */
gboolean hr_series_is_silent(const HrSeries *series);

/* Adds the time from..to, or the joined spans, to `sums`. */
void hr_series_sum(const HrSeries *series, guint64 from, guint64 to, HrSums *sums);
void hr_series_sum_spans(const HrSeries *series, const GArray *spans, HrSums *sums);

/* Fills in `levels` from the columns. */
void hr_series_summarise(HrSeries *series, HrArena *arena);

/* Adds an interval with these values; `limit` is its curve's saturation bandwidth, or NAN. */
void hr_sums_add_interval(HrSums *sums, double seconds, const float values[HR_N_METRICS],
                          HrIntervalFlags flags, double limit);
void hr_sums_add(HrSums *sums, const HrSums *more);

/* NAN when no time was summed. */
double hr_sums_mean(const HrSums *sums, HrMetric metric);
double hr_sums_peak(const HrSums *sums, HrMetric metric);
double hr_sums_write_percent(const HrSums *sums);

/* The time at which any of the series' intervals passes `test`, as joined HrSpan. */
typedef gboolean (*HrIntervalTest)(const HrSeries *series, gsize interval, gpointer data);
GArray *hr_series_moments(const GPtrArray *series, HrIntervalTest test, gpointer data);

/* The bandwidth at which the row saturates on that curve; NAN without curves. */
static inline double hr_row_limit(const HrRow *row, guint curve)
{
    return row->model ? row->model->curves[curve].saturation / row->scale : NAN;
}

/* Whether the selection's nodes and sockets include the row. */
gboolean hr_row_selected(const HrRow *row, const HrSelection *selection);
