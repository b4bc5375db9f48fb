/* The visible part of a plot, and the arithmetic of zooming and panning it. */
#pragma once

#include "base/common.h"

typedef struct {
    double x, y, width, height;
} HrRect;

static inline gboolean hr_rect_holds(HrRect rect, double x, double y)
{
    return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

/* Shares of the plot's whole extent, within 0..1; `from` is the left or the top. */
typedef struct {
    double from, to;
} HrRange;

typedef struct {
    HrRange x, y;
} HrViewport;

#define HR_VIEWPORT_ALL ((HrViewport){{0, 1}, {0, 1}})

gboolean hr_viewport_is_all(const HrViewport *viewport);

/* The share of the whole that is seen at `place`, which is 0 and 1 at the range's ends. */
static inline double hr_range_at(HrRange range, double place)
{
    return range.from + place * (range.to - range.from);
}

/* Magnifies by `factor` (below 1 to zoom out), keeping what is at `place` where it is. */
HrRange hr_range_zoom(HrRange range, double factor, double place);

/* Moves on by that many times its own length, stopping at the ends. */
HrRange hr_range_pan(HrRange range, double lengths);

/* The part between two places, in either order. */
HrRange hr_range_part(HrRange range, double a, double b);
