/* Sums waiting time by call site, for the table `waits` and its findings. */
#include "analysis/mpi/mpi.h"

#include "analysis/code/groups.h"
#include "analysis/mpi/waits.h"
#include "analysis/query/selection.h"
#include "base/interner.h"
#include "base/table.h"

/* Waiting of one kind is reported from this share of the ranks' time. */
#define NOTABLE_SHARE 0.05

/* A finding's evidence leaves out waits shorter than this share of their mean. */
#define NEGLIGIBLE_WAIT 0.1

static const char *const kinds[] = {"late-sender", "collective-wait"};

/* The waits at one call site. */
typedef struct {
    double time;
    guint64 count;
    gboolean collective;
    guint late_rank; /* the one most waited for */
    double late_time;
} Site;

typedef struct {
    const HrWaits *waits;
    const HrGroups *groups;
    Site *sites;      /* by group */
    double rank_time; /* the selected time of all threads that call MPI */
    guint n_callers;
} Summary;

static void summary_clear(Summary *summary)
{
    g_free(summary->sites);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)

/* The time that each site waited for each rank. */
typedef struct {
    HrInterner pairs;
    GArray *times;
} Blame;

static void blame(Blame *all, Site *sites, guint group, guint rank, double time)
{
    guint32 pair = hr_intern_pair(&all->pairs, group, rank);
    if (pair == all->times->len)
        g_array_set_size(all->times, pair + 1);

    double total = g_array_index(all->times, double, pair) += time;
    if (total > sites[group].late_time) {
        sites[group].late_time = total;
        sites[group].late_rank = rank;
    }
}

static void sum_thread(const HrScope *scope, guint thread, const HrThreadWaits *waits,
                       Summary *summary, Blame *all)
{
    HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
    const HrThread *threads = scope->query->run->input->threads;
    HrMeter meter;
    HrExposure unused = {0};
    hr_meter_init(&meter, NULL, scope->spans);
    for (guint32 i = 0; i < waits->n && !hr_scope_interrupted(scope, i); i++) {
        const HrWait *wait = &waits->at[i];
        const HrSlice *call = hr_slices_at(&calls, wait->call);
        double time =
            (double)hr_meter_add(&meter, call->begin, call->begin + wait->length, &unused);
        if (time == 0)
            continue;

        guint group = summary->groups->of_id[call->name];
        summary->sites[group].time += time;
        summary->sites[group].count++;
        summary->sites[group].collective = scope->names->sites.at[call->name].collective;
        blame(all, summary->sites, group, threads[wait->late].rank, time);
    }
}

static gboolean summarise(const HrScope *scope, Summary *summary, GError **error)
{
    const HrWaits *waits = summary->waits = hr_waits_get(scope->query, error);
    if (!waits)
        return FALSE;
    summary->groups = hr_groups_get(scope->query->run, HR_BY_SITE);
    summary->sites = g_new0(Site, summary->groups->n_groups);

    Blame all = {.times = g_array_new(FALSE, TRUE, sizeof(double))};
    for (guint i = 0; i < scope->placement->n_selected && hr_query_check(scope->query, NULL); i++) {
        guint thread = scope->placement->selected[i];
        summary->n_callers += hr_activity_count(scope->activity, thread, HR_TRACK_CALLS) > 0;
        sum_thread(scope, thread, &waits->threads[thread], summary, &all);
    }
    hr_interner_clear(&all.pairs);
    g_array_unref(all.times);
    summary->rank_time = (double)scope->duration * summary->n_callers;
    return hr_query_check(scope->query, error);
}

HrTable *hr_waits_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"name", N_("Call"), NULL, HR_COLUMN_TEXT},
        {"location", N_("Location"), NULL, HR_COLUMN_TEXT},
        {"seconds", N_("Waiting"), "s", HR_COLUMN_REAL, 4, 0,
         N_("From entering the call until the other rank arrived, summed over ranks.")},
        {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1, 0,
         N_("Its part of the selected ranks’ time.")},
        {"late_rank", N_("Late rank"), NULL, HR_COLUMN_INTEGER, 0, 0,
         N_("The rank that was waited for longest.")},
        {"cause", N_("Cause"), NULL, HR_COLUMN_TEXT},
        {"waits", N_("Waits"), NULL, HR_COLUMN_INTEGER},
        {"function", N_("Function"), NULL, HR_COLUMN_TEXT},
    };
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_auto(Summary) summary = {0};
    if (!scope || !summarise(scope, &summary, error))
        return NULL;

    HrTable *table = hr_table_new(_("Waiting for other ranks"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < summary.groups->n_groups; i++) {
        const Site *site = &summary.sites[i];
        const HrGroup *group = &summary.groups->groups[i];
        if (site->count == 0)
            continue;
        gsize row = hr_table_append(
            table, HR_TEXT(kinds[site->collective]), HR_TEXT(group->name), HR_TEXT(group->location),
            HR_REAL(site->time / HR_SECOND), HR_REAL(100 * site->time / summary.rank_time),
            HR_INTEGER(site->late_rank),
            HR_TEXT(site->collective ? _("Late at collective") : _("Late sender")),
            HR_INTEGER(site->count), HR_TEXT(group->function));
        hr_table_edit_info(table, row)->key = i;
        hr_table_locate(table, row, group->place);
        if (site->time >= NOTABLE_SHARE * summary.rank_time)
            hr_table_highlight(table, row, "time_percent",
                               _("At least a twentieth of the ranks’ time is lost here."));
    }
    hr_table_sort(table, "seconds");
    hr_table_hide_unknown(table);
    hr_notices_extend(table->notices, summary.waits->notices);
    return table;
}

/* The times at which a selected thread waited at that site, for at least `shortest`. */
static HrSelection *evidence(const HrScope *scope, guint group, double shortest)
{
    const HrWaits *waits = hr_waits_get(scope->query, NULL);
    const HrGroups *groups = hr_groups_get(scope->query->run, HR_BY_SITE);
    g_autoptr(GArray) moments = hr_spans_new();
    for (guint i = 0;
         waits && i < scope->placement->n_selected && hr_query_check(scope->query, NULL); i++) {
        guint thread = scope->placement->selected[i];
        HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
        for (guint32 j = 0; j < waits->threads[thread].n; j++) {
            const HrWait *wait = &waits->threads[thread].at[j];
            const HrSlice *call = hr_slices_at(&calls, wait->call);
            if ((double)wait->length >= shortest && groups->of_id[call->name] == group)
                g_array_append_vals(moments, &(HrSpan){call->begin, call->begin + wait->length}, 1);
        }
    }
    return hr_scope_select(scope, moments);
}

HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, NULL);
    return scope ? evidence(scope, hr_table_info(table, row)->key, 0) : NULL;
}

static void explain(HrFinding *finding, const Site *site, double share, double part)
{
    if (site->collective) {
        finding->text = g_strdup_printf(
            _("Ranks spend %.0f%% of their time waiting for each other at collective calls, above "
              "all at %s. That call has %.0f%% of the waiting, and rank %u is waited for longest."),
            100 * share, finding->subject, 100 * part, site->late_rank);
        finding->meaning = _("A collective call involves every rank of a group, so those that "
                             "arrive early stand idle until the last one does.");
        finding->advice = _("Even out the work before the call, call it less often, or use its "
                            "non-blocking form and compute meanwhile.");
    } else {
        finding->text = g_strdup_printf(
            _("Ranks spend %.0f%% of their time waiting for messages that are sent late, above all "
              "at %s. That call has %.0f%% of the waiting, and rank %u is waited for longest."),
            100 * share, finding->subject, 100 * part, site->late_rank);
        finding->meaning = _("A late sender starts to send after the receiver has begun to wait, "
                             "so the receiver stands idle however fast the network is.");
        finding->advice = _("Send as soon as the data is ready, even out the work before the "
                            "send, or post MPI_Irecv early and compute before waiting.");
    }
}

static void find_kind(const HrScope *scope, const Summary *summary, gboolean collective,
                      GPtrArray *findings)
{
    const Site *worst = NULL;
    double total = 0;
    for (const Site *site = summary->sites; site < summary->sites + summary->groups->n_groups;
         site++) {
        if (site->count > 0 && site->collective == collective) {
            total += site->time;
            worst = !worst || site->time > worst->time ? site : worst;
        }
    }
    if (!worst || total < NOTABLE_SHARE * summary->rank_time)
        return;

    guint group = worst - summary->sites;
    HrFinding *finding = hr_findings_add(findings, kinds[collective]);
    finding->subject = hr_group_describe(&summary->groups->groups[group], HR_BY_SITE);
    explain(finding, worst, total / summary->rank_time, worst->time / total);
    finding->seconds = total / summary->n_callers / HR_SECOND;
    hr_finding_locate(finding, summary->groups->groups[group].place);
    finding->evidence =
        evidence(scope, group, NEGLIGIBLE_WAIT * worst->time / (double)worst->count);
}

gboolean hr_waits_find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_auto(Summary) summary = {0};
    if (!scope || !summarise(scope, &summary, error))
        return FALSE;
    if (summary.groups->n_groups > 0) {
        find_kind(scope, &summary, FALSE, findings);
        find_kind(scope, &summary, TRUE, findings);
    }
    return TRUE;
}
