#include "analysis/program/spans.h"

#include "analysis/memory/series.h"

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

void hr_spans_append(GArray *spans, HrSpan span)
{
    HrSpan *last = spans->len > 0 ? &g_array_index(spans, HrSpan, spans->len - 1) : NULL;
    if (last && last->to == span.from)
        last->to = span.to;
    else if (span.from < span.to)
        g_array_append_val(spans, span);
}

HrSelection *hr_selection_at(const HrSelection *selection, GArray *moments)
{
    HrSelection *copy = hr_selection_copy(selection);
    g_clear_pointer(&copy->moments, g_array_unref);
    copy->moments = moments;
    return copy;
}

HrSelection *hr_selection_narrow(const HrSelection *selection, const GArray *moments)
{
    g_autoptr(GArray) spans = hr_selection_spans(selection);
    return hr_selection_at(selection, hr_spans_intersect(spans, moments));
}

static void replace_set(GArray **set, guint first, guint second)
{
    guint numbers[] = {MIN(first, second), MAX(first, second)};
    g_clear_pointer(set, g_array_unref);
    *set = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), numbers,
                               first == second ? 1 : 2);
}

HrSelection *hr_selection_of_ranks(const HrSelection *selection, guint first, guint second)
{
    HrSelection *narrow = hr_selection_copy(selection);
    replace_set(&narrow->ranks, first, second);
    return narrow;
}

HrSelection *hr_selection_of_memory(const HrSelection *selection, guint node, int socket)
{
    HrSelection *narrow = hr_selection_copy(selection);
    replace_set(&narrow->nodes, node, node);
    if (socket != HR_WHOLE)
        replace_set(&narrow->sockets, socket, socket);
    return narrow;
}
