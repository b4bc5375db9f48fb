/* Plots as picture files. */
#pragma once

#include "plot/plate.h"

typedef enum {
    HR_PICTURE_PNG,
    HR_PICTURE_SVG,
    HR_PICTURE_PDF,
} HrPictureFormat;

/* From the suffix, in any case. Another suffix fails with HR_ERROR_USAGE. */
gboolean hr_picture_format_for_path(const char *path, HrPictureFormat *format, GError **error);

/* The file's content. A PNG has two pixels to each unit of the canvas, unless that is huge. A
 * picture of a synthetic trace says so on a line below the canvas. */
GBytes *hr_plot_render(const HrPlot *plot, const HrCanvas *canvas, HrPictureFormat format,
                       GError **error);

/* Saves it as the options of plate.h say, in the format of the path's suffix, and never over one
 * of the query's inputs. */
gboolean hr_plot_save(const HrPlot *plot, const HrCanvas *canvas, const char *path, GError **error);

/* What a command that saves plots offers: theme, palette, font-size and opacity. */
extern const HrOption hr_style_options[];

HrStyle hr_style_from_query(const HrQuery *query);

/* Prepares a plot and saves it with the style and size that the query's options give. */
gboolean hr_plot_export(const HrPlotKind *kind, const HrQuery *query, const char *path,
                        GError **error);

/* Saves anything made from a query, never over one of its inputs. */
gboolean hr_query_save(const HrQuery *query, const char *path, GBytes *content, GError **error);

/* A cairo_write_func_t that appends to a GString. */
cairo_status_t hr_append_to_string(void *string, const unsigned char *data, unsigned int size);

/* Takes the first three, and returns the file that the surface wrote to `out`. */
GBytes *hr_drawing_finish(cairo_t *cr, cairo_surface_t *surface, GString *out, GError **error);
