/* A platform's curves, shaded by their share of writes. */
#pragma once

#include "platform/model.h"
#include "plot/axis.h"

/* The latency lines of at most `most` of the curves, evenly chosen, clipped to the area. */
void hr_draw_family(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *bandwidth,
                    const HrAxis *latency, const HrModel *model, guint most);

/* Their legend; see legend.h. */
double hr_draw_family_scale(cairo_t *cr, const HrStyle *style, double x, double y,
                            const HrModel *model);

/* The scale of that legend, from the fewest writes to the most, and a curve's place on it. */
HrColour hr_family_colour(const HrStyle *style, double place);
double hr_family_place(const HrModel *model, guint curve);
