/* Sums the memory figures under many stretches of one thread's time, within a selection. */
#pragma once

#include "analysis/memory/series.h"

/* What some code ran under. Start it zeroed. Times are in nanoseconds. */
typedef struct {
    double time;                       /* selected */
    double measured;                   /* the part of it with memory figures */
    double bandwidth, latency, stress; /* summed over that part; see hr_exposure_mean() */
    double saturated;
} HrExposure;

/* Running sums over a selection's spans, with which a stretch that covers many of them takes no
 * longer than another. Meters that are used one after another can share it. Start it zeroed. */
typedef struct {
    const HrSeries *series;
    const GArray *spans;
    HrExposure *before; /* each span, and then the end */
} HrSpanSums;

static inline void hr_span_sums_clear(HrSpanSums *sums)
{
    g_free(sums->before);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrSpanSums, hr_span_sums_clear)

typedef struct {
    const HrSeries *series;
    const GArray *spans;
    HrSpanSums *sums; /* or NULL; filled when they are first of use */
    gsize interval;
    guint next;  /* the first span that does not end before `span` */
    HrSpan span; /* the selected span, or the gap between two, that was last met */
    gboolean selected;

    /* Throughout from..to, each nanosecond adds `rate`. */
    guint64 from, to;
    HrExposure rate;
} HrMeter;

/* `series` may be NULL, and then only time is summed. `spans` come from hr_selection_spans() and
 * must outlive the meter. */
void hr_meter_init(HrMeter *meter, const HrSeries *series, const GArray *spans);

static inline void hr_exposure_add(HrExposure *sum, const HrExposure *more, double times)
{
    sum->time += more->time * times;
    sum->measured += more->measured * times;
    sum->bandwidth += more->bandwidth * times;
    sum->latency += more->latency * times;
    sum->stress += more->stress * times;
    sum->saturated += more->saturated * times;
}

guint64 hr_meter_walk(HrMeter *meter, guint64 from, guint64 to, HrExposure *sum);

/* Adds the selected part of from..to to `sum` and returns its length. Stretches may come in any
 * order, but in time order each takes constant time. */
static inline guint64 hr_meter_add(HrMeter *meter, guint64 from, guint64 to, HrExposure *sum)
{
    if (G_UNLIKELY(from < meter->from || to > meter->to))
        return hr_meter_walk(meter, from, to, sum);
    if (meter->rate.time == 0)
        return 0;
    hr_exposure_add(sum, &meter->rate, (double)(gint64)(to - from));
    return to - from;
}

/* Whether that instant is selected: the test for something that takes no time. */
gboolean hr_meter_selects(HrMeter *meter, guint64 time);

/* The stress at that instant; NAN if it is unknown or the instant is not selected. */
double hr_meter_stress(HrMeter *meter, guint64 time);

/* The mean bandwidth, latency or stress; NAN where nothing was measured or there are no curves. */
double hr_exposure_mean(const HrExposure *exposure, HrMetric metric);

/* Those three as a table's cells. */
#define HR_EXPOSURE_CELLS(exposure)                                                                \
    HR_REAL(hr_exposure_mean(exposure, HR_METRIC_BANDWIDTH)),                                      \
        HR_REAL(hr_exposure_mean(exposure, HR_METRIC_LATENCY)),                                    \
        HR_REAL(hr_exposure_mean(exposure, HR_METRIC_STRESS))

/* NAN likewise. */
double hr_exposure_saturated_seconds(const HrExposure *exposure);
