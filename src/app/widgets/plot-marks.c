/* Draws the hover note, the dragged box and the cursor line. */
#include "app/widgets/plot-view.h"

#include "plot/draw.h"

#define NOTE_WIDTH 420
#define NOTE_PADDING 8
#define NOTE_DISTANCE 14

/* After the point where there is room, otherwise before it. */
static double beside(double point, double size, double limit)
{
    double after = point + NOTE_DISTANCE;
    return round(after + size <= limit ? after : MAX(point - NOTE_DISTANCE - size, 0));
}

void hr_mark_note(cairo_t *cr, const HrCanvas *canvas, double x, double y, const char *text)
{
    const HrStyle *style = canvas->style;
    g_autoptr(HrTextLayout) layout = pango_cairo_create_layout(cr);
    g_autoptr(HrFont) font = pango_font_description_from_string("Sans");
    pango_font_description_set_absolute_size(font, style->font_size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_width(layout, NOTE_WIDTH * PANGO_SCALE);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, text, -1);

    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    if (height + 2 * NOTE_PADDING > canvas->height) {
        g_autoptr(GString) flat = g_string_new(text);
        g_string_replace(flat, "\n", "  ·  ", 0);
        pango_layout_set_text(layout, flat->str, -1);
        pango_layout_set_width(layout, canvas->width / 2 * PANGO_SCALE);
        pango_layout_get_pixel_size(layout, &width, &height);
    }
    HrRect note = {.width = width + 2 * NOTE_PADDING, .height = height + 2 * NOTE_PADDING};
    note.x = beside(x, note.width, canvas->width);
    note.y = beside(y, note.height, canvas->height);

    hr_round_rect(cr, note, NOTE_PADDING / 2.0);
    hr_set_colour_alpha(cr, style->text, 0.92);
    cairo_fill(cr);
    hr_set_colour(cr, style->background);
    cairo_move_to(cr, note.x + NOTE_PADDING, note.y + NOTE_PADDING);
    pango_cairo_show_layout(cr, layout);
}

void hr_mark_box(cairo_t *cr, const HrStyle *style, HrRect box)
{
    cairo_rectangle(cr, round(box.x) + 0.5, round(box.y) + 0.5, round(box.width),
                    round(box.height));
    hr_set_colour_alpha(cr, style->accent, 0.18);
    cairo_fill_preserve(cr);
    hr_set_colour(cr, style->accent);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void hr_mark_cursor(cairo_t *cr, const HrCanvas *canvas, double x)
{
    hr_set_colour_alpha(cr, canvas->style->text, 0.35);
    hr_draw_rule(cr, x, 0, x, canvas->height);
}
