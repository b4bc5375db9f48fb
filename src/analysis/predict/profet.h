/* The PROFET model (Radulovic et al., SIGMETRICS 2019): how one stretch of a program would run on
 * another memory with the same core. docs/reference/methods.md gives the equations. */
#pragma once

#include "platform/curve-model.h"

/* How much of a miss a core hides is unknown, so the model tries this many steps from none of it to
 * as much as its reorder buffer allows. They give the range. */
#define HR_PROFET_STEPS 11

typedef struct {
    double cycles_per_instruction, misses_per_instruction;
    double clock_ghz;
    double busy;  /* the share of the time that is computation, above 0; the rest is not scaled */
    HrPoint load; /* where the stretch is on its own memory's curve */
} HrWorkload;

typedef struct {
    double duration; /* as a multiple of the measured one */
    HrPoint load;    /* where it would be on the other curve; never past its end */
} HrOutcome;

/* The latency of `target` must never fall as bandwidth rises. */
void hr_profet_solve(const HrCore *core, const HrWorkload *stretch, const HrCurveModelCurve *target,
                     HrOutcome outcomes[HR_PROFET_STEPS]);
