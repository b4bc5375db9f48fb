/* Expands summary figures into curves, by monotone interpolation. */
#include "platform/summary.h"

#define PERCENT_STEP 2
#define SEGMENTS 40 /* puts a point on each given load */
#define LAST (HR_SUMMARY_LOADS - 1)

static const double loads[HR_SUMMARY_LOADS] = {0, 0.5, 0.75, 0.9, 1};

/* The three-point estimate at an end, held back where it would overshoot. */
static double end_slope(double width, double next_width, double chord, double next_chord)
{
    double slope = ((2 * width + next_width) * chord - width * next_chord) / (width + next_width);
    return CLAMP(slope, 0, 3 * chord);
}

/* Fritsch and Butland's slopes, for latencies that never fall. */
static void monotone_slopes(const double *latency, double *slopes)
{
    double width[LAST], chord[LAST];
    for (guint i = 0; i < LAST; i++) {
        width[i] = loads[i + 1] - loads[i];
        chord[i] = (latency[i + 1] - latency[i]) / width[i];
    }
    for (guint i = 1; i < LAST; i++) {
        double before = 2 * width[i] + width[i - 1], after = width[i] + 2 * width[i - 1];
        gboolean flat = chord[i - 1] <= 0 || chord[i] <= 0;
        slopes[i] = flat ? 0 : (before + after) / (before / chord[i - 1] + after / chord[i]);
    }
    slopes[0] = end_slope(width[0], width[1], chord[0], chord[1]);
    slopes[LAST] = end_slope(width[LAST - 1], width[LAST - 2], chord[LAST - 1], chord[LAST - 2]);
}

static double latency_at(const double *latency, const double *slopes, double load)
{
    guint i = 0;
    while (i + 1 < LAST && load > loads[i + 1])
        i++;
    double width = loads[i + 1] - loads[i];
    double t = (load - loads[i]) / width, rest = 1 - t;
    return latency[i] + (latency[i + 1] - latency[i]) * t * t * (3 - 2 * t) +
           width * t * rest * (slopes[i] * rest - slopes[i + 1] * t);
}

static gboolean add_between(HrPlatform *platform, const HrSummary *low, const HrSummary *high,
                            double read_percent, GError **error)
{
    double span = high->read_percent - low->read_percent;
    double share = span > 0 ? (read_percent - low->read_percent) / span : 0;
    double peak = low->peak + share * (high->peak - low->peak);
    double latency[HR_SUMMARY_LOADS], slopes[HR_SUMMARY_LOADS];
    for (guint i = 0; i < HR_SUMMARY_LOADS; i++)
        latency[i] = low->latency[i] + share * (high->latency[i] - low->latency[i]);
    monotone_slopes(latency, slopes);

    GArray *points = g_array_sized_new(FALSE, FALSE, sizeof(HrPoint), SEGMENTS + 1);
    for (guint i = 0; i <= SEGMENTS; i++) {
        double load = (double)i / SEGMENTS;
        HrPoint point = {load * peak, latency_at(latency, slopes, load)};
        g_array_append_val(points, point);
    }
    return hr_platform_add_curve(platform, read_percent, points, error);
}

static int compare_summaries(gconstpointer a, gconstpointer b)
{
    double left = ((const HrSummary *)a)->read_percent,
           right = ((const HrSummary *)b)->read_percent;
    return (left > right) - (left < right);
}

gboolean hr_summary_expand(GArray *summaries, HrPlatform *platform, GError **error)
{
    g_array_sort(summaries, compare_summaries);
    const HrSummary *low = (const HrSummary *)summaries->data, *last = low + summaries->len - 1;
    for (; low < last; low++) {
        if (!add_between(platform, low, low, low->read_percent, error))
            return FALSE;
        int percent = ((int)low->read_percent / PERCENT_STEP + 1) * PERCENT_STEP;
        for (; percent < low[1].read_percent; percent += PERCENT_STEP)
            if (!add_between(platform, low, low + 1, percent, error))
                return FALSE;
    }
    return add_between(platform, last, last, last->read_percent, error);
}
