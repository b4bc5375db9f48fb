/* What holds up each MPI call, for the replay. It does not depend on the selection. */
#pragma once

#include "analysis/mpi/links.h"

#include <stdatomic.h>

#define HR_MEETING G_MAXUINT32

typedef struct {
    guint32 thread, call;
} HrCallNumber;

/* A call that is held until another has begun. */
typedef struct {
    guint64 end;
    HrCallNumber held;
    HrCallNumber by; /* or HR_MEETING and a meeting's number, for all of its members */
} HrHold;

/* The run up to an instant at which all players wait for each other, from the one before. They
 * leave together, so acts can be replayed apart. */
typedef struct {
    guint64 end;
    atomic_ullong ideal; /* its length in the replay, plus 1, once that is known */
} HrAct;

typedef struct {
    HR_LIST(guint32) players; /* the threads that make their rank's calls, or all if none does */
    HR_LIST(HrHold) holds;    /* in the order in which they really ended */
    HR_LIST(HrCallNumber) members;
    HR_LIST(guint32) meetings; /* where each one's members end */
    HR_LIST(HrAct) acts;
} HrScript;

/* Owned by the run; NULL once cancelled. */
const HrScript *hr_script_get(HrRun *run, GCancellable *cancellable);
