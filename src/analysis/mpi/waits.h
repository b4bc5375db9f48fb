/* The time that MPI calls spent waiting for another rank, and the part of a run in which that is
 * judged. */
#pragma once

#include "analysis/mpi/links.h"
#include "analysis/scope/scope.h"

/* It starts with its call or, in a call that waits for several things, where the one before ends.
 */
typedef struct {
    guint64 until;
    guint32 call;      /* its index on the thread's track */
    guint32 late : 30; /* the thread that it waited for */
    guint32 kind : 2;  /* HrWaitKind */
} HrWait;

/* So many of a thread's waits in a row. */
#define HR_SHEAF 32
typedef struct {
    HrSpan span;
    guint64 waited;
} HrWaitSheaf;

typedef struct {
    HrWait *at; /* in time order */
    guint32 n;
    HrWaitSheaf *sheaves; /* all that are full */
} HrThreadWaits;

typedef struct {
    guint n_threads;
    HrThreadWaits *threads;
    HrNotices *notices; /* what could not be matched */
} HrWaits;

/* Owned by the run, which must have activity. Fails only when the query is cancelled. */
const HrWaits *hr_waits_get(const HrQuery *query, GError **error);

/* `calls` is a cursor on that thread's calls. */
static inline HrSpan hr_wait_span(const HrThreadWaits *waits, guint32 index, HrSlices *calls)
{
    const HrWait *wait = &waits->at[index];
    gboolean follows = index > 0 && wait[-1].call == wait->call;
    return (HrSpan){follows ? wait[-1].until : hr_slices_at(calls, wait->call)->begin, wait->until};
}

/* The first that ends after `time`, or their number. */
static inline guint32 hr_waits_after(const HrThreadWaits *waits, guint64 time, guint32 near)
{
    return hr_time_find_near(waits->at, sizeof(HrWait), waits->n, time, near);
}

/* "late-sender", as in tables. */
const char *hr_wait_kind_name(HrWaitKind kind);

/* The times that efficiencies, waits and findings leave out. */
typedef struct {
    GArray *not_traced;  /* HrSpan: on some rank, tracing was off or a cut has no records */
    guint64 started;     /* when the last rank left MPI_Init, or 0 */
    HrSpan finishing;    /* when the first and the last entered MPI_Finalize, or the run's end */
    guint32 last_thread; /* that last one */
} HrLeftOut;

/* Owned by the run, which must have activity. */
const HrLeftOut *hr_left_out_get(HrRun *run);

#define HR_WITH_STARTUP_OPTION                                                                     \
    {                                                                                              \
        "with-startup", NULL,                                                                      \
            N_("Count start-up and shutdown in efficiencies, waits and findings")                  \
    }

/* Takes those times out of a scope, which may be NULL, and returns it. The option `with-startup`
 * keeps start-up in. */
HrScope *hr_scope_judge(HrScope *scope);

/* Such a scope, for time alone. */
static inline HrScope *hr_scope_new_judged(const HrQuery *query, GError **error)
{
    return hr_scope_judge(hr_scope_new_timed(query, hr_placement_new(query, error)));
}

/* How long the scope's times would last on a network that costs nothing; NAN once cancelled. */
double hr_replay(const HrScope *scope);
