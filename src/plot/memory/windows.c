/* Reduces each window of time to one dot, by the chosen statistic. */
#include "plot/memory/windows.h"

#include "base/parallel.h"
#include "base/units.h"
#include "plot/memory/rows.h"

#define DEFAULT_WINDOWS 200
#define MOST_DOTS 100000
#define MODE_CLASSES 50

HrWindows hr_windows_read(const HrQuery *query, guint n_rows)
{
    if (!hr_query_get(query, "window") && !hr_query_get(query, "statistic"))
        return (HrWindows){0};

    guint64 duration = query->run->recording->end, usual = duration / DEFAULT_WINDOWS;
    guint64 length = hr_options_number(query->options, "window", usual);
    guint64 shortest = duration / MAX(MOST_DOTS / MAX(n_rows, 1), 1) + 1;
    return (HrWindows){MAX(length, shortest), hr_options_number(query->options, "statistic", 0)};
}

char *hr_windows_describe(const HrWindows *windows)
{
    static const char *const phrases[] = {
        [HR_STATISTIC_MAXIMUM] = N_("The maximum of every %s"),
        [HR_STATISTIC_MEAN] = N_("The mean of every %s"),
        [HR_STATISTIC_MEDIAN] = N_("The median of every %s"),
        [HR_STATISTIC_MODE] = N_("The mode of every %s"),
    };
    g_autofree char *length = hr_format_time(windows->length);
    return g_strdup_printf(_(phrases[windows->statistic]), length);
}

HrSpan hr_window_of(const HrWindows *windows, HrOrigin origin)
{
    return (HrSpan){origin.index * windows->length, (origin.index + 1) * windows->length};
}

static HrSums window_sums(const HrSeries *series, const GArray *spans, HrSpan window)
{
    HrSums sums = {0};
    HrSpan part;
    for (guint next = hr_spans_find(spans, window.from);
         hr_spans_next_part(spans, window, &next, &part);)
        hr_series_sum(series, part.from, part.to, &sums);
    return sums;
}

typedef struct {
    float bandwidth, time;
    gsize interval;
} Sample;

static void gather(const HrSeries *series, const GArray *spans, HrSpan window, GArray *samples)
{
    HrSpan part;
    g_array_set_size(samples, 0);
    for (guint next = hr_spans_find(spans, window.from);
         hr_spans_next_part(spans, window, &next, &part);) {
        for (gsize i = hr_series_find(series, part.from);
             i < series->n && series->time[i] < part.to; i++) {
            guint64 time = MIN(series->time[i + 1], part.to) - MAX(series->time[i], part.from);
            Sample sample = {hr_bandwidth_at(series, i), time, i};
            if (!hr_is_gap(series, i))
                g_array_append_val(samples, sample);
        }
    }
}

static gsize most_stressed(const HrSeries *series, const Sample *samples, guint n)
{
    const Sample *best = samples;
    for (const Sample *sample = samples; sample < samples + n; sample++) {
        float rise = series->stress[sample->interval] - series->stress[best->interval];
        if (rise > 0 || (rise == 0 && sample->bandwidth > best->bandwidth))
            best = sample;
    }
    return best->interval;
}

/* The samples sorted into equal classes between their lowest and highest bandwidth. */
typedef struct {
    double low, per_gb; /* per_gb is 0 when they are all alike */
    double time[MODE_CLASSES], total;
} Classes;

static guint class_of(const Classes *classes, const Sample *sample)
{
    return MIN((sample->bandwidth - classes->low) * classes->per_gb, MODE_CLASSES - 1);
}

static Classes classify(const Sample *samples, guint n)
{
    double low = INFINITY, high = 0;
    for (guint i = 0; i < n; i++) {
        low = MIN(low, samples[i].bandwidth);
        high = MAX(high, samples[i].bandwidth);
    }
    Classes classes = {low, high > low ? MODE_CLASSES / (high - low) : 0};
    for (guint i = 0; i < n; i++) {
        classes.time[class_of(&classes, &samples[i])] += samples[i].time;
        classes.total += samples[i].time;
    }
    return classes;
}

/* Moves one class to the front, and returns its size. */
static guint keep_class(const Classes *classes, guint wanted, Sample *samples, guint n)
{
    guint kept = 0;
    for (guint i = 0; i < n; i++)
        if (class_of(classes, &samples[i]) == wanted)
            samples[kept++] = samples[i];
    return kept;
}

/* Narrows down to the class that holds the middle of the time, until only one value is left. */
static gsize median(Sample *samples, guint n)
{
    Classes classes = classify(samples, n);
    for (double below = classes.total / 2; classes.per_gb > 0; classes = classify(samples, n)) {
        guint middle = 0;
        while (middle + 1 < MODE_CLASSES &&
               (below > classes.time[middle] || classes.time[middle] == 0))
            below -= classes.time[middle++];
        n = keep_class(&classes, middle, samples, n);
    }
    return samples[0].interval;
}

static gsize mode(Sample *samples, guint n)
{
    Classes classes = classify(samples, n);
    guint longest = 0;
    for (guint i = 0; i < MODE_CLASSES; i++)
        longest = classes.time[i] > classes.time[longest] ? i : longest;
    return median(samples, keep_class(&classes, longest, samples, n));
}

/* Its count is 0 if nothing is known and selected in the window. */
static HrDot window_dot(const HrSeries *series, const GArray *spans, HrSpan window,
                        HrStatistic statistic, GArray *scratch)
{
    if (statistic == HR_STATISTIC_MEAN) {
        HrSums sums = window_sums(series, spans, window);
        return (HrDot){hr_sums_mean(&sums, HR_METRIC_BANDWIDTH) * series->row.scale,
                       hr_sums_mean(&sums, HR_METRIC_LATENCY),
                       hr_sums_mean(&sums, HR_METRIC_STRESS), sums.seconds > 0};
    }

    gather(series, spans, window, scratch);
    Sample *samples = (Sample *)scratch->data;
    if (scratch->len == 0)
        return (HrDot){0};
    return hr_interval_dot(series, statistic == HR_STATISTIC_MEDIAN ? median(samples, scratch->len)
                                   : statistic == HR_STATISTIC_MODE
                                       ? mode(samples, scratch->len)
                                       : most_stressed(series, samples, scratch->len));
}

typedef struct {
    const GPtrArray *rows;
    const GArray *spans;
    const HrWindows *windows;
    HrMarks *marks; /* one for each row */
} Job;

static void mark_row(gsize row, gpointer data)
{
    const Job *job = data;
    const HrSeries *series = job->rows->pdata[row];
    g_autoptr(GArray) scratch = g_array_new(FALSE, FALSE, sizeof(Sample));
    hr_marks_init(&job->marks[row]);
    for (HrOrigin origin = {row, 0}; origin.index * job->windows->length < series->time[series->n];
         origin.index++) {
        HrDot dot = window_dot(series, job->spans, hr_window_of(job->windows, origin),
                               job->windows->statistic, scratch);
        if (dot.count > 0)
            hr_marks_add(&job->marks[row], dot, origin);
    }
}

void hr_marks_add_windows(HrMarks *marks, const GPtrArray *rows, const GArray *spans,
                          const HrWindows *windows)
{
    g_autofree HrMarks *by_row = g_new(HrMarks, rows->len);
    hr_parallel_for(rows->len, mark_row, &(Job){rows, spans, windows, by_row});
    for (guint row = 0; row < rows->len; row++) {
        hr_marks_extend(marks, &by_row[row]);
        hr_marks_clear(&by_row[row]);
    }
}
