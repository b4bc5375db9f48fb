/* Set operations on spans of time. */
#include "base/spans.h"

GArray *hr_spans_intersect(const GArray *a, const GArray *b)
{
    GArray *both = hr_spans_new();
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

guint hr_spans_find(const GArray *spans, guint64 time)
{
    const HrSpan *all = (const HrSpan *)(gpointer)spans->data;
    return spans->len ? hr_time_find(&all->to, sizeof *all, spans->len, time) : 0;
}

/* Adds a span that starts no earlier than the `n` before it, and returns their new number. */
static inline guint add_span(HrSpan *spans, guint n, HrSpan span)
{
    if (n > 0 && span.from <= spans[n - 1].to)
        spans[n - 1].to = MAX(spans[n - 1].to, span.to);
    else if (span.from < span.to)
        spans[n++] = span;
    return n;
}

void hr_spans_join(GArray *spans)
{
    hr_sort_by_time(spans->data, spans->len, sizeof(HrSpan));

    HrSpan *all = (HrSpan *)(gpointer)spans->data;
    guint kept = 0;
    for (guint i = 0; i < spans->len; i++)
        kept = add_span(all, kept, all[i]);
    g_array_set_size(spans, kept);
}

GArray *hr_spans_unite(const GArray *a, const GArray *b)
{
    GArray *united = g_array_set_size(hr_spans_new(), a->len + b->len);
    const HrSpan *x = (const HrSpan *)(gpointer)a->data, *y = (const HrSpan *)(gpointer)b->data;
    guint kept = 0;
    for (guint i = 0, k = 0; i < a->len || k < b->len;) {
        gboolean from_a = k == b->len || (i < a->len && x[i].from <= y[k].from);
        kept = add_span((HrSpan *)(gpointer)united->data, kept, from_a ? x[i++] : y[k++]);
    }
    return g_array_set_size(united, kept);
}

gboolean hr_spans_next_part(const GArray *spans, HrSpan window, guint *next, HrSpan *part)
{
    if (*next >= spans->len)
        return FALSE;
    HrSpan span = g_array_index(spans, HrSpan, (*next)++);
    *part = (HrSpan){MAX(span.from, window.from), MIN(span.to, window.to)};
    return part->from < part->to;
}

GArray *hr_spans_within(const GArray *spans, HrSpan window)
{
    GArray *parts = hr_spans_new();
    HrSpan part = window;
    if (!spans)
        hr_spans_append(parts, window);
    for (guint next = spans ? hr_spans_find(spans, window.from) : 0;
         spans && hr_spans_next_part(spans, window, &next, &part);)
        g_array_append_val(parts, part);
    return parts;
}

/* Uniting halves needs no sort, and does not grow with the square of their number. */
static GArray *unite_range(guint first, guint n, HrSpansMaker make, gconstpointer data)
{
    if (n == 1)
        return make(first, data);
    g_autoptr(GArray) early = unite_range(first, n / 2, make, data);
    g_autoptr(GArray) late = unite_range(first + n / 2, n - n / 2, make, data);
    return hr_spans_unite(early, late);
}

GArray *hr_spans_unite_all(guint n, HrSpansMaker make, gconstpointer data)
{
    return n > 0 ? unite_range(0, n, make, data) : hr_spans_new();
}
