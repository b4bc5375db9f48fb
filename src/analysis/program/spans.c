#include "analysis/program/spans.h"

GArray *hr_spans_intersect(const GArray *a, const GArray *b)
{
    GArray *both = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        HrSpan x = g_array_index(a, HrSpan, i), y = g_array_index(b, HrSpan, j);
        HrSpan common = {MAX(x.from, y.from), MIN(x.to, y.to)};
        if (common.from < common.to)
            g_array_append_val(both, common);
        if (x.to < y.to)
            i++;
        else
            j++;
    }
    return both;
}

GArray *hr_spans_subtract(const GArray *a, const GArray *b)
{
    g_autoptr(GArray) outside = g_array_sized_new(FALSE, FALSE, sizeof(HrSpan), b->len + 1);
    for (guint i = 0; i <= b->len; i++) {
        HrSpan gap = {i > 0 ? g_array_index(b, HrSpan, i - 1).to : 0,
                      i < b->len ? g_array_index(b, HrSpan, i).from : HR_TIME_END};
        g_array_append_val(outside, gap);
    }
    return hr_spans_intersect(a, outside);
}

guint64 hr_spans_length(const GArray *spans, guint64 end)
{
    guint64 length = 0;
    for (guint i = 0; i < spans->len; i++) {
        HrSpan span = g_array_index(spans, HrSpan, i);
        length += MIN(span.to, end) - MIN(span.from, end);
    }
    return length;
}

HrSelection *hr_selection_narrow(const HrSelection *selection, const GArray *moments)
{
    g_autoptr(GArray) spans = hr_selection_spans(selection);
    HrSelection *narrow = hr_selection_copy(selection);
    g_clear_pointer(&narrow->moments, g_array_unref);
    narrow->moments = hr_spans_intersect(spans, moments);
    return narrow;
}
