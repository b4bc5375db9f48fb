/* Sums each selected socket's time, and sorts the sockets. */
#include "analysis/findings/loads.h"

#include "analysis/findings/balance.h"
#include "analysis/findings/findings.h"

static double pressure(const HrRow *row, const HrSums *sums)
{
    double limited = hr_share_at_limit(sums);
    return !row->model            ? -1
           : hr_is_often(limited) ? 1 + limited
                                  : 1 - hr_headroom_percent(sums) / 100;
}

static int compare_loads(gconstpointer a, gconstpointer b)
{
    const HrSocketLoad *x = a, *y = b;
    if (x->pressure != y->pressure)
        return HR_COMPARE(y->pressure, x->pressure);
    return HR_COMPARE(hr_sums_mean(&y->sums, HR_METRIC_BANDWIDTH),
                      hr_sums_mean(&x->sums, HR_METRIC_BANDWIDTH));
}

GArray *hr_socket_loads(const HrQuery *query)
{
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    GArray *loads = g_array_new(FALSE, FALSE, sizeof(HrSocketLoad));
    for (guint i = 0; i < rows->len && hr_query_check(query, NULL); i++) {
        HrSocketLoad load = {rows->pdata[i]};
        hr_series_sum_spans(load.series, spans, &load.sums);
        if (load.sums.seconds == 0)
            continue;
        load.silent = hr_series_never_used(load.series);
        load.pressure = load.silent ? -1 : pressure(&load.series->row, &load.sums);
        g_array_append_val(loads, load);
    }
    g_array_sort(loads, compare_loads);
    return loads;
}
