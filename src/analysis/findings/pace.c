/* Splits an imbalance in time into its three factors: instructions, instructions per cycle, and
 * frequency. */
#include "analysis/findings/losses.h"

#include "analysis/code/profile.h"
#include "base/parallel.h"

/* Counters must cover this share of the time, and the times differ by this ratio, for the split to
 * mean anything. */
#define LEAST_COUNTED 0.5
#define LEAST_RATIO 1.02
/* Under this share of the difference, a factor is not worth advice. */
#define MINOR_FACTOR 0.2
/* A smaller difference in stress is not mentioned. */
#define LEAST_STRESS_GAP 0.02

typedef struct {
    const HrBudget *budget;
    HrGrouping grouping;
    const guint32 *sides; /* by id: 1 for the code in question */
    gboolean ranks;
    HrTally *tallies; /* by thread */
} Job;

static gboolean is_compared(const Job *job, guint index)
{
    const HrThread *threads = job->budget->scope->query->run->input->threads;
    return !job->ranks || index == 0 ||
           threads[hr_budget_core(job->budget, index - 1)].rank !=
               threads[hr_budget_core(job->budget, index)].rank;
}

static void tally_core(gsize index, gpointer data)
{
    const Job *job = data;
    const HrScope *scope = job->budget->scope;
    guint32 thread = hr_budget_core(job->budget, index);
    if (!is_compared(job, index))
        return;
    HrTally sides[2] = {0};
    HrMeter meter;
    hr_meter_init(&meter, hr_placement_series(scope->placement)[thread], scope->spans);
    hr_profile_thread(scope, job->grouping, thread, &meter, job->sides, sides);
    job->tallies[thread] = sides[1];
}

/* NULL once cancelled. */
static HrTally *tally_threads(const Job *job, guint32 group)
{
    HrScope scope = *job->budget->scope;
    if (!hr_scope_add_memory(&scope, NULL))
        return NULL;
    if (group == G_MAXUINT32)
        return hr_profile_threads(&scope, job->grouping, NULL);

    HrRun *run = scope.query->run;
    g_autofree guint32 *sides = hr_groups_mark(hr_groups_get(run, job->grouping), group);
    Job own = *job;
    own.sides = sides;
    own.tallies = g_new0(HrTally, run->input->n_threads);
    hr_parallel_for(job->budget->cores->len, tally_core, &own);
    return own.tallies;
}

/* A region's own time includes the waits in it, so there the counters' time is the better one. */
static double time_of(const Job *job, const HrTally *tally)
{
    return job->grouping != HR_BY_COMPUTATION && tally->counted.counted_time > 0
               ? tally->counted.counted_time
               : tally->exposure.time;
}

static void split(const HrRun *run, const HrTally *own, const HrTally *all, HrPace *pace)
{
    double ratio = pace->most / pace->mean;
    if (ratio < LEAST_RATIO || own->counted.counted_time < LEAST_COUNTED * pace->most ||
        !(own->counted.instructions > 0))
        return;
    double ipc[] = {hr_counted_ipc(&own->counted), hr_counted_ipc(&all->counted)};
    double ghz[] = {own->counted.cycles / own->counted.counted_time,
                    all->counted.cycles / all->counted.counted_time};
    double instructions = ratio * ipc[0] / ipc[1] * ghz[0] / ghz[1];
    pace->work_share = CLAMP(log(instructions) / log(ratio), 0, 1);

    g_autofree char *who = hr_thread_describe(run, pace->slowest);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        _("Of the time by which %s exceeds the mean, %.0f%% is more work and %.0f%% a slower pace: "
          "instructions %+.1f%%, IPC %.2f against %.2f, frequency %.2f against %.2f GHz."),
        who, 100 * pace->work_share, 100 * (1 - pace->work_share), 100 * (instructions - 1), ipc[0],
        ipc[1], ghz[0], ghz[1]);
    double stress[] = {hr_exposure_mean(&own->exposure, HR_METRIC_STRESS),
                       hr_exposure_mean(&all->exposure, HR_METRIC_STRESS)};
    if (fabs(stress[0] - stress[1]) >= LEAST_STRESS_GAP)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("The memory that it uses was under a stress of %.2f, against a "
                                 "mean of %.2f for all ranks and threads."),
                               stress[0], stress[1]);
    pace->text = g_string_free(text, FALSE);
}

HrPace hr_pace_measure(const HrBudget *budget, HrGrouping grouping, guint32 group, gboolean ranks)
{
    HrRun *run = budget->scope->query->run;
    Job job = {budget, grouping, .ranks = ranks};
    g_autofree HrTally *tallies = tally_threads(&job, group);

    HrPace pace = {.work_share = NAN};
    HrTally all = {0}, slowest = {0};
    for (guint i = 0; tallies && i < budget->cores->len; i++) {
        if (!is_compared(&job, i))
            continue;
        const HrTally *own = &tallies[hr_budget_core(budget, i)];
        double time = time_of(&job, own);
        hr_tally_merge(&all, own);
        pace.n += time > 0;
        pace.mean += time;
        if (time > pace.most) {
            pace.most = time;
            pace.slowest = hr_budget_core(budget, i);
            slowest = *own;
        }
    }
    pace.mean /= MAX(pace.n, 1);
    if (pace.n > 1)
        split(run, &slowest, &all, &pace);
    return pace;
}

void hr_pace_advise(HrPace pace, const char *divide, HrFinding *finding)
{
    hr_finding_append(finding, pace.text);
    if (pace.work_share < 1 - MINOR_FACTOR)
        finding->why =
            g_strdup_printf(_("Of that imbalance, %.0f%% is more work and %.0f%% a slower pace."),
                            100 * pace.work_share, 100 * (1 - pace.work_share));
    finding->meaning = _("Load imbalance means that some ranks or threads take longer than others "
                         "over their part, and the others have to wait for them.");
    if (pace.work_share < MINOR_FACTOR)
        finding->advice =
            _("The work is even, but some do it more slowly. See where they run: a crowded socket, "
              "a shared core or distant memory. Pin them, and spread them over the sockets.");
    else if (pace.work_share < 1 - MINOR_FACTOR)
        finding->advice =
            _("Divide the work more evenly, which mends only the part that is work. For the rest, "
              "see where the slow ones run: pin them, and spread them over the sockets.");
    else
        finding->advice = divide;
}
