/* Puts every moment of a thread into one category. */
#pragma once

#include "analysis/mpi/waits.h"

typedef enum {
    HR_SPENT_COMPUTING,
    HR_SPENT_LATE_SENDER, /* these three in the order of HrWaitKind */
    HR_SPENT_COLLECTIVE_WAIT,
    HR_SPENT_LATE_RECEIVER,
    HR_SPENT_TRANSFER,
    HR_SPENT_IO,
    HR_SPENT_BARRIER_WAIT,
    HR_SPENT_LOCK_WAIT,
    HR_SPENT_SERIAL,
    HR_SPENT_RUNTIME,
    HR_SPENT_OTHER,
    HR_SPENT_START_UP, /* these two are not judged */
    HR_SPENT_NOT_TRACED,
    HR_N_SPENT,
} HrSpent;

typedef struct {
    const char *name;  /* "late-sender" */
    const char *title; /* marked with N_() */
} HrCategory;

extern const HrCategory hr_categories[HR_N_SPENT];

/* What a call's time is, once it no longer waits. */
static inline HrSpent hr_spent_in_call(HrCallKind kind)
{
    if (kind == HR_CALL_IO || kind == HR_CALL_UNNAMED_IO)
        return HR_SPENT_IO;
    return kind == HR_CALL_INIT || kind == HR_CALL_FINALIZE ? HR_SPENT_OTHER : HR_SPENT_TRANSFER;
}

typedef struct {
    HrSpan span;
    HrSpent category;
    guint32 site;  /* of its MPI call or its master's, or HR_NO_SITE */
    HrPause pause; /* or HR_N_PAUSES where the thread has none */
} HrPiece;

typedef void (*HrPieceVisitor)(guint thread, const HrPiece *piece, gpointer data);

/* Whether the thread stands for a core that could have been busy: it ran at some time, and is no
 * device's stream. */
gboolean hr_thread_is_core(const HrRun *run, guint thread);

/* Visits the pieces of a rank's selected cores within the scope's times, which are judged ones: a
 * thread at a time, in time order. */
void hr_pieces_walk(const HrScope *scope, const HrWaits *waits, guint rank, HrPieceVisitor visit,
                    gpointer data);

/* The selected times that are HR_SPENT_START_UP or HR_SPENT_NOT_TRACED, for every thread alike. */
GArray *hr_spans_left_out(const HrScope *scope, HrSpent category);
