/* Pieces of HTML in which users' text stays text. */
#pragma once

#include "report/contents.h"

/* Appends the format, escaping every argument, which must be harmless or valid UTF-8. */
void hr_html_printf(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An element that holds any text. `class` may be NULL. */
void hr_html_element(GString *out, const char *tag, const char *class, const char *text);

/* The plot as a light and a dark picture of at most that width, whose bytes it takes from `room`;
 * or a note that they do not fit. */
gboolean hr_html_picture(GString *out, const HrPlot *plot, const HrStyle *style, double width,
                         gsize *room, GError **error);

/* "#rrggbb". */
char *hr_css_colour(HrColour colour);
