/* Lays out and draws the entries of a legend. */
#include "plot/legend.h"

#include "plot/draw.h"

#define SCALE_STOPS 8

/* In font sizes. */
#define LINE 1.4
#define MARGIN 0.6
#define GAP 1.1
#define KEY 1.15
#define WIDEST_LABEL 22
#define BAR 6
#define NARROW_BAR 4

HrLegend hr_legend_begin(cairo_t *cr, const HrCanvas *canvas, double left, double top)
{
    double em = canvas->style->font_size;
    left = hr_canvas_is_narrow(canvas) ? MIN(left, MARGIN * em) : left;
    return (HrLegend){cr,   canvas->style,      left, MAX(canvas->width - MARGIN * em, left + em),
                      left, top + LINE * em / 2};
}

double hr_legend_bottom(const HrLegend *legend)
{
    return legend->y + LINE * legend->style->font_size / 2;
}

void hr_legend_break(HrLegend *legend)
{
    if (legend->x > legend->left)
        legend->y += LINE * legend->style->font_size;
    legend->x = legend->left;
}

/* Makes room for an entry, and returns the x at which it starts. */
static double reserve(HrLegend *legend, double width)
{
    if (legend->x + width > legend->right)
        hr_legend_break(legend);
    double x = legend->x;
    legend->x += width + GAP * legend->style->font_size;
    return x;
}

static void put_words(const HrLegend *legend, double x, double room, HrTextFlags flags,
                      HrColour colour, const char *text)
{
    if (!legend->cr)
        return;
    hr_set_colour(legend->cr, colour);
    hr_draw_text(legend->cr, legend->style, x, legend->y, room, flags | HR_TEXT_SMALL, text);
}

/* Words that are too long for any line go on over several. */
static void add_words(HrLegend *legend, HrTextFlags flags, HrColour colour, const char *text)
{
    g_autoptr(HrTextLayout) layout = hr_text_layout(legend->style, legend->right - legend->left,
                                                    flags | HR_TEXT_SMALL | HR_TEXT_WRAP, text);
    for (const GSList *item = pango_layout_get_lines_readonly(layout); item; item = item->next) {
        const PangoLayoutLine *line = item->data;
        g_autofree char *words =
            g_strchomp(g_strndup(pango_layout_get_text(layout) + line->start_index, line->length));
        double x = reserve(legend, hr_text_width(legend->style, flags | HR_TEXT_SMALL, words));
        put_words(legend, x, 0, flags, colour, words);
        if (item->next)
            hr_legend_break(legend);
    }
}

void hr_legend_heading(HrLegend *legend, const char *text)
{
    add_words(legend, HR_TEXT_BOLD, legend->style->text, text);
}

void hr_legend_note(HrLegend *legend, const char *text)
{
    add_words(legend, 0, legend->style->muted, text);
}

void hr_legend_key(HrLegend *legend, HrColour colour, const char *label)
{
    const HrStyle *style = legend->style;
    double em = style->font_size, width = hr_text_width(style, HR_TEXT_SMALL, label);
    double room = MAX(legend->right - legend->left - KEY * em, 1);
    room = MIN(room, MAX(WIDEST_LABEL * em, room / 2));
    double x = reserve(legend, KEY * em + MIN(width, room));
    if (legend->cr) {
        hr_set_colour(legend->cr, colour);
        hr_round_rect(legend->cr, (HrRect){x, legend->y - 0.4 * em, 0.8 * em, 0.8 * em}, 0.15 * em);
        cairo_fill(legend->cr);
    }
    put_words(legend, x + KEY * em, width > room ? room : 0, 0, style->text, label);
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

void hr_legend_scale(HrLegend *legend, HrScale scale, const char *title, const char *low,
                     const char *high)
{
    const HrStyle *style = legend->style;
    double em = style->font_size, gap = 0.35 * em, line = legend->right - legend->left;
    double lead = hr_text_width(style, HR_TEXT_SMALL, title) + 0.6 * em;
    double before = hr_text_width(style, HR_TEXT_SMALL, low) + gap;
    double bar = (line < HR_PLOT_NARROW * em ? NARROW_BAR : BAR) * em;
    double width = before + bar + gap + hr_text_width(style, HR_TEXT_SMALL, high);
    if (lead + width > line) {
        add_words(legend, 0, style->text, title);
        lead = 0;
    }

    double x = reserve(legend, lead + width) + lead;
    if (lead > 0)
        put_words(legend, x - lead, 0, 0, style->text, title);
    put_words(legend, x, 0, 0, style->muted, low);
    if (legend->cr)
        draw_bar(legend->cr, style, (HrRect){x + before, legend->y - 0.35 * em, bar, 0.7 * em},
                 scale);
    put_words(legend, x + before + bar + gap, 0, 0, style->muted, high);
}

void hr_legend_stress(HrLegend *legend)
{
    hr_legend_scale(legend, hr_stress_colour, _("Stress"), "0", "1");
}

double hr_draw_key(cairo_t *cr, const HrStyle *style, double x, double y, HrColour colour,
                   const char *label)
{
    HrLegend legend = {cr, style, x, HR_FARTHEST, x, y};
    hr_legend_key(&legend, colour, label);
    return legend.x;
}
