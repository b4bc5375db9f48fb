/* Sums the threads' tallies by group, and finds the times at which a group ran. */
#include "analysis/code/walk.h"

#include "analysis/query/selection.h"

void hr_profile_thread(const HrScope *scope, HrGrouping grouping, guint thread, HrMeter *meter,
                       const guint32 *group_of_id, HrTally *tallies)
{
    hr_walk_thread(&(HrWalk){scope, thread, meter, group_of_id, tallies}, grouping);
}

void hr_profile_steps(const HrScope *scope, HrGrouping grouping, guint thread,
                      const guint32 *row_of_id, HrLedger *ledger)
{
    HrMeter meter;
    hr_meter_init(&meter, hr_scope_series(scope, thread), scope->spans);
    hr_walk_thread(&(HrWalk){scope, thread, &meter, row_of_id, .ledger = ledger}, grouping);
}

typedef struct {
    HrGrouping grouping;
    const guint32 *group_of_id;
    GArray *const *thread_spans;
    gsize each; /* the bytes from one thread's tallies to the next's */
    HrScales *scales;
} Job;

static void walk_threads(const HrScope *scope, const Job *job, guint first, guint end,
                         HrSummer *summer)
{
    g_auto(HrSpanSums) sums = {0};
    for (guint thread = first; thread < end && hr_query_check(scope->query, NULL); thread++) {
        const GArray *spans = job->thread_spans ? job->thread_spans[thread] : scope->spans;
        if (!scope->placement->is_selected[thread] || !spans)
            continue;
        HrMeter meter;
        hr_meter_init(&meter, hr_scope_series(scope, thread), spans);
        meter.sums = &sums;
        hr_walk_thread(&(HrWalk){scope, thread, &meter, job->group_of_id, .scales = job->scales,
                                 summer, (thread - first) * job->each},
                       job->grouping);
    }
}

static void walk_part(const HrScope *scope, HrSummer *summer, gconstpointer job)
{
    walk_threads(scope, job, summer->first, summer->end, summer);
}

static void add_tallies(gpointer sums, gconstpointer more, gsize bytes)
{
    for (gsize i = 0; i < bytes / sizeof(HrTally); i++)
        hr_tally_merge((HrTally *)sums + i, (const HrTally *)more + i);
}

/* The ways to tally a grouping, each with its digest: an HrShape, or these. */
enum {
    IN_ALL = HR_SHAPE_CALLERS + 1,
    BY_THREAD,
    UNDIGESTED,
};

static HrTally *tally(const HrScope *scope, const Job *job, gsize n_groups, guint way,
                      GError **error)
{
    static const HrSumKind kind = {HR_DIGESTS, walk_part, add_tallies};
    return hr_scope_sum(
        scope,
        &(HrSumming){&kind, job, n_groups * sizeof(HrTally), job->each,
                     way == UNDIGESTED ? HR_NO_DIGEST : way * HR_N_GROUPINGS + job->grouping,
                     1u << hr_groupings[job->grouping].track},
        error);
}

HrTally *hr_profile_threads(const HrScope *scope, HrGrouping grouping, GError **error)
{
    return tally(scope, &(Job){grouping, .each = sizeof(HrTally)}, 0, BY_THREAD, error);
}

HrTally *hr_profile_total(const HrScope *scope, HrGrouping grouping, GError **error)
{
    return tally(scope, &(Job){grouping}, 1, IN_ALL, error);
}

HrWeight *hr_profile_weigh(const HrScope *scope, const HrGroups *groups,
                           GArray *const *thread_spans)
{
    HrScales scales = {g_new0(HrWeight, MAX(groups->n_groups, 1))};
    walk_threads(scope, &(Job){groups->grouping, groups->of_id, thread_spans, .scales = &scales}, 0,
                 scope->query->run->input->n_threads, NULL);
    hr_scales_next(&scales, 0);
    return scales.weights;
}

HrProfile *hr_profile_new(const HrScope *scope, HrGrouping grouping, GArray *const *thread_spans,
                          GError **error)
{
    return hr_profile_of(scope, hr_groups_get(scope->query->run, grouping), thread_spans, error);
}

HrProfile *hr_profile_of(const HrScope *scope, const HrGroups *groups, GArray *const *thread_spans,
                         GError **error)
{
    gsize n = groups->n_groups;
    HrTally *tallies = tally(scope, &(Job){groups->grouping, groups->of_id, thread_spans}, n,
                             thread_spans || groups->origins ? UNDIGESTED : groups->shape, error);
    if (!tallies)
        return NULL;

    HrProfile *profile = g_new(HrProfile, 1);
    *profile = (HrProfile){groups->grouping, groups, tallies};
    for (gsize group = 0; group < n; group++)
        hr_tally_merge(&profile->total, &tallies[group]);
    for (gsize group = n; group-- > 0;)
        if (groups->nodes[group].parent != HR_NO_GROUP)
            hr_tally_merge(&profile->tallies[groups->nodes[group].parent],
                           &profile->tallies[group]);
    return profile;
}

void hr_profile_free(HrProfile *profile)
{
    g_free(profile->tallies);
    g_free(profile);
}

/* Something that took no time still gets a nanosecond, so that selecting it keeps it. */
static void add_moment(GArray *moments, guint64 begin, guint64 end)
{
    hr_spans_append(moments, (HrSpan){begin, MAX(end, begin + 1)});
}

static void add_moments(const HrScope *scope, guint thread, HrGrouping grouping,
                        const guint32 *marks, GArray *moments)
{
    if (grouping != HR_BY_LINE) {
        HrSlices slices = hr_slices(scope->activity, thread, hr_groupings[grouping].track);
        for (const HrSlice *slice; (slice = hr_slices_next(&slices));)
            if (marks[slice->name])
                add_moment(moments, slice->begin, slice->end);
        return;
    }
    HrCodeSamples samples = hr_code_samples(scope->activity, thread);
    const HrCodeSample *sample;
    for (guint64 since = 0; (sample = hr_code_samples_next(&samples)); since = sample->time)
        if (marks[sample->region])
            add_moment(moments,
                       sample->time - MIN(sample->time - since, (guint64)sample->weight + 1),
                       sample->time);
}

HrSelection *hr_profile_evidence(const HrScope *scope, HrGrouping grouping, const guint32 *marks)
{
    g_autoptr(GArray) moments = hr_spans_new();
    for (guint i = 0; i < scope->placement->n_selected && hr_query_check(scope->query, NULL); i++)
        add_moments(scope, scope->placement->selected[i], grouping, marks, moments);
    return hr_scope_select(scope, moments);
}

void hr_samples_explain(const HrRun *run, HrNotices *notices)
{
    hr_notices_add(
        notices, "sampled", "%s",
        hr_recording_has(run->recording, HR_NEED_COMPUTING)
            ? _("Times are estimates: each sample stands for the time since the one before it.")
            : _("Times are estimates from samples. A thread that sleeps or has no CPU may not be "
                "sampled, so the shares can add up to less than 100%."));
}
