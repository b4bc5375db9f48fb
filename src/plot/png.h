/* PNG files. cairo's own writer takes longer than drawing does, and gives no resolution. */
#pragma once

#include "base/common.h"

#include <cairo.h>

/* `image` is CAIRO_FORMAT_RGB24. With 0 `dots_per_inch`, the file does not say how large it is. */
void hr_png_append(GString *out, cairo_surface_t *image, double dots_per_inch);
