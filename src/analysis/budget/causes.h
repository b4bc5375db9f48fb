/* Follows each wait in MPI back to the code and the rank that were late, after Böhme et al.,
 * “Identifying the root causes of wait states in large-scale parallel applications” (ICPP 2010). */
#pragma once

#include "analysis/budget/budget.h"
#include "base/leaders.h"

typedef enum {
    HR_DELAY_CODE,  /* a computation's group */
    HR_DELAY_CALL,  /* a call site's group, for the time in it that is not waiting */
    HR_DELAY_PAUSE, /* HR_PAUSE_IO or HR_PAUSE_TRACER */
} HrDelayKind;

/* Times are nanoseconds of waiting, summed over threads. */
typedef struct {
    HrDelayKind kind;
    guint32 which;
    double cost;                /* with the waiting that it leads to further on */
    double by_wait[HR_N_WAITS]; /* by the kind of the first wait */
    double shared;              /* where the thread that waited had run the same code */
    HrLeader late, waiter;      /* threads */
    HrLeader site;              /* the group of the call that waits first */
} HrCause;

/* The HrCause, dearest first. Together they cost all the budget's waiting in MPI. */
GArray *hr_causes_find(const HrBudget *budget, GError **error);

/* Why one wait's late thread was late: what it spent most extra time on since the two last met, and
 * how much longer it was itself waiting. Either time may be 0. */
typedef struct {
    HrDelayKind kind;
    guint32 which;
    double longer, waited;
    gboolean shared; /* the thread that waited spent time on it too */
} HrDelay;

HrDelay hr_wait_delay(const HrScope *scope, const HrWaits *waits, guint32 thread, guint32 index);

/* "the code between lines 10 and 20 of Solve (main.c)", or "input and output". */
char *hr_delay_describe(HrRun *run, HrDelayKind kind, guint32 which);
