/* The time that MPI calls spent waiting for another rank, by Scalasca's patterns: late sender, and
 * waiting at a barrier, an all-to-all operation, a broadcast or a reduction. */
#pragma once

#include "analysis/scope/scope.h"

/* It lasts from the start of the call. */
typedef struct {
    guint64 length;
    guint32 call; /* its index on the thread's track */
    guint32 late; /* the thread that it waited for */
} HrWait;

typedef struct {
    HrWait *at; /* by call */
    guint32 n;
} HrThreadWaits;

typedef struct {
    guint n_threads;
    HrThreadWaits *threads;
    HrNotices *notices; /* what could not be matched */
} HrWaits;

/* Owned by the run, which must have calls. Fails only when the query is cancelled. */
const HrWaits *hr_waits_get(const HrQuery *query, GError **error);

/* Matches collective calls across threads. For each thread, fills one wait per HrCollective into
 * zeroed `waits[thread]`; returns how many calls found no partners. */
guint64 hr_collectives_match(const HrRecording *recording, HrWait *const *waits);
