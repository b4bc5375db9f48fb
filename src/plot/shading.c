/* Finds the range of a run's stress, and colours values within a range. */
#include "plot/shading.h"

#include "plot/axis.h"
#include "plot/memory/rows.h"

#define SAMPLES 16384

/* A scale that spanned less than this, or than this share of its top, would show noise. */
#define NARROWEST 0.05
#define NARROWEST_SHARE 0.25

/* In place of a memory whose bandwidth is wanted: the stress of all. */
#define STRESS HR_CURVED_MEMORIES

HrShading hr_shading_fit(double low, double high)
{
    low = MIN(low, high * (1 - NARROWEST_SHARE));
    high = MAX(high, low + NARROWEST);
    double step = hr_round_step((high - low) / 12);
    return (HrShading){hr_amount_colour, floor(low / step + 1e-6) * step,
                       ceil(high / step - 1e-6) * step};
}

HrShading hr_shading_asked(const HrQuery *query, HrShading otherwise)
{
    const HrLimits *limits = hr_options_value(query->options, "colour-range");
    return limits ? (HrShading){hr_amount_colour, limits->low, limits->high} : otherwise;
}

static int compare_floats(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(*(const float *)a, *(const float *)b);
}

/* From moments spread evenly over the rows and the run. It is upside down if nothing is known. */
static gpointer find_range(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    HrRun *run = (HrRun *)from;
    const GPtrArray *rows = hr_run_series(run, number / (STRESS + 1));
    guint memory = number % (STRESS + 1);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
    for (guint64 k = 0; rows->len > 0 && k < SAMPLES; k++) {
        const HrSeries *series = rows->pdata[k * rows->len / SAMPLES];
        guint64 time = ldexp((double)(k * HR_GOLDEN), -64) * (double)run->recording->end;
        gsize i = hr_series_find(series, time);
        if (i == series->n || series->time[i] > time || hr_is_gap(series, i))
            continue;
        float value = memory == STRESS ? series->stress[i] : hr_bandwidth_at(series, i);
        if (memory == STRESS ? !isnan(value) : series->row.memory == memory)
            g_array_append_val(values, value);
    }
    g_array_sort(values, compare_floats);
    guint outliers = values->len * HR_SHADING_OUTLIERS;
    HrRange range = {INFINITY, -INFINITY};
    if (values->len > 0)
        range = (HrRange){g_array_index(values, float, outliers),
                          g_array_index(values, float, values->len - 1 - outliers)};
    return g_memdup2(&range, sizeof range);
}

static double peak_stress(HrRun *run, HrRowKind kind)
{
    const GPtrArray *rows = hr_run_series(run, kind);
    HrSums sums = {0};
    for (guint i = 0; i < rows->len; i++)
        if (((const HrSeries *)rows->pdata[i])->row.model)
            hr_series_sum(rows->pdata[i], 0, HR_TIME_END, &sums);
    return hr_sums_peak(&sums, HR_METRIC_STRESS);
}

static HrRange range_of(const HrQuery *query, guint memory)
{
    static const HrCached cached = {find_range, g_free};
    HrRange all = {INFINITY, -INFINITY};
    for (guint i = 0; i < query->n_runs; i++) {
        HrRun *run = query->runs[i].run;
        const HrRange *range = hr_cache_get(
            run->cache, &cached, hr_rows_asked(query) * (STRESS + 1) + memory, run, NULL, NULL);
        all = (HrRange){MIN(all.from, range->from), MAX(all.to, range->to)};
    }
    return all;
}

HrShading hr_bandwidth_shading(const HrQuery *query, HrMemoryKind memory)
{
    HrRange all = range_of(query, memory);
    return hr_shading_asked(query, all.from <= all.to ? hr_shading_fit(all.from, all.to)
                                                      : hr_shading_fit(0, 1));
}

HrShading hr_stress_shading(const HrQuery *query)
{
    const HrShading usual = {hr_stress_colour, 0, 1};
    HrRange all = range_of(query, STRESS);
    double peak = 0;
    for (guint i = 0; i < query->n_runs; i++)
        peak = fmax(peak, peak_stress(query->runs[i].run, hr_rows_asked(query)));
    gboolean calm = all.from <= all.to && all.to < HR_WARNING_STRESS;
    HrShading shading = hr_shading_asked(query, calm ? hr_shading_fit(all.from, all.to) : usual);
    if (shading.high <= HR_WARNING_STRESS)
        shading.scale = hr_calm_colour;
    shading.warns = shading.high <= HR_WARNING_STRESS && peak >= HR_WARNING_STRESS;
    return shading.low == 0 && shading.high == 1 ? usual : shading;
}

HrColour hr_shading_colour(const HrShading *shading, const HrStyle *style, double value)
{
    if (shading->warns && value >= HR_WARNING_STRESS)
        return hr_stress_colour(style, value);
    return shading->scale(style, (value - shading->low) / (shading->high - shading->low));
}

void hr_legend_shading(HrLegend *legend, const HrShading *shading, const char *title,
                       const char *unit)
{
    g_autofree char *low = g_strdup_printf("%.4g", shading->low);
    g_autofree char *high = g_strdup_printf("%.4g%s", shading->high, unit);
    hr_legend_scale(legend, shading->scale, title, low, high);
    g_autofree char *warning = g_strdup_printf(_("%g or more"), HR_WARNING_STRESS);
    if (shading->warns)
        hr_legend_key(legend, hr_stress_colour(legend->style, (1 + HR_WARNING_STRESS) / 2),
                      warning);
}
