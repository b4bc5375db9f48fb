/* What threads read from memory by their own account: their misses of the last-level cache. */
#pragma once

#include "analysis/memory/series-set.h"

/* What a miss reads. No processor of interest has shorter lines. */
#define HR_MISS_BYTES 64

/* `n` stretches of time. Stretch i begins at i * stride, and `length` is no more than that. */
typedef struct {
    guint64 stride, length;
    guint n;
} HrSteps;

/* Adds a rank's misses to each step, spreading those of a slice evenly over its time, and to
 * `counted` the nanoseconds in which they were counted. */
void hr_misses_add(const HrActivity *activity, const HrRank *rank, HrSteps steps, double *misses,
                   double *counted);

/* For each node, a GPtrArray of the program's HrRank on it. */
GPtrArray *hr_ranks_by_node(const HrRecording *recording);

/* For each selected node whose threads counted misses, an HrSeries of what those read, which the
 * run owns. It has no writes, latency or stress, and memory carried at least that. */
GPtrArray *hr_query_own_reads(const HrQuery *query);

/* Each rank's socket, as its misses and the sockets' reads show it; HR_WHOLE on a node where no
 * layout is clearly the best. Owned by the run. */
const int *hr_run_inferred_sockets(HrRun *run);
