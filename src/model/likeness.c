/* Tests whether two streams' running sums fit one rising curve. */
#include "model/readings.h"

#include "base/order.h"

/* Ten seconds at the usual period, from the start, where sockets differ most. */
#define SAMPLE 1024

/* A reader takes its time stamp near the instant of reading, not at it: this share of a reading may
 * fall on either side. And one reading in so many may be far off, after a reader lost its CPU. */
#define SLACK 0.05
#define OUTLIER_EVERY 32

/* Agreement is proof only if the load changed this often, and the sums stay within this share of
 * the traffic. The sockets of a balanced LULESH differ by 9%. */
#define MIN_CHANGES 32
#define SAME_SHARE 1e-3

/* For one counter, the difference between the sums is an error of interpolation. That is below the
 * largest step in the load, and does not grow with time. This factor allows for chance in both. */
#define CHANCE 2

/* Totals over the same time that differ by this share are of two counters, whatever the start. */
#define TOTAL_SHARE 0.05

/* A stream's running sum, up to its first lost reading. */
typedef struct {
    guint n, changes;
    double time[SAMPLE], sum[SAMPLE];
    double largest_step; /* by which a count differs from what the rate before it would give */
} Curve;

static Curve *curve_new(const HrStream *stream)
{
    Curve *curve = g_new(Curve, 1);
    HrStreamCursor cursor = hr_stream_start(stream);
    hr_stream_next(&cursor);
    curve->time[0] = cursor.time;
    curve->sum[0] = curve->largest_step = curve->changes = 0;

    double rate = 0;
    for (curve->n = 1; curve->n < SAMPLE && cursor.left > 0; curve->n++) {
        guint64 before = cursor.time;
        double count = hr_stream_next(&cursor), elapsed = cursor.time - before;
        if (count * stream->bytes_per_count > HR_GARBAGE_RATE * elapsed ||
            (count == 0 && hr_writer_restarts_at(stream->writer, cursor.time)))
            break;
        double step = curve->n > 1 ? fabs(count - rate * elapsed) : 0;
        curve->changes += step > 2; /* more than rounding to whole counts explains */
        curve->largest_step = MAX(curve->largest_step, step);
        curve->time[curve->n] = cursor.time;
        curve->sum[curve->n] = curve->sum[curve->n - 1] + count;
        rate = count / elapsed;
    }
    return curve;
}

/* The sums start at different instants, so they differ by an unknown offset. Each reading of one
 * curve that falls between two of the other bounds it, and gives an estimate. */
typedef struct {
    guint n;
    double lowest[SAMPLE], highest[SAMPLE], estimate[SAMPLE];
} Offsets;

static Offsets *offsets_new(const Curve *a, const Curve *b)
{
    Offsets *offsets = g_new(Offsets, 1);
    offsets->n = 0;
    for (guint i = 1, j = 0; j < b->n; j++) {
        while (i < a->n && a->time[i] < b->time[j])
            i++;
        if (i >= a->n || b->time[j] < a->time[0] || a->time[i] == a->time[i - 1])
            continue;
        double count = a->sum[i] - a->sum[i - 1], base = a->sum[i - 1] - b->sum[j];
        double part = (b->time[j] - a->time[i - 1]) / (a->time[i] - a->time[i - 1]);
        double next = i + 1 < a->n ? a->sum[i + 1] - a->sum[i] : 0;
        double last = i > 1 ? a->sum[i - 1] - a->sum[i - 2] : 0;
        double slack = 1 + SLACK * MAX(count, part < 0.5 ? last : next);
        offsets->lowest[offsets->n] = base + (part == 1 ? count : 0) - slack;
        offsets->highest[offsets->n] = base + (part == 0 ? 0 : count) + slack;
        offsets->estimate[offsets->n++] = base + part * count;
    }
    return offsets;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(*(const double *)a, *(const double *)b);
}

/* Sorts the numbers. */
static double ranked(double *numbers, guint n, guint rank)
{
    qsort(numbers, n, sizeof *numbers, compare_numbers);
    return numbers[rank];
}

/* The median by which estimates that are `lag` readings apart differ. */
static double wander(const Offsets *offsets, guint lag)
{
    double moves[SAMPLE];
    guint n = offsets->n - lag;
    for (guint i = 0; i < n; i++)
        moves[i] = fabs(offsets->estimate[i + lag] - offsets->estimate[i]);
    return ranked(moves, n, n / 2);
}

static gboolean totals_differ(const HrStream *a, const HrStream *b)
{
    double span = hr_stream_span(a);
    return fabs(span - hr_stream_span(b)) < span / SAMPLE &&
           fabs((double)a->last_time - b->last_time) < span / SAMPLE &&
           fabs(a->total - b->total) > TOTAL_SHARE * a->total;
}

HrLikeness hr_streams_compare(const HrStream *a, const HrStream *b)
{
    g_autofree Curve *first = curve_new(a), *second = curve_new(b);
    if (first->n == SAMPLE && second->n == SAMPLE && totals_differ(a, b))
        return HR_LIKENESS_DIFFERENT;

    g_autofree Offsets *offsets = offsets_new(first, second);
    guint n = offsets->n, outliers = n / OUTLIER_EVERY;
    if (n < 2)
        return HR_LIKENESS_UNKNOWN;
    if (ranked(offsets->lowest, n, n - 1 - outliers) > ranked(offsets->highest, n, outliers))
        return HR_LIKENESS_DIFFERENT;

    double near = wander(offsets, 1), far = wander(offsets, n / 2);
    if (far > CHANCE * (1 + MAX(first->largest_step, second->largest_step)))
        return HR_LIKENESS_DRIFTING;
    return first->changes >= MIN_CHANGES && n >= MIN_CHANGES && far <= CHANCE * (1 + near) &&
                   far <= SAME_SHARE * first->sum[first->n - 1]
               ? HR_LIKENESS_SAME
               : HR_LIKENESS_UNKNOWN;
}
