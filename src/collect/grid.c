#include "collect/grid.h"

#include "base/order.h"
#include "platform/curve-model.h"
#include "platform/curve-text.h"

/* Prefetches and directory updates add to what the threads count, and the caches take from it.
 * Past this factor either way, the controllers count something else. */
#define AGREEMENT 1.5

static int compare_figures(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(*(const double *)a, *(const double *)b);
}

/* Of the double at that offset in each sample; NAN if any lacks it. */
static double quantile_at(const HrGridPoint *point, gsize offset, double share)
{
    double figures[HR_GRID_SAMPLES];
    for (guint i = 0; i < point->n; i++) {
        figures[i] = G_STRUCT_MEMBER(double, &point->samples[i], offset);
        if (isnan(figures[i]))
            return NAN;
    }
    qsort(figures, point->n, sizeof *figures, compare_figures);
    return point->n ? figures[lround(share * (point->n - 1))] : NAN;
}

#define QUANTILE(point, field, share) quantile_at(point, offsetof(HrCrewSample, field), share)
#define MEDIAN(point, field) QUANTILE(point, field, 0.5)

/* Work that cannot be seen, as on the host of a virtual machine, only ever adds latency and takes
 * bandwidth. So a point has the figures that this share of its samples beat. */
#define BETTER 0.125

/* Further digits are noise. */
static double to_hundredths(double figure)
{
    return round(100 * figure) / 100;
}

/* Whether, on every curve, what the controllers counted rose as the threads' own count did. */
static gboolean controllers_agree(const HrGrid *grid)
{
    for (guint mix = 0; mix < HR_GRID_MIXES; mix++) {
        const HrGridPoint *idle = grid->points[mix], *full = idle + HR_GRID_LOADS - 1;
        for (const HrGridPoint *point = idle; point <= full; point++)
            if (isnan(MEDIAN(point, counted.gb_s)))
                return FALSE;
        double ratio = (MEDIAN(full, counted.gb_s) - MEDIAN(idle, counted.gb_s)) /
                       (MEDIAN(full, own.gb_s) - MEDIAN(idle, own.gb_s));
        if (!(ratio >= 1 / AGREEMENT && ratio <= AGREEMENT))
            return FALSE;
    }
    return TRUE;
}

static void add_curve(HrPlatform *platform, const HrGridPoint *points)
{
    HrMeasurement *how = &platform->measurement;
    GArray *line = hr_points_new();
    for (const HrGridPoint *point = points; point < points + HR_GRID_LOADS && point->n; point++) {
        double gb_s = how->controllers ? QUANTILE(point, counted.gb_s, 1 - BETTER)
                                       : QUANTILE(point, own.gb_s, 1 - BETTER);
        HrPoint calm = {to_hundredths(gb_s), to_hundredths(QUANTILE(point, latency, BETTER))};
        g_array_append_val(line, calm);
        how->samples = MIN(how->samples, point->n);
        for (guint i = 0; i < point->n; i++)
            how->disturbed |= point->samples[i].disturbed;
    }
    const HrGridPoint *full = &points[HR_GRID_LOADS - 1];
    double reads = how->controllers ? MEDIAN(full, counted.read_percent) : NAN;
    /* It is refused while it has under two points. */
    hr_platform_add_curve(platform, round(isnan(reads) ? MEDIAN(full, own.read_percent) : reads),
                          line, NULL);
}

HrPlatform *hr_grid_platform(const HrGrid *grid)
{
    HrPlatform *platform = hr_platform_new();
    HrMeasurement *how = &platform->measurement;
    const HrGridPoint *first = &grid->points[0][HR_GRID_LOADS - 1];
    platform->measured = TRUE;
    platform->clock_ghz =
        fmin(fmax(to_hundredths(MEDIAN(first, clock_ghz)), HR_MIN_CLOCK_GHZ), HR_MAX_CLOCK_GHZ);
    how->samples = HR_GRID_SAMPLES;
    how->controllers = controllers_agree(grid);
    if (!how->controllers && !isnan(MEDIAN(first, counted.gb_s)))
        hr_notices_add(platform->notices, "controllers-disagree",
                       _("What the memory controllers counted does not follow the load, so the "
                         "curves have Headroom’s own count. “headroom-cli doctor” checks them."));
    for (guint mix = 0; mix < HR_GRID_MIXES; mix++)
        add_curve(platform, grid->points[mix]);
    if (platform->n_curves > 0) {
        g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, FALSE);
        how->knee = model->has_knee;
    }
    return platform;
}
