/* The figures that follow from an HrSums. They are data, so that the HTML dashboard works them out
 * for a selection by the same formulas. */
#pragma once

#include "analysis/memory/series.h"

typedef enum {
    HR_RATIO_BANDWIDTH,
    HR_RATIO_READ,
    HR_RATIO_WRITE,
    HR_RATIO_WRITES, /* per cent of the bytes */
    HR_RATIO_LATENCY,
    HR_RATIO_STRESS,
    HR_RATIO_SATURATED, /* this and the next two are per cent of the time */
    HR_RATIO_CORE_LIMIT,
    HR_RATIO_AT_LIMIT,
    HR_RATIO_HEADROOM, /* per cent of what saturation would have moved */
    HR_RATIO_FREE,     /* the same in GB/s */
    HR_N_RATIOS,
} HrRatio;

typedef struct {
    const char *name; /* in the dashboard's script */
    gsize offset;     /* of a double in HrSums */
} HrTerm;

#define HR_MOST_TERMS 2

/* `factor` times the sum of `over`, divided by that of `under`. Unused terms have no name. */
typedef struct {
    const char *name;
    double factor;
    HrTerm over[HR_MOST_TERMS], under[HR_MOST_TERMS];
    gboolean curved; /* it means nothing for a row without curves */
} HrRatioKind;

extern const HrRatioKind hr_ratios[HR_N_RATIOS];

/* NAN when no time was summed, and otherwise 0 for a share of nothing. */
double hr_sums_ratio(const HrSums *sums, HrRatio ratio);
