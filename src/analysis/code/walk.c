/* Tallies the time, counters and memory load of one thread's slices or samples. */
#include "analysis/code/walk.h"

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

HrTally *hr_scales_next(HrScales *scales, guint32 group)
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

/* Whether something that begins then is to be tallied, or else is in a digest. */
static inline gboolean takes(HrWalk *walk, guint64 begin)
{
    if (!walk->summer)
        return TRUE;
    if (!hr_summer_takes(walk->summer, begin))
        return FALSE;
    walk->tallies = (HrTally *)(gpointer)(walk->summer->sums + walk->offset);
    return TRUE;
}

static const HrSlice *skip_digested(HrWalk *walk, HrSlices *slices, gboolean whole)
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
static inline const HrSlice *undigested(HrWalk *walk, HrSlices *slices, const HrSlice *slice,
                                        gboolean whole)
{
    return !slice || takes(walk, slice->begin) ? slice : skip_digested(walk, slices, whole);
}

static inline HrTally *tally_of(const HrWalk *walk, guint32 id, guint64 time)
{
    guint32 group = walk->group_of_id ? walk->group_of_id[id] : 0;
    if (G_UNLIKELY(walk->scales))
        return group == walk->scales->group ? &walk->scales->tally
                                            : hr_scales_next(walk->scales, group);
    return G_UNLIKELY(walk->ledger) ? hr_ledger_at(walk->ledger, group, time)
                                    : &walk->tallies[group];
}

/* How far the tally that was last asked for reaches. */
static inline guint64 tally_end(const HrWalk *walk, guint64 end)
{
    return G_UNLIKELY(walk->ledger) ? MIN(end, walk->ledger->current.to) : end;
}

/* Adds the selected part of a slice, with that part of its counters, and returns its length. A
 * region has no counters of its own, but those `within` it. */
static inline guint64 add_slice(const HrWalk *walk, const HrSlices *slices, const HrSlice *slice,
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
static inline void add_stretch(const HrWalk *walk, guint32 id, HrSpan span, guint64 time,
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

static inline gboolean interrupted(const HrWalk *walk, const HrSlices *slices)
{
    return hr_scope_interrupted(walk->scope, hr_slices_index(slices));
}

static void walk_calls(HrWalk *walk)
{
    HrSlices calls = hr_scope_slices(walk->scope, walk->thread, HR_TRACK_CALLS);
    for (const HrSlice *call; (call = undigested(walk, &calls, hr_slices_next(&calls), FALSE)) &&
                              !interrupted(walk, &calls);) {
        guint64 time = add_slice(walk, &calls, call, NULL);
        add_stretch(walk, call->name, (HrSpan){call->begin, call->end}, time,
                    time > 0 || hr_meter_selects(walk->meter, call->begin));
    }
}

static void walk_computations(HrWalk *walk)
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

static void walk_regions(HrWalk *walk, HrTrack track)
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

static void walk_samples(HrWalk *walk)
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

void hr_walk_thread(HrWalk *walk, HrGrouping grouping)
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
