#include "analysis/selection.h"

#include "base/order.h"
#include "trace/trace.h"

HrSelection *hr_selection_new(void)
{
    HrSelection *selection = g_new0(HrSelection, 1);
    selection->to = HR_TIME_END;
    return selection;
}

static GArray *share(GArray *array)
{
    return array ? g_array_ref(array) : NULL;
}

HrSelection *hr_selection_copy(const HrSelection *selection)
{
    HrSelection *copy = g_new(HrSelection, 1);
    *copy = (HrSelection){selection->from,           selection->to,
                          share(selection->moments), share(selection->nodes),
                          share(selection->sockets), share(selection->ranks)};
    return copy;
}

void hr_selection_free(HrSelection *selection)
{
    g_clear_pointer(&selection->moments, g_array_unref);
    g_clear_pointer(&selection->nodes, g_array_unref);
    g_clear_pointer(&selection->sockets, g_array_unref);
    g_clear_pointer(&selection->ranks, g_array_unref);
    g_free(selection);
}

gboolean hr_selection_is_all(const HrSelection *selection)
{
    return selection->from == 0 && selection->to == HR_TIME_END && !selection->moments &&
           !selection->nodes && !selection->sockets && !selection->ranks;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(*(const guint *)a, *(const guint *)b);
}

gboolean hr_selection_has(const GArray *set, guint number)
{
    return !set || g_array_binary_search((GArray *)set, &number, compare_numbers, NULL);
}

static gboolean parse_range(char *text, HrSpan *range)
{
    char *last = strchr(text, '-');
    if (last)
        *last++ = '\0';
    gboolean valid =
        g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, HR_MAX_THREADS, &range->from, NULL) &&
        g_ascii_string_to_unsigned(last ? g_strstrip(last) : text, 10, range->from, HR_MAX_THREADS,
                                   &range->to, NULL);
    range->to++;
    return valid;
}

GArray *hr_selection_parse_set(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    HrSpan range = {0};
    for (GStrv part = parts; *part && parse_range(*part, &range); part++)
        g_array_append_val(ranges, range);

    if (ranges->len == 0 || ranges->len < g_strv_length(parts)) {
        hr_fail(error, HR_ERROR_USAGE, _("“%s” is not a list of numbers, such as 0,2,4-7."), text);
        return NULL;
    }
    hr_spans_join(ranges);

    GArray *set = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < ranges->len; i++) {
        range = g_array_index(ranges, HrSpan, i);
        for (guint number = range.from; number < range.to; number++)
            g_array_append_val(set, number);
    }
    return set;
}

guint hr_spans_find(const GArray *spans, guint64 time)
{
    const HrSpan *all = (const HrSpan *)(gpointer)spans->data;
    return spans->len ? hr_time_find(&all->to, sizeof *all, spans->len, time) : 0;
}

GArray *hr_selection_spans(const HrSelection *selection)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    const GArray *moments = selection->moments;
    if (selection->from >= selection->to)
        return spans;
    if (!moments)
        return g_array_append_vals(spans, &(HrSpan){selection->from, selection->to}, 1);

    guint first = hr_spans_find(moments, selection->from);
    guint last = hr_spans_find(moments, selection->to);
    if (last < moments->len && g_array_index(moments, HrSpan, last).from < selection->to)
        last++;
    if (first < last) {
        g_array_append_vals(spans, &g_array_index(moments, HrSpan, first), last - first);
        HrSpan *head = &g_array_index(spans, HrSpan, 0), *tail = head + spans->len - 1;
        head->from = MAX(head->from, selection->from);
        tail->to = MIN(tail->to, selection->to);
    }
    return spans;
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
    GArray *united = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(HrSpan)), a->len + b->len);
    const HrSpan *x = (const HrSpan *)(gpointer)a->data, *y = (const HrSpan *)(gpointer)b->data;
    guint kept = 0;
    for (guint i = 0, k = 0; i < a->len || k < b->len;) {
        gboolean from_a = k == b->len || (i < a->len && x[i].from <= y[k].from);
        kept = add_span((HrSpan *)(gpointer)united->data, kept, from_a ? x[i++] : y[k++]);
    }
    return g_array_set_size(united, kept);
}
