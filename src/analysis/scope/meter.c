/* Walks a series and the selected times together, remembering its place between calls. */
#include "analysis/scope/meter.h"

#include "base/order.h"

/* Past this many intervals, the series' summaries answer sooner than a walk. */
#define LONGEST_WALK 48
/* And past this many spans, their running sums do. */
#define MANY_SPANS 16

void hr_meter_init(HrMeter *meter, const HrSeries *series, const GArray *spans)
{
    *meter = (HrMeter){series && series->n > 0 ? series : NULL, spans, .from = HR_TIME_END};
}

static inline HrExposure interval_rate(const HrSeries *series, gsize i)
{
    if (series->flags[i] & HR_INTERVAL_GAP)
        return (HrExposure){.time = 1};
    return (HrExposure){1,
                        1,
                        (double)series->read[i] + series->write[i],
                        series->latency[i],
                        series->stress[i],
                        (series->flags[i] & HR_INTERVAL_SATURATED) != 0};
}

/* Finds the stretch around `time` in which neither the selection nor the figures change. */
static void seek(HrMeter *meter, guint64 time)
{
    const GArray *spans = meter->spans;
    const HrSpan *all = (const HrSpan *)(gconstpointer)spans->data;
    if (time < meter->span.from || time >= meter->span.to) {
        guint next = meter->next =
            spans->len > 0 ? hr_time_find_near(&all->to, sizeof *all, spans->len, time, meter->next)
                           : 0;
        meter->selected = next < spans->len && all[next].from <= time;
        meter->span = meter->selected ? all[next]
                                      : (HrSpan){next > 0 ? all[next - 1].to : 0,
                                                 next < spans->len ? all[next].from : HR_TIME_END};
    }
    meter->from = meter->span.from;
    meter->to = meter->span.to;
    meter->rate = (HrExposure){.time = meter->selected};

    const HrSeries *series = meter->series;
    if (!meter->selected || !series)
        return;
    gsize i = meter->interval = hr_series_find_near(series, time, meter->interval);
    if (time < series->time[i]) {
        meter->to = MIN(meter->to, series->time[i]);
        return;
    }
    meter->from = MAX(meter->from, series->time[i]);
    if (i < series->n) {
        meter->to = MIN(meter->to, series->time[i + 1]);
        meter->rate = interval_rate(series, i);
    }
}

/* Adds the whole intervals after the current one, up to `to`; returns where it stopped. */
static guint64 add_intervals(HrMeter *meter, guint64 to, HrExposure *sum)
{
    const HrSeries *series = meter->series;
    gsize i = meter->interval + 1;
    if (i + LONGEST_WALK < series->n && series->time[i + LONGEST_WALK] < to) {
        HrSums sums = {0};
        hr_series_sum(series, series->time[i], to, &sums);
        sum->time += (double)(to - series->time[i]);
        hr_exposure_add(sum,
                        &(HrExposure){0, sums.seconds, sums.integral[HR_METRIC_BANDWIDTH],
                                      sums.integral[HR_METRIC_LATENCY],
                                      sums.integral[HR_METRIC_STRESS], sums.saturated_seconds},
                        HR_SECOND);
        return to;
    }
    HrExposure whole = {0};
    for (; i < series->n && series->time[i + 1] <= to; i++) {
        HrExposure rate = interval_rate(series, i);
        hr_exposure_add(&whole, &rate, (double)(gint64)(series->time[i + 1] - series->time[i]));
    }
    hr_exposure_add(sum, &whole, 1);
    meter->interval = i;
    return series->time[i];
}

static const HrExposure *sums_before(HrMeter *meter)
{
    HrSpanSums *sums = meter->sums;
    const GArray *spans = meter->spans;
    if (sums->series == meter->series && sums->spans == spans)
        return sums->before;

    *sums = (HrSpanSums){meter->series, spans, g_renew(HrExposure, sums->before, spans->len + 1)};
    HrMeter own;
    HrExposure sum = sums->before[0] = (HrExposure){0};
    hr_meter_init(&own, meter->series, spans);
    for (guint i = 0; i < spans->len; i++) {
        HrSpan span = g_array_index(spans, HrSpan, i);
        hr_meter_add(&own, span.from, span.to, &sum);
        sums->before[i + 1] = sum;
    }
    return sums->before;
}

/* From a gap, adds the whole spans up to `to` if they are many. Returns where it stopped. */
static guint64 add_spans(HrMeter *meter, guint64 to, HrExposure *sum, guint64 *selected)
{
    const HrSpan *all = (const HrSpan *)(gconstpointer)meter->spans->data;
    guint first = meter->next, n = meter->spans->len;
    if (first + MANY_SPANS >= n || all[first + MANY_SPANS].to > to)
        return MIN(to, meter->to);

    guint end = hr_time_find_near(&all->to, sizeof *all, n, to, first);
    const HrExposure *before = sums_before(meter);
    HrExposure whole = before[end];
    hr_exposure_add(&whole, &before[first], -1);
    hr_exposure_add(sum, &whole, 1);
    *selected += (guint64)whole.time;
    return all[end - 1].to;
}

guint64 hr_meter_walk(HrMeter *meter, guint64 from, guint64 to, HrExposure *sum)
{
    guint64 selected = 0;
    while (from < to) {
        if (from < meter->from || from >= meter->to)
            seek(meter, from);
        guint64 until = MIN(to, meter->to);
        if (meter->selected) {
            hr_exposure_add(sum, &meter->rate, (double)(until - from));
            guint64 limit = MIN(to, meter->span.to);
            if (until < limit && meter->rate.measured > 0) {
                until = add_intervals(meter, limit, sum);
                meter->from = HR_TIME_END;
            }
            selected += until - from;
        } else if (meter->sums) {
            until = add_spans(meter, to, sum, &selected);
        }
        from = until;
    }
    return selected;
}

gboolean hr_meter_selects(HrMeter *meter, guint64 time)
{
    if (time < meter->from || time >= meter->to)
        seek(meter, time);
    return meter->selected;
}

double hr_meter_stress(HrMeter *meter, guint64 time)
{
    return hr_meter_selects(meter, time) && meter->rate.measured > 0 ? meter->rate.stress : NAN;
}

double hr_exposure_mean(const HrExposure *exposure, HrMetric metric)
{
    double sum = metric == HR_METRIC_BANDWIDTH ? exposure->bandwidth
                 : metric == HR_METRIC_LATENCY ? exposure->latency
                                               : exposure->stress;
    return exposure->measured > 0 ? sum / exposure->measured : NAN;
}

double hr_exposure_saturated_seconds(const HrExposure *exposure)
{
    return isnan(hr_exposure_mean(exposure, HR_METRIC_STRESS)) ? NAN
                                                               : exposure->saturated / HR_SECOND;
}
