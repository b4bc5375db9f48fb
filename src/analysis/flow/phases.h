/* The run cut into phases and iterations by the loops of one rank's event flow graph. */
#pragma once

#include "analysis/flow/flow.h"

typedef struct {
    char *name; /* translated: "Start", "Loop 2", "Between loops 2 and 3" */
    HrSpan span;
    guint32 loop; /* in the nest of the rank's group, or 0 for what lies between loops */
    guint n_iterations;
} HrPhase;

/* An iteration ends with its last call, and the next starts there. See hr_nest_owner() for where
 * the first starts. */
typedef struct {
    HrSpan span;
    guint32 loop;
    guint32 number;      /* from 1, counting on through all entries into the loop */
    guint32 first, last; /* into the rank's calls */
    HrPassage ending;    /* its last call */
} HrIteration;

/* The HrIteration of a loop. Loop 0 gives those of all loops that are phases: the outermost ones
 * that take 1% of the time or more. */
GArray *hr_flow_iterations(const HrFlowRank *rank, guint32 loop);

/* The HrPhase by one rank's clock. They follow each other from 0 to `end`. */
GArray *hr_flow_phases(const HrFlowRank *rank, guint64 end);

/* Those of the first rank of the largest group, which the run owns. It must have calls. */
const GArray *hr_phases_get(const HrQuery *query, GError **error);
