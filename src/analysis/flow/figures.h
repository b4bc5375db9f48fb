/* The counts, times and stress of a group's graph within a selection. */
#pragma once

#include "analysis/flow/focus.h"
#include "analysis/scope/meter.h"

typedef struct {
    guint64 count;
    HrExposure exposure;
} HrFlowTally;

/* A loop's time is that of its calls and of the computation between them. */
typedef struct {
    HrFlowTally calls;
    guint64 iterations; /* those whose last call begins in the selected time */
    guint64 entries;
} HrLoopTally;

/* Everything is summed over the scope's ranks. Loop 0 has the totals. */
typedef struct {
    HrFlowTally *edges, *nodes;
    HrLoopTally *loops;
} HrFlowFigures;

/* Fails only when the query is cancelled. */
HrFlowFigures *hr_flow_figures_new(const HrFlowFocus *focus, GError **error);
void hr_flow_figures_free(HrFlowFigures *figures);

static inline void hr_flow_tally_add(HrFlowTally *sum, const HrFlowTally *more)
{
    sum->count += more->count;
    hr_exposure_add(&sum->exposure, &more->exposure, 1);
}

/* Its share of the selected time, in percent; NAN if none is selected. */
static inline double hr_flow_percent(const HrFlowFigures *figures, const HrExposure *exposure)
{
    return 100 * exposure->time / figures->loops[0].calls.exposure.time;
}

/* Whether stretches of that many nanoseconds share their counter readings with other code. */
static inline gboolean hr_flow_too_short(const HrFlowFocus *focus, const HrExposure *exposure,
                                         double length)
{
    return exposure->measured > 0 && length < (double)focus->scope->placement->period;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFlowFigures, hr_flow_figures_free)
