/* The default styles and the colour scales. */
#include "plot/style.h"

#include "analysis/budget/pieces.h"

HrStyle hr_style_default(gboolean dark)
{
    static const HrStyle light_style = {
        .background = HR_RGB(0xffffff),
        .text = HR_RGB(0x24292f),
        .muted = HR_RGB(0x6a737d),
        .grid = HR_RGB(0xe6e9ec),
        .accent = HR_RGB(0x1c71d8),
        .alert = HR_RGB(0xc01c28),
        .read = HR_RGB(0x1c8fd8),
        .write = HR_RGB(0xe66100),
        .total = HR_RGB(0x3d4752),
        .latency = HR_RGB(0x9141ac),
    };
    static const HrStyle dark_style = {
        .background = HR_RGB(0x232629),
        .text = HR_RGB(0xeceff1),
        .muted = HR_RGB(0x9fa8b1),
        .grid = HR_RGB(0x383d42),
        .accent = HR_RGB(0x62a0ea),
        .alert = HR_RGB(0xff7b72),
        .read = HR_RGB(0x56b4e9),
        .write = HR_RGB(0xffa348),
        .total = HR_RGB(0xd5dbe1),
        .latency = HR_RGB(0xdc8add),
    };

    HrStyle style = dark ? dark_style : light_style;
    style.dark = dark;
    style.font_size = 13;
    style.opacity = 0.8;
    return style;
}

HrColour hr_colour_mix(HrColour from, HrColour to, double share)
{
    return (HrColour){from.red + (to.red - from.red) * share,
                      from.green + (to.green - from.green) * share,
                      from.blue + (to.blue - from.blue) * share};
}

static HrColour along(const HrStyle *style, const HrColour stops[3], double value)
{
    if (isnan(value))
        return style->muted;
    double place = 2 * CLAMP(value, 0, 1);
    return place < 1 ? hr_colour_mix(stops[0], stops[1], place)
                     : hr_colour_mix(stops[1], stops[2], place - 1);
}

HrColour hr_stress_colour(const HrStyle *style, double stress)
{
    static const HrColour stops[][3] = {
        [HR_PALETTE_TRAFFIC] = {HR_RGB(0x1fa055), HR_RGB(0xf6d32d), HR_RGB(0xd81b24)},
        [HR_PALETTE_COLOUR_BLIND] = {HR_RGB(0x3a8fd6), HR_RGB(0xf0d98c), HR_RGB(0xb34700)},
    };
    return along(style, stops[style->palette], stress);
}

HrColour hr_calm_colour(const HrStyle *style, double share)
{
    static const HrColour light[] = {HR_RGB(0xe2f4e0), HR_RGB(0x4cb46c), HR_RGB(0x06441f)};
    static const HrColour dark[] = {HR_RGB(0x24402f), HR_RGB(0x2c9c58), HR_RGB(0xd4f7d9)};
    return style->palette == HR_PALETTE_COLOUR_BLIND
               ? hr_amount_colour(style, share)
               : along(style, style->dark ? dark : light, share);
}

HrColour hr_amount_colour(const HrStyle *style, double share)
{
    static const HrColour light[] = {HR_RGB(0xdeebf7), HR_RGB(0x4f9bd5), HR_RGB(0x0a2f6b)};
    static const HrColour dark[] = {HR_RGB(0x283a52), HR_RGB(0x3f88d4), HR_RGB(0xd6ecff)};
    return along(style, style->dark ? dark : light, share);
}

HrColour hr_category_colour(const HrStyle *style, guint index)
{
    /* The first seven are Okabe and Ito's. */
    static const HrColour colours[HR_N_CATEGORIES] = {
        HR_RGB(0x0072b2), HR_RGB(0xe69f00), HR_RGB(0x009e73), HR_RGB(0xcc79a7),
        HR_RGB(0x56b4e9), HR_RGB(0xd55e00), HR_RGB(0xf0e442), HR_RGB(0x7a68b5),
    };
    return hr_colour_mix(colours[index % HR_N_CATEGORIES], style->text, style->dark ? 0.12 : 0);
}

/* Computing is calm, waits in MPI are warm, and what is not judged is grey. */
HrColour hr_spent_colour(const HrStyle *style, guint category)
{
    static const HrColour colours[HR_N_SPENT][2] = {
        [HR_SPENT_COMPUTING] = {HR_RGB(0x8dbbe6), HR_RGB(0x3f6f9f)},
        [HR_SPENT_LATE_SENDER] = {HR_RGB(0xd9480f), HR_RGB(0xf0642d)},
        [HR_SPENT_COLLECTIVE_WAIT] = {HR_RGB(0xf2a313), HR_RGB(0xf5ad2e)},
        [HR_SPENT_LATE_RECEIVER] = {HR_RGB(0x80391a), HR_RGB(0xb5835a)},
        [HR_SPENT_TRANSFER] = {HR_RGB(0x5b47a8), HR_RGB(0xb3a2f0)},
        [HR_SPENT_IO] = {HR_RGB(0x009e73), HR_RGB(0x2ec29a)},
        [HR_SPENT_BARRIER_WAIT] = {HR_RGB(0xe077ae), HR_RGB(0xee94c3)},
        [HR_SPENT_LOCK_WAIT] = {HR_RGB(0xa3134f), HR_RGB(0xd6336c)},
        [HR_SPENT_SERIAL] = {HR_RGB(0xecdc6b), HR_RGB(0xe6dc82)},
        [HR_SPENT_RUNTIME] = {HR_RGB(0x14596b), HR_RGB(0x7fd6e6)},
        [HR_SPENT_OTHER] = {HR_RGB(0x7d868f), HR_RGB(0x949ca4)},
        [HR_SPENT_START_UP] = {HR_RGB(0xc6ccd2), HR_RGB(0x596068)},
        [HR_SPENT_NOT_TRACED] = {HR_RGB(0xe6e9ec), HR_RGB(0x383d42)},
    };
    return colours[category][style->dark != FALSE];
}

HrColour hr_colour_ink(HrColour fill)
{
    double lightness = 0.299 * fill.red + 0.587 * fill.green + 0.114 * fill.blue;

    /* This lightness is below that of every green and blue of the stress scale, so that they all
     * get the same colour of text. */
    return lightness > 0.42 ? (HrColour){0, 0, 0} : (HrColour){1, 1, 1};
}

guint32 hr_colour_pixel(HrColour colour)
{
    return 0xff000000u | lround(colour.red * 255) << 16 | lround(colour.green * 255) << 8 |
           lround(colour.blue * 255);
}

void hr_scale_ramp(HrScale scale, const HrStyle *style, guint32 *pixels)
{
    for (guint i = 0; i < HR_RAMP_STEPS; i++)
        pixels[i] = hr_colour_pixel(scale(style, i / (HR_RAMP_STEPS - 1.0)));
}
