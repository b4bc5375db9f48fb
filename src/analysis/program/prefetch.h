/* Brings the state of threads that come soon into the cache. It changes no result. */
#pragma once

#include "analysis/program/collector-state.h"

/* With more threads than this, their state does not stay in the cache, and is fetched ahead: first
 * the state itself, this many instants early, and then the ends of its lists. */
#define CACHED_THREADS 256
#define STATE_LEAD 12
#define LIST_LEAD 5

/* Unless it is inlined first, GCC drops a function that only prefetches. */
#define FETCHER G_ALWAYS_INLINE static inline void

FETCHER fetch_state(const HrCollector *collector, guint32 number)
{
    const Thread *thread = &collector->threads[number];
    const HrActivity *activity = &collector->store->program.threads[number];
    __builtin_prefetch(&thread->time);
    __builtin_prefetch(&thread->running);
    __builtin_prefetch(&activity->bursts);
    __builtin_prefetch(&activity->samples);
}

#define fetch_end(list) __builtin_prefetch((list).n ? &(list).at[(list).n] : NULL)

FETCHER fetch_lists(const HrCollector *collector, guint32 number)
{
    const Thread *thread = &collector->threads[number];
    const HrActivity *activity = &collector->store->program.threads[number];
    if (thread->seen & SEEN_SAMPLE)
        fetch_end(activity->samples);
    if (activity->bursts.n == 0)
        return;
    fetch_end(activity->bursts);
    __builtin_prefetch(&activity->bursts.at[activity->bursts.n - 1]);
    __builtin_prefetch(thread->running.at);
    if (thread->seen & SEEN_BOUNDARY && activity->calls.n > 0) {
        __builtin_prefetch(&activity->calls.at[activity->calls.n - 1]);
        fetch_end(activity->calls);
        __builtin_prefetch(&thread->site);
        __builtin_prefetch(&thread->site.callers[HR_SITE_FRAMES - 1]);
    }
    if (thread->regions) {
        __builtin_prefetch(thread->regions);
        fetch_end(activity->regions[HR_REGION_FUNCTION]);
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
