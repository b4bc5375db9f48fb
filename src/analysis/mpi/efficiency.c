/* Computes the POP efficiencies from each thread's useful time. */
#include "analysis/mpi/mpi.h"

#include "analysis/code/culprit.h"
#include "analysis/code/profile.h"
#include "base/parallel.h"
#include "base/table.h"
#include "base/units.h"

/* POP calls an efficiency good from here on. */
#define GOOD_EFFICIENCY 0.8

/* Below this, evening out the work would save a tenth of the time spent computing. */
#define FAIR_BALANCE 0.9

/* Imbalance is reported if that saving is at least this share of the run. */
#define LEAST_STAKE 0.05

/* A cut's ends are ragged if some rank's records miss this share of it. */
#define RAGGED_SHARE 0.01

typedef struct {
    guint n_threads;                 /* the selected ones that ever ran */
    guint slowest;                   /* the thread with the most useful time */
    double mean_useful, most_useful; /* nanoseconds */

    /* From 0 to 1; NAN where nothing useful is selected. */
    double load_balance, communication, parallel;
    double ipc, gigahertz; /* while useful; NAN without counters */
} Efficiency;

typedef struct {
    const HrScope *scope;
    HrGrouping grouping;
    HrTally *tallies;
} Job;

static void tally_thread(gsize index, gpointer data)
{
    const Job *job = data;
    const HrPlacement *placement = job->scope->placement;
    guint thread = placement->selected[index];
    if (!hr_query_check(job->scope->query, NULL))
        return;

    /* Neighbours in the array belong to other workers, so the sum is kept apart until done. */
    HrTally tally = {0};
    HrMeter meter;
    hr_meter_init(&meter, hr_scope_series(job->scope, thread), job->scope->spans);
    hr_profile_thread(job->scope, job->grouping, thread, &meter, NULL, &tally);
    job->tallies[index] = tally;
}

/* A total for each selected thread. */
static HrTally *tally_threads(const HrScope *scope, HrGrouping grouping)
{
    Job job = {scope, grouping, g_new0(HrTally, scope->placement->n_selected)};
    hr_parallel_for(scope->placement->n_selected, tally_thread, &job);
    return job.tallies;
}

static gboolean ever_ran(const HrScope *scope, guint thread)
{
    HrSpan extent = hr_activity_extent(scope->activity, thread);
    return extent.from <= extent.to;
}

static gboolean measure(const HrScope *scope, Efficiency *efficiency, GError **error)
{
    g_autofree HrTally *useful = tally_threads(scope, HR_BY_COMPUTATION);
    HrTally total = {0};
    Efficiency found = {0};
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        found.n_threads += ever_ran(scope, scope->placement->selected[i]);
        hr_tally_merge(&total, &useful[i]);
        if (useful[i].exposure.time > found.most_useful) {
            found.most_useful = useful[i].exposure.time;
            found.slowest = scope->placement->selected[i];
        }
    }
    gboolean any = found.most_useful > 0;
    found.mean_useful = any ? total.exposure.time / found.n_threads : 0;
    found.load_balance = any ? found.mean_useful / found.most_useful : NAN;
    found.communication = any ? found.most_useful / (double)scope->duration : NAN;
    found.parallel = found.load_balance * found.communication;
    found.ipc = hr_counted_ipc(&total.counted);
    found.gigahertz = isnan(found.ipc) ? NAN : total.counted.cycles / total.counted.counted_time;
    *efficiency = found;
    return hr_query_check(scope->query, error);
}

/* From a rank's first call or burst to its last; backwards if it has none. */
static HrSpan traced_time(const HrActivity *activity, const HrRank *task)
{
    HrSpan traced = {HR_TIME_END, 0};
    for (guint i = 0; i < task->n_threads; i++) {
        HrSpan extent = hr_activity_extent(activity, task->first_thread + i);
        traced = (HrSpan){MIN(traced.from, extent.from), MAX(traced.to, extent.to)};
    }
    return traced;
}

/* Paraver's cutter keeps or drops whole states, so a rank can seem idle at either end of a cut when
 * it was not. Leaves such ends out of the scope, and says whether there were any. */
static gboolean trim_ragged_ends(HrScope *scope)
{
    const HrInput *input = scope->query->run->input;
    if (!input->cut_source)
        return FALSE;

    guint64 end = scope->query->run->recording->end;
    HrSpan common = {0, end};
    for (guint rank = 0; rank < input->n_ranks; rank++) {
        HrSpan traced = traced_time(scope->activity, &input->ranks[rank]);
        if (traced.from < traced.to)
            common = (HrSpan){MAX(common.from, traced.from), MIN(common.to, traced.to)};
    }
    if (common.from >= common.to ||
        (double)(common.to - common.from) > (1 - RAGGED_SHARE) * (double)end)
        return FALSE;
    hr_scope_restrict(scope, common);
    return TRUE;
}

/* When the last rank entered MPI_Init, or 0. Before that, ranks differ only by their launch. */
static guint64 launched_at(const HrScope *scope)
{
    guint64 latest = 0;
    for (guint i = 0; i < scope->query->run->input->n_threads; i++) {
        HrSlices calls = hr_slices(scope->activity, i, HR_TRACK_CALLS);
        const HrSlice *first = hr_slices_next(&calls);
        if (first && g_str_has_prefix(scope->names->sites.at[first->name].name, "MPI_Init"))
            latest = MAX(latest, first->begin);
    }
    return latest;
}

HrTable *hr_efficiency_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"parallel_efficiency", N_("Parallel efficiency"), "%", HR_COLUMN_REAL, 2, 0,
         N_("The share of all threads’ time that is useful: load balance times communication "
            "efficiency.")},
        {"load_balance", N_("Load balance"), "%", HR_COLUMN_REAL, 2, 0,
         N_("The mean useful time over the longest.")},
        {"communication_efficiency", N_("Communication efficiency"), "%", HR_COLUMN_REAL, 2, 0,
         N_("The longest useful time over the elapsed time.")},
        {"threads", N_("Threads"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"seconds", N_("Elapsed"), "s", HR_COLUMN_REAL, 3},
        {"mean_useful_seconds", N_("Mean useful"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
        {"max_useful_seconds", N_("Longest useful"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
        {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2, 0,
         N_("Instructions per cycle during useful time.")},
        {"frequency_ghz", N_("Frequency"), "GHz", HR_COLUMN_REAL, 2},
    };
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    scope->time_only = TRUE;
    gboolean trimmed = trim_ragged_ends(scope);
    Efficiency found;
    if (!measure(scope, &found, error))
        return NULL;

    HrTable *table = hr_table_new(_("Efficiency"), columns, G_N_ELEMENTS(columns));
    hr_table_append(table, HR_REAL(100 * found.parallel), HR_REAL(100 * found.load_balance),
                    HR_REAL(100 * found.communication), HR_INTEGER(found.n_threads),
                    HR_REAL((double)scope->duration / HR_SECOND),
                    HR_REAL(found.mean_useful / HR_SECOND), HR_REAL(found.most_useful / HR_SECOND),
                    HR_REAL(found.ipc), HR_REAL(found.gigahertz));
    for (guint column = 0; column < 3; column++) /* the three efficiencies */
        if (hr_table_cell(table, 0, column).real < 100 * GOOD_EFFICIENCY)
            hr_table_highlight(table, 0, columns[column].name,
                               _("Below the 80 per cent that counts as good."));
    if (trimmed)
        hr_notices_add(table->notices, "ragged-cut",
                       _("The trace was cut at different times on different ranks. Only the time "
                         "in which all are traced counts here."));
    hr_table_hide_unknown(table);
    return table;
}

gboolean hr_efficiency_find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return FALSE;
    scope->time_only = TRUE;
    trim_ragged_ends(scope);
    double selected = (double)scope->duration;
    hr_scope_restrict(scope, (HrSpan){launched_at(scope), HR_TIME_END});

    Efficiency found;
    if (!measure(scope, &found, error))
        return FALSE;
    double excess = found.most_useful - found.mean_useful;
    if (!(found.load_balance < FAIR_BALANCE) || excess < LEAST_STAKE * selected)
        return TRUE;

    g_auto(HrCulprit) culprit = {0};
    if (!hr_culprit_of_imbalance(scope, found.slowest, found.n_threads, &culprit, error))
        return FALSE;

    const HrRun *run = scope->query->run;
    g_autofree char *most = hr_format_time(found.most_useful);
    g_autofree char *mean = hr_format_time(found.mean_useful);
    HrFinding *finding = hr_findings_add(findings, "load-imbalance");
    finding->subject = hr_thread_describe(run, found.slowest);
    finding->text =
        culprit.text
            ? g_strdup_printf(_("The work is shared unevenly: %s computes for %s against a mean of "
                                "%s. The load balance is %.0f%%, and the largest difference is in "
                                "%s."),
                              finding->subject, most, mean, 100 * found.load_balance, culprit.text)
            : g_strdup_printf(_("The work is shared unevenly: %s computes for %s against a mean of "
                                "%s. The load balance is %.0f%%."),
                              finding->subject, most, mean, 100 * found.load_balance);
    finding->meaning = _("Load imbalance means that some ranks or threads have more to do than "
                         "others, and the others have to wait for them.");
    finding->advice = _("Divide the data more evenly, hand out work dynamically, or parallelise "
                        "what one thread now does alone.");
    finding->seconds = excess / HR_SECOND;
    hr_finding_locate(finding, culprit.place);

    guint rank = run->input->threads[found.slowest].rank;
    finding->evidence = hr_selection_of_ranks(scope->query->selection, rank, rank);
    return TRUE;
}
