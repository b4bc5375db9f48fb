/* Merges counters that were read at different times into intervals of constant rates. */
#include "analysis/memory/intervals.h"

#define FAR_RATIO_POINTS 10

/* Reads, then writes. */
typedef double Pair __attribute__((vector_size(16), aligned(8)));

struct HrIntervalInput {
    HrStreamCursor stream; /* at the reading that ends the current span */
    double rate;           /* counts per nanosecond over that span; NAN in a gap */
    Pair bytes, counts;    /* per count */
    const HrRowInput *source;
};

static inline void advance(HrIntervalInput *input, HrRowTally *tally)
{
    guint64 before = input->stream.time;
    guint64 count = hr_stream_next(&input->stream);
    input->rate = count / (double)(gint64)(input->stream.time - before);

    if (G_UNLIKELY(input->rate * fabs(input->bytes[0] + input->bytes[1]) > HR_GARBAGE_RATE)) {
        input->rate = NAN;
        if (tally->garbage_readings++ == 0)
            tally->garbage_counter = input->source->counter;
    } else if (G_UNLIKELY(count == 0) &&
               hr_writer_restarts_at(input->source->stream->writer, input->stream.time)) {
        input->rate = NAN;
    }
}

void hr_intervals_start(HrIntervalCursor *cursor, const HrRowPlan *plan)
{
    *cursor = (HrIntervalCursor){plan->inputs->len, g_new(HrIntervalInput, plan->inputs->len),
                                 &plan->row, 0, HR_TIME_END};
    for (guint i = 0; i < cursor->n_inputs; i++) {
        const HrRowInput *source = &g_array_index(plan->inputs, HrRowInput, i);
        HrDirection direction = source->counter->direction;
        double share =
            direction == HR_DIRECTION_BOTH ? plan->write_share : direction == HR_DIRECTION_WRITE;
        double bytes = source->counter->bytes_per_count;
        double counts = fabs(bytes) == 1 ? bytes / HR_CACHE_LINE : copysign(1, bytes);
        Pair split = {1 - share, share};

        HrIntervalInput *input = &cursor->inputs[i];
        *input = (HrIntervalInput){hr_stream_start(source->stream), NAN, split * bytes,
                                   split * counts, source};
        hr_stream_next(&input->stream);
        cursor->time = MAX(cursor->time, input->stream.time);
        cursor->end = MIN(cursor->end, source->stream->last_time);
    }
}

void hr_intervals_clear(HrIntervalCursor *cursor)
{
    g_clear_pointer(&cursor->inputs, g_free);
}

/* Moves on the inputs whose span has ended. Which they are is unpredictable, so they are gathered
 * without branches first. */
static inline void advance_due(HrIntervalCursor *cursor)
{
    for (guint first = 0; first < cursor->n_inputs; first += 64) {
        HrIntervalInput *inputs = cursor->inputs + first;
        guint64 due = 0;
        for (guint i = MIN(cursor->n_inputs - first, 64); i-- > 0;)
            due = due << 1 | (inputs[i].stream.time <= cursor->time);
        for (; due; due &= due - 1) {
            HrIntervalInput *input = &inputs[__builtin_ctzll(due)];
            do
                advance(input, &cursor->tally);
            while (G_UNLIKELY(input->stream.time <= cursor->time));
        }
    }
}

/* Splits an interval's traffic as on the curve that it stresses most. */
static void assume_worst(const HrRow *row, HrInterval *interval)
{
    double bandwidth = interval->read + interval->write,
           counts = interval->reads + interval->writes;
    guint worst = hr_curve_model_extremes(row->model, bandwidth * row->scale).most_stressed;
    double share = 1 - row->model->curves[worst].read_percent / 100;
    *interval = (HrInterval){interval->from,    interval->to,         bandwidth * (1 - share),
                             bandwidth * share, counts * (1 - share), counts * share};
}

gsize hr_intervals_next(HrIntervalCursor *cursor, HrInterval *intervals, gsize capacity)
{
    const HrIntervalInput *inputs_end = cursor->inputs + cursor->n_inputs;
    gsize n = 0;

    while (n < capacity && cursor->time < cursor->end) {
        guint64 from = cursor->time, to = HR_TIME_END;
        Pair bytes = {0, 0}, counts = {0, 0};
        advance_due(cursor);
        for (const HrIntervalInput *input = cursor->inputs; input < inputs_end; input++) {
            to = MIN(to, input->stream.time);
            bytes += input->bytes * input->rate;
            counts += input->counts * input->rate;
        }

        cursor->time = to;
        /* Subtracted counters, read at other instants, can overshoot. */
        if (G_LIKELY(!isnan(bytes[0])))
            intervals[n++] = (HrInterval){
                from, to, MAX(bytes[0], 0), MAX(bytes[1], 0), MAX(counts[0], 0), MAX(counts[1], 0)};
        else
            cursor->tally.gaps += to - from;
    }
    for (gsize i = 0; cursor->row->write_unknown && cursor->row->model && i < n; i++)
        assume_worst(cursor->row, &intervals[i]);
    return n;
}

gsize hr_intervals_bound(const HrRowPlan *plan)
{
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    gsize instants = 0, readings = 0;
    for (guint i = 0; i < plan->inputs->len; i++) {
        const HrStream *stream = g_array_index(plan->inputs, HrRowInput, i).stream;
        readings += stream->n;
        if (g_hash_table_add(writers, (gpointer)stream->writer))
            instants += stream->writer->instants;
    }
    return MIN(instants, readings);
}

HrMetrics hr_interval_metrics(const HrRow *row, const HrInterval *interval)
{
    double bandwidth = interval->read + interval->write;
    HrMetrics metrics = {bandwidth > 0 ? 100 * interval->write / bandwidth : 0, NAN, NAN};
    if (!row->model)
        return metrics;

    double read_percent = 100 - metrics.write_percent;
    metrics.curve = hr_curve_model_nearest(row->model, read_percent);
    const HrCurveModelCurve *curve = &row->model->curves[metrics.curve];
    HrLoad load = hr_curve_model_load(row->model, metrics.curve, bandwidth * row->scale);
    gboolean far = bandwidth > 0 && fabs(read_percent - curve->read_percent) > FAR_RATIO_POINTS;

    metrics.latency =
        G_UNLIKELY(row->write_unknown)
            ? MAX(load.latency, hr_curve_model_worst_latency(row->model, bandwidth * row->scale))
            : load.latency;
    metrics.stress = load.stress;
    HrIntervalFlags limit = row->model->has_knee ? HR_INTERVAL_SATURATED : HR_INTERVAL_CORE_LIMIT;
    metrics.flags = (load.at_limit ? limit : 0) |
                    (bandwidth * row->scale > curve->max_bandwidth ? HR_INTERVAL_PAST_CURVE : 0) |
                    (far ? HR_INTERVAL_FAR_RATIO : 0);
    return metrics;
}

void hr_best_case_add(HrBestCase *best, const HrRow *row, double bandwidth, double seconds)
{
    HrExtremes curves = hr_curve_model_extremes(row->model, bandwidth * row->scale);
    HrLoad easiest = hr_curve_model_load(row->model, curves.least_stressed, bandwidth * row->scale);
    HrLoad quickest = hr_curve_model_load(row->model, curves.quickest, bandwidth * row->scale);
    best->latency += quickest.latency * seconds;
    best->stress += MIN(easiest.stress, quickest.stress) * seconds;
    best->limited_seconds += easiest.at_limit * seconds;
}

HrBestCase hr_series_best_case(const HrSeries *series, const GArray *spans)
{
    HrBestCase best = {0};
    for (guint k = 0; series->row.write_unknown && series->row.model && k < spans->len; k++) {
        HrSpan span = g_array_index(spans, HrSpan, k);
        for (gsize i = hr_series_find(series, span.from);
             i < series->n && series->time[i] < span.to; i++) {
            guint64 length = MIN(span.to, series->time[i + 1]) - MAX(span.from, series->time[i]);
            if (!(series->flags[i] & HR_INTERVAL_GAP))
                hr_best_case_add(&best, &series->row, (double)series->read[i] + series->write[i],
                                 length / HR_SECOND);
        }
    }
    return best;
}

/* From these shares of the time, the notices change the answer. Gaps so long could hide a whole
 * phase, and so much time past the curves makes a finding of saturation by itself. */
#define LONG_GAPS 0.25
#define OFTEN_PAST_CURVE 0.05

void hr_tallies_report(const GPtrArray *plans, const HrRowTally *tallies, HrNotices *notices)
{
    double covered = 0, gaps = 0, past_curve = 0, far_ratio = 0;
    guint64 garbage = 0;
    guint empty = 0;
    const char *garbage_row = NULL, *garbage_counter = NULL, *empty_row = NULL;

    for (guint i = plans->len; i-- > 0;) {
        const char *label = ((const HrRowPlan *)plans->pdata[i])->row.label;
        covered += tallies[i].covered;
        gaps += tallies[i].gaps;
        past_curve += tallies[i].past_curve;
        far_ratio += tallies[i].far_ratio;
        garbage += tallies[i].garbage_readings;
        empty += tallies[i].covered == 0;
        empty_row = tallies[i].covered == 0 ? label : empty_row;
        if (tallies[i].garbage_counter) {
            garbage_row = label;
            garbage_counter = tallies[i].garbage_counter->name;
        }
    }

    if (garbage > 0)
        hr_notices_add(
            notices, "garbage-readings",
            ngettext("%llu reading would mean over 10 TB/s and is left out. It is of %s on %s.",
                     "%llu readings would mean over 10 TB/s and are left out. The first is of %s "
                     "on %s.",
                     garbage),
            (unsigned long long)garbage, garbage_counter, garbage_row);
    if (empty > 0)
        hr_notices_add(notices, "empty-rows",
                       ngettext("%u socket or channel is left out, because its counters were never "
                                "all read at the same time: %s.",
                                "%u sockets or channels are left out, because their counters were "
                                "never all read at the same time. The first is %s.",
                                empty),
                       empty, empty_row);
    if (gaps > 0 && covered > 0)
        hr_notices_add(notices, gaps >= LONG_GAPS * (gaps + covered) ? "long-gaps" : "gaps",
                       _("The memory counters have no usable readings for %.3g%% of the time, so "
                         "the memory figures leave that time out."),
                       100 * gaps / (gaps + covered));
    if (past_curve > 0)
        hr_notices_add(notices,
                       past_curve >= OFTEN_PAST_CURVE * covered ? "often-past-curve" : "past-curve",
                       _("For %.3g%% of the time, bandwidth was higher than the platform’s curves "
                         "reach. That time gets their highest latency and a stress of 1. If it is "
                         "much, the platform or the counter mapping is probably wrong."),
                       100 * past_curve / covered);
    if (far_ratio > 0)
        hr_notices_add(notices, "far-ratio",
                       _("For %.3g%% of the time, the platform has no curve for the run’s share of "
                         "writes. Latency and stress then come from the most similar curve."),
                       100 * far_ratio / covered);
}
