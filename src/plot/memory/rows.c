/* Picks the series that a plot shows, and words their figures. */
#include "plot/memory/rows.h"

#include "base/units.h"
#include "plot/times.h"

GPtrArray *hr_rows_of(HrRun *run, HrRowKind kind, HrMemoryKind memory, const HrSelection *selection)
{
    const GPtrArray *all = hr_run_series(run, memory == HR_MEMORY_LINK ? HR_ROWS_LINKS : kind);
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        HrSeries *series = all->pdata[i];
        if (series->row.memory == memory &&
            (!selection || hr_row_selected(&series->row, selection)))
            g_ptr_array_add(rows, series);
    }
    return rows;
}

gsize hr_rows_intervals(const GPtrArray *rows, guint64 from, guint64 to)
{
    /* Searching every one of thousands of rows would cost much of a frame. */
    const guint most_searched = 64;
    guint stride = (rows->len + most_searched - 1) / most_searched;
    gsize count = 0;
    for (guint i = 0; i < rows->len; i += stride)
        count += hr_series_find(rows->pdata[i], to) + 1 - hr_series_find(rows->pdata[i], from);
    return count * stride;
}

char *hr_describe_time(guint64 from, guint64 to)
{
    g_autofree char *start = hr_format_moment(from, (to - from) / 10.0);
    g_autofree char *length = hr_format_time(to - from);
    return g_strdup_printf(_("At %s, for %s"), start, length);
}

char *hr_describe_sums(const char *label, const HrRow *row, guint64 from, guint64 to,
                       const HrSums *sums)
{
    g_autofree char *time = hr_describe_time(from, to);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s\n%s\n", label, time);
    if (sums->seconds == 0)
        return g_string_free(g_string_append(text, _("Nothing was measured")), FALSE);

    double bandwidth = hr_sums_mean(sums, HR_METRIC_BANDWIDTH);
    if (row->memory == HR_MEMORY_LINK)
        g_string_append_printf(text, _("Sent to other sockets at %.2f GB/s"), bandwidth);
    else if (row->write_unknown)
        g_string_append_printf(text,
                               row->model ? _("Bandwidth %.2f GB/s (worst share of writes assumed)")
                                          : _("Bandwidth %.2f GB/s"),
                               bandwidth);
    else if (row->from_misses)
        g_string_append_printf(text, _("Cache misses read at least %.2f GB/s"), bandwidth);
    else if (row->write_assumed)
        g_string_append_printf(text, _("Bandwidth %.2f GB/s (%.0f%% writes assumed)"), bandwidth,
                               hr_sums_write_percent(sums));
    else
        g_string_append_printf(text,
                               _("Bandwidth %.2f GB/s (read %.2f, write %.2f; %.0f%% writes)"),
                               bandwidth, hr_sums_mean(sums, HR_METRIC_READ),
                               hr_sums_mean(sums, HR_METRIC_WRITE), hr_sums_write_percent(sums));
    if (!isnan(hr_sums_mean(sums, HR_METRIC_STRESS))) {
        g_string_append_c(text, '\n');
        g_string_append_printf(
            text,
            sums->saturated_seconds >= sums->seconds ? _("Latency %.1f ns, stress %.2f, saturated")
            : sums->core_limit_seconds >= sums->seconds
                ? _("Latency %.1f ns, stress %.2f, at the cores’ limit")
                : _("Latency %.1f ns, stress %.2f"),
            hr_sums_mean(sums, HR_METRIC_LATENCY), hr_sums_mean(sums, HR_METRIC_STRESS));
    }
    return g_string_free(text, FALSE);
}

char *hr_describe_interval(const HrSeries *series, gsize interval)
{
    guint64 from = series->time[interval], to = series->time[interval + 1];
    HrSums sums = {0};
    hr_series_sum(series, from, to, &sums);
    return hr_describe_sums(series->row.label, &series->row, from, to, &sums);
}
