/* Paints each column's shares as pixels, mixing the colours of those that meet in one. */
#include "plot/budget/columns.h"

#include "plot/draw.h"
#include "plot/times.h"

/* A note has room for so many categories, of at least this share. */
#define MOST_DESCRIBED 3
#define LEAST_DESCRIBED 0.005

static void column_shares(const HrHistory *history, const HrAxis *axis, double x, double *shares)
{
    hr_history_shares(history, hr_axis_value(axis, floor(x)), hr_axis_value(axis, floor(x) + 1),
                      shares);
}

/* The colour of a column between two heights, which go from 0 to 1. */
static HrColour colour_between(const HrStyle *style, const double *shares, double low, double high)
{
    HrColour colour = style->background;
    double bottom = 0, mixed = 0;
    for (HrSpent category = 0; category < HR_N_SPENT; bottom += shares[category++]) {
        double part = fmin(bottom + shares[category], high) - fmax(bottom, low);
        if (part <= 0)
            continue;
        mixed += part;
        colour = hr_colour_mix(colour, hr_spent_colour(style, category), part / mixed);
    }
    return colour;
}

void hr_draw_budget_columns(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *axis,
                            const HrHistory *history)
{
    guint columns = area.width, rows = area.height;
    g_autofree guint32 *pixels = g_new(guint32, (gsize)columns * rows);
    for (guint column = 0; column < columns; column++) {
        double shares[HR_N_SPENT];
        column_shares(history, axis, area.x + column, shares);
        for (guint row = 0; row < rows; row++)
            pixels[(gsize)(rows - 1 - row) * columns + column] = hr_colour_pixel(
                colour_between(style, shares, (double)row / rows, (row + 1.0) / rows));
    }
    hr_draw_pixels(cr, area, pixels, columns, rows);
}

char *hr_describe_budget_column(const HrHistory *history, const HrAxis *axis, double x)
{
    double shares[HR_N_SPENT];
    column_shares(history, axis, x, shares);
    g_autofree char *moment =
        hr_format_moment(hr_time_at(axis, x), (axis->to - axis->from) / (axis->end - axis->start));
    GString *text = g_string_new(moment);
    for (guint i = 0; i < MOST_DESCRIBED; i++) {
        HrSpent largest = 0;
        for (HrSpent category = 0; category < HR_N_SPENT; category++)
            largest = shares[category] > shares[largest] ? category : largest;
        if (shares[largest] < LEAST_DESCRIBED)
            break;
        g_string_append_printf(text, "%s%s %.0f%%", i == 0 ? "\n" : " · ",
                               _(hr_categories[largest].title), 100 * shares[largest]);
        shares[largest] = 0;
    }
    return g_string_free(text, FALSE);
}
