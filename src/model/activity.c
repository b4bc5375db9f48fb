/* Stores each thread's activity, completes it once it is read, and starts cursors on it. */
#include "model/activity-builder.h"

/* How many of a thread's sampling gaps are looked at to find the usual one. */
#define GAPS_FOR_MEDIAN 255
/* A gap this many times the usual one is a pause in sampling. */
#define PAUSED 4

/* A loop that spends under this many nanoseconds between two polls does nothing else. */
#define SPIN_GAP 200
/* A core that counts fewer cycles a nanosecond than this sleeps for most of the time. */
#define ASLEEP 0.2
/* Counters still describe a slice of computing that loses less than this share to polling. */
#define LITTLE_POLLING 0.1

HrActivity *hr_activity_new(guint n_threads)
{
    HrArena *arena = hr_arena_new();
    HrActivity activity = {n_threads, hr_arena_array(arena, HrThreadActivity, n_threads), arena, 2};
    return g_memdup2(&activity, sizeof activity);
}

void hr_activity_clear_thread(HrThreadActivity *thread)
{
    for (HrTrack track = 0; track < HR_N_TRACKS; track++)
        hr_list_clear(thread->tracks[track]);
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
    hr_arena_free(activity->arena);
    g_free(activity);
}

void hr_activity_add_polling(HrThreadActivity *thread, guint64 since, guint64 polled,
                             guint64 n_calls)
{
    HrSlice *slices = thread->tracks[HR_TRACK_COMPUTING].at,
            *calls = thread->tracks[HR_TRACK_CALLS].at;
    guint32 n = thread->tracks[HR_TRACK_COMPUTING].n, first = n;
    guint64 total = 0;
    double cycles = 0;
    for (; first > 0 && slices[first - 1].end > since; first--) {
        const HrSlice *slice = &slices[first - 1];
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
            HrSlice *slice = &slices[last - 1];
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
static void name_computing(HrThreadActivity *thread, HrNames *names)
{
    const HrSlice *calls = thread->tracks[HR_TRACK_CALLS].at;
    guint32 n_calls = thread->tracks[HR_TRACK_CALLS].n, next = 0, computation = 0;
    for (guint32 i = 0; i < thread->tracks[HR_TRACK_COMPUTING].n; i++) {
        HrSlice *slice = &thread->tracks[HR_TRACK_COMPUTING].at[i];
        gboolean first = i == 0;
        for (; next < n_calls && calls[next].begin <= slice->begin; next++)
            first = TRUE;
        if (first)
            computation = hr_names_computation(names, next > 0 ? calls[next - 1].name : HR_NO_SITE,
                                               next < n_calls ? calls[next].name : HR_NO_SITE);
        slice->name = computation;
        slice->first = first;
    }
}

/* A sample stands for the time since the one before, unless sampling was paused in between. */
static void weigh_samples(HrCodeSample *samples, guint32 n)
{
    guint64 gaps[GAPS_FOR_MEDIAN] = {0};
    guint n_gaps = MIN(n - 1, GAPS_FOR_MEDIAN);
    for (guint i = 0; i < n_gaps; i++) {
        const HrCodeSample *sample = &samples[(guint64)i * (n - 1) / n_gaps];
        gaps[i] = sample[1].time - sample->time;
    }
    hr_sort_by_time(gaps, n_gaps, sizeof *gaps);
    guint64 usual = gaps[(n_gaps - 1) / 2];

    samples[0].weight = usual;
    for (guint32 i = 1; i < n; i++) {
        guint64 gap = samples[i].time - samples[i - 1].time;
        samples[i].weight = gap / PAUSED > usual ? usual : gap;
    }
}

HrNeeds hr_activity_finish(HrActivity *activity, HrNames *names)
{
    static const HrNeeds meets[HR_N_TRACKS] = {HR_NEED_COMPUTING, HR_NEED_CALLS, 0,
                                               HR_NEED_FUNCTIONS, HR_NEED_OPENMP};
    HrNeeds held = 0;
    for (guint i = 0; i < activity->n_threads; i++) {
        HrThreadActivity *thread = &activity->threads[i];
        name_computing(thread, names);
        if (thread->samples.n > 1 && thread->samples.at->weight == 0)
            weigh_samples(thread->samples.at, thread->samples.n);
        for (HrTrack track = 0; track < HR_N_TRACKS; track++)
            held |= thread->tracks[track].n > 0 ? meets[track] : 0;
        held |= (thread->samples.n > 0 ? HR_NEED_SAMPLES : 0) |
                (thread->arrivals.n > 0 ? HR_NEED_MESSAGES : 0) |
                (thread->cpus.n > 0 ? HR_NEED_CPUS : 0) |
                (thread->stalls.n > 0 ? HR_NEED_STALLS : 0);
    }
    return held;
}

#define DEFINE_START(Cursor, prefix, list, ...)                                                    \
    Cursor prefix(const HrActivity *activity, guint thread, ##__VA_ARGS__)                         \
    {                                                                                              \
        return (Cursor){activity->threads[thread].list.at, 0, activity->threads[thread].list.n};   \
    }

DEFINE_START(HrSlices, hr_slices, tracks[track], HrTrack track)
DEFINE_START(HrCollectives, hr_collectives, collectives)
DEFINE_START(HrCodeSamples, hr_code_samples, samples)
DEFINE_START(HrCpuChanges, hr_cpu_changes, cpus)
DEFINE_START(HrStallReadings, hr_stall_readings, stalls)
DEFINE_START(HrPollingLoops, hr_polling_loops, polling_loops)
DEFINE_START(HrArrivals, hr_arrivals, arrivals)

HrSlices hr_slices_within(HrSlices slices, HrSpan window)
{
    /* It takes in a slice of no length at the start, and the one that the end cuts. */
    HrSlices last = slices;
    if (hr_slices_seek(&last, window.to))
        slices.end = last.next + 1;
    if (window.from > 0)
        hr_slices_seek(&slices, window.from - 1);
    return slices;
}

HrSpan hr_activity_extent(const HrActivity *activity, guint thread)
{
    HrSpan extent = {HR_TIME_END, 0};
    for (HrTrack track = HR_TRACK_COMPUTING; track <= HR_TRACK_CALLS; track++) {
        HrSlices all = hr_slices(activity, thread, track);
        if (all.end > 0)
            extent = (HrSpan){MIN(extent.from, all.items[0].begin),
                              MAX(extent.to, all.items[all.end - 1].end)};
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
            *hr_list_push(*calls, 2) = *call;
    }
    hr_sort_by_time(calls->at, calls->n, sizeof(HrSlice));
    for (guint32 i = 1; i < calls->n; i++) {
        calls->at[i].begin = MAX(calls->at[i].begin, calls->at[i - 1].end);
        calls->at[i].end = MAX(calls->at[i].end, calls->at[i].begin);
    }
    return merged;
}

HrActivity *hr_activity_outer_regions(const HrActivity *activity, guint thread,
                                      const HrNames *names)
{
    HrActivity *outer = hr_activity_new(1);
    typeof(outer->threads->tracks[0]) *calls = &outer->threads->tracks[HR_TRACK_CALLS];
    HrSlices regions = hr_slices(activity, thread, HR_TRACK_OPENMP);
    for (const HrSlice *slice; (slice = hr_slices_next(&regions));) {
        if (slice->first && names->regions.at[slice->name].parent == HR_NO_REGION)
            *hr_list_push(*calls, 2) = *slice;
        else if (calls->n > 0)
            calls->at[calls->n - 1].end = slice->end;
    }
    return outer;
}
