/* The first thing that a verdict says: whether memory is the limit, where, and what is left. */
#include "analysis/findings/findings.h"

#include "analysis/findings/balance.h"
#include "analysis/findings/loads.h"
#include "analysis/scope/placement.h"

/* The selected socket that is nearest its limit, and why others could not be judged. */
typedef struct {
    const HrSeries *worst;
    HrSums sums;
    gboolean silent, one_way, no_platform;
} Survey;

static Survey survey_sockets(const HrQuery *query)
{
    g_autoptr(GArray) loads = hr_socket_loads(query);
    Survey survey = {0};
    for (guint i = 0; i < loads->len; i++) {
        const HrSocketLoad *load = &g_array_index(loads, HrSocketLoad, i);
        if (load->silent) {
            survey.silent = TRUE;
            continue;
        }
        survey.one_way |= load->series->row.one_way;
        survey.no_platform |= !load->series->row.model;
        if (load->series->row.model && !survey.worst) {
            survey.worst = load->series;
            survey.sums = load->sums;
        }
    }
    return survey;
}

static char *judge(const Survey *survey)
{
    const HrSums *sums = &survey->sums;
    const char *label = survey->worst ? survey->worst->row.label : NULL;
    double left = hr_headroom_percent(sums);
    /* With an unknown share of writes, the sums are those of the worst case. */
    gboolean at_worst = survey->worst && survey->worst->row.write_unknown;
    if (at_worst && hr_is_often(hr_share_at_limit(sums)))
        return g_strdup_printf(_("Memory bandwidth may be a limit on %s, which has at least %.0f%% "
                                 "headroom left on average."),
                               label, left);
    if (hr_is_often(sums->saturated_seconds / sums->seconds))
        return g_strdup_printf(
            _("Memory bandwidth is a limit on %s, which has %.0f%% headroom left "
              "on average and none at its peaks."),
            label, left);
    if (hr_is_often(sums->core_limit_seconds / sums->seconds))
        return g_strdup_printf(
            _("The bandwidth that the cores can draw is a limit on %s, which has "
              "%.0f%% headroom left on average and none at its peaks."),
            label, left);
    if (survey->one_way)
        return g_strdup(_("Memory could not be checked, because the trace counts only its reads or "
                          "only its writes."));
    if (survey->no_platform)
        return g_strdup(_("Memory could not be checked, because it takes a platform to tell how "
                          "much it can deliver."));
    if (!survey->worst)
        return g_strdup(
            survey->silent
                ? _("Memory could not be checked, because its counters always read zero.")
                : _("Memory could not be checked, because the selection has no readings."));

    const char *verdict = hr_share_at_limit(sums) > 0 ? _("Memory bandwidth is seldom the limit")
                                                      : _("Memory bandwidth is not the limit");
    /* Translators: the first %s is one of the two phrases above. */
    return g_strdup_printf(
        survey->worst->row.socket == HR_WHOLE
            ? _("%s if sockets are evenly loaded: the busiest node, %s, has %.0f%% headroom left.")
        : at_worst ? _("%s: the busiest socket, %s, has at least %.0f%% headroom left.")
                   : _("%s: the busiest socket, %s, has %.0f%% headroom left."),
        verdict, label, left);
}

/* NULL unless the socket has at least twice the threads of its node's others, and two more. */
static char *describe_crowd(const HrQuery *query, const HrRow *socket)
{
    g_autoptr(HrPlacement) placement = hr_placement_new(query, NULL);
    const HrInput *input = query->run->input;
    guint here = 0, elsewhere = 0, other_sockets = 0;
    gboolean threaded = FALSE;
    for (guint i = 0; placement && i < input->n_threads; i++) {
        if (input->threads[i].node != socket->node ||
            query->run->recording->is_reader[input->threads[i].program])
            continue;
        if (placement->sockets[i] == HR_WHOLE)
            return NULL;
        *(placement->sockets[i] == socket->socket ? &here : &elsewhere) += 1;
        threaded |= input->ranks[input->threads[i].rank].n_threads > 1;
    }
    const GPtrArray *rows = hr_run_series(query->run, HR_ROWS_SOCKETS);
    for (guint i = 0; i < rows->len; i++) {
        const HrRow *row = &((const HrSeries *)rows->pdata[i])->row;
        other_sockets +=
            row->node == socket->node && row->memory == socket->memory && row != socket;
    }
    double others = (double)elsewhere / other_sockets;
    if (!(here >= 2 * others && here >= others + 2))
        return NULL;
    /* Translators: the first %s is "The placement" or "The inferred placement". */
    return g_strdup_printf(
        threaded ? _("%s is uneven: %u threads share %s, against %u on the rest of the node.")
                 : _("%s is uneven: %u ranks share %s, against %u on the rest of the node."),
        placement->inferred ? _("The inferred placement") : _("The placement"), here, socket->label,
        elsewhere);
}

/* For a run without memory counters. NULL if no misses were counted either. */
static char *describe_own_reads(const HrQuery *query)
{
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    g_autoptr(GPtrArray) nodes = hr_query_own_reads(query);
    const char *label = NULL;
    double mean = 0, peak = 0;
    for (guint i = 0; i < nodes->len; i++) {
        const HrSeries *series = nodes->pdata[i];
        HrSums sums = {0};
        hr_series_sum_spans(series, spans, &sums);
        if (hr_sums_mean(&sums, HR_METRIC_READ) > mean) {
            label = series->row.label;
            mean = hr_sums_mean(&sums, HR_METRIC_READ);
            peak = hr_sums_peak(&sums, HR_METRIC_READ);
        }
    }
    return label
               ? g_strdup_printf(_("Memory could not be checked without its counters, but cache "
                                   "misses show that %s read at least %.2f GB/s, and %.2f GB/s at "
                                   "its peak."),
                                 label, mean, peak)
               : NULL;
}

HrMemoryAnswer hr_memory_answer(const HrQuery *query)
{
    if (hr_run_series(query->run, HR_ROWS_SOCKETS)->len == 0)
        return (HrMemoryAnswer){describe_own_reads(query)};

    Survey survey = survey_sockets(query);
    return (HrMemoryAnswer){judge(&survey),
                            survey.worst ? describe_crowd(query, &survey.worst->row) : NULL,
                            survey.worst && (hr_is_often(hr_share_at_limit(&survey.sums)) ||
                                             !(survey.one_way || survey.no_platform))};
}
