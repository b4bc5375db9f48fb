/* The run cut into phases and iterations by the loops of one rank's event flow graph. */
#pragma once

#include "analysis/run.h"

typedef struct {
    char *name; /* translated: "Start", "Loop 2", "Between loops 2 and 3" */
    HrSpan span;
    guint loop;         /* in the nest of the rank's group, or 0 for what lies between loops */
    GArray *iterations; /* HrSpan, which fill `span`; empty between loops */
} HrPhase;

/* The HrPhase of the whole run, which follow each other from 0 to its end. The run owns them. They
 * are those of the first rank of the largest group. Fails with HR_ERROR_MISSING, naming the Extrae
 * setting, if the trace has no MPI calls. */
const GArray *hr_run_phases(HrRun *run, GError **error);
