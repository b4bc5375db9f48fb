/* Writes down the links between calls in the order in which a replay needs them. */
#include "analysis/mpi/script.h"

/* Starting an act costs as much as several calls of each player. */
#define MOST_ACTS 256
#define FEWEST_CALLS 32
#define N_CURSORS 2048

typedef struct {
    HrScript *script;
    HrCallCursors cursors;
    HrCallNumber received; /* the last call that a sender held, */
    guint32 latest;        /* and that hold */
} Writer;

/* The senders of one call's messages are kept as a meeting, which takes far less room. */
static void add_sender(HrScript *script, HrHold *hold, HrCallNumber sender)
{
    if (hold->by.thread != HR_MEETING) {
        *hr_list_push(script->members, 2) = hold->by;
        hold->by = (HrCallNumber){HR_MEETING, script->meetings.n};
        *hr_list_push(script->meetings, 2) = 0;
    }
    *hr_list_push(script->members, 2) = sender;
    script->meetings.at[hold->by.call] = script->members.n;
}

static void hold_by_link(const HrCallLink *link, gpointer data)
{
    Writer *writer = data;
    HrScript *script = writer->script;
    HrSlices *calls = hr_call_cursor(&writer->cursors, link->late);
    const HrSlice *call = hr_slices_seek(calls, link->since);
    /* The call that holds that time, or else the latest before it. */
    guint32 begun = hr_slices_index(calls) + (call && call->begin <= link->since);
    if (begun == 0 || link->late == link->thread)
        return;

    HrHold hold = {link->end, {link->thread, link->call}, {link->late, begun - 1}};
    gboolean by_sender = link->kind == HR_WAIT_SENDER;
    if (by_sender && writer->received.thread == link->thread &&
        writer->received.call == link->call) {
        add_sender(script, &script->holds.at[writer->latest], hold.by);
        return;
    }
    if (by_sender) {
        writer->received = hold.held;
        writer->latest = script->holds.n;
    }
    *hr_list_push(script->holds, 2) = hold;
}

static void hold_by_meeting(const HrMember *members, guint n, guint64 last, gpointer data)
{
    Writer *writer = data;
    HrScript *script = writer->script;
    gboolean together = n == script->players.n;
    for (const HrMember *member = members; member < members + n; member++) {
        const HrCallLink *link = &member->link;
        together &= link->since == last && link->call == member->call;
        *hr_list_push(script->members, 2) = (HrCallNumber){member->thread, member->call};
        if (link->since < last)
            hold_by_link(link, writer);
        else
            *hr_list_push(script->holds, 2) =
                (HrHold){link->end, {link->thread, link->call}, {HR_MEETING, script->meetings.n}};
    }
    *hr_list_push(script->meetings, 2) = script->members.n;
    if (together)
        hr_list_push(script->acts, 2)->end = last;
}

static void script_free(gpointer data)
{
    HrScript *script = data;
    hr_list_clear(script->players);
    hr_list_clear(script->holds);
    hr_list_clear(script->members);
    hr_list_clear(script->meetings);
    hr_list_clear(script->acts);
    g_free(script);
}

/* A team's other threads wait for the one that calls, so they say nothing of the network. Returns
 * the number of calls. */
static guint64 cast_players(HrScript *script, const HrRun *run)
{
    const HrInput *input = run->input;
    guint64 all = 0;
    for (const HrRank *rank = input->ranks; rank < input->ranks + input->n_ranks; rank++) {
        guint end = rank->first_thread + rank->n_threads;
        guint64 calls = 0;
        for (guint thread = rank->first_thread; thread < end; thread++)
            calls += hr_activity_count(run->recording->activity, thread, HR_TRACK_CALLS);
        for (guint thread = rank->first_thread; thread < end; thread++)
            if (hr_activity_count(run->recording->activity, thread,
                                  calls > 0 ? HR_TRACK_CALLS : HR_TRACK_COMPUTING) > 0)
                *hr_list_push(script->players, 2) = thread;
        all += calls;
    }
    return all;
}

static void join_short_acts(HrScript *script, guint64 n_calls)
{
    guint32 most = CLAMP(n_calls / MAX(script->players.n, 1) / FEWEST_CALLS, 1, MOST_ACTS);
    guint32 found = script->acts.n, stride = found / most + 1;
    hr_sort_by_time(script->acts.at, found, sizeof(HrAct));
    script->acts.n = 0;
    for (guint32 i = stride - 1; i < found; i += stride)
        script->acts.at[script->acts.n++] = (HrAct){script->acts.at[i].end};
    *hr_list_push(script->acts, 2) = (HrAct){HR_TIME_END};
}

static gpointer script_new(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    HrRun *run = (HrRun *)from;
    guint n = run->input->n_threads;
    g_auto(HrCallCursors) cursors = hr_call_cursors_new(run->recording->activity, N_CURSORS);
    HrScript *script = g_new0(HrScript, 1);
    Writer writer = {script, cursors, {.thread = G_MAXUINT32}};
    guint64 n_calls = cast_players(script, run);
    hr_collectives_link(run, cancellable, hold_by_meeting, &writer);
    for (guint thread = 0; thread < n; thread++)
        hr_messages_link(run, thread, cancellable, hold_by_link, &writer);
    if (g_cancellable_set_error_if_cancelled(cancellable, error)) {
        script_free(script);
        return NULL;
    }
    hr_sort_by_time(script->holds.at, script->holds.n, sizeof(HrHold));
    join_short_acts(script, n_calls);
    return script;
}

const HrScript *hr_script_get(HrRun *run, GCancellable *cancellable)
{
    static const HrCached script = {script_new, script_free};
    return hr_cache_get(run->cache, &script, 0, run, cancellable, NULL);
}
