/* A plot as a figure for a paper or a talk: its size on the page, its title, and the ranges of its
 * axes. The same options serve the command line and the window. */
#pragma once

#include "plot/plot.h"

/* width, height, title, x-range and y-range. */
extern const HrOption hr_plate_options[];

/* An HrOptionParser of "LOW:HIGH", which gives an HrLimits to g_free(). */
gpointer hr_limits_parse(const char *text, GError **error);

/* From the top: the title, the canvas and, for a synthetic trace, a line that says so. */
typedef struct {
    const HrPlot *plot;
    HrStyle style;
    HrCanvas canvas;   /* without its style */
    const char *title; /* or NULL */
    double height;     /* of it all */
    double points;     /* to a unit of the canvas, if it has a size on the page; otherwise 0 */
} HrPlate;

/* The canvas as it is. */
HrPlate hr_plate_plain(const HrPlot *plot, const HrCanvas *canvas);

/* The canvas as the options of the plot's query change it. Fails with HR_ERROR_USAGE for a range
 * that the plot has no axis for, and for a size that leaves it no room. */
gboolean hr_plate_read(HrPlate *plate, const HrPlot *plot, const HrCanvas *canvas, GError **error);

void hr_plate_draw(const HrPlate *plate, cairo_t *cr);
