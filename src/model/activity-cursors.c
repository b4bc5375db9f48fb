/* Starts and moves cursors on an activity, and makes other activities from them. */
#include "model/activity-builder.h"

#define DEFINE_PLAIN_START(Cursor, prefix, list)                                                   \
    Cursor prefix(const HrActivity *activity, guint thread)                                        \
    {                                                                                              \
        return (Cursor){activity->threads[thread].list.at, 0, activity->threads[thread].list.n};   \
    }

DEFINE_PLAIN_START(HrCollectives, hr_collectives, collectives)
DEFINE_PLAIN_START(HrCpuChanges, hr_cpu_changes, cpus)
DEFINE_PLAIN_START(HrStallReadings, hr_stall_readings, stalls)
DEFINE_PLAIN_START(HrPollingLoops, hr_polling_loops, polling_loops)

HrSlices hr_slices(const HrActivity *activity, guint thread, HrTrack track)
{
    const HrThreadActivity *own = &activity->threads[thread];
    return (HrSlices){own->packed[track].blocks.at, 0, own->packed[track].n,
                      .names = track == HR_TRACK_COMPUTING ? own->computations.blocks.at : NULL};
}

HrCodeSamples hr_code_samples(const HrActivity *activity, guint thread)
{
    const HrThreadActivity *own = &activity->threads[thread];
    return (HrCodeSamples){own->packed_samples.blocks.at, 0, own->packed_samples.n,
                           .usual_gap = own->usual_gap};
}

HrArrivals hr_arrivals(const HrActivity *activity, guint thread)
{
    const HrPacked *packed = &activity->threads[thread].packed_arrivals;
    return (HrArrivals){packed->blocks.at, 0, packed->n};
}

guint32 hr_activity_count(const HrActivity *activity, guint thread, HrTrack track)
{
    const HrThreadActivity *own = &activity->threads[thread];
    return track < HR_N_TRACKS ? own->packed[track].n : own->packed_samples.n;
}

const HrSlice *hr_slices_seek(HrSlices *slices, guint64 time)
{
    guint32 block = hr_blocks_find(slices->blocks, slices->end, time, slices->next / HR_BLOCK);
    guint32 next = block * HR_BLOCK;
    if (next < slices->end) {
        const HrSlice *rows = hr_slices_at(slices, next);
#pragma GCC unroll 4
        for (guint step = HR_BLOCK / 2; step > 0; step /= 2)
            next += rows[next % HR_BLOCK + step - 1].end <= time ? step : 0;
    }
    slices->next = MIN(next, slices->end);
    return hr_slices_peek(slices);
}

guint64 hr_code_samples_seek(HrCodeSamples *samples, guint64 time)
{
    guint32 block = hr_blocks_find(samples->blocks, samples->end, time, samples->next / HR_BLOCK);
    samples->next = MIN(block * HR_BLOCK, samples->end);
    guint64 before = block > 0 ? samples->blocks[block].before : 0;
    for (const HrCodeSample *sample;
         (sample = hr_code_samples_peek(samples)) && sample->time <= time; samples->next++)
        before = sample->time;
    return before;
}

void hr_slices_narrow(HrSlices *slices, HrSpan window)
{
    /* It takes in a slice of no length at the start, and the one that the end cuts. */
    if (hr_slices_seek(slices, window.to))
        slices->end = slices->next + 1;
    if (window.from > 0)
        hr_slices_seek(slices, window.from - 1);
    else
        slices->next = 0;
}

HrSlices hr_slices_within(const HrActivity *activity, guint thread, HrTrack track, HrSpan window)
{
    HrSlices slices = hr_slices(activity, thread, track);
    hr_slices_narrow(&slices, window);
    return slices;
}

guint64 hr_activity_look_back(const HrActivity *activity, guint thread, HrTrack track, guint64 time,
                              guint32 n)
{
    const HrPacked *all = &activity->threads[thread].packed[track];
    guint32 block = hr_blocks_find(all->blocks.at, all->n, time, 0);
    return block > n / HR_BLOCK ? all->blocks.at[block - n / HR_BLOCK].before : 0;
}

HrSpan hr_activity_extent(const HrActivity *activity, guint thread)
{
    HrSpan extent = {HR_TIME_END, 0};
    for (HrTrack track = HR_TRACK_COMPUTING; track <= HR_TRACK_CALLS; track++) {
        const HrPacked *all = &activity->threads[thread].packed[track];
        if (all->n > 0)
            extent = (HrSpan){MIN(extent.from, all->blocks.at->before),
                              MAX(extent.to, all->blocks.at[all->blocks.n - 1].before)};
    }
    return extent;
}

HrActivity *hr_activity_merge_calls(const HrActivity *activity, guint first_thread, guint n)
{
    HrActivity *merged = hr_activity_new(1);
    typeof(merged->threads->tracks[0]) *calls = &merged->threads->tracks[HR_TRACK_CALLS];
    for (guint thread = first_thread; thread < first_thread + n; thread++) {
        HrSlices own = hr_slices(activity, thread, HR_TRACK_CALLS);
        for (const HrSlice *call; (call = hr_slices_next(&own));)
            *hr_list_push(*calls, 2) = hr_slice_open(&own, call);
    }
    hr_sort_by_time(calls->at, calls->n, sizeof *calls->at);
    for (guint32 i = 1; i < calls->n; i++) {
        calls->at[i].begin = MAX(calls->at[i].begin, calls->at[i - 1].end);
        calls->at[i].end = MAX(calls->at[i].end, calls->at[i].begin);
    }
    hr_thread_pack(merged, merged->threads);
    return merged;
}

HrActivity *hr_activity_outer_regions(const HrActivity *activity, guint thread,
                                      const HrNames *names)
{
    HrActivity *outer = hr_activity_new(1);
    HrSlices regions = hr_slices(activity, thread, HR_TRACK_OPENMP);
    HrOpenSlice *call = NULL;
    for (const HrSlice *slice; (slice = hr_slices_next(&regions));) {
        if (slice->first && names->regions.at[slice->name].parent == HR_NO_REGION)
            call = hr_track_add(outer, outer->threads, HR_TRACK_CALLS, slice->begin, slice->end,
                                slice->name);
        else if (call)
            call->end = slice->end;
    }
    hr_thread_pack(outer, outer->threads);
    return outer;
}
