/* Which MPI call could not end before which other began. Both the waits and the replay on an ideal
 * network follow from these links. */
#pragma once

#include "model/run.h"

typedef enum {
    HR_CALL_LOCAL, /* it needs no other rank, or none that a trace can tell */
    HR_CALL_INIT,
    HR_CALL_FINALIZE,
    HR_CALL_IO,
    HR_CALL_SEND,
    HR_CALL_RECEIVE,
    HR_CALL_EXCHANGE, /* both of those */
    HR_CALL_PROBE,
    HR_CALL_COMPLETE, /* a wait or a test */
    /* A group makes these together. */
    HR_CALL_ALL,      /* none leaves before all have come */
    HR_CALL_FROM_ONE, /* each needs the root */
    HR_CALL_TO_ONE,   /* the root needs all */
    HR_CALL_SOME,     /* each needs only some of the others */
    HR_CALL_STARTED,  /* non-blocking */
    HR_CALL_UNNAMED,  /* the trace does not name the group */
    HR_CALL_UNNAMED_IO,
} HrCallKind;

/* An HrCallKind for each site; owned by the run. */
const guint8 *hr_call_kinds(HrRun *run);

/* Cursors on the calls of any threads. A cursor is large, so they share a fixed number. */
typedef struct {
    const HrActivity *activity;
    guint n;
    guint32 *threads; /* of each, plus 1 */
    HrSlices *all;
} HrCallCursors;

static inline HrCallCursors hr_call_cursors_new(const HrActivity *activity, guint n)
{
    return (HrCallCursors){activity, n, g_new0(guint32, n), g_new(HrSlices, n)};
}

static inline void hr_call_cursors_clear(HrCallCursors *cursors)
{
    g_free(cursors->threads);
    g_free(cursors->all);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrCallCursors, hr_call_cursors_clear)

/* It is where that thread's was left, unless another has used it since. */
static inline HrSlices *hr_call_cursor(const HrCallCursors *cursors, guint32 thread)
{
    guint slot = thread % cursors->n;
    if (cursors->threads[slot] != thread + 1)
        cursors->all[slot] = hr_slices(cursors->activity, thread, HR_TRACK_CALLS);
    cursors->threads[slot] = thread + 1;
    return &cursors->all[slot];
}

/* In the order in which they explain a call's time. */
typedef enum {
    HR_WAIT_SENDER,
    HR_WAIT_COLLECTIVE,
    HR_WAIT_RECEIVER,
    HR_N_WAITS,
} HrWaitKind;

typedef struct {
    guint64 since;        /* when the late thread did what was needed; never after `end` */
    guint64 begin, end;   /* of the call that needed it */
    guint32 thread, call; /* that call, by its index on the track */
    guint32 late;
    HrWaitKind kind;
} HrCallLink;

typedef struct {
    guint64 early;     /* messages that arrived before they were sent */
    guint64 unmatched; /* blocking receives without a message */
} HrOddMessages;

/* Visits the links of the messages that one thread received, both its own and their senders'. Like
 * the next, it stops early once cancelled. */
typedef void (*HrLinkVisitor)(const HrCallLink *link, gpointer data);
HrOddMessages hr_messages_link(HrRun *run, guint thread, GCancellable *cancellable,
                               HrLinkVisitor visit, gpointer data);

/* One thread's part in a call that a group makes together. */
typedef struct {
    guint64 begin, end;
    guint32 thread, call;
    gboolean root;
    HrCallLink link; /* to the latest member that it needed, which may be itself */
} HrMember;

/* Visits each such call with its members. Returns how many calls found no partners. */
typedef void (*HrMeetingVisitor)(const HrMember *members, guint n, guint64 last, gpointer data);
guint64 hr_collectives_link(HrRun *run, GCancellable *cancellable, HrMeetingVisitor visit,
                            gpointer data);
