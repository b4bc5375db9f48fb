/* Turns intervals into dots, merging like ones where there are too many. */
#include "plot/memory/marks.h"

#include "plot/memory/cover.h"
#include "plot/memory/rows.h"

#define FEWEST_RANGES 256

void hr_marks_init(HrMarks *marks)
{
    *marks = (HrMarks){g_array_new(FALSE, FALSE, sizeof(HrDot)),
                       g_array_new(FALSE, FALSE, sizeof(HrOrigin))};
}

void hr_marks_clear(HrMarks *marks)
{
    g_clear_pointer(&marks->dots, g_array_unref);
    g_clear_pointer(&marks->origins, g_array_unref);
}

void hr_marks_add(HrMarks *marks, HrDot dot, HrOrigin origin)
{
    g_array_append_val(marks->dots, dot);
    g_array_append_val(marks->origins, origin);
    marks->count += dot.count;
}

void hr_marks_extend(HrMarks *marks, const HrMarks *more)
{
    g_array_append_vals(marks->dots, more->dots->data, more->dots->len);
    g_array_append_vals(marks->origins, more->origins->data, more->origins->len);
    marks->count += more->count;
}

static void list_stretch(const HrCovered *stretch, gpointer data)
{
    HrMarks *marks = (HrMarks *)data + stretch->share;
    for (gsize i = stretch->first; i < stretch->first + stretch->n; i++)
        if (stretch->seconds[i - stretch->first] > 0)
            hr_marks_add(marks, hr_interval_dot(stretch->series, i), (HrOrigin){stretch->row, i});
}

static void add_each(HrMarks *marks, const GPtrArray *rows, const GArray *spans)
{
    HrMarks shares[HR_COVER_SHARES];
    for (guint i = 0; i < HR_COVER_SHARES; i++)
        hr_marks_init(&shares[i]);
    hr_cover_visit(rows, spans, list_stretch, shares);
    for (guint i = 0; i < HR_COVER_SHARES; i++) {
        hr_marks_extend(marks, &shares[i]);
        hr_marks_clear(&shares[i]);
    }
}

/* Latency and stress follow from the curve and the bandwidth, so dots in one range are alike. */
typedef struct {
    guint32 count;
    float low, high;
    HrOrigin lowest, highest;
} Range;

typedef struct {
    guint per_curve;
    float per_gb;
    Range *shares[HR_COVER_SHARES];
} Ranges;

static inline void widen(Range *range, const Range *more)
{
    if (G_UNLIKELY(range->count == 0 || more->low < range->low)) {
        range->low = more->low;
        range->lowest = more->lowest;
    }
    if (G_UNLIKELY(range->count == 0 || more->high > range->high)) {
        range->high = more->high;
        range->highest = more->highest;
    }
    range->count += more->count;
}

static void sort_stretch(const HrCovered *stretch, gpointer data)
{
    const Ranges *ranges = data;
    const HrSeries *series = stretch->series;
    Range *own = ranges->shares[stretch->share];
    float scale = series->row.scale, per_gb = ranges->per_gb, last = ranges->per_curve - 1;
    gsize per_curve = ranges->per_curve;

    for (gsize i = stretch->first; i < stretch->first + stretch->n; i++) {
        if (stretch->seconds[i - stretch->first] == 0)
            continue;
        float bandwidth = hr_bandwidth_at(series, i) * scale;
        HrOrigin origin = {stretch->row, i};
        widen(&own[series->curve[i] * per_curve + (int)MIN(bandwidth * per_gb, last)],
              &(Range){1, bandwidth, bandwidth, origin, origin});
    }
}

static void add_end(HrMarks *marks, const GPtrArray *rows, HrOrigin origin, guint32 count)
{
    HrDot dot = hr_interval_dot(rows->pdata[origin.row], origin.index);
    dot.count = count;
    if (count > 0)
        hr_marks_add(marks, dot, origin);
}

static void add_ranges(HrMarks *marks, const GPtrArray *rows, const GArray *spans, double top,
                       guint most)
{
    guint n_curves = hr_first_row(rows)->model->n_curves;
    Ranges ranges = {.per_curve = MAX(most / n_curves, FEWEST_RANGES)};
    ranges.per_gb = ranges.per_curve / top;
    gsize n = (gsize)n_curves * ranges.per_curve;
    g_autofree Range *all = g_new0(Range, n * HR_COVER_SHARES);
    for (guint share = 0; share < HR_COVER_SHARES; share++)
        ranges.shares[share] = &all[share * n];
    hr_cover_visit(rows, spans, sort_stretch, &ranges);

    for (gsize i = 0; i < n; i++) {
        Range range = {0};
        for (guint share = 0; share < HR_COVER_SHARES; share++)
            if (ranges.shares[share][i].count > 0)
                widen(&range, &ranges.shares[share][i]);
        if (range.count == 0)
            continue;
        add_end(marks, rows, range.lowest, range.count / 2);
        add_end(marks, rows, range.highest, range.count - range.count / 2);
    }
}

void hr_marks_add_intervals(HrMarks *marks, const GPtrArray *rows, const GArray *spans, double top,
                            guint most)
{
    if (spans->len == 0)
        return;
    guint64 from = g_array_index(spans, HrSpan, 0).from;
    guint64 to = g_array_index(spans, HrSpan, spans->len - 1).to;
    if (hr_rows_intervals(rows, from, to) <= most)
        add_each(marks, rows, spans);
    else
        add_ranges(marks, rows, spans, top, most);
}
