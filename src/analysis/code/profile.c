#include "analysis/code/profile.h"

#include "analysis/program/spans.h"
#include "base/parallel.h"

/* Threads are summed in blocks whose number does not depend on the cores, so that rounding does
 * not either. Each block has a tally per group, which limits their number. */
#define MOST_BLOCKS 32
#define MOST_TALLIES (1 << 18)

static inline void counted_add(HrCounted *sum, const HrCounts *counts, double time, double share)
{
    if (counts->instructions >= 0 && counts->cycles > 0) {
        sum->instructions += counts->instructions * share;
        sum->cycles += counts->cycles * share;
        sum->counted_time += time;
    }
    if (counts->misses >= 0) {
        sum->has_misses = TRUE;
        sum->misses += counts->misses * share;
        if (counts->instructions >= 0) {
            sum->instructions_with_misses += counts->instructions * share;
            sum->misses_with_instructions += counts->misses * share;
        }
    }
}

static void counted_merge(HrCounted *sum, const HrCounted *more)
{
    sum->instructions += more->instructions;
    sum->cycles += more->cycles;
    sum->counted_time += more->counted_time;
    sum->misses += more->misses;
    sum->instructions_with_misses += more->instructions_with_misses;
    sum->misses_with_instructions += more->misses_with_instructions;
    sum->has_misses |= more->has_misses;
}

double hr_counted_ipc(const HrCounted *counted)
{
    return counted->cycles > 0 ? counted->instructions / counted->cycles : NAN;
}

void hr_tally_merge(HrTally *sum, const HrTally *more)
{
    hr_exposure_add(&sum->exposure, &more->exposure, 1);
    counted_merge(&sum->counted, &more->counted);
    sum->count += more->count;
    sum->resolved += more->resolved;
}

typedef struct {
    const HrScope *scope;
    const HrActivity *activity;
    HrMeter *meter;
    const guint32 *group_of_id;
    HrTally *tallies;
} Walk;

static inline HrTally *tally_of(const Walk *walk, guint32 id)
{
    return &walk->tallies[walk->group_of_id ? walk->group_of_id[id] : 0];
}

/* Adds the selected part of a stretch, with that part of its counters, and returns its length. */
static inline guint64 add_stretch(const Walk *walk, HrTally *tally, guint64 begin, guint64 end,
                                  const HrCounts *counts)
{
    guint64 time = hr_meter_add(walk->meter, begin, end, &tally->exposure);
    if (time > 0)
        counted_add(&tally->counted, counts, (double)(gint64)time,
                    G_LIKELY(time == end - begin) ? 1 : (double)time / (double)(end - begin));
    return time;
}

static inline void add_resolved(const Walk *walk, HrTally *tally, guint64 length, guint64 time)
{
    if (length >= walk->scope->placement->period)
        tally->resolved += (double)(gint64)time;
}

static void walk_calls(const Walk *walk)
{
    HrSlice slice = hr_scope_slice(walk->scope, walk->activity->calls);
    for (guint32 i = slice.first; i < slice.end && !hr_scope_interrupted(walk->scope, i); i++) {
        const HrCall *call = &walk->activity->calls.at[i];
        HrTally *tally = tally_of(walk, call->site);
        guint64 time = add_stretch(walk, tally, call->begin, call->end, &call->counts);
        tally->count += time > 0 || hr_meter_selects(walk->meter, call->begin);
        add_resolved(walk, tally, call->end - call->begin, time);
    }
}

static void walk_computations(const Walk *walk)
{
    const HrBurst *bursts = walk->activity->bursts.at;
    HrSlice slice = hr_scope_slice(walk->scope, walk->activity->bursts);
    for (guint32 i = slice.first; i < slice.end;) {
        HrTally *tally = tally_of(walk, bursts[i].computation);
        guint64 begin = bursts[i].begin, time = 0;
        do {
            if (hr_scope_interrupted(walk->scope, i))
                return;
            time += add_stretch(walk, tally, bursts[i].begin, bursts[i].end, &bursts[i].counts);
        } while (++i < slice.end && !bursts[i].first);
        tally->count += time > 0;
        add_resolved(walk, tally, bursts[i - 1].end - begin, time);
    }
}

/* Adds `share` of the counters that were read within from..to, looking from burst `*next` on. */
static void add_counts_within(const HrActivity *activity, guint32 *next, HrSpan within,
                              double share, HrCounted *counted)
{
    for (; *next < activity->bursts.n && activity->bursts.at[*next].end <= within.to; ++*next) {
        const HrBurst *burst = &activity->bursts.at[*next];
        if (burst->begin >= within.from)
            counted_add(counted, &burst->counts, (double)(burst->end - burst->begin) * share,
                        share);
    }
}

static void walk_regions(const Walk *walk, HrRegionKind kind)
{
    const HrActivity *activity = walk->activity;
    HrSlice slice = hr_scope_slice(walk->scope, activity->regions[kind]);
    if (slice.first == slice.end)
        return;

    guint32 burst = hr_list_find(activity->bursts, activity->regions[kind].at[slice.first].begin);
    for (guint32 i = slice.first; i < slice.end && !hr_scope_interrupted(walk->scope, i); i++) {
        const HrRegion *region = &activity->regions[kind].at[i];
        HrTally *tally = tally_of(walk, region->place);
        guint64 length = region->end - region->begin;
        guint64 time = hr_meter_add(walk->meter, region->begin, region->end, &tally->exposure);
        tally->count += region->first && (time > 0 || hr_meter_selects(walk->meter, region->begin));
        add_resolved(walk, tally, length, time);
        if (time > 0)
            add_counts_within(activity, &burst, (HrSpan){region->begin, region->end},
                              (double)time / (double)length, &tally->counted);
    }
}

/* The nanosecond before a sample, since the counters that it reads describe the time before it. */
static inline guint64 sampled_instant(const HrCodeSample *sample)
{
    return MAX(sample->time, 1) - 1;
}

static void walk_samples(const Walk *walk)
{
    const HrActivity *activity = walk->activity;
    HrSpan window = walk->scope->window;
    guint32 burst = hr_list_find(activity->bursts, window.from);
    for (guint32 i = 0; i < activity->samples.n && !hr_scope_interrupted(walk->scope, i); i++) {
        const HrCodeSample *sample = &activity->samples.at[i];
        guint64 instant = sampled_instant(sample);
        if (instant >= window.to)
            break;
        if (instant < window.from || !hr_meter_selects(walk->meter, instant))
            continue;

        HrTally *tally = tally_of(walk, sample->place);
        hr_exposure_add(&tally->exposure, &walk->meter->rate, sample->weight);
        tally->count++;
        tally->resolved += sample->weight;
        while (burst < activity->bursts.n && activity->bursts.at[burst].end < sample->time)
            burst++;
        add_counts_within(activity, &burst, (HrSpan){0, sample->time}, 1, &tally->counted);
    }
}

static HrRegionKind region_kind(HrGrouping grouping)
{
    return grouping == HR_BY_OPENMP ? HR_REGION_OPENMP : HR_REGION_FUNCTION;
}

void hr_profile_thread(const HrScope *scope, HrGrouping grouping, guint thread, HrMeter *meter,
                       const guint32 *group_of_id, HrTally *tallies)
{
    Walk walk = {scope, &scope->program->threads[thread], meter, group_of_id, tallies};
    if (grouping <= HR_BY_SITE)
        walk_calls(&walk);
    else if (grouping == HR_BY_COMPUTATION)
        walk_computations(&walk);
    else if (grouping == HR_BY_LINE)
        walk_samples(&walk);
    else
        walk_regions(&walk, region_kind(grouping));
}

typedef struct {
    const HrScope *scope;
    const HrProfile *profile;
    GArray *const *thread_spans;
    guint n_blocks;
} Job;

static void sum_block(gsize block, gpointer data)
{
    const Job *job = data;
    const HrPlacement *placement = job->scope->placement;
    const HrGroups *groups = job->profile->groups;
    for (gsize i = block * placement->n_selected / job->n_blocks;
         i < (block + 1) * placement->n_selected / job->n_blocks &&
         hr_scope_check(job->scope, NULL);
         i++) {
        guint thread = placement->selected[i];
        const GArray *spans = job->thread_spans ? job->thread_spans[thread] : job->scope->spans;
        if (!spans)
            continue;
        HrMeter meter;
        hr_meter_init(&meter, hr_scope_series(job->scope, thread), spans);
        hr_profile_thread(job->scope, job->profile->grouping, thread, &meter, groups->of_id,
                          job->profile->tallies + block * groups->n_groups);
    }
}

HrProfile *hr_profile_new(const HrScope *scope, HrGrouping grouping, GArray *const *thread_spans,
                          GError **error)
{
    const HrGroups *groups = hr_groups_get(scope->query->run, grouping);
    gsize n = groups->n_groups;
    guint n_blocks =
        CLAMP(MIN(scope->placement->n_selected, MOST_TALLIES / MAX(n, 1)), 1, MOST_BLOCKS);
    g_autoptr(HrProfile) profile = g_new(HrProfile, 1);
    *profile = (HrProfile){grouping, groups, g_new0(HrTally, n * n_blocks)};

    hr_parallel_for(n_blocks, sum_block, &(Job){scope, profile, thread_spans, n_blocks});
    if (!hr_scope_check(scope, error))
        return NULL;

    for (gsize group = 0; group < n; group++) {
        for (guint block = 1; block < n_blocks; block++)
            hr_tally_merge(&profile->tallies[group], &profile->tallies[block * n + group]);
        hr_tally_merge(&profile->total, &profile->tallies[group]);
    }
    return g_steal_pointer(&profile);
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

static void add_moments(const HrActivity *activity, HrGrouping grouping, const guint32 *of_id,
                        guint group, GArray *moments)
{
    if (grouping <= HR_BY_SITE) {
        for (guint32 i = 0; i < activity->calls.n; i++)
            if (of_id[activity->calls.at[i].site] == group)
                add_moment(moments, activity->calls.at[i].begin, activity->calls.at[i].end);
    } else if (grouping == HR_BY_COMPUTATION) {
        for (guint32 i = 0; i < activity->bursts.n; i++)
            if (of_id[activity->bursts.at[i].computation] == group)
                add_moment(moments, activity->bursts.at[i].begin, activity->bursts.at[i].end);
    } else if (grouping == HR_BY_LINE) {
        for (guint32 i = 0; i < activity->samples.n; i++) {
            const HrCodeSample *sample = &activity->samples.at[i];
            guint64 since = i > 0 ? sample[-1].time : 0;
            if (of_id[sample->place] == group)
                add_moment(moments,
                           sample->time - MIN(sample->time - since, (guint64)sample->weight + 1),
                           sample->time);
        }
    } else {
        const HrRegion *regions = activity->regions[region_kind(grouping)].at;
        for (guint32 i = 0; i < activity->regions[region_kind(grouping)].n; i++)
            if (of_id[regions[i].place] == group)
                add_moment(moments, regions[i].begin, regions[i].end);
    }
}

HrSelection *hr_profile_evidence(const HrScope *scope, HrGrouping grouping, guint group)
{
    const HrGroups *groups = hr_groups_get(scope->query->run, grouping);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    for (guint i = 0; i < scope->placement->n_selected && hr_scope_check(scope, NULL); i++)
        add_moments(&scope->program->threads[scope->placement->selected[i]], grouping,
                    groups->of_id, group, moments);
    return hr_scope_select(scope, moments);
}
