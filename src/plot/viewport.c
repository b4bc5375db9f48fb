/* Zooms and pans ranges, keeping them within the whole. */
#include "plot/viewport.h"

/* A microsecond of an hour, and still far above the rounding of a double. */
#define SHORTEST_RANGE 1e-10

gboolean hr_viewport_is_all(const HrViewport *viewport)
{
    return viewport->x.from <= 0 && viewport->x.to >= 1 && viewport->y.from <= 0 &&
           viewport->y.to >= 1;
}

static HrRange placed(double from, double length)
{
    length = CLAMP(length, SHORTEST_RANGE, 1);
    from = CLAMP(from, 0, 1 - length);
    return (HrRange){from, MIN(from + length, 1)};
}

HrRange hr_range_zoom(HrRange range, double factor, double place)
{
    place = CLAMP(place, 0, 1);
    double length = MAX((range.to - range.from) / factor, SHORTEST_RANGE);
    return placed(hr_range_at(range, place) - place * length, length);
}

HrRange hr_range_pan(HrRange range, double lengths)
{
    return placed(hr_range_at(range, lengths), range.to - range.from);
}

HrRange hr_range_part(HrRange range, double a, double b)
{
    double from = hr_range_at(range, CLAMP(MIN(a, b), 0, 1));
    return placed(from, hr_range_at(range, CLAMP(MAX(a, b), 0, 1)) - from);
}
