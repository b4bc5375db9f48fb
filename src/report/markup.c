/* Escapes text, and writes tables and pictures as HTML. */
#include "report/markup.h"

#include "plot/export.h"
#include "report/text.h"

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

static const char *column_class(const HrColumn *column)
{
    return column->flags & HR_COLUMN_PROSE  ? "prose"
           : column->type == HR_COLUMN_TEXT ? "text"
                                            : "number";
}

static void append_cell(GString *out, const HrTable *table, gsize row, guint index, guint depth,
                        const HrStyle *style)
{
    const HrColumn *column = &table->columns[index];
    const char *reason = hr_table_reason(table, row, index);
    hr_html_printf(out, "<td class=\"%s%s\"", column_class(column), reason ? " alert" : "");
    if (reason) {
        g_autofree char *harmless = hr_text_harmless(reason);
        hr_html_printf(out, " title=\"%s\"", harmless);
    }
    if (depth > 0)
        g_string_append_printf(out, " style=\"--depth:%u\"", depth);
    g_string_append_c(out, '>');

    if (!isnan(hr_table_shade(table, row, index))) {
        g_autofree char *colour =
            hr_css_colour(hr_stress_colour(style, hr_table_shade(table, row, index)));
        g_string_append_printf(out, "<i style=\"background:%s\"></i>", colour);
    }
    g_autofree char *display = hr_table_display(table, row, index);
    g_autofree char *text = hr_text_harmless(display);
    hr_html_printf(out, "%s</td>", text);
}

void hr_html_table(GString *out, const HrTable *table, const HrStyle *style)
{
    g_string_append(out, "<div class=\"scroll\"><table>\n<thead><tr>");
    for (const HrColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        g_autofree char *heading = hr_column_heading(column);
        if (!(column->flags & HR_COLUMN_DETAIL))
            hr_html_printf(out, "<th class=\"%s\" title=\"%s\">%s</th>", column_class(column),
                           column->help ? _(column->help) : "", heading);
    }
    g_string_append(out, "</tr></thead>\n<tbody>\n");

    for (gsize row = 0; row < table->n_rows; row++) {
        g_string_append(out, "<tr>");
        for (guint i = 0, shown = 0; i < table->n_columns; i++)
            if (!(table->columns[i].flags & HR_COLUMN_DETAIL))
                append_cell(out, table, row, i, shown++ == 0 ? hr_table_info(table, row)->depth : 0,
                            style);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody></table></div>\n");
}

gboolean hr_html_picture(GString *out, const HrPlot *plot, const HrStyle *chosen, GError **error)
{
    g_string_append(out, "<div class=\"picture\" tabindex=\"0\">");
    for (gboolean dark = FALSE; dark <= TRUE; dark++) {
        HrStyle style = hr_report_style(chosen, dark);
        HrCanvas canvas = hr_plot_canvas(plot, &style);
        g_autoptr(GBytes) png = hr_plot_render(plot, &canvas, HR_PICTURE_PNG, error);
        if (!png)
            return FALSE;

        g_autofree char *text = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
        hr_html_printf(out, "<img class=\"%s\" alt=\"%s\" style=\"--width:%.0fpx\"",
                       dark ? "dark" : "light", _(plot->kind->summary), canvas.width);
        g_string_append_printf(out, " src=\"data:image/png;base64,%s\">", text);
    }
    g_string_append(out, "</div>\n");
    return TRUE;
}
