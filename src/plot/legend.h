/* Legends, laid out along a line. Each is drawn from x, centred on y, and returns the x at which
 * the next can start. With a NULL cairo_t they only measure. A line is twice the font size high. */
#pragma once

#include "plot/plot.h"

/* A square of colour with its meaning. */
double hr_draw_key(cairo_t *cr, const HrStyle *style, double x, double y, HrColour colour,
                   const char *label);

/* "Title  low [colours] high". */
double hr_draw_scale(cairo_t *cr, const HrStyle *style, double x, double y, HrScale scale,
                     const char *title, const char *low, const char *high);
double hr_draw_stress_scale(cairo_t *cr, const HrStyle *style, double x, double y);
