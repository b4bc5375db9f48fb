/* Escapes text, and writes pictures as HTML. */
#include "report/markup.h"

#include "plot/export.h"

#define LARGEST_PICTURE (600 << 10)

void hr_html_printf(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, args);
    va_end(args);
    g_string_append(out, markup);
}

void hr_html_element(GString *out, const char *tag, const char *class, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (class)
        hr_html_printf(out, "<%s class=\"%s\">%s</%s>\n", tag, class, valid, tag);
    else
        hr_html_printf(out, "<%s>%s</%s>\n", tag, valid, tag);
}

char *hr_css_colour(HrColour colour)
{
    return g_strdup_printf("#%06x", hr_colour_pixel(colour) & 0xffffff);
}

/* A picture that is mostly noise, as a wide run's can be, is drawn with fewer pixels. */
static GBytes *render_picture(const HrPlot *plot, HrStyle style, double *width, GError **error)
{
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    canvas.width = *width = MIN(canvas.width, *width);
    g_autoptr(GBytes) png = hr_plot_render(plot, &canvas, HR_PICTURE_PNG, error);
    if (!png || g_bytes_get_size(png) <= LARGEST_PICTURE)
        return g_steal_pointer(&png);
    style.font_size /= 2;
    canvas.width /= 2;
    canvas.height /= 2;
    return hr_plot_render(plot, &canvas, HR_PICTURE_PNG, error);
}

gboolean hr_html_picture(GString *out, const HrPlot *plot, const HrStyle *chosen, double width,
                         gsize *room, GError **error)
{
    gsize start = out->len;
    hr_html_printf(out, "<div class=\"picture\" tabindex=\"0\" role=\"button\" title=\"%s\">",
                   _("Enlarge or shrink"));
    for (gboolean dark = FALSE; dark <= TRUE; dark++) {
        g_autoptr(GBytes) png = render_picture(plot, hr_report_style(chosen, dark), &width, error);
        if (!png)
            return FALSE;
        g_autofree char *text = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
        hr_html_printf(out, "<img class=\"%s\" alt=\"%s\" style=\"--width:%.0fpx\"",
                       dark ? "dark" : "light", _(plot->kind->summary), width);
        g_string_append(g_string_append(out, " src=\"data:image/png;base64,"), text);
        g_string_append(out, "\">");
    }
    g_string_append(out, "</div>\n");
    if (out->len - start <= *room) {
        *room -= out->len - start;
        return TRUE;
    }

    g_autofree char *note = g_strdup_printf(
        _("This picture would make the page too large. “headroom-cli plot %s” draws it."),
        plot->kind->name);
    hr_html_element(g_string_truncate(out, start), "p", "note", note);
    return TRUE;
}
