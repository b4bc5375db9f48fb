/* Measures a run's summary figures, and words them and their changes. */
#include "analysis/compare/figures.h"

#include "analysis/budget/budget.h"
#include "analysis/scope/needs.h"
#include "base/units.h"

const HrFigureKind hr_figure_kinds[HR_N_FIGURES] = {
    [HR_FIGURE_SECONDS] = {"seconds", N_("Duration"), "s", 3},
    [HR_FIGURE_BANDWIDTH] = {"bandwidth_gb_s", N_("Bandwidth per socket"), "GB/s", 1},
    [HR_FIGURE_PEAK] = {"peak_gb_s", N_("Peak bandwidth"), "GB/s", 1},
    [HR_FIGURE_WRITES] = {"write_percent", N_("Writes"), "%", 1, 100},
    [HR_FIGURE_LATENCY] = {"latency_ns", N_("Latency"), "ns", 1},
    [HR_FIGURE_STRESS] = {"stress", N_("Stress"), NULL, 3, 1},
    [HR_FIGURE_SATURATED] = {"saturated_percent", N_("Time saturated"), "%", 1, 100},
    [HR_FIGURE_HEADROOM] = {"headroom_percent", N_("Headroom left"), "%", 1, 100},
    [HR_FIGURE_SOCKET_IMBALANCE] = {"socket_imbalance_percent", N_("Socket imbalance"), "%", 1,
                                    100},
    [HR_FIGURE_TRAFFIC] = {"traffic_gb", N_("Data moved"), "GB", 1},
    [HR_FIGURE_RANKS] = {"ranks", N_("Ranks"), NULL, 0},
    [HR_FIGURE_PARALLEL_EFFICIENCY] = {"parallel_efficiency", N_("Parallel efficiency"), "%", 1,
                                       100},
    [HR_FIGURE_LOAD_BALANCE] = {"load_balance", N_("Load balance"), "%", 1, 100},
    [HR_FIGURE_COMMUNICATION_EFFICIENCY] = {"communication_efficiency",
                                            N_("Communication efficiency"), "%", 1, 100},
    [HR_FIGURE_IPC] = {"ipc", N_("Instructions per cycle"), NULL, 2},
};

/* The lowest and highest mean bandwidth among the sockets of one node's memory. */
typedef struct {
    guint n;
    double least, most;
} Spread;

static void measure_memory(const HrQuery *query, const GArray *spans, double *figures)
{
    g_autoptr(GPtrArray) sockets = hr_query_series(query, HR_ROWS_SOCKETS);
    gsize n_spreads = (gsize)query->run->input->n_nodes * HR_CURVED_MEMORIES;
    g_autofree Spread *spreads = g_new0(Spread, n_spreads);
    HrSums all = {0};
    gboolean curves = TRUE, split = TRUE;
    for (guint i = 0; i < sockets->len; i++) {
        const HrSeries *series = sockets->pdata[i];
        HrSums sums = {0};
        hr_series_sum_spans(series, spans, &sums);
        if (sums.seconds == 0)
            continue;
        hr_sums_add(&all, &sums);
        curves &= series->row.model != NULL;
        split &= !series->row.write_unknown;

        double rate = hr_sums_mean(&sums, HR_METRIC_BANDWIDTH);
        Spread *spread = &spreads[series->row.node * HR_CURVED_MEMORIES + series->row.memory];
        spread->least = spread->n++ ? MIN(spread->least, rate) : rate;
        spread->most = MAX(spread->most, rate);
    }
    if (all.seconds == 0)
        return;

    double gap = 0, most = 0;
    for (gsize i = 0; i < n_spreads; i++) {
        gap += spreads[i].n > 1 ? spreads[i].most - spreads[i].least : 0;
        most += spreads[i].n > 1 ? spreads[i].most : 0;
    }
    double added_up =
        hr_mapping_check_sum(query->run->mapping, NULL) ? hr_rows_sockets(query->run) : NAN;
    figures[HR_FIGURE_BANDWIDTH] = hr_sums_mean(&all, HR_METRIC_BANDWIDTH) / added_up;
    figures[HR_FIGURE_PEAK] = hr_sums_peak(&all, HR_METRIC_BANDWIDTH) / added_up;
    figures[HR_FIGURE_WRITES] = split ? hr_sums_write_percent(&all) : NAN;
    figures[HR_FIGURE_LATENCY] = hr_sums_mean(&all, HR_METRIC_LATENCY);
    figures[HR_FIGURE_STRESS] = hr_sums_mean(&all, HR_METRIC_STRESS);
    figures[HR_FIGURE_SATURATED] = curves ? 100 * all.saturated_seconds / all.seconds : NAN;
    figures[HR_FIGURE_HEADROOM] = curves ? 100 * all.headroom_gb / all.limit_gb : NAN;
    figures[HR_FIGURE_SOCKET_IMBALANCE] = 100 * gap / most;
    figures[HR_FIGURE_TRAFFIC] = all.integral[HR_METRIC_BANDWIDTH];
}

gboolean hr_figures_measure(const HrQuery *query, double figures[HR_N_FIGURES], GError **error)
{
    for (guint i = 0; i < HR_N_FIGURES; i++)
        figures[i] = NAN;

    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    figures[HR_FIGURE_SECONDS] =
        (double)hr_spans_length(spans, query->run->recording->end) / HR_SECOND;
    figures[HR_FIGURE_RANKS] = hr_recording_ranks(query->run->recording);
    measure_memory(query, spans, figures);

    if (!hr_recording_has(query->run->recording, HR_NEED_COMPUTING))
        return TRUE;
    g_autoptr(HrTable) efficiency = hr_efficiency_table(query, error);
    for (guint i = HR_FIGURE_PARALLEL_EFFICIENCY; efficiency && i <= HR_FIGURE_IPC; i++)
        figures[i] = hr_table_number(efficiency, 0, hr_figure_kinds[i].name);
    return efficiency != NULL;
}

char *hr_figure_format(HrFigure figure, double value)
{
    if (isnan(value))
        return NULL;
    const HrFigureKind *kind = &hr_figure_kinds[figure];
    const char *unit = kind->unit ? kind->unit : "";
    return g_strdup_printf("%.*f%s%s", hr_decimals(value, unit, kind->decimals), value,
                           g_ascii_isalpha(*unit) ? " " : "", unit);
}

char *hr_figure_format_change(HrFigure figure, double change)
{
    if (isnan(change))
        return NULL;
    const HrFigureKind *kind = &hr_figure_kinds[figure];
    g_autofree char *size = g_strcmp0(kind->unit, "%") == 0
                                ? g_strdup_printf(_("%.*f points"), kind->decimals, fabs(change))
                                : hr_figure_format(figure, fabs(change));
    gboolean zero = fabs(change) * pow(10, hr_decimals(change, kind->unit, kind->decimals)) <= 0.5;
    return g_strconcat(zero ? "" : change > 0 ? "+" : "-", size, NULL);
}

double hr_figure_distance(HrFigure figure, double a, double b)
{
    double scale = hr_figure_kinds[figure].full_scale;
    double distance = fabs(b - a) / (scale > 0 ? scale : MAX(fabs(a), fabs(b)));
    return isnan(distance) ? 0 : distance;
}
