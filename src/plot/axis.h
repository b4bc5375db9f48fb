/* Axes: from values to places on the canvas, with round ticks and units. */
#pragma once

#include "plot/legend.h"

typedef enum {
    HR_AXIS_NUMBER,
    HR_AXIS_INTEGER, /* ticks on whole numbers only */
    HR_AXIS_TIME,    /* values are nanoseconds; ticks carry the unit that suits */
    HR_AXIS_LOG,     /* values are above 0 */
} HrAxisKind;

/* The value `from` is at the place `start`, and `to` at `end`. */
typedef struct {
    HrAxisKind kind;
    double from, to;
    double start, end;
} HrAxis;

/* The axis along an area that shows the viewport's part of low..high. `y` rises upwards. */
HrAxis hr_axis_x(HrAxisKind kind, double low, double high, HrRect area, HrRange range);
HrAxis hr_axis_y(HrAxisKind kind, double low, double high, HrRect area, HrRange range);

/* The same for the canvas's viewport, with its limits, if it has any, in place of low..high. A
 * kind that uses these has HR_PLOT_RANGE, and clips its data to the area. */
HrAxis hr_canvas_x(const HrCanvas *canvas, HrAxisKind kind, double low, double high, HrRect area);
HrAxis hr_canvas_y(const HrCanvas *canvas, HrAxisKind kind, double low, double high, HrRect area);

double hr_axis_place(const HrAxis *axis, double value);
double hr_axis_value(const HrAxis *axis, double place);

/* The first of 1, 2 and 5 times a power of ten that is at least `least`. */
double hr_round_step(double least);

/* A round number a little above `value`, for the end of an axis; 1 for none or 0. */
double hr_axis_ceiling(double value);

/* What is left of `outer` after room for the ticks and titles of a left and a bottom axis. */
HrRect hr_axes_area(const HrStyle *style, HrRect outer);
/* The same of all the canvas under a legend. */
HrRect hr_axes_below(const HrCanvas *canvas, const HrLegend *legend);

/* Grid lines across the area, with tick labels and the title (with its unit; or NULL) below it or
 * to its left. Call them before drawing the data. */
void hr_draw_x_axis(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area,
                    const char *title);
void hr_draw_y_axis(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area,
                    const char *title);

/* The grid lines alone, for an area that shares the labels of another. */
void hr_draw_x_grid(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area);
void hr_draw_y_grid(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area);

/* The titles alone, around an area that holds several sets of axes. Either may be NULL. */
void hr_draw_axis_titles(cairo_t *cr, const HrStyle *style, HrRect area, const char *x_title,
                         const char *y_title);
