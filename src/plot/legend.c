/* Draws colour keys and scales. */
#include "plot/draw.h"

#define SCALE_STOPS 8

/* Returns the x after it. */
static double put_words(cairo_t *cr, const HrStyle *style, double x, double y, HrColour colour,
                        const char *text)
{
    if (!cr)
        return x + hr_text_width(style, HR_TEXT_SMALL, text);
    hr_set_colour(cr, colour);
    return x + hr_draw_text(cr, style, x, y, 0, HR_TEXT_SMALL, text);
}

double hr_draw_key(cairo_t *cr, const HrStyle *style, double x, double y, HrColour colour,
                   const char *label)
{
    double em = style->font_size;
    if (cr) {
        hr_set_colour(cr, colour);
        hr_round_rect(cr, (HrRect){x, y - 0.4 * em, 0.8 * em, 0.8 * em}, 0.15 * em);
        cairo_fill(cr);
    }
    return put_words(cr, style, x + 1.15 * em, y, style->text, label) + 1.1 * em;
}

static void draw_bar(cairo_t *cr, const HrStyle *style, HrRect bar, HrScale scale)
{
    cairo_pattern_t *gradient = cairo_pattern_create_linear(bar.x, 0, bar.x + bar.width, 0);
    for (guint i = 0; i <= SCALE_STOPS; i++) {
        double place = (double)i / SCALE_STOPS;
        HrColour colour = scale(style, place);
        cairo_pattern_add_color_stop_rgb(gradient, place, colour.red, colour.green, colour.blue);
    }
    cairo_set_source(cr, gradient);
    hr_round_rect(cr, bar, bar.height / 4);
    cairo_fill(cr);
    cairo_pattern_destroy(gradient);
}

double hr_draw_scale(cairo_t *cr, const HrStyle *style, double x, double y, HrScale scale,
                     const char *title, const char *low, const char *high)
{
    double em = style->font_size;
    x = put_words(cr, style, x, y, style->text, title) + 0.6 * em;
    x = put_words(cr, style, x, y, style->muted, low) + 0.35 * em;
    HrRect bar = {x, y - 0.35 * em, 6 * em, 0.7 * em};
    if (cr)
        draw_bar(cr, style, bar, scale);
    return put_words(cr, style, x + bar.width + 0.35 * em, y, style->muted, high) + 1.6 * em;
}

double hr_draw_stress_scale(cairo_t *cr, const HrStyle *style, double x, double y)
{
    return hr_draw_scale(cr, style, x, y, hr_stress_colour, _("Stress"), "0", "1");
}
