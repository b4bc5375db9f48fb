/* Shows a prepared plot, and turns the pointer and keys into zoom, pan, hover and gestures. The
 * viewport outlasts a new plot.
 *
 * Signals:
 *   "picked" (const HrPick *pick, gboolean continued)   a gesture asks for something, or again
 *   "moved" ()                                          the user changed the viewport */
#pragma once

#include "plot/plot.h"

#include <gtk/gtk.h>

#define HR_TYPE_PLOT_VIEW (hr_plot_view_get_type())
G_DECLARE_FINAL_TYPE(HrPlotView, hr_plot_view, HR, PLOT_VIEW, GtkDrawingArea)

/* Takes a reference. */
void hr_plot_view_show(HrPlotView *view, HrPlot *plot);

void hr_plot_view_set_style(HrPlotView *view, const HrStyle *style);
void hr_plot_view_set_viewport(HrPlotView *view, HrViewport viewport);

/* Its size, style and viewport. */
HrCanvas hr_plot_view_canvas(HrPlotView *view);

/* As the user would: about the middle, or back to the whole with a factor of 0. */
void hr_plot_view_zoom(HrPlotView *view, double factor);

/* A note beside the point, kept inside the canvas. */
void hr_mark_note(cairo_t *cr, const HrCanvas *canvas, double x, double y, const char *text);

void hr_mark_box(cairo_t *cr, const HrStyle *style, HrRect box);

/* A faint upright line across the canvas. */
void hr_mark_cursor(cairo_t *cr, const HrCanvas *canvas, double x);
