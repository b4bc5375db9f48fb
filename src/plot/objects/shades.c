/* Colours and names samples by what served them, and draws the heading with their key. */
#include "plot/objects/shades.h"

#include "plot/axis.h"
#include "plot/draw.h"

/* In font sizes. */
#define LINE 1.7

guint hr_shade_of(const HrContext *context)
{
    if (context->flags & HR_ACCESS_LOAD)
        return context->level + 1;
    return context->flags & HR_ACCESS_STORE ? HR_SHADE_STORE : HR_SHADE_OTHER;
}

/* Caches are cool, and what lies beyond them is warm. */
HrColour hr_shade_colour(const HrStyle *style, guint shade)
{
    static const HrColour levels[HR_N_LEVELS] = {
        HR_RGB(0x9ed3f0), HR_RGB(0x4fc0a0), HR_RGB(0x4a9bdc), HR_RGB(0x2468b0), HR_RGB(0xcc79a7),
        HR_RGB(0xe69f00), HR_RGB(0xd03a10), HR_RGB(0x8c3b1e), HR_RGB(0x8a5cc7),
    };
    if (shade == HR_SHADE_STORE)
        return hr_colour_mix(style->background, style->muted, 0.7);
    return shade == HR_SHADE_OTHER ? style->accent : levels[shade - 1];
}

const char *hr_shade_name(guint shade)
{
    if (shade == HR_SHADE_STORE)
        return _("Store");
    return shade == HR_SHADE_OTHER ? _("Other") : hr_level_name(shade - 1);
}

HrRect hr_draw_object_heading(cairo_t *cr, const HrCanvas *canvas, const char *heading,
                              guint shades)
{
    const HrStyle *style = canvas->style;
    double line = LINE * style->font_size, left = style->font_size;
    if (cr) {
        hr_set_colour(cr, style->text);
        hr_draw_text(cr, style, left, 0.6 * line, canvas->width - 2 * left, HR_TEXT_BOLD, heading);
    }
    HrLegend legend = hr_legend_begin(cr, canvas, left, 1.2 * line);
    for (guint shade = 0; shade < HR_N_SHADES; shade++)
        if (shades & 1u << shade)
            hr_legend_key(&legend, hr_shade_colour(style, shade), hr_shade_name(shade));
    return hr_axes_below(canvas, &legend);
}
