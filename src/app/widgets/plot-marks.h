/* What is drawn over a plot while the pointer is on it. */
#pragma once

#include "plot/plot.h"

/* A note beside the point, kept inside the canvas. */
void hr_mark_note(cairo_t *cr, const HrCanvas *canvas, double x, double y, const char *text);

void hr_mark_box(cairo_t *cr, const HrStyle *style, HrRect box);

/* A faint upright line across the canvas. */
void hr_mark_cursor(cairo_t *cr, const HrCanvas *canvas, double x);
