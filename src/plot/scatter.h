/* Points drawn as dots while they are few, and as a picture of their density when they are many.
 * Every point leaves a mark, however lonely. */
#pragma once

#include "plot/axis.h"

/* With more points than this in view, they become a density. */
#define HR_MOST_DOTS 4000

typedef struct {
    float x, y;
    float shade;   /* 0..1 on the colour scale */
    guint32 count; /* how many points it stands for */
} HrDot;

/* The axes are linear. In a density, the highest shade of a place
 * gives its colour and the number of points its opacity. */
void hr_draw_scatter(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *x,
                     const HrAxis *y, HrScale scale, const HrDot *dots, gsize n);

/* The dot nearest a place on the canvas, or n if none is within reach. */
gsize hr_scatter_nearest(const HrAxis *x, const HrAxis *y, const HrDot *dots, gsize n,
                         double place_x, double place_y);
