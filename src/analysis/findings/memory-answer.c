/* The first thing that a verdict says: whether memory is the limit, where, and what is left. */
#include "analysis/findings/findings.h"

#include "analysis/findings/balance.h"
#include "analysis/scope/placement.h"

/* The selected socket that is nearest its limit, and why others could not be judged. */
typedef struct {
    const HrSeries *worst;
    HrSums sums;
    gboolean silent, one_way, no_platform;
} Survey;

static double share_at_limit(const HrSums *sums)
{
    return (sums->saturated_seconds + sums->core_limit_seconds) / sums->seconds;
}

/* Sockets that are often at their limit come first, then those with the least headroom. */
static double pressure(const HrSums *sums)
{
    double limited = share_at_limit(sums);
    return hr_is_often(limited) ? 1 + limited : 1 - sums->headroom_gb / sums->limit_gb;
}

static Survey survey_sockets(const GPtrArray *rows, const GArray *spans)
{
    Survey survey = {0};
    for (guint i = 0; i < rows->len; i++) {
        const HrSeries *series = rows->pdata[i];
        HrSums sums = {0};
        hr_series_sum_spans(series, spans, &sums);
        if (sums.seconds == 0)
            continue;
        if (hr_series_never_used(series)) {
            survey.silent = TRUE;
            continue;
        }
        survey.one_way |= series->row.one_way;
        survey.no_platform |= !series->row.model;
        if (series->row.model && (!survey.worst || pressure(&sums) > pressure(&survey.sums))) {
            survey.worst = series;
            survey.sums = sums;
        }
    }
    return survey;
}

static char *judge(const Survey *survey)
{
    const HrSums *sums = &survey->sums;
    const char *label = survey->worst ? survey->worst->row.label : NULL;
    double left = 100 * sums->headroom_gb / sums->limit_gb;
    /* With an unknown share of writes, the sums are those of the worst case. */
    gboolean at_worst = survey->worst && survey->worst->row.write_unknown;
    if (at_worst && hr_is_often(share_at_limit(sums)))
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

    const char *verdict = share_at_limit(sums) > 0 ? _("Memory bandwidth is seldom the limit")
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
        const HrSeries *series = placement->series[i];
        if (!series || series->row.node != socket->node)
            continue;
        if (series->row.socket == HR_WHOLE)
            return NULL;
        *(series->row.socket == socket->socket ? &here : &elsewhere) += 1;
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
static char *describe_own_reads(const HrQuery *query, const GArray *spans)
{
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

char *hr_memory_answer(const HrQuery *query)
{
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    if (hr_run_series(query->run, HR_ROWS_SOCKETS)->len == 0)
        return describe_own_reads(query, spans);

    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    Survey survey = survey_sockets(rows, spans);
    g_autofree char *answer = judge(&survey);
    g_autofree char *crowd = survey.worst ? describe_crowd(query, &survey.worst->row) : NULL;
    return g_strjoin(" ", answer, crowd, NULL);
}
