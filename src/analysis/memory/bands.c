/* Reads the bands' limits or derives them from the peak, and finds the times in each band. */
#include "analysis/memory/bands.h"

#define HIGH_SHARE_OF_PEAK 0.7

/* The value is an HrBandLimits, whose `high` is NAN if it is not given. */
static gpointer parse_limits(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    double limits[2] = {NAN, NAN};
    gboolean valid = parts[0] != NULL;
    for (guint i = 0; valid && parts[i]; i++) {
        char *end = NULL;
        limits[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        valid = end != parts[i] && !*end && limits[i] >= 0 && isfinite(limits[i]);
    }
    if (valid)
        return g_memdup2(&(HrBandLimits){limits[0], limits[1]}, sizeof(HrBandLimits));
    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” does not give the limits of the bandwidth bands. Give the GB/s at which the "
              "Medium and High bands start, as in 30,80."),
            text);
    return NULL;
}

#define BANDS_OPTION(name, help)                                                                   \
    {                                                                                              \
        name, "MEDIUM[,HIGH]", help, .parse = parse_limits, .free = g_free                         \
    }

const HrOption hr_band_options[] = {
    [HR_MEMORY_DDR] =
        BANDS_OPTION("bands", N_("Where Medium and High bandwidth start, in GB/s per socket")),
    [HR_MEMORY_HBM] = BANDS_OPTION("hbm-bands", N_("The same for high-bandwidth memory")),
    [HR_MEMORY_LINK] = BANDS_OPTION("link-bands", N_("The same for links between sockets")),
    {NULL},
};

static HrSums memory_sums(HrRun *run, HrMemoryKind memory)
{
    const GPtrArray *all =
        hr_run_series(run, memory == HR_MEMORY_LINK ? HR_ROWS_LINKS : HR_ROWS_SOCKETS);
    HrSums sums = {0};
    for (guint i = 0; i < all->len; i++) {
        const HrSeries *series = all->pdata[i];
        if (series->row.memory == memory)
            hr_series_sum(series, 0, HR_TIME_END, &sums);
    }
    return sums;
}

double hr_memory_peak(const HrQuery *query, HrMemoryKind memory, HrMetric metric)
{
    double peak = NAN;
    for (guint i = 0; i < query->n_runs; i++) {
        HrSums sums = memory_sums(query->runs[i].run, memory);
        peak = fmax(peak, hr_sums_peak(&sums, metric));
    }
    return peak;
}

static HrBandLimits default_limits(const HrQuery *query, HrMemoryKind memory)
{
    HrRun *run = query->run;
    HrSums sums = memory_sums(run, memory);
    if (sums.seconds == 0)
        return (HrBandLimits){0.5, 1};

    const HrCurveModel *model = memory < HR_CURVED_MEMORIES ? run->models[memory] : NULL;
    double high = HIGH_SHARE_OF_PEAK * hr_memory_peak(query, memory, HR_METRIC_BANDWIDTH);
    if (model)
        high = hr_rows_sockets(run) *
               model->curves[hr_curve_model_nearest(model, 100 - hr_sums_write_percent(&sums))]
                   .saturation;
    high = high > 0 ? high : 1;
    return (HrBandLimits){high / 2, high, model != NULL, model && !model->has_knee};
}

static gboolean band_limits_read(const HrQuery *query, HrMemoryKind memory, HrBandLimits *limits,
                                 GError **error)
{
    *limits = default_limits(query, memory);
    const char *option = hr_band_options[memory].name;
    const HrBandLimits *given = hr_options_value(query->options, option);
    if (given)
        *limits = isnan(given->high)
                      ? (HrBandLimits){given->medium, limits->high, limits->saturation}
                      : *given;
    return limits->medium <= limits->high ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("--%s starts Medium at %g GB/s, which is above High at %g GB/s. Give two "
                     "rising limits, as in 30,80."),
                   option, limits->medium, limits->high);
}

gboolean hr_bands_read(const HrQuery *query, HrBands *bands, GError **error)
{
    for (HrMemoryKind memory = 0; memory < G_N_ELEMENTS(bands->limits); memory++)
        if (!band_limits_read(query, memory, &bands->limits[memory], error))
            return FALSE;
    return TRUE;
}

const char *hr_band_name(HrBand band)
{
    static const char *const names[HR_N_BANDS] = {N_("Low"), N_("Medium"), N_("High")};
    return _(names[band]);
}

typedef struct {
    const HrBands *bands;
    HrBand band;
} Wanted;

static gboolean is_in_band(const HrSeries *series, gsize interval, gpointer data)
{
    const Wanted *wanted = data;
    return !(series->flags[interval] & HR_INTERVAL_GAP) &&
           hr_band_of(wanted->bands, series, interval) == wanted->band;
}

GArray *hr_band_moments(const HrBands *bands, const GPtrArray *series, HrBand band)
{
    return hr_series_moments(series, is_in_band, &(Wanted){bands, band});
}
