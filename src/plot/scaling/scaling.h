/* What the plots of a scaling study share. Their data is an HrStudy. */
#pragma once

#include "analysis/scaling/study.h"
#include "plot/axis.h"
#include "plot/draw.h"

#define HR_STUDY_FUNCTIONS                                                                         \
    .prepare = (gpointer(*)(const HrQuery *, GError **))hr_study_new,                              \
    .free = (GDestroyNotify)hr_study_free

/* A legend that starts above the left axis. */
static inline HrLegend hr_legend_for_axes(cairo_t *cr, const HrCanvas *canvas)
{
    HrRect area = hr_axes_area(canvas->style, (HrRect){0, 0, canvas->width, canvas->height});
    return hr_legend_begin(cr, canvas, area.x, 0.4 * canvas->style->font_size);
}

/* A run as a dot, which stands out from lines under it. */
static inline void hr_draw_run(cairo_t *cr, const HrStyle *style, double x, double y, double radius,
                               HrColour colour)
{
    cairo_new_path(cr);
    cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
    hr_set_colour(cr, colour);
    cairo_fill_preserve(cr);
    hr_set_colour(cr, style->background);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}
