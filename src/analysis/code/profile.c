/* Walks the threads' activity on all cores, and tallies time and memory load by group. */
#include "analysis/code/profile.h"

#include "analysis/query/selection.h"
#include "analysis/scope/digest.h"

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
    HrSummer *summer; /* or NULL; it says where the tallies are, `offset` bytes into its sums */
    gsize offset;
} Walk;

/* Whether something that begins then is to be tallied, or else is in a digest. */
static inline gboolean takes(Walk *walk, guint64 begin)
{
    if (!walk->summer)
        return TRUE;
    if (!hr_summer_takes(walk->summer, begin))
        return FALSE;
    walk->tallies = (HrTally *)(gpointer)(walk->summer->sums + walk->offset);
    return TRUE;
}

static const HrSlice *skip_digested(Walk *walk, HrSlices *slices, gboolean whole)
{
    const HrSlice *slice;
    do {
        guint64 resume = walk->summer->current.to;
        hr_slices_seek(slices, resume - 1);
        while ((slice = hr_slices_next(slices)) &&
               (slice->begin < resume || (whole && !slice->first)))
            continue;
    } while (slice && !takes(walk, slice->begin));
    return slice;
}

/* That slice, which the cursor has just given, or else the next that is not in a digest. With
 * `whole`, a slice goes with the first of its computation. */
static inline const HrSlice *undigested(Walk *walk, HrSlices *slices, const HrSlice *slice,
                                        gboolean whole)
{
    return !slice || takes(walk, slice->begin) ? slice : skip_digested(walk, slices, whole);
}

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
    if (walk->summer)
        hr_summer_reach(walk->summer, span.to);
    if (span.to - span.from >= walk->scope->placement->period)
        tally->resolved += (double)(gint64)time;
    if (G_UNLIKELY(tally_end(walk, span.to) < span.to) && counts)
        hr_ledger_carry(walk->ledger, walk->group_of_id[id], offsetof(HrTally, carried), span);
}

static inline gboolean interrupted(const Walk *walk, const HrSlices *slices)
{
    return hr_scope_interrupted(walk->scope, hr_slices_index(slices));
}

static void walk_calls(Walk *walk)
{
    HrSlices calls = hr_scope_slices(walk->scope, walk->thread, HR_TRACK_CALLS);
    for (const HrSlice *call; (call = undigested(walk, &calls, hr_slices_next(&calls), FALSE)) &&
                              !interrupted(walk, &calls);) {
        guint64 time = add_slice(walk, &calls, call, NULL);
        add_stretch(walk, call->name, (HrSpan){call->begin, call->end}, time,
                    time > 0 || hr_meter_selects(walk->meter, call->begin));
    }
}

static void walk_computations(Walk *walk)
{
    HrSlices slices = hr_scope_slices(walk->scope, walk->thread, HR_TRACK_COMPUTING);
    const HrSlice *slice = hr_slices_next(&slices);
    /* One that goes on from before the window is in no step that the window holds. */
    if (slice && !slice->first)
        takes(walk, walk->scope->window.from - 1);
    else
        slice = undigested(walk, &slices, slice, TRUE);
    for (; slice; slice = undigested(walk, &slices, slice, TRUE)) {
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

static void walk_regions(Walk *walk, HrTrack track)
{
    HrSlices regions = hr_scope_slices(walk->scope, walk->thread, track);
    HrSlices computing = hr_slices(walk->scope->activity, walk->thread, HR_TRACK_COMPUTING);
    for (const HrSlice *region;
         (region = undigested(walk, &regions, hr_slices_next(&regions), FALSE)) &&
         !interrupted(walk, &regions);) {
        HrSpan span = {region->begin, region->end};
        const HrSlice *next = hr_slices_peek(&computing);
        if (next && next->end <= span.from)
            hr_slices_seek(&computing, span.from);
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

static void walk_samples(Walk *walk)
{
    HrSpan window = walk->scope->window;
    HrCodeSamples samples = hr_code_samples(walk->scope->activity, walk->thread);
    HrSlices computing = hr_slices(walk->scope->activity, walk->thread, HR_TRACK_COMPUTING);
    if (window.from > 0)
        hr_code_samples_seek(&samples, window.from);
    for (const HrCodeSample *sample;
         (sample = hr_code_samples_next(&samples)) &&
         !hr_scope_interrupted(walk->scope, hr_code_samples_left(&samples));) {
        guint64 instant = sampled_instant(sample);
        if (instant >= window.to)
            break;
        if (!takes(walk, instant)) {
            hr_code_samples_seek(&samples, walk->summer->current.to);
            continue;
        }
        if (!hr_meter_selects(walk->meter, instant))
            continue;

        HrTally *tally = tally_of(walk, sample->region, instant);
        hr_exposure_add(&tally->exposure, &walk->meter->rate, sample->weight);
        tally->count++;
        tally->resolved += sample->weight;
        const HrSlice *next = hr_slices_peek(&computing);
        if (next && next->end < sample->time)
            hr_slices_seek(&computing, instant);
        add_counts_within(&computing, (HrSpan){0, sample->time}, &tally->counted);
    }
}

static void walk_thread(Walk *walk, HrGrouping grouping)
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
    HrGrouping grouping;
    const guint32 *group_of_id;
    GArray *const *thread_spans;
    gsize each; /* the bytes from one thread's tallies to the next's */
    Scales *scales;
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
        walk_thread(&(Walk){scope, thread, &meter, job->group_of_id, .scales = job->scales, summer,
                            (thread - first) * job->each},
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
    Scales scales = {g_new0(HrWeight, MAX(groups->n_groups, 1))};
    walk_threads(scope, &(Job){groups->grouping, groups->of_id, thread_spans, .scales = &scales}, 0,
                 scope->query->run->input->n_threads, NULL);
    weigh_next(&scales, 0);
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
