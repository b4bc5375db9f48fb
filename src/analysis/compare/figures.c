/* Measures a run's summary figures, and words and weighs their changes. */
#include "analysis/compare/figures.h"

#include "analysis/findings/loads.h"
#include "base/units.h"

/* A worst socket's figure that changes by this share of itself needs only half the distance. */
#define LARGE_SHARE 0.1

#define WORST .of_worst_socket = TRUE

const HrFigureKind hr_figure_kinds[HR_N_FIGURES] = {
    {"seconds_per_iteration", N_("Time per iteration"), "s", 3, 1, 0, HR_OF_ITERATION},
    {"iteration_spread_seconds", N_("Spread of the iterations"), "s", 3, 0, 0, HR_OF_ITERATION},
    {"iterations", N_("Whole iterations"), NULL, 0, 0, 0, HR_OF_TOTAL},
    {"seconds", N_("Duration"), "s", 3, 1, 0, HR_OF_TOTAL},
    {"bandwidth_gb_s", N_("Bandwidth per socket"), "GB/s", 1},
    {"worst_socket_bandwidth_gb_s", N_("Bandwidth, busiest socket"), "GB/s", 1, WORST},
    {"latency_ns", N_("Latency"), "ns", 1, 1},
    {"worst_socket_latency_ns", N_("Latency, worst socket"), "ns", 1, 1, WORST},
    {"stress", N_("Stress"), NULL, 3, 1, 1},
    {"worst_socket_stress", N_("Stress, worst socket"), NULL, 3, 1, 1, WORST},
    {"saturated_percent", N_("Time saturated"), "%", 1, 1, 100},
    {"worst_socket_saturated_percent", N_("Time saturated, worst socket"), "%", 1, 1, 100, WORST},
    {"headroom_percent", N_("Headroom left"), "%", 1, -1, 100},
    {"worst_socket_headroom_percent", N_("Headroom left, worst socket"), "%", 1, -1, 100, WORST},
    {"socket_imbalance_percent", N_("Socket imbalance"), "%", 1, 1, 100},
    {"peak_gb_s", N_("Peak bandwidth"), "GB/s", 1},
    {"write_percent", N_("Writes"), "%", 1, 0, 100},
    {"traffic_gb", N_("Data moved"), "GB", 1, 1, 0, HR_OF_TOTAL},
    {"parallel_efficiency", N_("Parallel efficiency"), "%", 1, -1, 100},
    {"load_balance", N_("Load balance"), "%", 1, -1, 100},
    {"communication_efficiency", N_("Communication efficiency"), "%", 1, -1, 100},
    {"ipc", N_("Instructions per cycle"), NULL, 2, -1},
    {"ranks", N_("Ranks"), NULL, 0},
    {"threads", N_("Threads"), NULL, 0},
};

/* Sets the figures that have a mean and a worst value, at the mean's place. */
static void read_sums(const HrSums *sums, gboolean curves, double added_up, double *figures)
{
    figures[HR_FIGURE_BANDWIDTH] = hr_sums_mean(sums, HR_METRIC_BANDWIDTH) / added_up;
    figures[HR_FIGURE_LATENCY] = hr_sums_mean(sums, HR_METRIC_LATENCY);
    figures[HR_FIGURE_STRESS] = hr_sums_mean(sums, HR_METRIC_STRESS);
    figures[HR_FIGURE_SATURATED] = curves ? hr_sums_ratio(sums, HR_RATIO_SATURATED) : NAN;
    figures[HR_FIGURE_HEADROOM] = curves ? hr_headroom_percent(sums) : NAN;
}

/* Each figure may have another worst socket. Where the mean is unknown, so is the worst. */
static void find_worst(const GArray *loads, double added_up, double *figures)
{
    for (guint i = 0; i < loads->len; i++) {
        double own[HR_N_FIGURES] = {0};
        read_sums(&g_array_index(loads, HrSocketLoad, i).sums, TRUE, added_up, own);
        for (HrFigure worst = 1; worst < HR_N_FIGURES; worst++)
            if (hr_figure_kinds[worst].of_worst_socket && !isnan(figures[worst - 1]))
                figures[worst] = (hr_figure_kinds[worst].worse < 0 ? fmin : fmax)(figures[worst],
                                                                                  own[worst - 1]);
    }
}

/* The lowest and highest mean bandwidth among the sockets of one node's memory. */
typedef struct {
    guint n;
    double least, most;
} Spread;

static double socket_imbalance(const HrRun *run, const GArray *loads)
{
    gsize n_spreads = (gsize)run->input->n_nodes * HR_CURVED_MEMORIES;
    g_autofree Spread *spreads = g_new0(Spread, n_spreads);
    for (guint i = 0; i < loads->len; i++) {
        const HrSocketLoad *load = &g_array_index(loads, HrSocketLoad, i);
        const HrRow *row = &load->series->row;
        double rate = hr_sums_mean(&load->sums, HR_METRIC_BANDWIDTH);
        Spread *spread = &spreads[row->node * HR_CURVED_MEMORIES + row->memory];
        spread->least = spread->n++ ? MIN(spread->least, rate) : rate;
        spread->most = MAX(spread->most, rate);
    }
    double gap = 0, most = 0;
    for (gsize i = 0; i < n_spreads; i++) {
        gap += spreads[i].n > 1 ? spreads[i].most - spreads[i].least : 0;
        most += spreads[i].n > 1 ? spreads[i].most : 0;
    }
    return 100 * gap / most;
}

static void measure_memory(const HrQuery *query, double *figures)
{
    g_autoptr(GArray) loads = hr_socket_loads(query);
    if (loads->len == 0)
        return;
    HrSums all = {0};
    gboolean curves = TRUE, split = TRUE;
    for (guint i = 0; i < loads->len; i++) {
        const HrSocketLoad *load = &g_array_index(loads, HrSocketLoad, i);
        hr_sums_add(&all, &load->sums);
        curves &= load->series->row.model != NULL;
        split &= !load->series->row.write_unknown;
    }
    double added_up =
        hr_mapping_check_sum(query->run->mapping, NULL) ? hr_rows_sockets(query->run) : NAN;
    read_sums(&all, curves, added_up, figures);
    find_worst(loads, added_up, figures);
    figures[HR_FIGURE_PEAK] = hr_sums_peak(&all, HR_METRIC_BANDWIDTH) / added_up;
    figures[HR_FIGURE_WRITES] = split ? hr_sums_write_percent(&all) : NAN;
    figures[HR_FIGURE_SOCKET_IMBALANCE] = socket_imbalance(query->run, loads);
    figures[HR_FIGURE_TRAFFIC] = all.integral[HR_METRIC_BANDWIDTH];
}

static void measure_iterations(const GArray *iterations, double *figures)
{
    double n = iterations->len, squares = 0;
    double mean = (double)hr_spans_length(iterations, HR_TIME_END) / n;
    for (guint i = 0; i < iterations->len; i++) {
        HrSpan span = g_array_index(iterations, HrSpan, i);
        squares += pow((double)(span.to - span.from) - mean, 2);
    }
    figures[HR_FIGURE_ITERATIONS] = n;
    figures[HR_FIGURE_PER_ITERATION] = mean / HR_SECOND;
    figures[HR_FIGURE_SPREAD] = n > 1 ? sqrt(squares / (n - 1)) / HR_SECOND : NAN;
}

void hr_figures_measure(const HrQuery *query, const GArray *iterations,
                        double figures[HR_N_FIGURES])
{
    for (guint i = 0; i < HR_N_FIGURES; i++)
        figures[i] = NAN;

    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    figures[HR_FIGURE_SECONDS] =
        (double)hr_spans_length(spans, query->run->recording->end) / HR_SECOND;
    figures[HR_FIGURE_RANKS] = hr_recording_ranks(query->run->recording);
    if (iterations)
        measure_iterations(iterations, figures);
    measure_memory(query, figures);
}

gboolean hr_figures_add_efficiency(const HrBudget *budget, double figures[HR_N_FIGURES],
                                   GError **error)
{
    g_autofree HrTally *total = hr_profile_total(budget->scope, HR_BY_COMPUTATION, error);
    g_autoptr(HrTable) table =
        total ? hr_efficiency_of(budget, &total->counted, FALSE, error) : NULL;
    if (!table)
        return FALSE;
    for (guint i = HR_FIGURE_PARALLEL_EFFICIENCY; i <= HR_FIGURE_IPC; i++)
        figures[i] = hr_table_number(table, 0, hr_figure_kinds[i].name);
    figures[HR_FIGURE_THREADS] = hr_table_number(table, 0, "threads");
    return TRUE;
}

char *hr_figure_format(const HrFigureKind *kind, double value)
{
    if (isnan(value))
        return NULL;
    const char *unit = kind->unit ? kind->unit : "";
    if (g_str_equal(unit, "s"))
        return hr_format_time(value * HR_SECOND);
    return g_strdup_printf("%.*f%s%s", kind->decimals, value, g_ascii_isalpha(*unit) ? " " : "",
                           unit);
}

char *hr_figure_format_change(const HrFigureKind *kind, double change)
{
    if (isnan(change))
        return NULL;
    g_autofree char *size = g_strcmp0(kind->unit, "%") == 0
                                ? g_strdup_printf(_("%.*f points"), kind->decimals, fabs(change))
                                : hr_figure_format(kind, fabs(change));
    gboolean zero = !strpbrk(size, "123456789");
    return g_strconcat(zero ? "" : change > 0 ? "+" : "-", size, NULL);
}

double hr_figure_distance(const HrFigureKind *kind, double a, double b)
{
    double distance =
        fabs(b - a) / (kind->full_scale > 0 ? kind->full_scale : MAX(fabs(a), fabs(b)));
    return isnan(distance) ? 0 : distance;
}

int hr_figure_effect(const HrFigureKind *kind, double a, double b)
{
    gboolean large = kind->of_worst_socket && fabs(b - a) >= LARGE_SHARE * MAX(fabs(a), fabs(b));
    if (hr_figure_distance(kind, a, b) < HR_NOTABLE_DISTANCE / (large ? 2 : 1))
        return 0;
    return b > a ? kind->worse : -kind->worse;
}

HrCell hr_effect_cell(HrTable *table, int effect)
{
    if (effect > 0)
        hr_table_edit_info(table, table->n_rows)->worse = TRUE;
    return HR_TEXT(effect == 0 ? NULL : effect > 0 ? _("worse") : _("better"));
}
