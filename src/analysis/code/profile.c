/* Walks the threads' activity on all cores, and tallies time and memory load by group. */
#include "analysis/code/profile.h"

#include "analysis/query/selection.h"
#include "base/parallel.h"

/* Threads are summed in blocks whose number does not depend on the cores, so that rounding does
 * not either. Each block has a tally per group, which limits their number. */
#define MOST_BLOCKS 32
#define MOST_TALLIES (1 << 18)

static inline void counted_add(HrCounted *sum, HrCounts counts, double time, double share)
{
    if (counts.instructions >= 0 && counts.cycles > 0) {
        sum->instructions += counts.instructions * share;
        sum->cycles += counts.cycles * share;
        sum->counted_time += time;
    }
    if (counts.misses >= 0) {
        sum->has_misses = TRUE;
        sum->misses += counts.misses * share;
        if (counts.instructions >= 0) {
            sum->instructions_with_misses += counts.instructions * share;
            sum->misses_with_instructions += counts.misses * share;
        }
    }
}

static inline void counted_merge(HrCounted *sum, const HrCounted *more, double share)
{
    sum->instructions += more->instructions * share;
    sum->cycles += more->cycles * share;
    sum->counted_time += more->counted_time * share;
    sum->misses += more->misses * share;
    sum->instructions_with_misses += more->instructions_with_misses * share;
    sum->misses_with_instructions += more->misses_with_instructions * share;
    sum->has_misses |= more->has_misses;
}

double hr_counted_ipc(const HrCounted *counted)
{
    return counted->cycles > 0 ? counted->instructions / counted->cycles : NAN;
}

double hr_counted_read_gb(const HrCounted *counted)
{
    return counted->has_misses ? counted->misses * HR_MISS_BYTES / 1e9 : NAN;
}

void hr_tally_merge(HrTally *sum, const HrTally *more)
{
    hr_exposure_add(&sum->exposure, &more->exposure, 1);
    counted_merge(&sum->counted, &more->counted, 1);
    sum->count += more->count;
    sum->resolved += more->resolved;
}

/* Tallies one group at a time, and keeps only its weight. */
typedef struct {
    HrWeight *weights;
    guint32 group;
    HrTally tally;
} Scales;

static HrTally *weigh_next(Scales *scales, guint32 group)
{
    HrWeight *weight = &scales->weights[scales->group];
    weight->time += scales->tally.exposure.time;
    weight->saturated += scales->tally.exposure.saturated;
    weight->count += scales->tally.count;
    scales->tally.exposure = (HrExposure){0};
    scales->tally.count = 0;
    scales->group = group;
    return &scales->tally;
}

typedef struct {
    const HrScope *scope;
    guint thread;
    HrMeter *meter;
    const guint32 *group_of_id;
    HrTally *tallies;
    HrLedger *ledger; /* in their place, where time is divided into steps */
    Scales *scales;   /* or where groups are too many */
} Walk;

static inline HrTally *tally_of(const Walk *walk, guint32 id, guint64 time)
{
    guint32 group = walk->group_of_id ? walk->group_of_id[id] : 0;
    if (G_UNLIKELY(walk->scales))
        return group == walk->scales->group ? &walk->scales->tally
                                            : weigh_next(walk->scales, group);
    return G_UNLIKELY(walk->ledger) ? hr_ledger_at(walk->ledger, group, time)
                                    : &walk->tallies[group];
}

/* How far the tally that was last asked for reaches. */
static inline guint64 tally_end(const Walk *walk, guint64 end)
{
    return G_UNLIKELY(walk->ledger) ? MIN(end, walk->ledger->current.to) : end;
}

/* Adds the selected part of a slice, with that part of its counters, and returns its length. A
 * region has no counters of its own, but those `within` it. */
static inline guint64 add_slice(const Walk *walk, const HrSlices *slices, const HrSlice *slice,
                                const HrCounted *within)
{
    guint64 length = slice->end - slice->begin, selected = 0, from = slice->begin;
    do {
        HrTally *tally = tally_of(walk, slice->name, from);
        guint64 to = tally_end(walk, slice->end);
        guint64 time = hr_meter_add(walk->meter, from, to, &tally->exposure);
        double share = G_LIKELY(time == length) ? 1 : (double)time / (double)length;
        if (time > 0 && within)
            counted_merge(&tally->counted, within, share);
        else if (time > 0)
            counted_add(&tally->counted, hr_slices_counts(slices, slice), (double)(gint64)time,
                        share);
        selected += time;
        from = to;
    } while (G_UNLIKELY(from < slice->end));
    return selected;
}

/* Ends a call, computation or region, of which `time` is selected. */
static inline void add_stretch(const Walk *walk, guint32 id, HrSpan span, guint64 time,
                               gboolean counts)
{
    HrTally *tally = tally_of(walk, id, span.from);
    tally->count += counts;
    if (span.to - span.from >= walk->scope->placement->period)
        tally->resolved += (double)(gint64)time;
    if (G_UNLIKELY(tally_end(walk, span.to) < span.to) && counts)
        hr_ledger_carry(walk->ledger, walk->group_of_id[id], offsetof(HrTally, carried), span);
}

static inline gboolean interrupted(const Walk *walk, const HrSlices *slices)
{
    return hr_scope_interrupted(walk->scope, hr_slices_index(slices));
}

static void walk_calls(const Walk *walk)
{
    HrSlices calls = hr_scope_slices(walk->scope, walk->thread, HR_TRACK_CALLS);
    for (const HrSlice *call; (call = hr_slices_next(&calls)) && !interrupted(walk, &calls);) {
        guint64 time = add_slice(walk, &calls, call, NULL);
        add_stretch(walk, call->name, (HrSpan){call->begin, call->end}, time,
                    time > 0 || hr_meter_selects(walk->meter, call->begin));
    }
}

static void walk_computations(const Walk *walk)
{
    HrSlices slices = hr_scope_slices(walk->scope, walk->thread, HR_TRACK_COMPUTING);
    for (const HrSlice *slice = hr_slices_next(&slices); slice;) {
        guint32 id = slice->name;
        guint64 begin = slice->begin, end, time = 0;
        do {
            if (interrupted(walk, &slices))
                return;
            time += add_slice(walk, &slices, slice, NULL);
            end = slice->end;
        } while ((slice = hr_slices_next(&slices)) && !slice->first);
        add_stretch(walk, id, (HrSpan){begin, end}, time, time > 0);
    }
}

/* Adds the counters that were read within a span, and moves the cursor past them. */
static void add_counts_within(HrSlices *computing, HrSpan within, HrCounted *counted)
{
    const HrSlice *slice;
    for (; (slice = hr_slices_peek(computing)) && slice->end <= within.to;
         hr_slices_next(computing))
        if (slice->begin >= within.from)
            counted_add(counted, hr_slices_counts(computing, slice),
                        (double)(slice->end - slice->begin), 1);
}

static void walk_regions(const Walk *walk, HrTrack track)
{
    HrSlices regions = hr_scope_slices(walk->scope, walk->thread, track);
    HrSlices computing = hr_slices(walk->scope->activity, walk->thread, HR_TRACK_COMPUTING);
    const HrSlice *region = hr_slices_peek(&regions);
    hr_slices_seek(&computing, region ? region->begin : 0);
    while ((region = hr_slices_next(&regions)) && !interrupted(walk, &regions)) {
        HrSpan span = {region->begin, region->end};
        HrCounted within = {0};
        add_counts_within(&computing, span, &within);
        guint64 time = add_slice(walk, &regions, region, &within);
        add_stretch(walk, region->name, span, time,
                    region->first && (time > 0 || hr_meter_selects(walk->meter, span.from)));
    }
}

/* The nanosecond before a sample, since its counters describe the time before it. */
static inline guint64 sampled_instant(const HrCodeSample *sample)
{
    return MAX(sample->time, 1) - 1;
}

static void walk_samples(const Walk *walk)
{
    HrSpan window = walk->scope->window;
    HrCodeSamples samples = hr_code_samples(walk->scope->activity, walk->thread);
    HrSlices computing = hr_slices(walk->scope->activity, walk->thread, HR_TRACK_COMPUTING);
    hr_slices_seek(&computing, window.from);
    if (window.from > 0)
        hr_code_samples_seek(&samples, window.from);
    for (const HrCodeSample *sample;
         (sample = hr_code_samples_next(&samples)) &&
         !hr_scope_interrupted(walk->scope, hr_code_samples_left(&samples));) {
        guint64 instant = sampled_instant(sample);
        if (instant >= window.to)
            break;
        if (!hr_meter_selects(walk->meter, instant))
            continue;

        HrTally *tally = tally_of(walk, sample->region, instant);
        hr_exposure_add(&tally->exposure, &walk->meter->rate, sample->weight);
        tally->count++;
        tally->resolved += sample->weight;
        const HrSlice *slice;
        while ((slice = hr_slices_peek(&computing)) && slice->end < sample->time)
            hr_slices_next(&computing);
        add_counts_within(&computing, (HrSpan){0, sample->time}, &tally->counted);
    }
}

static void walk_thread(const Walk *walk, HrGrouping grouping)
{
    if (grouping <= HR_BY_SITE)
        walk_calls(walk);
    else if (grouping == HR_BY_COMPUTATION)
        walk_computations(walk);
    else if (grouping == HR_BY_LINE)
        walk_samples(walk);
    else
        walk_regions(walk, hr_groupings[grouping].track);
}

void hr_profile_thread(const HrScope *scope, HrGrouping grouping, guint thread, HrMeter *meter,
                       const guint32 *group_of_id, HrTally *tallies)
{
    walk_thread(&(Walk){scope, thread, meter, group_of_id, tallies}, grouping);
}

void hr_profile_steps(const HrScope *scope, HrGrouping grouping, guint thread,
                      const guint32 *row_of_id, HrLedger *ledger)
{
    HrMeter meter;
    hr_meter_init(&meter, hr_scope_series(scope, thread), scope->spans);
    walk_thread(&(Walk){scope, thread, &meter, row_of_id, .ledger = ledger}, grouping);
}

typedef struct {
    const HrScope *scope;
    const HrGroups *groups;
    GArray *const *thread_spans;
    guint n_blocks;
    HrTally *tallies;
    Scales *scales;
} Job;

static void sum_block(gsize block, gpointer data)
{
    const Job *job = data;
    const HrPlacement *placement = job->scope->placement;
    const HrGroups *groups = job->groups;
    g_auto(HrSpanSums) sums = {0};
    for (gsize i = block * placement->n_selected / job->n_blocks;
         i < (block + 1) * placement->n_selected / job->n_blocks &&
         hr_query_check(job->scope->query, NULL);
         i++) {
        guint thread = placement->selected[i];
        const GArray *spans = job->thread_spans ? job->thread_spans[thread] : job->scope->spans;
        if (!spans)
            continue;
        HrMeter meter;
        hr_meter_init(&meter, hr_scope_series(job->scope, thread), spans);
        meter.sums = &sums;
        HrTally *tallies = job->tallies ? job->tallies + block * groups->n_groups : NULL;
        walk_thread(
            &(Walk){job->scope, thread, &meter, groups->of_id, tallies, .scales = job->scales},
            groups->grouping);
    }
}

HrProfile *hr_profile_new(const HrScope *scope, HrGrouping grouping, GArray *const *thread_spans,
                          GError **error)
{
    return hr_profile_of(scope, hr_groups_get(scope->query->run, grouping), thread_spans, error);
}

HrProfile *hr_profile_total(const HrScope *scope, HrGrouping grouping, GError **error)
{
    HrGroups one = {.grouping = grouping, .n_groups = 1, .nodes = &(HrGroupNode){HR_NO_GROUP}};
    HrProfile *profile = hr_profile_of(scope, &one, NULL, error);
    if (profile)
        profile->groups = NULL;
    return profile;
}

HrWeight *hr_profile_weigh(const HrScope *scope, const HrGroups *groups,
                           GArray *const *thread_spans)
{
    Scales scales = {g_new0(HrWeight, MAX(groups->n_groups, 1))};
    sum_block(0, &(Job){scope, groups, thread_spans, 1, .scales = &scales});
    weigh_next(&scales, 0);
    return scales.weights;
}

HrProfile *hr_profile_of(const HrScope *scope, const HrGroups *groups, GArray *const *thread_spans,
                         GError **error)
{
    gsize n = groups->n_groups;
    guint n_blocks =
        CLAMP(MIN(scope->placement->n_selected, MOST_TALLIES / MAX(n, 1)), 1, MOST_BLOCKS);
    g_autoptr(HrProfile) profile = g_new(HrProfile, 1);
    *profile = (HrProfile){groups->grouping, groups, g_new0(HrTally, n * n_blocks)};

    hr_parallel_for(n_blocks, sum_block,
                    &(Job){scope, groups, thread_spans, n_blocks, profile->tallies});
    if (!hr_query_check(scope->query, error))
        return NULL;

    for (gsize group = 0; group < n; group++) {
        for (guint block = 1; block < n_blocks; block++)
            hr_tally_merge(&profile->tallies[group], &profile->tallies[block * n + group]);
        hr_tally_merge(&profile->total, &profile->tallies[group]);
    }
    for (gsize group = n; group-- > 0;)
        if (groups->nodes[group].parent != HR_NO_GROUP)
            hr_tally_merge(&profile->tallies[groups->nodes[group].parent],
                           &profile->tallies[group]);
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
