/* Sums each selected socket's time, and sorts the sockets. */
#include "analysis/findings/loads.h"

#include "analysis/findings/balance.h"
#include "analysis/findings/findings.h"

const HrLoadKey hr_load_keys[HR_LOAD_KEYS] = {
    {HR_RATIO_AT_LIMIT, 1, 100 * HR_OFTEN}, {HR_RATIO_HEADROOM, -1}, {HR_RATIO_BANDWIDTH, 1}};

static double weigh(const HrSocketLoad *load, const HrLoadKey *key)
{
    if (hr_ratios[key->ratio].curved && (load->silent || !load->series->row.model))
        return -INFINITY;
    double figure = hr_sums_ratio(&load->sums, key->ratio);
    return figure < key->least ? 0 : key->sign * figure;
}

static int compare_loads(gconstpointer a, gconstpointer b)
{
    int order = 0;
    for (guint i = 0; i < HR_LOAD_KEYS && order == 0; i++) {
        double x = weigh(a, &hr_load_keys[i]), y = weigh(b, &hr_load_keys[i]);
        order = HR_COMPARE(y, x);
    }
    return order;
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
        load.silent = hr_series_is_silent(load.series);
        g_array_append_val(loads, load);
    }
    g_array_sort(loads, compare_loads);
    return loads;
}
