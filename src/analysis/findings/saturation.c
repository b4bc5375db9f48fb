/* The findings that memory traffic reached its limit: the memory's own, or the cores'. */
#include "analysis/findings/findings.h"

#include "analysis/code/culprit.h"
#include "analysis/memory/intervals.h"
#include "analysis/predict/cost.h"
#include "analysis/query/selection.h"
#include "base/units.h"

/* One way of being at the limit. The texts are marked with N_(). */
typedef struct {
    const char *kind;
    const char *somewhere, *mostly_in, *most_often_in; /* first sentences */
    const char *meaning, *advice;
} Limit;

static const Limit saturation = {
    "bandwidth-saturation",
    N_("Memory was saturated for %.0f%% of the time."),
    N_("Memory was saturated for %.0f%% of the time, mostly in %s."),
    N_("Memory was saturated for %.0f%% of the time, more in %s than anywhere else."),
    N_("Saturated memory is asked for about as much data as it can deliver, so requests queue, "
       "each takes longer, and more cores no longer help."),
    N_("Move less data: reuse it while it is in cache by blocking or fusing loops, or use smaller "
       "types. Or spread the ranks over more sockets."),
};

static const Limit core_limit = {
    "core-limit",
    N_("Bandwidth was near the most that these cores can draw for %.0f%% of the time."),
    N_("Bandwidth was near the most that these cores can draw for %.0f%% of the time, mostly in "
       "%s."),
    N_("Bandwidth was near the most that these cores can draw for %.0f%% of the time, more in %s "
       "than anywhere else."),
    N_("The platform’s curves end here, before latency climbs. The memory could deliver more, but "
       "each core can wait for only so many loads at once."),
    N_("Move less data by reusing it while it is in cache, or keep more loads in flight by "
       "prefetching and by using every core of the socket."),
};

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

gboolean hr_is_often(double share)
{
    return share >= HR_OFTEN;
}

static void consider(Limited *limited, HrSeries *series, const HrSums *sums, double seconds)
{
    if (!hr_is_often(seconds / sums->seconds))
        return;
    g_ptr_array_add(limited->rows, series);
    /* The verdict too takes the socket with the largest share of its measured time. */
    if (!limited->worst || seconds / sums->seconds > limited->seconds / limited->sums.seconds)
        *limited = (Limited){limited->rows, series, *sums, seconds};
}

/* Profiles know each thread's saturated time. For the cores' limit, the query is narrowed to the
 * worst socket and its moments. */
static gboolean find_culprit(const HrQuery *query, const Limit *limit, const HrSeries *worst,
                             HrCulprit *culprit, HrNotices *notices, GError **error)
{
    if (!query->run->recording->activity)
        return TRUE;
    g_autoptr(HrQuery) there = hr_query_copy(query);
    if (limit != &saturation) {
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        g_ptr_array_add(rows, (gpointer)worst);
        g_autoptr(GArray) moments = hr_series_moments(rows, is_at_limit, NULL);
        g_autoptr(HrSelection) times = hr_selection_narrow(query->selection, moments);
        g_autoptr(HrSelection) socket =
            hr_selection_of_memory(times, worst->row.node, worst->row.socket);
        hr_query_select(there, socket);
    }
    g_autoptr(HrScope) scope = hr_scope_new(there, error);
    if (!scope || !hr_culprit_of_time(scope, limit == &saturation, culprit, error))
        return FALSE;
    if (culprit->text)
        hr_notices_extend(notices, scope->placement->notices);
    return TRUE;
}

static char *headline(const HrQuery *query, const Limit *limit, const Limited *limited,
                      const HrCulprit *culprit)
{
    double percent = 100 * limited->seconds / limited->sums.seconds;
    if (limit != &saturation || !limited->worst->row.write_unknown)
        return g_strdup_printf(_(!culprit->text               ? limit->somewhere
                                 : culprit->share > HR_MOSTLY ? limit->mostly_in
                                                              : limit->most_often_in),
                               percent, culprit->text);

    /* Without a share of writes, the time at the limit is known only between two bounds. */
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    double least = hr_series_best_case(limited->worst, spans).limited_seconds;
    return g_strdup_printf(_("Memory was saturated for %.0f%% to %.0f%% of the time, depending on "
                             "its share of writes."),
                           100 * least / limited->sums.seconds, percent);
}

static char *figures(const Limited *limited)
{
    g_autofree char *time = hr_format_time(limited->seconds * HR_SECOND);
    return g_strdup_printf(
        limited->worst->row.write_unknown
            ? _("At worst, that is %s on %s, where bandwidth reached %.1f GB/s and latency %.0f "
                "ns.")
            : _("That is %s on %s, where bandwidth reached %.1f GB/s and latency %.0f ns."),
        time, limited->worst->row.label, hr_sums_peak(&limited->sums, HR_METRIC_BANDWIDTH),
        hr_sums_peak(&limited->sums, HR_METRIC_LATENCY));
}

static char *count_others(const Limit *limit, const HrRow *row, guint others)
{
    if (others == 0)
        return NULL;
    return g_strdup_printf(
        limit != &saturation      ? ngettext("%u other socket reached that limit too.",
                                             "%u other sockets reached that limit too.", others)
        : row->socket == HR_WHOLE ? ngettext("%u other node may have been saturated too.",
                                             "%u other nodes may have been saturated too.", others)
        : row->write_unknown      ? ngettext("%u other socket may have been saturated too.",
                                             "%u other sockets may have been saturated too.", others)
                                  : ngettext("%u other socket was saturated too.",
                                             "%u other sockets were saturated too.", others),
        others);
}

static gboolean add_finding(const HrQuery *query, const Limit *limit, const Limited *limited,
                            GPtrArray *findings, HrNotices *notices, GError **error)
{
    if (!limited->worst)
        return TRUE;
    g_auto(HrCulprit) culprit = {0};
    if (!find_culprit(query, limit, limited->worst, &culprit, notices, error))
        return FALSE;

    HrFinding *finding = hr_findings_add(findings, limit->kind);
    finding->subject = g_strdup(culprit.text ? culprit.text : limited->worst->row.label);
    finding->text = headline(query, limit, limited, &culprit);
    hr_finding_append(finding, figures(limited));
    hr_finding_append(finding, count_others(limit, &limited->worst->row, limited->rows->len - 1));
    finding->meaning = _(limit->meaning);
    finding->advice = _(limit->advice);
    finding->seconds = limited->seconds;
    if (query->wants_moments) {
        g_autoptr(GArray) moments = hr_series_moments(limited->rows, is_at_limit, NULL);
        finding->evidence = hr_selection_narrow(query->selection, moments);
    }
    hr_culprit_locate(&culprit, finding);
    hr_cost_put_at_stake(query, &limited->worst->row, finding);
    return TRUE;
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
    return add_finding(query, &saturation, &saturated, findings, notices, error) &&
           add_finding(query, &core_limit, &cores, findings, notices, error);
}
