/* Stores each thread's activity, and completes it once it is read. */
#include "model/activity-builder.h"

/* How many of a thread's sampling gaps are looked at to find the usual one. */
#define GAPS_FOR_MEDIAN 255

/* A loop that spends under this many nanoseconds between two polls does nothing else. */
#define SPIN_GAP 200
/* A core that counts fewer cycles a nanosecond than this sleeps for most of the time. */
#define ASLEEP 0.2
/* Counters still describe a slice of computing that loses less than this share to polling. */
#define LITTLE_POLLING 0.1

HrActivity *hr_activity_new(guint n_threads)
{
    HrArena *arena = hr_arena_new();
    HrActivity activity = {
        n_threads, hr_arena_array(arena, HrThreadActivity, n_threads), {arena, HR_LEAST_GROWTH}};
    return g_memdup2(&activity, sizeof activity);
}

void hr_track_clear(HrThreadActivity *thread, HrTrack track)
{
    hr_list_clear(thread->tracks[track]);
    hr_packed_clear(&thread->packed[track]);
}

void hr_activity_clear_thread(HrThreadActivity *thread)
{
    for (HrTrack track = 0; track < HR_N_TRACKS; track++)
        hr_track_clear(thread, track);
    hr_packed_clear(&thread->packed_samples);
    hr_packed_clear(&thread->packed_arrivals);
    hr_packed_clear(&thread->computations);
    hr_list_clear(thread->collectives);
    hr_list_clear(thread->samples);
    hr_list_clear(thread->arrivals);
    hr_list_clear(thread->cpus);
    hr_list_clear(thread->stalls);
    hr_list_clear(thread->polling_loops);
}

void hr_activity_free(HrActivity *activity)
{
    for (guint i = 0; i < activity->n_threads; i++)
        hr_activity_clear_thread(&activity->threads[i]);
    hr_arena_free(activity->packer.arena);
    g_free(activity);
}

/* Makes the tail reach back to a slice that ends by `time`, if the track has one. */
static void reopen_since(HrThreadActivity *thread, HrTrack track, guint64 time)
{
    const HrPacked *packed = &thread->packed[track];
    if (packed->n == 0 || thread->tracks[track].at->end <= time)
        return;
    guint32 n = packed->n / HR_BLOCK, first = hr_blocks_find(packed->blocks.at, packed->n, time, n);
    hr_track_reopen(thread, track, n - first + (first > 0));
}

void hr_activity_add_polling(HrThreadActivity *thread, guint64 since, guint64 polled,
                             guint64 n_calls)
{
    reopen_since(thread, HR_TRACK_COMPUTING, since);
    reopen_since(thread, HR_TRACK_CALLS, since);
    HrOpenSlice *slices = thread->tracks[HR_TRACK_COMPUTING].at,
                *calls = thread->tracks[HR_TRACK_CALLS].at;
    guint32 n = thread->tracks[HR_TRACK_COMPUTING].n, first = n;
    guint64 total = 0;
    double cycles = 0;
    for (; first > 0 && slices[first - 1].end > since; first--) {
        const HrOpenSlice *slice = &slices[first - 1];
        guint64 time = slice->end - MAX(slice->begin, since);
        total += time;
        cycles += slice->counts.cycles * (double)time / (double)(slice->end - slice->begin);
    }
    gboolean idle = (double)polled + (double)n_calls * SPIN_GAP >= total || cycles < ASLEEP * total;
    double share = idle ? 1 : (double)polled / total;

    /* Each call takes the share of the computing that leads up to it. */
    guint32 last = n, latest = thread->tracks[HR_TRACK_CALLS].n - 1;
    for (guint32 i = latest + 1; i-- > 0 && last > first;) {
        guint64 from = MAX(since, i > 0 ? calls[i - 1].end : 0);
        if (from < calls[i].begin)
            calls[i].begin -= (guint64)(share * (double)(calls[i].begin - from));
        for (; last > first && slices[last - 1].end > from; last--) {
            HrOpenSlice *slice = &slices[last - 1];
            slice->end = CLAMP(calls[i].begin, slice->begin, slice->end);
            slice->counts = share < LITTLE_POLLING ? slice->counts : HR_NO_COUNTS;
        }
    }
    gboolean unbroken = latest == 0 || calls[latest - 1].end <= since;
    if (!idle && isnan(cycles) && n_calls > 1 && unbroken && since < calls[latest].begin)
        *hr_list_push(thread->polling_loops, 2) = (HrSpan){since, calls[latest].begin};

    thread->tracks[HR_TRACK_COMPUTING].n = first;
    for (guint32 i = first; i < n; i++)
        if (slices[i].begin < slices[i].end)
            slices[thread->tracks[HR_TRACK_COMPUTING].n++] = slices[i];
}

/* Names each slice of computing by the calls that it lies between. */
static void name_computing(HrActivity *activity, guint thread, HrNames *names)
{
    HrSlices calls = hr_slices(activity, thread, HR_TRACK_CALLS);
    HrSlices slices = hr_slices(activity, thread, HR_TRACK_COMPUTING);
    guint32 n_blocks = (hr_slices_left(&slices) + HR_BLOCK - 1) / HR_BLOCK, from = HR_NO_SITE,
            computation = 0;
    HrPacked named = {0};
    const HrSlice *call = hr_slices_next(&calls), *slice;
    for (guint32 block = 0; block < n_blocks; block++) {
        HrPackedColumn column = {0};
        for (guint row = 0; row < HR_BLOCK && (slice = hr_slices_next(&slices)); row++) {
            gboolean first = block == 0 && row == 0;
            for (; call && call->begin <= slice->begin; call = hr_slices_next(&calls)) {
                from = call->name;
                first = TRUE;
            }
            if (first)
                computation = hr_names_computation(names, from, call ? call->name : HR_NO_SITE);
            column[row] = hr_name_column(computation, first);
        }
        HrPacker packer = {activity->packer.arena, (double)n_blocks / (block + 1)};
        hr_packed_append(&named, &packer, &column, 1, HR_BLOCK, (HrSpan){0});
    }
    activity->threads[thread].computations = named;
}

static guint64 usual_gap(HrCodeSamples samples)
{
    guint64 gaps[GAPS_FOR_MEDIAN];
    guint32 n = hr_code_samples_left(&samples), n_gaps = MIN(n - 1, GAPS_FOR_MEDIAN);
    if (n < 2)
        return 0;
    for (guint i = 0; i < n_gaps; i++) {
        guint32 index = (guint64)i * (n - 1) / n_gaps;
        guint64 time = hr_code_samples_at(&samples, index)->time;
        gaps[i] = hr_code_samples_at(&samples, index + 1)->time - time;
    }
    hr_sort_by_time(gaps, n_gaps, sizeof *gaps);
    return gaps[(n_gaps - 1) / 2];
}

HrNeeds hr_activity_finish(HrActivity *activity, HrNames *names)
{
    static const HrNeeds meets[HR_N_TRACKS] = {HR_NEED_COMPUTING, HR_NEED_CALLS, 0,
                                               HR_NEED_FUNCTIONS, HR_NEED_OPENMP};
    HrNeeds held = 0;
    activity->packer.growth = HR_LEAST_GROWTH;
    for (guint i = 0; i < activity->n_threads; i++) {
        HrThreadActivity *thread = &activity->threads[i];
        hr_thread_pack(activity, thread);
        name_computing(activity, i, names);
        thread->usual_gap = usual_gap(hr_code_samples(activity, i));
        for (HrTrack track = 0; track < HR_N_TRACKS; track++)
            held |= thread->packed[track].n > 0 ? meets[track] : 0;
        held |= (thread->packed_samples.n > 0 ? HR_NEED_SAMPLES : 0) |
                (thread->packed_arrivals.n > 0 ? HR_NEED_MESSAGES : 0) |
                (thread->cpus.n > 0 ? HR_NEED_CPUS : 0) |
                (thread->stalls.n > 0 ? HR_NEED_STALLS : 0);
    }
    return held;
}
