/* Copies, parses and narrows selections. */
#include "analysis/query/selection.h"

#include "model/input.h"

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
                          share(selection->sockets), share(selection->ranks),
                          share(selection->loop),    selection->around_loop};
    return copy;
}

void hr_selection_free(HrSelection *selection)
{
    g_clear_pointer(&selection->moments, g_array_unref);
    g_clear_pointer(&selection->nodes, g_array_unref);
    g_clear_pointer(&selection->sockets, g_array_unref);
    g_clear_pointer(&selection->ranks, g_array_unref);
    g_clear_pointer(&selection->loop, g_array_unref);
    g_free(selection);
}

gboolean hr_selection_is_all(const HrSelection *selection)
{
    return selection->from == 0 && selection->to == HR_TIME_END && !selection->moments &&
           !selection->nodes && !selection->sockets && !selection->ranks;
}

static HrSpan extent_of(const GArray *spans)
{
    return (HrSpan){g_array_index(spans, HrSpan, 0).from,
                    g_array_index(spans, HrSpan, spans->len - 1).to};
}

gboolean hr_selection_is_loop(const HrSelection *selection)
{
    const GArray *loop = selection->loop;
    return loop && selection->from == extent_of(loop).from && selection->to == extent_of(loop).to &&
           selection->moments == (loop->len > 1 ? loop : NULL);
}

HrSelection *hr_selection_of_loop(const HrSelection *selection, GArray *times)
{
    HrSelection *copy = hr_selection_at(selection, times->len > 1 ? g_array_ref(times) : NULL);
    g_clear_pointer(&copy->loop, g_array_unref);
    copy->loop = times;
    copy->around_loop = (HrSpan){selection->from, selection->to};
    copy->from = extent_of(times).from;
    copy->to = extent_of(times).to;
    return copy;
}

HrSelection *hr_selection_around_loop(const HrSelection *selection)
{
    if (!hr_selection_is_loop(selection))
        return hr_selection_copy(selection);
    HrSelection *copy = hr_selection_at(selection, NULL);
    g_clear_pointer(&copy->loop, g_array_unref);
    copy->from = selection->around_loop.from;
    copy->to = selection->around_loop.to;
    return copy;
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
    g_autoptr(GArray) ranges = hr_spans_new();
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

GArray *hr_selection_spans(const HrSelection *selection)
{
    return hr_spans_within(selection->moments, (HrSpan){selection->from, selection->to});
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
