/* Links the calls at the two ends of each message. */
#include "analysis/mpi/links.h"

/* How many calls may lie between a probe and its receive, such as MPI_Get_count. */
#define PROBE_REACH 4
/* A thread has few senders as a rule, so a cursor on each of the latest is kept. */
#define N_CURSORS 64

typedef struct {
    const guint8 *kinds;
    HrLinkVisitor visit;
    gpointer data;
    guint32 thread;
    HrSlices calls, postings; /* two cursors on its own calls */
    HrCallCursors sends;
} Linker;

/* The call that holds a time. One that ends just then still does. */
static inline const HrSlice *call_at(HrSlices *calls, guint64 time)
{
    const HrSlice *call = hr_slices_seek(calls, MAX(time, 1) - 1);
    return call && call->begin <= time ? call : NULL;
}

static inline void link_sender(const Linker *linker, const HrSlice *call, guint32 index,
                               const HrArrival *arrival)
{
    if (arrival->sent <= call->end)
        linker->visit(&(HrCallLink){arrival->sent, call->begin, call->end, linker->thread, index,
                                    arrival->sender, HR_WAIT_SENDER},
                      linker->data);
}

static void link_probe(Linker *linker, const HrArrival *arrival)
{
    hr_slices_seek(&linker->postings, MAX(arrival->posted, 1) - 1);
    guint32 end = hr_slices_index(&linker->postings) + (hr_slices_peek(&linker->postings) != NULL);
    for (guint32 i = end; i-- > 0 && end - i <= PROBE_REACH;) {
        const HrSlice *call = hr_slices_at(&linker->postings, i);
        if (linker->kinds[call->name] == HR_CALL_PROBE && call->end <= arrival->posted) {
            link_sender(linker, call, i, arrival);
            return;
        }
    }
}

/* A send waited for its receiver if it, or a later call that completes requests, was still under
 * way when the receive was posted. A small message has left by then. */
static void link_receiver(Linker *linker, const HrArrival *arrival)
{
    HrSlices *sends = hr_call_cursor(&linker->sends, arrival->sender);
    const HrSlice *call = hr_slices_find(sends, arrival->posted);
    HrCallKind kind = call ? linker->kinds[call->name] : HR_CALL_LOCAL;
    if (kind == HR_CALL_COMPLETE ||
        ((kind == HR_CALL_SEND || kind == HR_CALL_EXCHANGE) && call->begin <= arrival->sent))
        linker->visit(&(HrCallLink){arrival->posted, call->begin, call->end, arrival->sender,
                                    hr_slices_index(sends), linker->thread, HR_WAIT_RECEIVER},
                      linker->data);
}

HrOddMessages hr_messages_link(HrRun *run, guint thread, GCancellable *cancellable,
                               HrLinkVisitor visit, gpointer data)
{
    const HrActivity *activity = run->recording->activity;
    HrSlices calls = hr_slices(activity, thread, HR_TRACK_CALLS);
    HrOddMessages odd = {0};
    if (hr_slices_left(&calls) == 0 || g_cancellable_is_cancelled(cancellable))
        return odd;

    g_auto(HrCallCursors) sends = hr_call_cursors_new(activity, N_CURSORS);
    Linker linker = {hr_call_kinds(run), visit, data, thread, calls, calls, sends};
    gboolean probes = FALSE;
    for (const HrSlice *call; (call = hr_slices_next(&calls));) {
        HrCallKind kind = linker.kinds[call->name];
        probes |= kind == HR_CALL_PROBE;
        odd.unmatched += kind == HR_CALL_RECEIVE || kind == HR_CALL_EXCHANGE;
    }

    HrArrivals arrivals = hr_arrivals(activity, thread);
    for (const HrArrival *arrival; (arrival = hr_arrivals_next(&arrivals)) &&
                                   !hr_interrupted(cancellable, hr_arrivals_left(&arrivals));) {
        const HrSlice *call =
            arrival->posted == HR_TIME_END ? NULL : call_at(&linker.calls, arrival->received);
        HrCallKind kind = call ? linker.kinds[call->name] : HR_CALL_LOCAL;
        odd.early += arrival->received < arrival->sent;
        odd.unmatched -= odd.unmatched > 0 && (kind == HR_CALL_RECEIVE || kind == HR_CALL_EXCHANGE);
        if (!call || kind >= HR_CALL_ALL || arrival->received < arrival->sent)
            continue;
        link_sender(&linker, call, hr_slices_index(&linker.calls), arrival);
        if (probes)
            link_probe(&linker, arrival);
        if (arrival->posted > arrival->sent)
            link_receiver(&linker, arrival);
    }
    return odd;
}
