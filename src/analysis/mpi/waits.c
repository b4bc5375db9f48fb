/* Matches messages to the calls that received them, and keeps each call's longest wait. */
#include "analysis/mpi/waits.h"

#include "base/order.h"
#include "base/parallel.h"

typedef HR_LIST(HrWait) Waits;

/* What one thread's links give. A sender's waits are found with its receivers', so they are kept
 * apart at first. */
typedef struct {
    Waits own[HR_N_WAITS];
    HR_LIST(struct Foreign {
        guint32 thread;
        HrWait wait;
    })
    foreign;
    HrOddMessages odd;
} Found;

typedef struct {
    HrRun *run;
    Found *found; /* by thread */
    HrWaits *waits;
    GCancellable *cancellable;
} Job;

const char *hr_wait_kind_name(HrWaitKind kind)
{
    static const char *const names[] = {"late-sender", "collective-wait", "late-receiver"};
    return names[kind];
}

/* Of two that end together, the wait for the lower thread. */
static inline HrWait longer_of(HrWait a, HrWait b)
{
    return b.until > a.until || (b.until == a.until && b.late < a.late) ? b : a;
}

static void take_link(const HrCallLink *link, gpointer data)
{
    Found *found = data;
    HrWait wait = {link->since, link->call, link->late, link->kind};
    if (link->since <= link->begin || link->late == link->thread)
        return;
    Waits *own = &found->own[link->kind];
    if (link->kind == HR_WAIT_RECEIVER)
        *hr_list_push(found->foreign, 2) = (struct Foreign){link->thread, wait};
    else if (own->n > 0 && own->at[own->n - 1].call == wait.call)
        own->at[own->n - 1] = longer_of(own->at[own->n - 1], wait);
    else
        *hr_list_push(*own, 2) = wait;
}

static void take_meeting(const HrMember *members, guint n, guint64 last, gpointer data)
{
    const Job *job = data;
    for (guint i = 0; i < n; i++)
        take_link(&members[i].link, &job->found[members[i].thread]);
}

static void find_message_waits(gsize thread, gpointer data)
{
    const Job *job = data;
    Found *found = &job->found[thread];
    found->odd = hr_messages_link(job->run, thread, job->cancellable, take_link, found);
}

static void bind_sheaves(HrThreadWaits *waits, HrSlices calls)
{
    waits->sheaves = g_new0(HrWaitSheaf, waits->n / HR_SHEAF);
    for (guint32 k = 0; k < waits->n - waits->n % HR_SHEAF; k++) {
        HrWaitSheaf *sheaf = &waits->sheaves[k / HR_SHEAF];
        HrSpan span = hr_wait_span(waits, k, &calls);
        sheaf->span = (HrSpan){k % HR_SHEAF ? sheaf->span.from : span.from, span.to};
        sheaf->waited += span.to - span.from;
    }
}

/* Of a call's waits of one kind, the longest counts. A later kind counts where it outlasts those
 * before. */
static void merge_kinds(gsize thread, gpointer data)
{
    const Job *job = data;
    Waits *lists = job->found[thread].own;
    HrThreadWaits merged = {0};
    gsize room = 0;
    guint32 next[HR_N_WAITS] = {0};
    for (guint kind = 0; kind < HR_N_WAITS; kind++) {
        lists[kind].n = g_cancellable_is_cancelled(job->cancellable) ? 0 : lists[kind].n;
        hr_sort_by_time(lists[kind].at, lists[kind].n, sizeof(HrWait));
        room += lists[kind].n;
    }
    merged.at = g_new(HrWait, room);
    for (guint64 reached = 0;;) {
        guint32 call = G_MAXUINT32;
        for (guint kind = 0; kind < HR_N_WAITS; kind++)
            call = next[kind] < lists[kind].n ? MIN(call, lists[kind].at[next[kind]].call) : call;
        if (call == G_MAXUINT32)
            break;
        for (guint kind = 0; kind < HR_N_WAITS; kind++) {
            HrWait longest = {0};
            for (; next[kind] < lists[kind].n && lists[kind].at[next[kind]].call == call;
                 next[kind]++)
                longest = longer_of(longest, lists[kind].at[next[kind]]);
            if (longest.until > reached)
                reached = (merged.at[merged.n++] = longest).until;
        }
    }
    for (guint kind = 0; kind < HR_N_WAITS; kind++)
        hr_list_clear(lists[kind]);
    bind_sheaves(&merged, hr_slices(job->run->recording->activity, thread, HR_TRACK_CALLS));
    job->waits->threads[thread] = merged;
}

static void add_notices(HrNotices *notices, HrOddMessages oddities, gulong collectives)
{
    gulong early = oddities.early, receives = oddities.unmatched;
    if (early > 0)
        hr_notices_add(notices, "early-messages",
                       ngettext("%lu message arrives before it is sent, so the nodes’ clocks "
                                "differ. It is left out, and other waits are only approximate.",
                                "%lu messages arrive before they are sent, so the nodes’ clocks "
                                "differ. They are left out, and other waits are only approximate.",
                                early),
                       early);
    if (receives > 0)
        hr_notices_add(notices, "unmatched-receives",
                       ngettext("%lu receive has no message in the trace, as when its source is "
                                "MPI_PROC_NULL. No waiting is counted for it.",
                                "%lu receives have no message in the trace, as when their source "
                                "is MPI_PROC_NULL. No waiting is counted for them.",
                                receives),
                       receives);
    if (collectives > 0)
        hr_notices_add(notices, "unmatched-collectives",
                       ngettext("%lu collective call could not be matched with the other ranks’, "
                                "so no waiting is counted for it.",
                                "%lu collective calls could not be matched with the other ranks’, "
                                "so no waiting is counted for them.",
                                collectives),
                       collectives);
}

static void waits_free(gpointer data)
{
    HrWaits *waits = data;
    for (guint i = 0; i < waits->n_threads; i++) {
        g_free(waits->threads[i].at);
        g_free(waits->threads[i].sheaves);
    }
    g_free(waits->threads);
    g_ptr_array_unref(waits->notices);
    g_free(waits);
}

static gpointer waits_new(gconstpointer from, guint number, GCancellable *cancellable,
                          GError **error)
{
    HrRun *run = (HrRun *)from;
    guint n = run->input->n_threads;
    HrWaits *waits = g_new(HrWaits, 1);
    *waits = (HrWaits){n, g_new0(HrThreadWaits, n), hr_notices_new()};
    g_autofree Found *found = g_new0(Found, n);
    Job job = {run, found, waits, cancellable};

    guint64 unmatched = hr_collectives_link(run, cancellable, take_meeting, &job);
    hr_parallel_for(n, find_message_waits, &job);
    HrOddMessages odd = {0};
    for (Found *from_one = found; from_one < found + n; from_one++) {
        for (guint32 i = 0; i < from_one->foreign.n; i++) {
            struct Foreign foreign = from_one->foreign.at[i];
            *hr_list_push(found[foreign.thread].own[HR_WAIT_RECEIVER], 2) = foreign.wait;
        }
        hr_list_clear(from_one->foreign);
        odd.early += from_one->odd.early;
        odd.unmatched += from_one->odd.unmatched;
    }
    hr_parallel_for(n, merge_kinds, &job);
    add_notices(waits->notices, odd, unmatched);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&waits, waits_free);
    return waits;
}

const HrWaits *hr_waits_get(const HrQuery *query, GError **error)
{
    static const HrCached waits = {waits_new, waits_free};
    return hr_cache_get(query->run->cache, &waits, 0, query->run, query->cancellable, error);
}
