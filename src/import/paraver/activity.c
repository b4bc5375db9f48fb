/* Turns a trace's records into each thread's activity. A thread's events at one time form an
 * instant, whose order cannot be relied on, so most of the work is done when the instant ends. */
#include "import/paraver/activity-state.h"
#include "import/paraver/prefetch.h"

#define BURST_MODE 2
#define MOST_GROWTH 3

/* The most that a core can count in 1 ns, by HrCoreCounter. */
static const double fastest[N_CORE_COUNTERS] = {64, 10, 2};

/* Extrae reads the clock and the counters one after the other, up to this many ns apart. */
#define READING_SLACK 100e3

/* A reading belongs to a call or a slice of computing if that fills all but an eighth of the time
 * since the reading before. The rest is the tracer's own work, which no state covers. */
#define UNCOVERED_PART 8

/* Paraver's cutter ends a cut with a zero for every type, whether or not anything ends there. */
static inline gboolean is_cut_end(const Collector *collector, guint64 time)
{
    return G_UNLIKELY(time == collector->trace->input.duration) &&
           collector->trace->input.cut_source;
}

/* Where two states overlap, the time belongs to the earlier one. */
static inline void add_slice(const Collector *collector, HrThreadActivity *activity, HrTrack track,
                             guint64 begin, guint64 end, guint32 name)
{
    const HrOpenSlice *last = hr_track_last(activity, track);
    begin = last ? MAX(begin, last->end) : begin;
    if (begin < end)
        hr_track_add(collector->activity, activity, track, begin, end, name);
}

static HrPause pause_of(const Thread *thread, const HrState *state)
{
    static const HrPause pauses[] = {
        [HR_STATE_IDLE] = HR_PAUSE_IDLE,
        [HR_STATE_NOT_CREATED] = HR_PAUSE_NOT_CREATED,
        [HR_STATE_SYNCHRONISING] = HR_PAUSE_SYNCHRONISING,
        [HR_STATE_FORK_JOIN] = HR_PAUSE_RUNTIME,
        [HR_STATE_IO] = HR_PAUSE_IO,
        [HR_STATE_NOT_TRACED] = HR_PAUSE_NOT_TRACED,
    };
    if (thread->extras && thread->extras->pause_at == state->begin)
        return thread->extras->pause;
    return state->state < G_N_ELEMENTS(pauses) ? pauses[state->state] : HR_PAUSE_OTHER;
}

/* Turns the states before `time` into slices. Computing is cut there, and the states of an MPI call
 * say no more than the call. */
static inline void cut_states(const Collector *collector, Thread *thread,
                              HrThreadActivity *activity, guint64 time)
{
    for (; thread->next_state < thread->states.n; thread->next_state++) {
        HrState *state = &thread->states.at[thread->next_state];
        if (state->begin >= time)
            return;
        if (state->state != HR_STATE_RUNNING) {
            if (!thread->was_in_call)
                add_slice(collector, activity, HR_TRACK_PAUSES, state->begin, state->end,
                          pause_of(thread, state));
            continue;
        }
        add_slice(collector, activity, HR_TRACK_COMPUTING, state->begin, MIN(state->end, time), 0);
        if (state->end > time) {
            state->begin = time;
            return;
        }
    }
    thread->next_state = thread->states.n = 0;
}

/* A filtered trace may have no states. Then all time outside MPI counts as running. */
static void cut_without_states(const Collector *collector, Thread *thread,
                               HrThreadActivity *activity)
{
    if (thread->was_cut && !thread->was_in_call)
        add_slice(collector, activity, HR_TRACK_COMPUTING, thread->cut_at, thread->time, 0);
    thread->was_cut = TRUE;
    thread->cut_at = thread->time;
}

static inline float checked_count(Collector *collector, const Thread *thread, guint counter,
                                  double longest)
{
    if (!(thread->seen & 1u << counter))
        return NAN;

    float count = thread->counts[counter];
    /* A change of counter set and the end of a cut write zeros that are not measurements. */
    if (G_UNLIKELY(count == 0) &&
        (thread->seen & SEEN_SET || thread->time == collector->trace->input.duration))
        return NAN;
    if (G_UNLIKELY(count > longest * fastest[counter])) {
        collector->garbage_counts++;
        return NAN;
    }
    return count;
}

static inline float add_known(float sum, float more)
{
    return isnan(sum) ? more : isnan(more) ? sum : sum + more;
}

/* Gives a reading to the call or burst that filled the time since the last one. */
static inline void credit_counts(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    guint64 elapsed = thread->time - thread->read_at;
    guint64 latest_start = thread->read_at + elapsed / UNCOVERED_PART;
    HrCounts *owner = NULL;
    if (thread->was_in_call) {
        HrOpenSlice *call = hr_track_earlier(activity, HR_TRACK_CALLS, thread->entries);
        owner = call->begin <= latest_start ? &call->counts : NULL;
    } else if (activity->tracks[HR_TRACK_COMPUTING].n > 0) {
        HrOpenSlice *burst = hr_track_last(activity, HR_TRACK_COMPUTING);
        owner = burst->end == thread->time && burst->begin <= latest_start ? &burst->counts : NULL;
    }
    if (owner && thread->was_read) {
        double longest = (double)(elapsed + collector->trace->tick) + READING_SLACK;
        *owner = (HrCounts){
            add_known(owner->instructions, checked_count(collector, thread, INSTRUCTIONS, longest)),
            add_known(owner->cycles, checked_count(collector, thread, CYCLES, longest)),
            add_known(owner->misses, checked_count(collector, thread, MISSES, longest))};
    }
    thread->was_read = TRUE;
    thread->read_at = thread->time;
    memset(thread->counts, 0, sizeof thread->counts);
}

static guint32 name_site(const Collector *collector, const SiteKey *key)
{
    const HrLabels *labels = collector->trace->labels;
    HrNames *names = collector->recording->names;
    const HrPlace *frames[HR_SITE_FRAMES];
    for (guint i = 0; i < HR_SITE_FRAMES; i++)
        frames[i] = hr_labels_place(labels, names, HR_CALLER_TYPE + collector->depths[i],
                                    key->callers[i][0], HR_CALLER_LINE_TYPE + collector->depths[i],
                                    key->callers[i][1]);
    const char *label = hr_labels_value(labels, key->type, key->value);
    g_autofree char *numbered = g_strdup_printf("MPI_%" G_GUINT64_FORMAT, key->value);
    return hr_names_site(names, label ? label : numbered, key->type == HR_COLLECTIVE_TYPE, frames);
}

/* Gives the latest call what the instant said of it. With address randomisation, each process has
 * its own number for one source line, so several keys can mean one site. */
static void name_call(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    guint32 id =
        hr_intern(&collector->sites.keys, &thread->site.type, sizeof(SiteKey) / sizeof(guint64));
    if (G_UNLIKELY(id == collector->sites.numbers.n))
        *hr_list_push(collector->sites.numbers, 2) = name_site(collector, &thread->site);
    hr_track_last(activity, HR_TRACK_CALLS)->name = collector->sites.numbers.at[id];
    if (thread->site.type == HR_COLLECTIVE_TYPE)
        *hr_list_push(activity->collectives, 2) =
            (HrCollective){hr_track_length(activity, HR_TRACK_CALLS) - 1, thread->communicator,
                           (thread->seen & SEEN_ROOT) != 0};

    memset(thread->site.callers, 0, sizeof thread->site.callers);
    thread->communicator = HR_NO_COMMUNICATOR;
    thread->seen &= ~(SEEN_ENTRY | SEEN_CALLER | SEEN_ROOT);
}

static inline void leave_call(Thread *thread, HrThreadActivity *activity)
{
    hr_track_last(activity, HR_TRACK_CALLS)->end = thread->time;
    thread->in_call = FALSE;
    thread->exits--;
}

static inline void end_instant(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    /* A cut can start with the exit of a call whose entry it lacks. */
    if (thread->in_call && thread->exits > 0 &&
        !(activity->tracks[HR_TRACK_CALLS].n == 1 && thread->seen & SEEN_ENTRY &&
          collector->trace->input.cut_source))
        leave_call(thread, activity);
    thread->exits = 0;
    if (thread->seen & SEEN_REGION)
        hr_regions_step(collector, thread, activity);
    if (thread->seen & (SEEN_COUNTERS | SEEN_BOUNDARY | SEEN_LOCK | SEEN_FLUSH)) {
        if (G_LIKELY(collector->has_states))
            cut_states(collector, thread, activity, thread->time);
        else
            cut_without_states(collector, thread, activity);
    }
    if (thread->seen & SEEN_COUNTERS)
        credit_counts(collector, thread, activity);

    if (thread->seen & SEEN_ENTRY)
        name_call(collector, thread, activity);
    else if (thread->seen & SEEN_CALLER) /* those of an allocation */
        memset(thread->site.callers, 0, sizeof thread->site.callers);

    if (G_UNLIKELY(thread->seen & SEEN_EXTRAS))
        hr_extras_step(collector, thread, activity);
    if (thread->seen & SEEN_SAMPLE)
        hr_thread_add_sample(
            collector->activity, activity,
            (HrCodeSample){thread->time, hr_regions_name_sample(collector, thread)});
    thread->seen = thread->entries = 0;
    thread->was_in_call = thread->in_call;
}

/* Calls do not nest, so an entry ends any call that is open. Exits are only counted, and matched
 * when the instant ends: then their place among its entries does not matter. */
static inline void on_call(Collector *collector, Thread *thread, HrThreadActivity *activity,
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
    hr_track_add(collector->activity, activity, HR_TRACK_CALLS, thread->time, thread->time, 0);
    thread->site.type = type;
    thread->site.value = value;
    thread->in_call = TRUE;
    thread->entries++;
    thread->seen |= SEEN_ENTRY | SEEN_BOUNDARY;
}

static void on_cpu(HrThreadActivity *activity, guint64 time, guint32 cpu)
{
    if (activity->cpus.n == 0 || activity->cpus.at[activity->cpus.n - 1].cpu != cpu)
        *hr_list_push(activity->cpus, 2) = (HrCpuChange){time, cpu};
}

static Regions *regions_of(Collector *collector, Thread *thread)
{
    if (!thread->regions)
        thread->regions = hr_arena_array(collector->arena, Regions, 1);
    return thread->regions;
}

static void on_rare_event(Collector *collector, Thread *thread, HrThreadActivity *activity,
                          const HrEvent *event)
{
    guint index = event->tag & 0xff;
    switch (event->tag >> ROLE_SHIFT) {
    case ROLE_COMMUNICATOR:
        thread->communicator = event->value & G_MAXINT32;
        break;
    case ROLE_ROOT:
        thread->seen |= event->value ? SEEN_ROOT : 0;
        break;
    case ROLE_REGION:
    case ROLE_REGION_LINE:
        if (event->value || !is_cut_end(collector, event->time)) {
            regions_of(collector, thread);
            *hr_list_push(thread->steps, 2) =
                (Step){event->value, index, event->tag >> ROLE_SHIFT == ROLE_REGION_LINE};
            thread->seen |= SEEN_REGION;
        }
        break;
    case ROLE_SAMPLE_CALLER:
        thread->seen |= SEEN_SAMPLE_CALLER;
        regions_of(collector, thread)->sample_callers[index / 2][index % 2] = event->value;
        break;
    case ROLE_COUNTER_SET:
        thread->seen |= SEEN_SET;
        break;
    case ROLE_CPU:
        /* A cut ends with a zero for every type. */
        if (event->value || event->time != collector->trace->input.duration)
            on_cpu(activity, event->time, event->value);
        break;
    case ROLE_MODE:
        collector->recording->summarised |= event->value == BURST_MODE;
        break;
    default:
        hr_extras_take(collector, thread, event);
    }
}

static void take_events(Collector *collector, const HrEvent *event, const HrEvent *end)
{
    const gboolean wide = collector->trace->input.n_threads > CACHED_THREADS;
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
        HrThreadActivity *activity = &collector->activity->threads[number];
        if (time != thread->time || !thread->seen) {
            end_instant(collector, thread, activity);
            thread->time = time;
        }

        do {
            guint role = event->tag >> ROLE_SHIFT, index = event->tag & 0xff;
            if (role == ROLE_COUNTER) {
                thread->counts[index] += (float)event->value;
                thread->seen |= 1u << index;
            } else if (role == ROLE_CALLER) {
                thread->site.callers[index / 2][index % 2] = event->value;
                thread->seen |= SEEN_CALLER;
            } else if (role == ROLE_CALL) {
                on_call(collector, thread, activity, HR_FIRST_MPI_TYPE + index, event->value);
            } else if (role == ROLE_SAMPLE) {
                thread->sample[index] = event->value;
                thread->seen |= event->value ? SEEN_SAMPLE : 0;
            } else {
                on_rare_event(collector, thread, activity, event);
            }
        } while (++event < end && event->thread == number && event->time == time);
    }
}

static void take_states(Collector *collector, const HrState *states, gsize n)
{
    if (n > 0 && !collector->has_states) {
        collector->has_states = TRUE;
        for (guint i = 0; i < collector->activity->n_threads; i++)
            hr_track_clear(&collector->activity->threads[i], HR_TRACK_COMPUTING);
    }
    for (const HrState *state = states; state < states + n; state++) {
        if (states + n - state > STATE_LEAD) {
            __builtin_prefetch(&collector->threads[state[STATE_LEAD].thread].states);
            __builtin_prefetch(collector->threads[state[LIST_LEAD].thread].states.at);
        }
        Thread *thread = &collector->threads[state->thread];
        thread->states_end = MAX(thread->states_end, state->end);
        /* Drops the states that are done with, since the queue may never run empty. */
        if (thread->states.n == thread->states.room && thread->next_state > thread->states.n / 2) {
            thread->states.n -= thread->next_state;
            memmove(thread->states.at, thread->states.at + thread->next_state,
                    thread->states.n * sizeof *state);
            thread->next_state = 0;
        }
        *hr_list_push(thread->states, 2) = *state;
    }
}

static void take_messages(Collector *collector, const HrMessage *messages, gsize n)
{
    HrThreadActivity *activities = collector->activity->threads;
    for (gsize i = 0; i < n; i++) {
        const HrMessage *message = &messages[i];
        if (i + STATE_LEAD < n) {
            __builtin_prefetch(&activities[message[STATE_LEAD].receiver].arrivals);
            fetch_end(activities[message[LIST_LEAD].receiver].arrivals);
        }
        hr_thread_add_arrival(collector->activity, &activities[message->receiver],
                              (HrArrival){message->logical_send, message->physical_receive,
                                          message->logical_receive,
                                          MIN(message->size, HR_MAX_MESSAGE), message->sender});
    }
}

static void consume(const HrBatch *batch, gpointer data)
{
    Collector *collector = data;
    /* Lists grow towards the length that they will have if the run goes on as it has. */
    if (batch->n_events > 0)
        collector->activity->packer.growth =
            CLAMP(collector->trace->input.duration / (batch->events[0].time + 1.0), HR_LEAST_GROWTH,
                  MOST_GROWTH);
    take_states(collector, batch->states, batch->n_states);
    take_events(collector, batch->events, batch->events + batch->n_events);
    take_messages(collector, batch->messages, batch->n_messages);
}

/* Ends whatever is still open on a thread, at `end`. */
static void close_thread(Collector *collector, guint number, guint64 end)
{
    Thread *thread = &collector->threads[number];
    HrThreadActivity *activity = &collector->activity->threads[number];
    if (thread->seen)
        end_instant(collector, thread, activity);
    if (thread->states.n > 0)
        cut_states(collector, thread, activity, HR_TIME_END);
    /* What is still open ends with the thread's last state, which a cut or a damaged file can leave
     * well before the trace's end. A call without a state is one that the cut went through. */
    HrOpenSlice *call = thread->in_call ? hr_track_last(activity, HR_TRACK_CALLS) : NULL;
    end =
        thread->states_end > (call ? call->begin : 0) ? thread->states_end : MAX(end, thread->time);
    if (call)
        call->end = end;
    hr_regions_close(collector, thread, activity, end);
}

/* Extrae 4 and later add 1 to the CPU's number, so only a trace that holds a 0 is older. */
static void number_cpus(HrActivity *activity)
{
    for (guint i = 0; i < activity->n_threads; i++)
        for (guint32 j = 0; j < activity->threads[i].cpus.n; j++)
            if (activity->threads[i].cpus.at[j].cpu == 0)
                return;
    for (guint i = 0; i < activity->n_threads; i++)
        for (guint32 j = 0; j < activity->threads[i].cpus.n; j++)
            activity->threads[i].cpus.at[j].cpu--;
}

static void add_notices(const Collector *collector, HrNotices *notices)
{
    gulong garbage = collector->garbage_counts;
    if (garbage > 0)
        hr_notices_add(notices, "garbage-counts",
                       ngettext("%lu reading of a core counter is higher than any core can count, "
                                "and was left out.",
                                "%lu readings of core counters are higher than any core can count, "
                                "and were left out.",
                                garbage),
                       garbage);
    if (collector->recording->summarised)
        hr_notices_add(
            notices, "burst-mode",
            _("The trace was recorded in burst mode, which leaves out MPI calls and "
              "short computations. Computing time is lower here than it was in the run."));
    if (!collector->has_states && collector->sites.keys.n > 0)
        hr_notices_add(notices, "no-states",
                       _("The trace has no state records, so all time between MPI calls counts as "
                         "computing."));
}

static void finish(gpointer data, HrRecording *recording)
{
    Collector *collector = data;
    for (guint i = 0; i < recording->input->n_threads; i++) {
        if (recording->is_reader[recording->input->threads[i].program])
            hr_activity_clear_thread(&collector->activity->threads[i]);
        else
            close_thread(collector, i, recording->end);
    }
    number_cpus(collector->activity);
    add_notices(collector, recording->notices);
}

static gpointer start(HrRecording *recording, HrScan *scan)
{
    const HrTrace *trace = hr_trace_of(recording->input);
    HrArena *arena = hr_arena_new();
    Collector *collector = hr_arena_array(arena, Collector, 1);
    *collector = (Collector){recording,
                             recording->activity,
                             trace,
                             arena,
                             hr_arena_array(arena, Thread, trace->input.n_threads),
                             .shuffled = hr_scan_sorts(scan) && trace->tick == 1};
    HrScanFlags flags = HR_SCAN_STATES | HR_SCAN_MESSAGES | HR_SCAN_ORDERED;
    hr_activity_want_events(collector, scan, hr_scan_add(scan, flags, consume, collector));
    return collector;
}

static void collector_free(gpointer data)
{
    Collector *collector = data;
    for (guint i = 0; i < collector->trace->input.n_threads; i++) {
        Thread *thread = &collector->threads[i];
        g_free(thread->steps.at);
        g_free(thread->states.at);
    }
    hr_interner_clear(&collector->sites.keys);
    hr_interner_clear(&collector->regions.keys);
    hr_list_clear(collector->sites.numbers);
    hr_list_clear(collector->regions.numbers);
    hr_arena_free(collector->arena);
}

const HrCollector hr_activity_collector = {HR_NEED_ACTIVITY, start, finish, collector_free};
