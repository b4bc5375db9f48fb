/* Replays a run on an ideal network: computing takes as long as it did, and a call ends as soon as
 * the last call that it depends on has begun. Taken in the order in which they really ended, calls
 * find those already replayed. */
#include "analysis/mpi/waits.h"

#define MEETING G_MAXUINT32
/* A cursor is large, so threads share this many. */
#define N_CURSORS 2048

typedef struct {
    guint32 thread, call;
} Call;

/* A call that is held until another has begun. */
typedef struct {
    guint64 end;
    Call held;
    Call by; /* or MEETING and a meeting's number, for all of its members */
} Hold;

typedef struct {
    guint32 thread; /* plus 1 */
    HrSlices calls;
} Cursor;

/* It does not depend on the selection, so the run keeps it. */
typedef struct {
    const HrActivity *activity;
    Cursor *cursors; /* while the script is written */
    HR_LIST(Hold) holds;
    HR_LIST(Call) members;
    HR_LIST(guint32) meetings; /* where each one's members end */
    guint32 latest;            /* the last hold by a sender, plus 1 */
} Script;

/* The senders of one call's messages are kept as a meeting, which takes far less room. */
static void add_sender(Script *script, Hold *hold, Call sender)
{
    if (hold->by.thread != MEETING) {
        *hr_list_push(script->members, 2) = hold->by;
        hold->by = (Call){MEETING, script->meetings.n};
        *hr_list_push(script->meetings, 2) = 0;
    }
    *hr_list_push(script->members, 2) = sender;
    script->meetings.at[hold->by.call] = script->members.n;
}

static void hold_by_link(const HrCallLink *link, gpointer data)
{
    Script *script = data;
    Cursor *cursor = &script->cursors[link->late % N_CURSORS];
    if (cursor->thread != link->late + 1)
        *cursor = (Cursor){link->late + 1, hr_slices(script->activity, link->late, HR_TRACK_CALLS)};
    HrSlices *calls = &cursor->calls;
    const HrSlice *call = hr_slices_seek(calls, link->since);
    /* The call that holds that time, or else the latest before it. */
    guint32 begun = hr_slices_index(calls) + (call && call->begin <= link->since);
    if (begun == 0 || link->late == link->thread)
        return;

    Hold hold = {link->end, {link->thread, link->call}, {link->late, begun - 1}};
    Hold *latest = script->latest > 0 ? &script->holds.at[script->latest - 1] : NULL;
    gboolean by_sender = link->kind == HR_WAIT_SENDER;
    if (by_sender && latest && latest->held.thread == link->thread &&
        latest->held.call == link->call) {
        add_sender(script, latest, hold.by);
        return;
    }
    *hr_list_push(script->holds, 2) = hold;
    script->latest = by_sender ? script->holds.n : script->latest;
}

static void hold_by_meeting(const HrMember *members, guint n, guint64 last, gpointer data)
{
    Script *script = data;
    for (const HrMember *member = members; member < members + n; member++) {
        const HrCallLink *link = &member->link;
        *hr_list_push(script->members, 2) = (Call){member->thread, member->call};
        if (link->since < last)
            hold_by_link(link, script);
        else
            *hr_list_push(script->holds, 2) =
                (Hold){link->end, {link->thread, link->call}, {MEETING, script->meetings.n}};
    }
    *hr_list_push(script->meetings, 2) = script->members.n;
}

static void script_free(gpointer data)
{
    Script *script = data;
    hr_list_clear(script->holds);
    hr_list_clear(script->members);
    hr_list_clear(script->meetings);
    g_free(script);
}

static gpointer script_new(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    HrRun *run = (HrRun *)from;
    guint n = run->input->n_threads;
    g_autofree Cursor *cursors = g_new0(Cursor, MIN(n, N_CURSORS));
    Script *script = g_memdup2(&(Script){run->recording->activity, cursors}, sizeof *script);
    hr_collectives_link(run, hold_by_meeting, script);
    for (guint thread = 0; thread < n && !g_cancellable_is_cancelled(cancellable); thread++)
        hr_messages_link(run, thread, hold_by_link, script);
    hr_sort_by_time(script->holds.at, script->holds.n, sizeof(Hold));
    script->cursors = NULL;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&script, script_free);
    return script;
}

/* One thread on its way through the replay. */
typedef struct {
    guint64 clock; /* where its latest call ends */
    guint32 n_begun;
    gsize first; /* of its times */
} Player;

typedef struct {
    Player *players;
    /* By thread and call, and one for each end: when it begins or, until then, the time before. */
    guint64 *times;
} Stage;

/* A rank with a team keeps all its time outside MPI, since its master also waits for the team. */
static void measure_gaps(const HrScope *scope, guint thread, guint64 *times)
{
    const HrInput *input = scope->query->run->input;
    gboolean alone = input->ranks[input->threads[thread].rank].n_threads == 1;
    HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
    HrSlices computing = hr_slices(scope->activity, thread, HR_TRACK_COMPUTING);
    HrSpan extent = hr_activity_extent(scope->activity, thread);
    HrMeter meter;
    HrExposure unused = {0};
    hr_meter_init(&meter, NULL, scope->spans);
    guint32 n = hr_slices_left(&calls);
    for (guint32 i = 0; i <= n && extent.from < extent.to; i++) {
        const HrSlice *call = hr_slices_next(&calls), *slice;
        guint64 until = call ? call->begin : extent.to;
        if (!alone)
            times[i] = hr_meter_add(&meter, extent.from, MAX(until, extent.from), &unused);
        for (; alone && (slice = hr_slices_peek(&computing)) && slice->begin < until;
             hr_slices_next(&computing))
            times[i] += hr_meter_add(&meter, slice->begin, slice->end, &unused);
        extent.from = call ? call->end : extent.to;
    }
}

static inline guint64 begin_of(Stage stage, Call call)
{
    Player *player = &stage.players[call.thread];
    guint64 *times = stage.times + player->first;
    for (; player->n_begun <= call.call; player->n_begun++)
        player->clock = times[player->n_begun] += player->clock;
    return times[call.call];
}

static void play(const HrScope *scope, const Script *script, Stage stage)
{
    g_autofree guint64 *met = g_new0(guint64, script->meetings.n); /* when the last came, plus 1 */
    for (guint32 i = 0; i < script->holds.n && !hr_scope_interrupted(scope, i); i++) {
        Hold hold = script->holds.at[i];
        guint32 meeting = hold.by.call;
        if (hold.by.thread == MEETING && met[meeting] == 0)
            for (guint32 k = meeting > 0 ? script->meetings.at[meeting - 1] : 0;
                 k < script->meetings.at[meeting]; k++) {
                guint64 came = begin_of(stage, script->members.at[k]) + 1;
                met[meeting] = MAX(met[meeting], came);
            }
        guint64 until = hold.by.thread == MEETING ? met[meeting] - 1 : begin_of(stage, hold.by);
        begin_of(stage, hold.held);
        Player *held = &stage.players[hold.held.thread];
        held->clock = MAX(held->clock, until);
    }
}

double hr_replay(const HrScope *scope)
{
    static const HrCached cached = {script_new, script_free};
    HrRun *run = scope->query->run;
    const Script *script =
        hr_cache_get(run->cache, &cached, 0, run, scope->query->cancellable, NULL);
    if (!script)
        return NAN;

    guint n = run->input->n_threads;
    g_autofree Player *players = g_new0(Player, n);
    gsize n_times = 0;
    for (guint thread = 0; thread < n; thread++) {
        players[thread].first = n_times;
        n_times += hr_activity_count(scope->activity, thread, HR_TRACK_CALLS) + 1;
    }
    g_autofree guint64 *times = g_new0(guint64, n_times);
    for (guint thread = 0; thread < n; thread++)
        measure_gaps(scope, thread, times + players[thread].first);
    Stage stage = {players, times};
    play(scope, script, stage);
    guint64 longest = 0;
    for (guint thread = 0; thread < n; thread++) {
        Call end = {thread, hr_activity_count(scope->activity, thread, HR_TRACK_CALLS)};
        guint64 time = run->input->threads[thread].is_stream ? 0 : begin_of(stage, end);
        longest = MAX(longest, time);
    }
    return hr_query_check(scope->query, NULL) ? (double)longest : NAN;
}
