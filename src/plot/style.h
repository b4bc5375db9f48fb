/* How plots look: the theme's colours, the stress scale and the size of text. */
#pragma once

#include "base/common.h"

typedef struct {
    double red, green, blue;
} HrColour;

#define HR_RGB(hex)                                                                                \
    {                                                                                              \
        ((hex) >> 16 & 255) / 255.0, ((hex) >> 8 & 255) / 255.0, ((hex)&255) / 255.0               \
    }

typedef enum {
    HR_PALETTE_TRAFFIC,      /* green, yellow, red */
    HR_PALETTE_COLOUR_BLIND, /* blue, sand, dark orange */
} HrPalette;

/* A plain value: start from hr_style_default() and change what you like. */
typedef struct {
    gboolean dark;
    HrPalette palette;
    double font_size;     /* in the units of the canvas: pixels on screen, points in a PDF */
    double opacity;       /* of dots */
    gboolean interactive; /* it is in the window, where grips and buttons mean something */

    HrColour background, text;
    HrColour muted;  /* ticks, captions, and data outside the selection */
    HrColour grid;   /* faint lines and fills */
    HrColour accent; /* the selection, and data with no colour of its own */
    HrColour alert;  /* a figure past its threshold */
    HrColour read, write, total, latency;
} HrStyle;

HrStyle hr_style_default(gboolean dark);

/* A scale maps 0..1 to a colour; values outside are clamped and NAN is the muted colour. */
typedef HrColour (*HrScale)(const HrStyle *style, double value);

HrColour hr_stress_colour(const HrStyle *style, double stress);

/* Shades of the colour of low stress, for a scale that spreads such values out. */
HrColour hr_calm_colour(const HrStyle *style, double share);

/* For amounts that are not stress: from close to the background at 0 to strong at 1. */
HrColour hr_amount_colour(const HrStyle *style, double share);

/* Colours that colour-blind readers can tell apart; they repeat after HR_N_CATEGORIES. */
#define HR_N_CATEGORIES 8
HrColour hr_category_colour(const HrStyle *style, guint index);

/* The colour of an HrSpent, wherever the time budget is drawn. */
HrColour hr_spent_colour(const HrStyle *style, guint category);

HrColour hr_colour_mix(HrColour from, HrColour to, double share);

/* Black or white, whichever reads better on `fill`. */
HrColour hr_colour_ink(HrColour fill);

/* Opaque ARGB32, as cairo stores it; 0 is a transparent pixel. The low 24 bits are RRGGBB. */
guint32 hr_colour_pixel(HrColour colour);

/* A scale at HR_RAMP_STEPS even steps, for loops that colour many pixels. */
#define HR_RAMP_STEPS 256
void hr_scale_ramp(HrScale scale, const HrStyle *style, guint32 *pixels);
