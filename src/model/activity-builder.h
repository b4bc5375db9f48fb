/* How activity is stored, for the importers that append to it. */
#pragma once

#include "base/arena.h"
#include "model/activity.h"
#include "model/input.h"

#define HR_NO_COUNTS ((HrCounts){NAN, NAN, NAN})

typedef struct {
    HR_LIST(HrSlice) tracks[HR_N_TRACKS];
    HR_LIST(HrCollective) collectives;
    HR_LIST(HrCodeSample) samples;
    HR_LIST(HrArrival) arrivals;
    HR_LIST(HrCpuChange) cpus;
    HR_LIST(HrStallReading) stalls;
    HR_LIST(HrSpan) polling_loops;
    /* Whole cache lines, so that the lists which grow at every step lie in the first two. */
    char padding[16];
} HrThreadActivity;

struct HrActivity {
    guint n_threads;
    HrThreadActivity *threads; /* as in HrInput.threads */
    HrArena *arena;
    double growth; /* how many times longer a full list is made */
};

HrActivity *hr_activity_new(guint n_threads);

/* A track's latest slice, which may still be changed; NULL if it has none. */
static inline HrSlice *hr_track_last(HrThreadActivity *thread, HrTrack track)
{
    return thread->tracks[track].n > 0 ? &thread->tracks[track].at[thread->tracks[track].n - 1]
                                       : NULL;
}

/* Appends a slice that starts no earlier than the latest ends. Computing is named by
 * hr_activity_finish(). */
static inline HrSlice *hr_track_add(const HrActivity *activity, HrThreadActivity *thread,
                                    HrTrack track, guint64 begin, guint64 end, guint32 name)
{
    HrSlice *slice = hr_list_push(thread->tracks[track], activity->growth);
    *slice = (HrSlice){begin, end, name, TRUE, HR_NO_COUNTS};
    return slice;
}

/* Says that the thread spent `polled` in calls that found nothing, since that time and up to its
 * latest call. That time moves from its computing to the calls that follow. */
void hr_activity_add_polling(HrThreadActivity *thread, guint64 since, guint64 polled,
                             guint64 n_calls);

/* Takes back all that a thread was given. */
void hr_activity_clear_thread(HrThreadActivity *thread);
/* Names the computing and weighs samples that have no weight. Returns what the activity holds. */
HrNeeds hr_activity_finish(HrActivity *activity, HrNames *names);
