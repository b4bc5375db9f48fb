/* The findings that memory traffic reached its limit: the memory's own, or the cores'. */
#include "analysis/findings/findings.h"

#include "analysis/code/culprit.h"
#include "analysis/memory/intervals.h"
#include "analysis/query/selection.h"
#include "base/units.h"

#define NOTABLE_SHARE 0.05

/* The sockets that spent a notable share of their time in one state. */
typedef struct {
    GPtrArray *rows;
    const HrSeries *worst;
    HrSums sums;    /* the worst's */
    double seconds; /* of those, in that state */
} Limited;

static gboolean is_at_limit(const HrSeries *series, gsize interval, gpointer data)
{
    return (series->flags[interval] & HR_INTERVAL_AT_LIMIT) != 0;
}

static void consider(Limited *limited, HrSeries *series, const HrSums *sums, double seconds)
{
    /* The margin keeps a share of exactly 5% from being rounded away. */
    if (!(seconds / sums->seconds >= NOTABLE_SHARE - 1e-9))
        return;
    g_ptr_array_add(limited->rows, series);
    if (seconds > limited->seconds)
        *limited = (Limited){limited->rows, series, *sums, seconds};
}

static gboolean find_culprit(const HrQuery *query, HrCulprit *culprit, HrNotices *notices,
                             GError **error)
{
    if (!query->run->recording->activity)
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
    if (culprit->share > HR_MOSTLY)
        return g_strdup_printf(_("Memory was saturated for %.0f%% of the time, mostly in %s."),
                               100 * share, culprit->text);
    return g_strdup_printf(
        _("Memory was saturated for %.0f%% of the time, more in %s than anywhere else."),
        100 * share, culprit->text);
}

/* Without a share of writes, the time at the limit is known only between two bounds. */
static char *ranged_headline(const HrQuery *query, const Limited *limited)
{
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    double least = hr_series_best_case(limited->worst, spans).limited_seconds;
    return g_strdup_printf(_("Memory was saturated for %.0f%% to %.0f%% of the time, depending on "
                             "its share of writes."),
                           100 * least / limited->sums.seconds,
                           100 * limited->seconds / limited->sums.seconds);
}

/* Takes `lead`, the first sentence, and `rest`, the last or NULL. */
static HrFinding *add_finding(const HrQuery *query, GPtrArray *findings, const char *kind,
                              const Limited *limited, char *lead, char *rest)
{
    g_autofree char *first = lead, *last = rest;
    g_autofree char *time = hr_format_time(limited->seconds * HR_SECOND);
    g_autofree char *figures = g_strdup_printf(
        limited->worst->row.write_unknown
            ? _("At worst, that is %s on %s, where bandwidth reached %.1f GB/s and latency %.0f "
                "ns.")
            : _("That is %s on %s, where bandwidth reached %.1f GB/s and latency %.0f ns."),
        time, limited->worst->row.label, hr_sums_peak(&limited->sums, HR_METRIC_BANDWIDTH),
        hr_sums_peak(&limited->sums, HR_METRIC_LATENCY));
    g_autoptr(GArray) moments = hr_series_moments(limited->rows, is_at_limit, NULL);

    HrFinding *finding = hr_findings_add(findings, kind);
    finding->text = g_strjoin(" ", first, figures, last, NULL);
    finding->seconds = limited->seconds;
    finding->evidence = hr_selection_narrow(query->selection, moments);
    return finding;
}

static char *saturated_too(const HrRow *row, guint others)
{
    if (others == 0)
        return NULL;
    return g_strdup_printf(
        row->socket == HR_WHOLE ? ngettext("%u other node may have been saturated too.",
                                           "%u other nodes may have been saturated too.", others)
        : row->write_unknown    ? ngettext("%u other socket may have been saturated too.",
                                           "%u other sockets may have been saturated too.", others)
                                : ngettext("%u other socket was saturated too.",
                                           "%u other sockets were saturated too.", others),
        others);
}

static gboolean add_saturation(const HrQuery *query, const Limited *limited, GPtrArray *findings,
                               HrNotices *notices, GError **error)
{
    g_auto(HrCulprit) culprit = {0};
    if (!find_culprit(query, &culprit, notices, error))
        return FALSE;

    HrFinding *finding =
        add_finding(query, findings, "bandwidth-saturation", limited,
                    limited->worst->row.write_unknown
                        ? ranged_headline(query, limited)
                        : headline(limited->seconds / limited->sums.seconds, &culprit),
                    saturated_too(&limited->worst->row, limited->rows->len - 1));
    finding->subject = g_strdup(culprit.text ? culprit.text : limited->worst->row.label);
    finding->meaning = _("Saturated memory is asked for about as much data as it can deliver, so "
                         "requests queue, each takes longer, and more cores no longer help.");
    finding->advice = _("Move less data: reuse it while it is in cache by blocking or fusing "
                        "loops, or use smaller types. Or spread the ranks over more sockets.");
    hr_culprit_locate(&culprit, finding);
    return TRUE;
}

static void add_core_limit(const HrQuery *query, const Limited *limited, GPtrArray *findings)
{
    guint others = limited->rows->len - 1;
    HrFinding *finding = add_finding(
        query, findings, "core-limit", limited,
        g_strdup_printf(
            _("Bandwidth was near the most that these cores can draw for %.0f%% of the time."),
            100 * limited->seconds / limited->sums.seconds),
        others > 0 ? g_strdup_printf(ngettext("%u other socket reached that limit too.",
                                              "%u other sockets reached that limit too.", others),
                                     others)
                   : NULL);
    finding->subject = g_strdup(limited->worst->row.label);
    finding->meaning = _("The platform’s curves end here, before latency climbs. The memory could "
                         "deliver more, but each core can wait for only so many loads at once.");
    finding->advice = _("Move less data by reusing it while it is in cache, or keep more loads in "
                        "flight by prefetching and by using every core of the socket.");
}

gboolean hr_find_saturation(const HrQuery *query, GPtrArray *findings, HrNotices *notices,
                            GError **error)
{
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    g_autoptr(GPtrArray) saturated_rows = g_ptr_array_new(), core_rows = g_ptr_array_new();
    Limited saturated = {saturated_rows}, cores = {core_rows};
    for (guint i = 0; i < rows->len; i++) {
        if (!hr_query_check(query, error))
            return FALSE;
        HrSums sums = {0};
        hr_series_sum_spans(rows->pdata[i], spans, &sums);
        consider(&saturated, rows->pdata[i], &sums, sums.saturated_seconds);
        consider(&cores, rows->pdata[i], &sums, sums.core_limit_seconds);
    }
    if (saturated.worst && !add_saturation(query, &saturated, findings, notices, error))
        return FALSE;
    if (cores.worst)
        add_core_limit(query, &cores, findings);
    return TRUE;
}
