#include "analysis/findings/memory.h"

#include "analysis/code/culprit.h"
#include "analysis/program/spans.h"
#include "base/units.h"

#define NOTABLE_SHARE 0.05

static gboolean is_saturated(const HrSeries *series, gsize interval, gpointer data)
{
    return (series->flags[interval] & HR_INTERVAL_SATURATED) != 0;
}

static gboolean find_culprit(const HrQuery *query, HrCulprit *culprit, HrNotices *notices,
                             GError **error)
{
    if (!hr_program_get(query->run->recording))
        return TRUE;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope || !hr_culprit_of_saturation(scope, culprit, error))
        return FALSE;
    if (culprit->text)
        hr_notices_extend(notices, scope->placement->notices);
    return TRUE;
}

static char *headline(double share, const HrCulprit *culprit)
{
    if (!culprit->text)
        return g_strdup_printf(_("Memory was saturated for %.0f%% of the time."), 100 * share);
    if (culprit->share > 0.5)
        return g_strdup_printf(_("Memory was saturated for %.0f%% of the time, mostly in %s."),
                               100 * share, culprit->text);
    return g_strdup_printf(
        _("Memory was saturated for %.0f%% of the time, more in %s than anywhere else."),
        100 * share, culprit->text);
}

static char *describe(const HrSeries *worst, const HrSums *sums, guint others,
                      const HrCulprit *culprit)
{
    g_autofree char *lead = headline(sums->saturated_seconds / sums->seconds, culprit);
    g_autofree char *time = hr_format_time(sums->saturated_seconds * HR_SECOND);
    g_autofree char *figures = g_strdup_printf(
        _("That is %s on %s, where bandwidth reached %.1f GB/s and latency %.0f ns."), time,
        worst->row.label, hr_sums_peak(sums, HR_METRIC_BANDWIDTH),
        hr_sums_peak(sums, HR_METRIC_LATENCY));
    g_autofree char *rest =
        others > 0 ? g_strdup_printf(ngettext("%u other socket was saturated too.",
                                              "%u other sockets were saturated too.", others),
                                     others)
                   : NULL;
    return g_strjoin(" ", lead, figures, rest, NULL);
}

gboolean hr_find_saturation(const HrQuery *query, GPtrArray *findings, HrNotices *notices,
                            GError **error)
{
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    g_autoptr(GPtrArray) saturated = g_ptr_array_new();
    const HrSeries *worst = NULL;
    HrSums most = {0};
    for (guint i = 0; i < rows->len; i++) {
        if (g_cancellable_set_error_if_cancelled(query->cancellable, error))
            return FALSE;
        HrSums sums = {0};
        hr_series_sum_spans(rows->pdata[i], spans, &sums);
        /* The margin keeps a share of exactly 5% from being rounded away. */
        if (!(sums.saturated_seconds / sums.seconds >= NOTABLE_SHARE - 1e-9))
            continue;
        g_ptr_array_add(saturated, rows->pdata[i]);
        if (sums.saturated_seconds > most.saturated_seconds) {
            worst = rows->pdata[i];
            most = sums;
        }
    }
    if (!worst)
        return TRUE;

    g_auto(HrCulprit) culprit = {0};
    if (!find_culprit(query, &culprit, notices, error))
        return FALSE;

    g_autoptr(GArray) moments = hr_series_moments(saturated, is_saturated, NULL);
    HrFinding *finding = hr_findings_add(findings, "bandwidth-saturation");
    finding->subject = g_strdup(culprit.text ? culprit.text : worst->row.label);
    finding->text = describe(worst, &most, saturated->len - 1, &culprit);
    finding->meaning = _("Saturated memory is asked for about as much data as it can deliver, so "
                         "requests queue, each takes longer, and more cores no longer help.");
    finding->advice = _("Move less data: reuse it while it is in cache by blocking or fusing "
                        "loops, or use smaller types. Or spread the ranks over more sockets.");
    finding->seconds = most.saturated_seconds;
    hr_finding_locate(finding, culprit.place);
    finding->evidence = hr_selection_narrow(query->selection, moments);
    return TRUE;
}
