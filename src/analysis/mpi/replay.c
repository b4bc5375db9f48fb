/* Replays a run on an ideal network: computing takes as long as it did, and a call ends as soon as
 * the last call that it depends on has begun. Taken in the order in which they really ended, calls
 * find those already replayed. */
#include "analysis/mpi/script.h"
#include "analysis/mpi/waits.h"
#include "base/parallel.h"

/* So many meetings are remembered while their members leave. */
#define OPEN_MEETINGS 256

/* One thread on its way through the replay. */
typedef struct {
    guint64 clock;    /* where its latest call ends */
    guint32 first, n; /* of its calls in the window */
    guint32 n_begun;
    gsize times; /* where its own begin */
} Player;

typedef struct {
    const HrScope *scope; /* of one act */
    const HrScript *script;
    Player *players;
    /* By thread and call, and one for each end: when it begins or, until then, the time before. */
    HR_LIST(guint64) times;
} Stage;

/* A rank with a team keeps all its time outside MPI, since its master also waits for the team. */
static void measure_gaps(Stage *stage, guint thread)
{
    const HrScope *scope = stage->scope;
    const HrInput *input = scope->query->run->input;
    gboolean alone = input->ranks[input->threads[thread].rank].n_threads == 1;
    HrSlices calls = hr_scope_slices(scope, thread, HR_TRACK_CALLS);
    HrSlices computing = hr_slices(scope->activity, thread, HR_TRACK_COMPUTING);
    HrSpan extent = hr_activity_extent(scope->activity, thread);
    HrMeter meter;
    HrExposure unused = {0};
    hr_meter_init(&meter, NULL, scope->spans);
    if (alone)
        hr_slices_seek(&computing, scope->window.from);
    extent = (HrSpan){MAX(extent.from, scope->window.from), MIN(extent.to, scope->window.to)};

    Player *player = &stage->players[thread];
    *player = (Player){0, hr_slices_index(&calls), hr_slices_left(&calls), 0, stage->times.n};
    for (guint32 i = 0; i <= player->n && !hr_scope_interrupted(scope, i); i++) {
        const HrSlice *call = hr_slices_next(&calls), *slice;
        guint64 until = call ? MIN(call->begin, extent.to) : extent.to, gap = 0;
        if (!alone)
            gap = hr_meter_add(&meter, extent.from, MAX(until, extent.from), &unused);
        for (; alone && (slice = hr_slices_peek(&computing)) && slice->begin < until;
             hr_slices_next(&computing))
            gap += hr_meter_add(&meter, slice->begin, slice->end, &unused);
        *hr_list_push(stage->times, 2) = gap;
        extent.from = call ? call->end : extent.to;
    }
}

/* A call before the window begins at 0, and one after it at the player's end. */
static inline guint64 begin_of(Stage *stage, HrCallNumber call)
{
    Player *player = &stage->players[call.thread];
    if (call.call < player->first)
        return 0;
    guint64 *times = stage->times.at + player->times;
    guint32 index = MIN(call.call - player->first, player->n);
    for (; player->n_begun <= index; player->n_begun++)
        player->clock = times[player->n_begun] += player->clock;
    return times[index];
}

static guint64 last_to_come(Stage *stage, guint32 meeting)
{
    const HrScript *script = stage->script;
    guint64 last = 0;
    for (guint32 k = meeting > 0 ? script->meetings.at[meeting - 1] : 0;
         k < script->meetings.at[meeting]; k++) {
        guint64 came = begin_of(stage, script->members.at[k]);
        last = MAX(last, came);
    }
    return last;
}

/* Calls that end outside the window hold up nothing that is selected. */
static void play(Stage *stage)
{
    const HrScript *script = stage->script;
    HrSpan window = stage->scope->window;
    struct Met {
        guint64 last;
        guint32 meeting; /* plus 1 */
    } open[OPEN_MEETINGS] = {0};
    for (guint32 i = hr_time_find(script->holds.at, sizeof(HrHold), script->holds.n,
                                  MAX(window.from, 1) - 1);
         i < script->holds.n && script->holds.at[i].end <= window.to &&
         !hr_scope_interrupted(stage->scope, i);
         i++) {
        HrHold hold = script->holds.at[i];
        struct Met *met = &open[hold.by.call % OPEN_MEETINGS];
        if (hold.by.thread == HR_MEETING && met->meeting != hold.by.call + 1)
            *met = (struct Met){last_to_come(stage, hold.by.call), hold.by.call + 1};
        guint64 until = hold.by.thread == HR_MEETING ? met->last : begin_of(stage, hold.by);
        begin_of(stage, hold.held);
        Player *held = &stage->players[hold.held.thread];
        held->clock = MAX(held->clock, until);
    }
}

static guint64 replay(const HrScope *scope, const HrScript *script)
{
    const HrInput *input = scope->query->run->input;
    g_autofree Player *players = g_new0(Player, input->n_threads);
    Stage stage = {scope, script, players};
    guint32 ready = 0;
    while (ready < script->players.n && hr_query_check(scope->query, NULL))
        measure_gaps(&stage, script->players.at[ready++]);
    guint64 longest = 0;
    if (ready > 0 && hr_query_check(scope->query, NULL)) {
        play(&stage);
        for (guint32 i = 0; i < ready; i++) {
            guint32 thread = script->players.at[i];
            guint64 end = input->threads[thread].is_stream
                              ? 0
                              : begin_of(&stage, (HrCallNumber){thread, G_MAXUINT32});
            longest = MAX(longest, end);
        }
    }
    hr_list_clear(stage.times);
    return longest;
}

typedef struct {
    const HrScope *scope;
    const HrScript *script;
    atomic_ullong total;
} Job;

static void replay_act(gsize index, gpointer data)
{
    Job *job = data;
    HrAct *act = &job->script->acts.at[index];
    HrSpan span = {index > 0 ? act[-1].end : 0, act->end};
    g_autoptr(GArray) spans = hr_spans_within(job->scope->spans, span);
    HrScope scope = *job->scope;
    scope.spans = NULL;
    hr_scope_set_spans(&scope, spans);
    gboolean whole = scope.duration == span.to - span.from;
    guint64 known = whole ? act->ideal : 0;
    guint64 ideal = known ? known - 1 : spans->len > 0 ? replay(&scope, job->script) : 0;
    if (whole && hr_query_check(scope.query, NULL))
        act->ideal = ideal + 1;
    job->total += ideal;
}

double hr_replay(const HrScope *scope)
{
    Job job = {scope, hr_script_get(scope->query->run, scope->query->cancellable)};
    if (job.script)
        hr_parallel_for(job.script->acts.n, replay_act, &job);
    return hr_query_check(scope->query, NULL) ? (double)job.total : NAN;
}
