/* Text, fills, pixels and legends on a cairo_t. Text is never read as markup. */
#pragma once

#include "plot/plot.h"

#include <pango/pangocairo.h>

/* Names for g_autoptr(), which knows none of Pango's own types in Pango 1.48. */
typedef PangoLayout HrTextLayout;
typedef PangoFontDescription HrFont;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTextLayout, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFont, pango_font_description_free)

/* Beyond this cairo's fixed-point coordinates overflow. */
#define HR_FARTHEST 1e6

typedef enum {
    /* What of the text is at x, y. The default is its left edge and the middle of its height. */
    HR_TEXT_CENTRE = 1 << 0,
    HR_TEXT_RIGHT = 1 << 1,
    HR_TEXT_TOP = 1 << 2,
    HR_TEXT_BOTTOM = 1 << 3,

    HR_TEXT_BOLD = 1 << 4,
    HR_TEXT_SMALL = 1 << 5,
    HR_TEXT_LARGE = 1 << 6,
    HR_TEXT_UPWARDS = 1 << 7, /* turned to read from bottom to top */
    HR_TEXT_WRAP = 1 << 8,    /* on as many lines as it needs; otherwise on one, shortened */
} HrTextFlags;

void hr_set_colour(cairo_t *cr, HrColour colour);
void hr_set_colour_alpha(cairo_t *cr, HrColour colour, double alpha);

/* Draws in the current colour, at most `room` wide (0 for any width), and returns its width. */
double hr_draw_text(cairo_t *cr, const HrStyle *style, double x, double y, double room,
                    HrTextFlags flags, const char *text);

/* Text measures the same on every surface, so layout needs no cairo_t. */
double hr_text_width(const HrStyle *style, HrTextFlags flags, const char *text);

/* The layout behind those three, for use on this thread. */
PangoLayout *hr_text_layout(const HrStyle *style, double room, HrTextFlags flags, const char *text);

/* Call it before using Pango other than through this file. Otherwise Pango 1.56 makes newer
 * versions of Fontconfig print a warning. */
void hr_fonts_load(void);

/* A sentence in the middle of an area that has nothing to show. */
void hr_draw_message(cairo_t *cr, const HrStyle *style, HrRect area, const char *text);

void hr_fill_rect(cairo_t *cr, HrRect rect, HrColour colour);
/* Only the part that lies in the area, however far the rest reaches. */
void hr_fill_within(cairo_t *cr, HrRect rect, HrRect area, HrColour colour);
void hr_clip_rect(cairo_t *cr, HrRect rect);

/* Adds a rectangle with round corners to the path. */
void hr_round_rect(cairo_t *cr, HrRect rect, double radius);

/* A crisp line one unit wide, level or upright, in the current colour. */
void hr_draw_rule(cairo_t *cr, double x0, double y0, double x1, double y1);

/* An upright line across the area, which in the window has a grip that invites dragging. */
void hr_draw_handle(cairo_t *cr, const HrStyle *style, HrColour colour, double x, HrRect area);

/* Device pixels to the unit, or 0 on a vector surface. */
double hr_pixel_density(cairo_t *cr);

/* Stretches rows of ARGB32 pixels (see hr_colour_pixel) over an area, without blurring them. */
void hr_draw_pixels(cairo_t *cr, HrRect area, const guint32 *pixels, guint columns, guint rows);

/* A key on its own, drawn from x and centred on y; see legend.h for keys that wrap. Returns the x
 * at which the next can start. */
double hr_draw_key(cairo_t *cr, const HrStyle *style, double x, double y, HrColour colour,
                   const char *label);
