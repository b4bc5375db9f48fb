/* Draws a plot on a PNG, SVG or PDF surface, and saves it. */
#include "plot/export.h"

#include "base/file-set.h"
#include "base/strv.h"
#include "plot/draw.h"
#include "plot/png.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define PNG_SCALE 2
#define PNG_DPI 600 /* of a figure that has a size on the page */
#define PNG_LONGEST_SIDE 16000
#define PNG_MOST_PIXELS 32e6

const HrOption hr_style_options[] = {
    {"theme", "light|dark", N_("The background of plots"), HR_OPTION_CHOICE},
    {"palette", "traffic|colour-blind", N_("The colours of stress"), HR_OPTION_CHOICE},
    {"font-size", "SIZE", N_("The size of text in plots: pixels, or points with a size in mm"),
     HR_OPTION_NUMBER, 5, 48},
    {"opacity", "0.05..1", N_("The opacity of dots"), HR_OPTION_NUMBER, 0.05, 1},
    {NULL},
};

gboolean hr_picture_format_for_path(const char *path, HrPictureFormat *format, GError **error)
{
    static const char *const suffixes[] = {".png", ".svg", ".pdf", NULL};
    return hr_suffix_find(path, suffixes, format) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Cannot tell the format of %s. End its name in .png, .svg or .pdf."), path);
}

cairo_status_t hr_append_to_string(void *string, const unsigned char *data, unsigned int size)
{
    g_string_append_len(string, (const char *)data, size);
    return CAIRO_STATUS_SUCCESS;
}

static double png_scale(const HrPlate *plate)
{
    double width = plate->canvas.width, height = plate->height;
    double most =
        MIN(PNG_LONGEST_SIDE / MAX(width, height), sqrt(PNG_MOST_PIXELS / width / height));
    return MIN(most, plate->points > 0 ? plate->points / 72 * PNG_DPI : PNG_SCALE);
}

/* The caller owns both the result and its target. */
static cairo_t *start_drawing(const HrPlate *plate, HrPictureFormat format, GString *out)
{
    double scale = format == HR_PICTURE_PNG ? png_scale(plate)
                   : plate->points > 0      ? plate->points
                                            : 1;
    double width = plate->canvas.width * scale, height = plate->height * scale;
    cairo_surface_t *surface;
    if (format == HR_PICTURE_PNG) {
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, MAX(round(width), 1),
                                             MAX(round(height), 1));
        cairo_surface_set_device_scale(surface, scale, scale);
        return cairo_create(surface);
    }
    if (format == HR_PICTURE_PDF) {
        surface = cairo_pdf_surface_create_for_stream(hr_append_to_string, out, width, height);
    } else {
        surface = cairo_svg_surface_create_for_stream(hr_append_to_string, out, width, height);
        cairo_svg_surface_set_document_unit(surface, plate->points > 0 ? CAIRO_SVG_UNIT_PT
                                                                       : CAIRO_SVG_UNIT_PX);
    }
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    return cr;
}

GBytes *hr_drawing_finish(cairo_t *cr, cairo_surface_t *surface, GString *out, GError **error)
{
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    g_autoptr(GBytes) content = g_string_free_to_bytes(out);
    if (status)
        hr_fail(error, HR_ERROR_SYSTEM, _("The drawing failed: %s."),
                cairo_status_to_string(status));
    return status ? NULL : g_steal_pointer(&content);
}

static GBytes *render(const HrPlate *plate, HrPictureFormat format, GError **error)
{
    GString *out = g_string_new(NULL);
    cairo_t *cr = start_drawing(plate, format, out);
    hr_plate_draw(plate, cr);
    if (format == HR_PICTURE_PNG && !cairo_status(cr))
        hr_png_append(out, cairo_get_target(cr),
                      plate->points > 0 ? png_scale(plate) / plate->points * 72 : 0);
    return hr_drawing_finish(cr, cairo_get_target(cr), out, error);
}

GBytes *hr_plot_render(const HrPlot *plot, const HrCanvas *canvas, HrPictureFormat format,
                       GError **error)
{
    HrPlate plate = hr_plate_plain(plot, canvas);
    return render(&plate, format, error);
}

gboolean hr_query_save(const HrQuery *query, const char *path, GBytes *content, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < query->n_runs; i++)
        hr_strv_append(builder, (const char *const *)query->runs[i].run->files);
    for (guint i = 0; query->study && i < query->study->len; i++)
        hr_strv_append(builder, (const char *const *)((HrRun *)query->study->pdata[i])->files);
    g_auto(GStrv) inputs = g_strv_builder_end(builder);

    return hr_file_save(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                        (const char *const *)inputs, error);
}

gboolean hr_plot_save(const HrPlot *plot, const HrCanvas *canvas, const char *path, GError **error)
{
    HrPictureFormat format;
    HrPlate plate;
    if (!hr_picture_format_for_path(path, &format, error) ||
        !hr_plate_read(&plate, plot, canvas, error))
        return FALSE;

    g_autoptr(GBytes) content = render(&plate, format, error);
    return content && hr_query_save(plot->query, path, content, error);
}

HrStyle hr_style_from_query(const HrQuery *query)
{
    HrStyle style = hr_style_default(hr_options_number(query->options, "theme", FALSE));
    style.palette = hr_options_number(query->options, "palette", style.palette);
    style.font_size = hr_options_number(query->options, "font-size", style.font_size);
    style.opacity = hr_options_number(query->options, "opacity", style.opacity);
    return style;
}

gboolean hr_plot_export(const HrPlotKind *kind, const HrQuery *query, const char *path,
                        GError **error)
{
    HrStyle style = hr_style_from_query(query);

    g_autoptr(HrPlot) plot = hr_plot_new(kind, query, error);
    if (!plot)
        return FALSE;

    HrCanvas canvas = hr_plot_canvas(plot, &style);
    return hr_plot_save(plot, &canvas, path, error);
}
