/* What the plots of address samples share: the shades of samples, and a heading with their keys. */
#pragma once

#include "analysis/objects/access-sums.h"
#include "analysis/objects/objects.h"
#include "plot/plot.h"

/* What a sample is drawn as: a store, a load by its HrLevel plus 1, or neither. */
#define HR_SHADE_STORE 0
#define HR_SHADE_OTHER (HR_N_LEVELS + 1)
#define HR_N_SHADES (HR_N_LEVELS + 2)

guint hr_shade_of(const HrContext *context);
HrColour hr_shade_colour(const HrStyle *style, guint shade);
const char *hr_shade_name(guint shade);

/* Draws a heading and, under it, the keys of the shades whose bit is set. Returns the area that is
 * left for the axes. With a NULL cairo_t it only measures. */
HrRect hr_draw_object_heading(cairo_t *cr, const HrCanvas *canvas, const char *heading,
                              guint shades);
