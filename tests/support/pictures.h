/* A plot drawn at its natural size, for tests that look at its pixels. */
#pragma once

#include "plot/plot.h"

typedef struct {
    HrPlot *plot;
    HrStyle style;
    HrCanvas canvas;
    HrRect area; /* the topmost */
    cairo_surface_t *image;
} Picture;

Picture *picture_new(const char *kind, const HrQuery *query);
void picture_free(Picture *picture);

/* Draws it again, after a change to the canvas's viewport. */
void picture_draw(const Picture *picture);

guint32 picture_pixel(const Picture *picture, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)
