/* Turns a trace's records into each thread's activity. A thread's events at one time form an
 * instant, whose order cannot be relied on, so most of the work is done when the instant ends. */
#include "analysis/program/collector-state.h"
#include "analysis/program/prefetch.h"

#define BURST_MODE 2

/* The most that a core can count in 1 ns, by HrCoreCounter. */
static const double fastest[HR_N_CORE_COUNTERS] = {64, 10, 2};

/* Extrae reads the clock and the counters one after the other, up to this many ns apart. */
#define READING_SLACK 100e3

/* Paraver's cutter ends a cut with a zero for every type, whether or not anything ends there. */
static inline gboolean is_cut_end(const HrCollector *collector, guint64 time)
{
    return G_UNLIKELY(time == collector->trace->duration) && collector->trace->cut_source;
}

static inline void add_burst(const HrCollector *collector, HrActivity *activity, guint64 begin,
                             guint64 end)
{
    if (begin < end)
        *hr_list_push(activity->bursts, collector->growth) =
            (HrBurst){begin, end, .counts = HR_NO_COUNTS};
}

/* Turns the running time before `time` into bursts. */
static inline void cut_bursts(const HrCollector *collector, Thread *thread, HrActivity *activity,
                              guint64 time)
{
    for (; thread->next_running < thread->running.n; thread->next_running++) {
        HrSpan *span = &thread->running.at[thread->next_running];
        add_burst(collector, activity, span->from, MIN(span->to, time));
        if (span->to > time) {
            span->from = MAX(span->from, time);
            return;
        }
    }
    thread->next_running = thread->running.n = 0;
}

/* A filtered trace may have no states. Then all time outside MPI counts as running. */
static void cut_without_states(const HrCollector *collector, Thread *thread, HrActivity *activity)
{
    if (thread->was_cut && thread->call_before == NO_CALL)
        add_burst(collector, activity, thread->cut_at, thread->time);
    thread->was_cut = TRUE;
    thread->cut_at = thread->time;
}

static inline float checked_count(HrCollector *collector, const Thread *thread, guint counter,
                                  double longest)
{
    if (!(thread->seen & 1u << counter))
        return NAN;

    float count = thread->counts[counter];
    /* A change of counter set and the end of a cut write zeros that are not measurements. */
    if (G_UNLIKELY(count == 0) &&
        (thread->seen & SEEN_SET || thread->time == collector->trace->duration))
        return NAN;
    if (G_UNLIKELY(count > longest * fastest[counter])) {
        collector->store->garbage_counts++;
        return NAN;
    }
    return count;
}

static inline float add_known(float sum, float more)
{
    return isnan(sum) ? more : isnan(more) ? sum : sum + more;
}

/* Gives a reading to the call or burst that filled the time since the last one. */
static inline void credit_counts(HrCollector *collector, Thread *thread, HrActivity *activity)
{
    guint64 elapsed = thread->time - thread->read_at;
    guint64 latest_start = thread->read_at + elapsed / 8;
    HrCounts *owner = NULL;
    if (thread->call_before != NO_CALL) {
        HrCall *call = &activity->calls.at[thread->call_before];
        owner = call->begin <= latest_start ? &call->counts : NULL;
    } else if (activity->bursts.n > 0) {
        HrBurst *burst = &activity->bursts.at[activity->bursts.n - 1];
        owner = burst->end == thread->time && burst->begin <= latest_start ? &burst->counts : NULL;
    }
    if (owner && thread->was_read) {
        double longest = (double)(elapsed + collector->trace->tick) + READING_SLACK;
        *owner = (HrCounts){
            add_known(owner->instructions,
                      checked_count(collector, thread, HR_CORE_INSTRUCTIONS, longest)),
            add_known(owner->cycles, checked_count(collector, thread, HR_CORE_CYCLES, longest)),
            add_known(owner->misses, checked_count(collector, thread, HR_CORE_MISSES, longest))};
    }
    thread->was_read = TRUE;
    thread->read_at = thread->time;
    memset(thread->counts, 0, sizeof thread->counts);
}

/* Gives the latest call what the instant said of it. */
static void name_call(HrCollector *collector, Thread *thread, HrActivity *activity)
{
    guint32 call = activity->calls.n - 1;
    activity->calls.at[call].site =
        hr_intern(&collector->store->sites, &thread->site.type, HR_KEY_WORDS(HrSiteKey));
    if (thread->site.type == HR_COLLECTIVE_TYPE)
        *hr_list_push(activity->collectives, collector->growth) =
            (HrCollective){call, thread->communicator, (thread->seen & SEEN_ROOT) != 0};

    memset(thread->site.callers, 0, sizeof thread->site.callers);
    thread->communicator = HR_NO_COMMUNICATOR;
    thread->seen &= ~(SEEN_ENTRY | SEEN_CALLER | SEEN_ROOT);
}

static inline void leave_call(Thread *thread, HrActivity *activity)
{
    activity->calls.at[activity->calls.n - 1].end = thread->time;
    thread->in_call = FALSE;
    thread->exits--;
}

static inline void end_instant(HrCollector *collector, Thread *thread, HrActivity *activity)
{
    /* A cut can start with the exit of a call whose entry it lacks. */
    if (thread->in_call && thread->exits > 0 &&
        !(activity->calls.n == 1 && thread->seen & SEEN_ENTRY && collector->trace->cut_source))
        leave_call(thread, activity);
    thread->exits = 0;
    if (thread->seen & SEEN_REGION)
        hr_regions_step(collector, thread, activity);
    if (thread->seen & (SEEN_COUNTERS | SEEN_BOUNDARY)) {
        if (G_LIKELY(collector->store->has_states))
            cut_bursts(collector, thread, activity, thread->time);
        else
            cut_without_states(collector, thread, activity);
    }
    if (thread->seen & SEEN_COUNTERS)
        credit_counts(collector, thread, activity);

    if (thread->seen & SEEN_ENTRY)
        name_call(collector, thread, activity);
    else if (thread->seen & SEEN_CALLER) /* those of an allocation */
        memset(thread->site.callers, 0, sizeof thread->site.callers);

    if (thread->seen & SEEN_SAMPLE) {
        HrPlaceKey key =
            place_key(HR_SAMPLED_TYPE, HR_SAMPLED_LINE_TYPE, thread->sample[0], thread->sample[1]);
        *hr_list_push(activity->samples, collector->growth) =
            (HrCodeSample){thread->time, intern_place(collector, &key)};
        thread->sample[0] = thread->sample[1] = 0;
    }
    thread->seen = 0;
    thread->call_before = thread->in_call ? activity->calls.n - 1 : NO_CALL;
}

/* Calls do not nest, so an entry ends any call that is open. Exits are only counted, and matched
 * when the instant ends: then their place among its entries does not matter. */
static inline void on_call(HrCollector *collector, Thread *thread, HrActivity *activity,
                           guint32 type, guint64 value)
{
    if (!value) {
        gboolean closes_cut = is_cut_end(collector, thread->time);
        thread->seen |= closes_cut ? 0 : SEEN_BOUNDARY;
        thread->exits += !closes_cut;
        return;
    }
    if (G_UNLIKELY(thread->seen & SEEN_ENTRY))
        name_call(collector, thread, activity);
    if (G_UNLIKELY(thread->in_call))
        leave_call(thread, activity);
    *hr_list_push(activity->calls, collector->growth) =
        (HrCall){thread->time, thread->time, 0, HR_NO_COUNTS};
    thread->site.type = type;
    thread->site.value = value;
    thread->in_call = TRUE;
    thread->seen |= SEEN_ENTRY | SEEN_BOUNDARY;
}

static void on_cpu(HrActivity *activity, guint64 time, guint32 cpu)
{
    if (activity->cpus.n == 0 || activity->cpus.at[activity->cpus.n - 1].cpu != cpu)
        *hr_list_push(activity->cpus, 2) = (HrCpuChange){time, cpu};
}

static void on_rare_event(HrCollector *collector, Thread *thread, HrActivity *activity,
                          const HrEvent *event)
{
    guint index = event->tag & 0xff;
    switch (event->tag >> 8) {
    case HR_ROLE_COMMUNICATOR:
        thread->communicator = event->value & G_MAXINT32;
        break;
    case HR_ROLE_ROOT:
        thread->seen |= event->value ? SEEN_ROOT : 0;
        break;
    case HR_ROLE_REGION:
    case HR_ROLE_REGION_LINE:
        if (event->value || !is_cut_end(collector, event->time)) {
            Regions *regions = hr_regions_of(thread);
            *hr_list_push(regions->steps, 2) =
                (Step){event->value, index, event->tag >> 8 == HR_ROLE_REGION_LINE};
            thread->seen |= SEEN_REGION;
        }
        break;
    case HR_ROLE_PTHREAD:
        thread->seen |= event->value == HR_PTHREAD_CREATE ? SEEN_CREATION : 0;
        break;
    case HR_ROLE_COUNTER_SET:
        thread->seen |= SEEN_SET;
        break;
    case HR_ROLE_CPU:
        /* A cut ends with a zero for every type. */
        if (event->value || event->time != collector->trace->duration)
            on_cpu(activity, event->time, event->value);
        break;
    default:
        collector->store->program.burst_mode |= event->value == BURST_MODE;
    }
}

static void take_events(HrCollector *collector, const HrEvent *event, const HrEvent *end)
{
    const gboolean wide = collector->trace->n_threads > CACHED_THREADS;
    const HrEvent *far = event, *near = event;
    for (guint i = 0; wide && event < end && i < STATE_LEAD; i++) {
        far = next_thread(far, end);
        near = i < LIST_LEAD ? far : near;
    }
    while (event < end) {
        if (wide) {
            fetch_state(collector, (far = next_thread(far, end))->thread);
            fetch_lists(collector, (near = next_thread(near, end))->thread);
        }
        const guint32 number = event->thread;
        const guint64 time = event->time;
        Thread *thread = &collector->threads[number];
        HrActivity *activity = &collector->store->program.threads[number];
        if (time != thread->time || !thread->seen) {
            end_instant(collector, thread, activity);
            thread->time = time;
        }
        do {
            guint role = event->tag >> 8, index = event->tag & 0xff;
            if (role == HR_ROLE_COUNTER) {
                thread->counts[index] += (float)event->value;
                thread->seen |= 1u << index;
            } else if (role == HR_ROLE_CALLER) {
                thread->site.callers[index / 2][index % 2] = event->value;
                thread->seen |= SEEN_CALLER;
            } else if (role == HR_ROLE_CALL) {
                on_call(collector, thread, activity, HR_FIRST_MPI_TYPE + index, event->value);
            } else if (role == HR_ROLE_SAMPLE) {
                thread->sample[index] = event->value;
                thread->seen |= event->value ? SEEN_SAMPLE : 0;
            } else {
                on_rare_event(collector, thread, activity, event);
            }
        } while (++event < end && event->thread == number && event->time == time);
    }
}

static void take_states(HrCollector *collector, const HrState *states, gsize n)
{
    HrProgramStore *store = collector->store;
    if (n > 0 && !store->has_states) {
        store->has_states = TRUE;
        for (guint i = 0; i < store->program.n_threads; i++)
            if (store->program.threads[i].bursts.n > 0)
                store->program.threads[i].bursts.n = 0;
    }
    for (const HrState *state = states; state < states + n; state++) {
        if (states + n - state > STATE_LEAD) {
            __builtin_prefetch(&collector->threads[state[STATE_LEAD].thread].running);
            __builtin_prefetch(collector->threads[state[LIST_LEAD].thread].running.at);
        }
        Thread *thread = &collector->threads[state->thread];
        thread->states_end = MAX(thread->states_end, state->end);
        if (state->state != HR_STATE_RUNNING)
            continue;
        /* A queue that never runs empty would otherwise keep every state. */
        if (thread->running.n == thread->running.room &&
            thread->next_running > thread->running.n / 2) {
            thread->running.n -= thread->next_running;
            memmove(thread->running.at, thread->running.at + thread->next_running,
                    thread->running.n * sizeof(HrSpan));
            thread->next_running = 0;
        }
        *hr_list_push(thread->running, 2) = (HrSpan){state->begin, state->end};
    }
}

static void take_messages(HrCollector *collector, const HrMessage *messages, gsize n)
{
    HrActivity *activities = collector->store->program.threads;
    for (gsize i = 0; i < n; i++) {
        const HrMessage *message = &messages[i];
        if (i + STATE_LEAD < n) {
            __builtin_prefetch(&activities[message[STATE_LEAD].receiver].arrivals);
            fetch_end(activities[message[LIST_LEAD].receiver].arrivals);
        }
        *hr_list_push(activities[message->receiver].arrivals, collector->growth) =
            (HrArrival){message->logical_send, message->physical_receive,
                        MIN(message->size, HR_MAX_MESSAGE), message->sender};
    }
}

static void consume(const HrBatch *batch, gpointer data)
{
    HrCollector *collector = data;
    /* Lists grow towards the length that they will have if the run goes on as it has. */
    if (batch->n_events > 0)
        collector->growth =
            CLAMP(1.03 * collector->trace->duration / (batch->events[0].time + 1.0), 1.1, 12);
    take_states(collector, batch->states, batch->n_states);
    take_events(collector, batch->events, batch->events + batch->n_events);
    take_messages(collector, batch->messages, batch->n_messages);
}

void hr_collector_close(HrCollector *collector, guint number, guint64 end)
{
    Thread *thread = &collector->threads[number];
    HrActivity *activity = &collector->store->program.threads[number];
    if (thread->seen)
        end_instant(collector, thread, activity);
    if (thread->running.n > 0)
        cut_bursts(collector, thread, activity, HR_TIME_END);
    /* What is still open ends with the thread's last state, which a cut or a damaged file can leave
     * well before the trace's end. A call without a state is one that the cut went through. */
    HrCall *call = thread->in_call ? &activity->calls.at[activity->calls.n - 1] : NULL;
    end =
        thread->states_end > (call ? call->begin : 0) ? thread->states_end : MAX(end, thread->time);
    if (call)
        call->end = end;
    hr_regions_close(collector, thread, activity, end);
}

HrCollector *hr_collector_new(HrProgramStore *store, const HrTrace *trace, HrScan *scan)
{
    HrCollector *collector = g_new(HrCollector, 1);
    HrArena *arena = hr_arena_new();
    *collector = (HrCollector){store,
                               trace,
                               arena,
                               hr_arena_array(arena, Thread, trace->n_threads),
                               .shuffled = hr_scan_sorts(scan) && trace->tick == 1,
                               .growth = 2};
    guint id =
        hr_scan_add(scan, HR_SCAN_STATES | HR_SCAN_MESSAGES | HR_SCAN_ORDERED, consume, collector);

    hr_program_want_events(store, trace->labels, scan, id);
    return collector;
}

void hr_collector_free(HrCollector *collector)
{
    for (guint i = 0; i < collector->store->program.n_threads; i++) {
        Thread *thread = &collector->threads[i];
        g_clear_pointer(&thread->regions, hr_regions_free);
        g_free(thread->running.at);
    }
    hr_arena_free(collector->arena);
    g_free(collector);
}
