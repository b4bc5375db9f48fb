/* Colour scales that fit a run's values. A hue of stress means the same everywhere, so a scale of
 * low stress has only shades of the lowest hue, and any other is that of amounts. */
#pragma once

#include "plot/legend.h"

typedef struct {
    HrScale scale;
    double low, high;
    gboolean warns; /* stress from HR_WARNING_STRESS on keeps its usual colour */
} HrShading;

#define HR_WARNING_STRESS 0.5

/* The share of the time that may lie beyond either end of a fitted scale. */
#define HR_SHADING_OUTLIERS 0.005

/* From about `low` to about `high`, with round ends. */
HrShading hr_shading_fit(double low, double high);

/* The option `colour-range`, if it is given. */
HrShading hr_shading_asked(const HrQuery *query, HrShading otherwise);

/* The same for all runs of the query and every selection: the usual one if they reach
 * HR_WARNING_STRESS, and otherwise one that is fitted. */
HrShading hr_stress_shading(const HrQuery *query);

/* Likewise, fitted to the GB/s of one memory's sockets or channels. */
HrShading hr_bandwidth_shading(const HrQuery *query, HrMemoryKind memory);

/* Stress in under HR_RAMP_STEPS steps, which are finer where a fitted scale needs them; and back.
 */
static inline guint hr_stress_step(float stress)
{
    return (guint)(sqrtf(CLAMP(stress, 0, 1)) * (HR_RAMP_STEPS - 2) + 0.5f);
}

static inline double hr_step_stress(guint step)
{
    return pow(step / (HR_RAMP_STEPS - 2.0), 2);
}

HrColour hr_shading_colour(const HrShading *shading, const HrStyle *style, double value);

/* `unit` follows the upper end, and may be empty. */
void hr_legend_shading(HrLegend *legend, const HrShading *shading, const char *title,
                       const char *unit);
