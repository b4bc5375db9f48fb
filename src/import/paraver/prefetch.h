/* Brings the state of threads that come soon into the cache. It changes no result. */
#pragma once

#include "import/paraver/activity-state.h"

/* With more threads than this, their state does not stay in the cache, and is fetched ahead: first
 * the state itself, this many instants early, and then the ends of its lists. */
#define CACHED_THREADS 256
#define STATE_LEAD 12
#define LIST_LEAD 5

HR_FETCHER fetch_state(const Collector *collector, guint32 number)
{
    const Thread *thread = &collector->threads[number];
    const HrThreadActivity *activity = &collector->activity->threads[number];
    __builtin_prefetch(&thread->time);
    __builtin_prefetch(&thread->states);
    __builtin_prefetch(&thread->steps);
    __builtin_prefetch(&activity->tracks[HR_TRACK_COMPUTING]);
    __builtin_prefetch(&activity->samples);
}

#define fetch_end(list) __builtin_prefetch((list).n ? &(list).at[(list).n] : NULL)

HR_FETCHER fetch_lists(const Collector *collector, guint32 number)
{
    const Thread *thread = &collector->threads[number];
    const HrThreadActivity *activity = &collector->activity->threads[number];
    if (thread->seen & SEEN_SAMPLE)
        fetch_end(activity->samples);
    if (activity->tracks[HR_TRACK_COMPUTING].n == 0)
        return;
    fetch_end(activity->tracks[HR_TRACK_COMPUTING]);
    __builtin_prefetch(
        &activity->tracks[HR_TRACK_COMPUTING].at[activity->tracks[HR_TRACK_COMPUTING].n - 1]);
    if (thread->next_state < thread->states.n)
        __builtin_prefetch(&thread->states.at[thread->next_state]);
    if (thread->seen & SEEN_BOUNDARY && activity->tracks[HR_TRACK_CALLS].n > 0) {
        __builtin_prefetch(
            &activity->tracks[HR_TRACK_CALLS].at[activity->tracks[HR_TRACK_CALLS].n - 1]);
        fetch_end(activity->tracks[HR_TRACK_CALLS]);
        __builtin_prefetch(&thread->site);
        __builtin_prefetch(&thread->site.callers[HR_SITE_FRAMES - 1]);
    }
    if (thread->seen & SEEN_REGION) {
        __builtin_prefetch(thread->steps.at);
        __builtin_prefetch(&thread->regions->nests[HR_TRACK_FUNCTIONS]);
        fetch_end(activity->tracks[HR_TRACK_FUNCTIONS]);
    }
}

/* The first event of the next thread, or the last of all. */
static inline const HrEvent *next_thread(const HrEvent *event, const HrEvent *end)
{
    guint32 thread = event->thread;
    while (event + 1 < end && event->thread == thread)
        event++;
    return event;
}
