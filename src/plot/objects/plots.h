/* The plots of address samples, and what they share. */
#pragma once

#include "analysis/objects/access-scope.h"
#include "plot/plot.h"

extern const HrPlotKind hr_objects_plots[];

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

gpointer hr_latencies_prepare(const HrQuery *query, GError **error);
void hr_latencies_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas);
char *hr_latencies_describe(gconstpointer data, const HrCanvas *canvas, double x, double y);

gpointer hr_addresses_prepare(const HrQuery *query, GError **error);
void hr_addresses_free(gpointer data);
void hr_addresses_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas);
HrRect hr_addresses_area(gconstpointer data, const HrCanvas *canvas, double x, double y);
char *hr_addresses_describe(gconstpointer data, const HrCanvas *canvas, double x, double y);
void hr_addresses_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                       HrPick *pick);

gpointer hr_cache_line_prepare(const HrQuery *query, GError **error);
void hr_cache_line_free(gpointer data);
void hr_cache_line_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas);
char *hr_cache_line_describe(gconstpointer data, const HrCanvas *canvas, double x, double y);
void hr_cache_line_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                        HrPick *pick);
void hr_cache_line_size(gconstpointer data, const HrStyle *style, double *width, double *height);
