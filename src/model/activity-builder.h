/* How activity is stored, for the importers that append to it. */
#pragma once

#include "model/activity.h"
#include "model/input.h"

#define HR_NO_COUNTS ((HrCounts){NAN, NAN, NAN})

/* Slices, samples and arrivals first go to a short list, their tail, and are packed from there. A
 * tail that grows by this factor stops at that length. */
#define HR_TAIL_GROWTH 4
#define HR_LONGEST_TAIL 20
/* For HrPacker, where nothing tells how long the lists will become. */
#define HR_LEAST_GROWTH 1.1

/* An HrSlice with its counters. */
typedef struct {
    guint64 begin, end;
    guint32 name : 31;
    guint32 first : 1;
    HrCounts counts;
} HrOpenSlice;

static inline HrOpenSlice hr_slice_open(const HrSlices *slices, const HrSlice *slice)
{
    return (HrOpenSlice){slice->begin, slice->end, slice->name, slice->first,
                         hr_slices_counts(slices, slice)};
}

typedef struct {
    HR_LIST(HrOpenSlice) tracks[HR_N_TRACKS];
    HR_LIST(HrCollective) collectives;
    HR_LIST(HrCodeSample) samples;
    HR_LIST(HrArrival) arrivals;
    HR_LIST(HrCpuChange) cpus;
    HR_LIST(HrStallReading) stalls;
    HR_LIST(HrSpan) polling_loops;

    HrPacked packed[HR_N_TRACKS], packed_samples, packed_arrivals;
    HrPacked computations; /* the names of the computing, which are known last */
    guint64 usual_gap;     /* between samples */
    /* Whole cache lines, so that the lists which grow at every step lie in the first two. */
    char padding[8];
} HrThreadActivity;

struct HrActivity {
    guint n_threads;
    HrThreadActivity *threads; /* as in HrInput.threads */
    HrPacker packer;
};

HrActivity *hr_activity_new(guint n_threads);

static inline guint32 hr_track_length(const HrThreadActivity *thread, HrTrack track)
{
    return thread->packed[track].n + thread->tracks[track].n;
}

/* A track's latest slice, which may still be changed; NULL if it has none. */
static inline HrOpenSlice *hr_track_last(HrThreadActivity *thread, HrTrack track)
{
    return thread->tracks[track].n > 0 ? &thread->tracks[track].at[thread->tracks[track].n - 1]
                                       : NULL;
}

/* Packs all but the latest few of a tail, or takes so many blocks back into it. */
void hr_track_pack(HrActivity *activity, HrThreadActivity *thread, HrTrack track);
void hr_track_reopen(HrThreadActivity *thread, HrTrack track, guint32 n_blocks);

/* The slice that lies so many before the latest, which must exist. It may be changed too. */
static inline HrOpenSlice *hr_track_earlier(HrThreadActivity *thread, HrTrack track, guint32 back)
{
    if (G_UNLIKELY(back >= thread->tracks[track].n))
        hr_track_reopen(thread, track, (back - thread->tracks[track].n) / HR_BLOCK + 1);
    return hr_track_last(thread, track) - back;
}

/* Appends a slice that starts no earlier than the latest ends. Computing is named by
 * hr_activity_finish(). */
static inline HrOpenSlice *hr_track_add(HrActivity *activity, HrThreadActivity *thread,
                                        HrTrack track, guint64 begin, guint64 end, guint32 name)
{
    if (G_UNLIKELY(thread->tracks[track].n >= HR_LONGEST_TAIL))
        hr_track_pack(activity, thread, track);
    HrOpenSlice *slice = hr_list_push(thread->tracks[track], HR_TAIL_GROWTH);
    *slice = (HrOpenSlice){begin, end, name, TRUE, HR_NO_COUNTS};
    return slice;
}

/* How a block holds a slice's `name` and `first`. */
static inline guint64 hr_name_column(guint32 name, gboolean first)
{
    return (guint64)name << 1 | !first;
}

/* Samples come in time order. An importer that has to sort them pushes them all on the tail. */
void hr_thread_add_sample(HrActivity *activity, HrThreadActivity *thread, HrCodeSample sample);
void hr_thread_add_arrival(HrActivity *activity, HrThreadActivity *thread, HrArrival arrival);
/* Packs all of its tails, after which nothing can be added. */
void hr_thread_pack(HrActivity *activity, HrThreadActivity *thread);

/* Says that the thread spent `polled` in calls that found nothing, since that time and up to its
 * latest call. That time moves from its computing to the calls that follow. */
void hr_activity_add_polling(HrThreadActivity *thread, guint64 since, guint64 polled,
                             guint64 n_calls);

/* Take back all that a track or a thread was given. */
void hr_track_clear(HrThreadActivity *thread, HrTrack track);
void hr_activity_clear_thread(HrThreadActivity *thread);
/* Packs the rest, names the computing and weighs samples that have no weight. Returns what the
 * activity holds. */
HrNeeds hr_activity_finish(HrActivity *activity, HrNames *names);
