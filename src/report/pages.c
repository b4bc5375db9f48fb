/* Lays out text on pages, and turns them when they are full. */
#include "report/pages.h"

#include "report/text.h"

#define LINE_SPACING 1.1

void hr_pages_turn(HrPages *pages)
{
    double y = HR_PAGE_HEIGHT - HR_PAGE_MARGIN + 12;
    g_autofree char *number = g_strdup_printf("%u", pages->number++);
    hr_set_colour(pages->cr, pages->style.muted);
    hr_draw_text(pages->cr, &pages->style, HR_PAGE_MARGIN, y, 0.9 * HR_BODY_WIDTH, HR_TEXT_SMALL,
                 pages->footer);
    hr_draw_text(pages->cr, &pages->style, HR_PAGE_WIDTH - HR_PAGE_MARGIN, y, 0,
                 HR_TEXT_SMALL | HR_TEXT_RIGHT, number);
    cairo_show_page(pages->cr);
    pages->y = HR_PAGE_MARGIN;
}

gboolean hr_pages_need(HrPages *pages, double height)
{
    gboolean full = pages->y + height > HR_BODY_BOTTOM && pages->y > HR_PAGE_MARGIN;
    if (full)
        hr_pages_turn(pages);
    return full;
}

/* Messages keep their line breaks, as some show what to put in a file. */
static PangoLayout *layout_of(const HrPages *pages, double indent, HrTextFlags flags,
                              const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = hr_text_harmless(raw);
    }
    g_autofree char *harmless = g_strjoinv("\n", lines);
    return hr_text_layout(&pages->style, HR_BODY_WIDTH - indent, flags | HR_TEXT_WRAP, harmless);
}

void hr_pages_text(HrPages *pages, double indent, HrColour colour, HrTextFlags flags,
                   const char *text)
{
    g_autoptr(HrTextLayout) layout = layout_of(pages, indent, flags, text);
    for (GSList *line = pango_layout_get_lines_readonly(layout); line; line = line->next) {
        PangoRectangle box;
        pango_layout_line_get_extents(line->data, NULL, &box);
        double height = LINE_SPACING * pango_units_to_double(box.height);
        hr_pages_need(pages, height);
        hr_set_colour(pages->cr, colour);
        cairo_move_to(pages->cr, HR_PAGE_MARGIN + indent, pages->y - pango_units_to_double(box.y));
        pango_cairo_show_layout_line(pages->cr, line->data);
        cairo_new_path(pages->cr);
        pages->y += height;
    }
}

double hr_pages_text_height(const HrPages *pages, double indent, HrTextFlags flags,
                            const char *text)
{
    g_autoptr(HrTextLayout) layout = layout_of(pages, indent, flags, text);
    int height;
    pango_layout_get_size(layout, NULL, &height);
    return LINE_SPACING * pango_units_to_double(height);
}
