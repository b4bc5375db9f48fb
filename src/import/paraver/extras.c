/* Reads the events that correct what the states and calls seem to say: polling, which shows as
 * running; one-sided transfers, which have no message; and pauses that share a state with others.
 */
#include "import/paraver/activity-state.h"

/* Values of the newer OpenMP backend: atomic, critical, named critical and ordered; and asking for
 * the next chunk of a loop. */
#define FIRST_LOCK_VALUE 29
#define LAST_LOCK_VALUE 32
#define NEXT_CHUNK_VALUE 9
/* Values of the pthread type: a lock for writing, one for reading, and a mutex. */
#define PTHREAD_LOCKS (1 << 5 | 1 << 6 | 1 << 8)

static guint32 seen_of(Construct construct, guint64 value)
{
    switch (construct) {
    case CONSTRUCT_FLUSH:
        return value ? SEEN_FLUSH : 0;
    case CONSTRUCT_LOCK:
        return value ? SEEN_LOCK : 0;
    case CONSTRUCT_CHUNK:
        return value ? SEEN_CHUNK : 0;
    case CONSTRUCT_SYNCHRONISATION:
        return value >= FIRST_LOCK_VALUE && value <= LAST_LOCK_VALUE ? SEEN_LOCK : 0;
    default:
        return value == NEXT_CHUNK_VALUE ? SEEN_CHUNK : 0;
    }
}

/* A count of 0 marks the first call that finds nothing. The first to succeed has the count and the
 * time. */
static void take_polling(Thread *thread, guint index, guint64 value)
{
    struct Polling *polling = &thread->extras->polling[index / 2];
    if (index % 2 == 0 && value == 0 && !polling->open)
        *polling = (struct Polling){TRUE, thread->time};
    else if (index % 2 == 0)
        polling->count = value;
    else
        polling->time = value;
    thread->seen |= polling->time > 0 ? SEEN_POLLED : 0;
}

void hr_extras_take(Collector *collector, Thread *thread, const HrEvent *event)
{
    guint index = event->tag & 0xff;
    if (!thread->extras) {
        thread->extras = hr_arena_array(collector->arena, Extras, 1);
        thread->extras->pause_at = HR_TIME_END;
    }
    switch (event->tag >> 8) {
    case ROLE_POLLING:
        take_polling(thread, index, event->value);
        break;
    case ROLE_ONE_SIDED:
        thread->extras->transfer[index] = event->value;
        thread->seen |= index == 1 ? SEEN_TARGET : 0;
        break;
    case ROLE_PTHREAD:
        thread->seen |= event->value == HR_PTHREAD_CREATE ? SEEN_CREATION : 0;
        thread->seen |= event->value < 32 && PTHREAD_LOCKS >> event->value & 1 ? SEEN_LOCK : 0;
        break;
    default:
        thread->seen |= seen_of(index, event->value);
    }
}

/* The target is a rank of the window's communicator, which the trace does not name. It is taken to
 * be one of the whole program. */
static void add_transfer(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    const HrInput *input = &collector->trace->input;
    guint32 origin = thread - collector->threads;
    const HrApp *app = &collector->trace->apps[input->threads[origin].program];
    guint64 bytes = thread->extras->transfer[0], rank = thread->extras->transfer[1];
    thread->extras->transfer[0] = 0;
    if (!thread->in_call || bytes == 0 || rank >= app->n_tasks ||
        input->ranks[app->first_task + rank].n_threads == 0)
        return;

    guint32 target = input->ranks[app->first_task + rank].first_thread;
    const HrSite *site =
        &collector->recording->names->sites.at[hr_track_last(activity, HR_TRACK_CALLS)->name];
    gboolean fetches = g_str_equal(site->name, "MPI_Get");
    hr_thread_add_arrival(collector->activity,
                          &collector->activity->threads[fetches ? origin : target],
                          (HrArrival){thread->time, thread->time, HR_TIME_END,
                                      MIN(bytes, HR_MAX_MESSAGE), fetches ? target : origin});
}

void hr_extras_step(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    Extras *extras = thread->extras;
    if (thread->seen & (SEEN_LOCK | SEEN_FLUSH)) {
        extras->pause_at = thread->time;
        extras->pause = thread->seen & SEEN_LOCK ? HR_PAUSE_LOCK : HR_PAUSE_TRACER;
    }
    if (thread->seen & SEEN_TARGET)
        add_transfer(collector, thread, activity);
    const struct Nest *nest = thread->regions ? &thread->regions->nests[HR_TRACK_OPENMP] : NULL;
    if (thread->seen & SEEN_CHUNK && nest && nest->depth > 0)
        collector->recording->names->regions.at[nest->top].self_scheduled = TRUE;

    for (guint i = 0; i < N_POLLED_CALLS && thread->seen & SEEN_POLLED; i++) {
        struct Polling *polling = &extras->polling[i];
        if (polling->time == 0)
            continue;
        /* A cut may have lost the mark, and then the polling began before the trace. */
        if (thread->in_call)
            hr_activity_add_polling(activity, polling->since, polling->time, polling->count);
        *polling = (struct Polling){.since = thread->time};
    }
}
