/* A platform's curves, shaded by their share of writes. */
#pragma once

#include "platform/curve-model.h"
#include "plot/axis.h"
#include "plot/legend.h"

/* The latency lines of at most `most` of the curves, evenly chosen, clipped to the area. Each takes
 * the scale's colour at hr_family_place(). */
void hr_draw_family(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *bandwidth,
                    const HrAxis *latency, const HrCurveModel *model, guint most, HrScale scale);

/* A whole picture of the curves, with axes and a legend, for while they are measured. `model` may
 * be NULL. */
void hr_draw_family_alone(cairo_t *cr, const HrStyle *style, HrRect outer,
                          const HrCurveModel *model);

/* The usual scale, and its legend. */
HrColour hr_family_colour(const HrStyle *style, double place);
void hr_legend_family(HrLegend *legend, const HrCurveModel *model);

/* A scale runs from no writes to this percentage: 50 where that is enough, so that platforms can
 * share a legend, and otherwise 100. */
double hr_family_top(const HrCurveModel *model);
double hr_family_place(const HrCurveModel *model, guint curve);
