/* Two sides, each with its curves and dots in one colour, on one set of axes. A plot kind builds
 * one in its prepare() and takes its other functions from HR_OVERLAY_FUNCTIONS. */
#pragma once

#include "platform/model.h"
#include "plot/scatter.h"

typedef struct HrOverlay HrOverlay;

/* The overlay frees `owner`, which keeps the models alive, and may be NULL. */
HrOverlay *hr_overlay_new(const char *first_label, const char *second_label, gpointer owner,
                          GDestroyNotify free_owner);
void hr_overlay_free(gpointer overlay);

/* Adds curves and their dots (HrDot, by reference) to side 0 or 1. */
void hr_overlay_add(HrOverlay *overlay, guint side, const HrModel *model, GArray *dots);
void hr_overlay_add_arrow(HrOverlay *overlay, HrPoint from, HrPoint to);

void hr_overlay_draw(gconstpointer overlay, cairo_t *cr, const HrCanvas *canvas);
HrRect hr_overlay_area(gconstpointer overlay, const HrCanvas *canvas, double x, double y);
char *hr_overlay_describe(gconstpointer overlay, const HrCanvas *canvas, double x, double y);

#define HR_OVERLAY_FUNCTIONS                                                                       \
    .free = hr_overlay_free, .draw = hr_overlay_draw, .area = hr_overlay_area,                     \
    .describe = hr_overlay_describe

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrOverlay, hr_overlay_free)
