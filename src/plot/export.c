/* Draws a plot on a PNG, SVG or PDF surface, and saves it. */
#include "plot/export.h"

#include "base/file-set.h"
#include "base/strv.h"
#include "plot/draw.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define PNG_SCALE 2
#define PNG_LONGEST_SIDE 16000
#define PNG_MOST_PIXELS 32e6

const HrOption hr_style_options[] = {
    {"theme", "light|dark", N_("The background of plots"), HR_OPTION_CHOICE},
    {"palette", "traffic|colour-blind", N_("The colours of stress"), HR_OPTION_CHOICE},
    {"font-size", "PIXELS", N_("The size of text in plots"), HR_OPTION_NUMBER, 6, 48},
    {"opacity", "0..1", N_("The opacity of dots"), HR_OPTION_NUMBER, 0.05, 1},
    {NULL},
};

const HrOption hr_size_options[] = {
    {"width", "PIXELS", N_("The width of the picture"), HR_OPTION_NUMBER, 200, 8000},
    {"height", "PIXELS", N_("The height of the picture"), HR_OPTION_NUMBER, 40, 8000},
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

static cairo_surface_t *create_surface(HrPictureFormat format, double width, double height,
                                       GString *out)
{
    if (format == HR_PICTURE_PDF)
        return cairo_pdf_surface_create_for_stream(hr_append_to_string, out, width, height);
    if (format == HR_PICTURE_SVG) {
        cairo_surface_t *svg =
            cairo_svg_surface_create_for_stream(hr_append_to_string, out, width, height);
        cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
        return svg;
    }

    double scale =
        MIN(PNG_LONGEST_SIDE / MAX(width, height), sqrt(PNG_MOST_PIXELS / width / height));
    scale = MIN(scale, PNG_SCALE);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, MAX(width * scale, 1),
                                                        MAX(height * scale, 1));
    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

static double footnote_height(const HrCanvas *canvas)
{
    return round(1.5 * canvas->style->font_size);
}

/* A picture travels without its trace, so it has to say itself that nothing was measured. */
static void draw_footnote(cairo_t *cr, const HrCanvas *canvas)
{
    const HrStyle *style = canvas->style;
    double height = footnote_height(canvas);
    hr_fill_rect(cr, (HrRect){0, floor(canvas->height) - 1, canvas->width, height + 2},
                 style->background);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, canvas->width - style->font_size, canvas->height + height / 2, 0,
                 HR_TEXT_RIGHT | HR_TEXT_SMALL, _("Synthetic data"));
}

GBytes *hr_drawing_finish(cairo_t *cr, cairo_surface_t *surface, GString *out, GError **error)
{
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (!status && cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
        status = cairo_surface_write_to_png_stream(surface, hr_append_to_string, out);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    g_autoptr(GBytes) content = g_string_free_to_bytes(out);
    if (status)
        hr_fail(error, HR_ERROR_SYSTEM, _("The drawing failed: %s."),
                cairo_status_to_string(status));
    return status ? NULL : g_steal_pointer(&content);
}

GBytes *hr_plot_render(const HrPlot *plot, const HrCanvas *canvas, HrPictureFormat format,
                       GError **error)
{
    GString *out = g_string_new(NULL);
    gboolean labelled = hr_query_is_synthetic(plot->query);
    double height = canvas->height + (labelled ? footnote_height(canvas) : 0);
    cairo_surface_t *surface = create_surface(format, canvas->width, height, out);
    cairo_t *cr = cairo_create(surface);
    hr_plot_draw(plot, cr, canvas);
    if (labelled)
        draw_footnote(cr, canvas);
    return hr_drawing_finish(cr, surface, out, error);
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
    if (!hr_picture_format_for_path(path, &format, error))
        return FALSE;

    g_autoptr(GBytes) content = hr_plot_render(plot, canvas, format, error);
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
    canvas.width = hr_options_number(query->options, "width", canvas.width);
    canvas.height = hr_options_number(query->options, "height", canvas.height);
    return hr_plot_save(plot, &canvas, path, error);
}
