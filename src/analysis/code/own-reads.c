/* The table `own-reads`: the least that each node read from memory, by its ranks' cache misses. */
#include "analysis/code/code.h"

HrTable *hr_own_reads_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"node", N_("Node"), NULL, HR_COLUMN_TEXT},
        HR_OWN_READ_COLUMN,
        {"own_read_gb_s", N_("Mean, at least"), "GB/s", HR_COLUMN_REAL, 2},
        {"own_peak_gb_s", N_("Peak, at least"), "GB/s", HR_COLUMN_REAL, 2},
    };
    HrTable *table =
        hr_table_new(_("Reads by the ranks’ own misses"), columns, G_N_ELEMENTS(columns));
    g_autoptr(GPtrArray) nodes = hr_query_own_reads(query);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    for (guint i = 0; i < nodes->len; i++) {
        const HrSeries *series = nodes->pdata[i];
        HrSums sums = {0};
        hr_series_sum_spans(series, spans, &sums);
        hr_table_append(table, HR_TEXT(query->run->input->node_names[series->row.node]),
                        HR_REAL(sums.seconds > 0 ? sums.integral[HR_METRIC_READ] : NAN),
                        HR_REAL(hr_sums_mean(&sums, HR_METRIC_READ)),
                        HR_REAL(hr_sums_peak(&sums, HR_METRIC_READ)));
    }
    hr_notices_add(table->notices, "lower-bound",
                   _("Misses leave out writes, and may leave out prefetches. They can show that "
                     "memory is busy, but not that it is idle."));
    return table;
}
