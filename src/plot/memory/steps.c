/* Draws a trend's bins as step lines and fills, on whole pixels. */
#include "plot/memory/trend.h"

#include "plot/draw.h"

float hr_bin_total(const HrBin *bin)
{
    return bin->mean[HR_MEAN_READ] + bin->mean[HR_MEAN_WRITE];
}

float hr_bin_peak(const HrBin *bin)
{
    return bin->peak[HR_PEAK_BANDWIDTH];
}

/* The row of pixels that holds a bin's value, or NAN in a gap. */
static double step_y(HrRect area, const HrAxis *axis, const HrBin *bin, HrBinValue value)
{
    if (bin->mean[HR_MEAN_KNOWN] == 0)
        return NAN;
    double y = floor(hr_axis_place(axis, value(bin)));
    return CLAMP(y, area.y, area.y + area.height - 1);
}

/* Rectangles on whole pixels that do not overlap fill many times faster than a line is stroked. */
static void draw_steps(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrBinValue value, HrColour colour, gboolean filled)
{
    guint n = area.width;
    double before = NAN;
    hr_set_colour(cr, colour);
    for (guint start = 0, end = 1; start < n; start = end++) {
        double y = step_y(area, axis, &bins[start], value), x = area.x + start;
        while (end < n && step_y(area, axis, &bins[end], value) == y)
            end++;

        if (!isnan(y))
            cairo_rectangle(cr, x, y, end - start, filled ? area.y + area.height - y : 1);
        if (!filled && fabs(y - before) >= 1)
            cairo_rectangle(cr, x, y < before ? y + 1 : before, 1, fabs(y - before));
        before = y;
    }
    cairo_fill(cr);
}

void hr_draw_step_line(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrBinValue value, HrColour colour)
{
    draw_steps(cr, area, axis, bins, value, colour, FALSE);
}

void hr_draw_step_fill(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrBinValue value, HrColour colour)
{
    draw_steps(cr, area, axis, bins, value, colour, TRUE);
}
