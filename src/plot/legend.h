/* Legends: headings, keys, scales and notes that follow each other and wrap onto further lines.
 * Write one function that adds the entries. Run it with a NULL cairo_t to learn the room that they
 * need, and again to draw them. */
#pragma once

#include "plot/plot.h"

typedef struct {
    cairo_t *cr;
    const HrStyle *style;
    double left, right;
    double x, y; /* of the next entry; y is the middle of its line */
} HrLegend;

/* It starts at left, top; on a narrow canvas, at the left edge. */
HrLegend hr_legend_begin(cairo_t *cr, const HrCanvas *canvas, double left, double top);

/* Where its last line ends. */
double hr_legend_bottom(const HrLegend *legend);

/* Ends the line, unless it is empty. */
void hr_legend_break(HrLegend *legend);

/* Bold words, and faint ones. */
void hr_legend_heading(HrLegend *legend, const char *text);
void hr_legend_note(HrLegend *legend, const char *text);

/* A square of colour with its meaning. */
void hr_legend_key(HrLegend *legend, HrColour colour, const char *label);

/* "Title  low [colours] high". */
void hr_legend_scale(HrLegend *legend, HrScale scale, const char *title, const char *low,
                     const char *high);
void hr_legend_stress(HrLegend *legend);
