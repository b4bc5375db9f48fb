/* Low, Medium and High bandwidth. The limits are a query option, so that the histogram and every
 * table grouped by band agree. */
#pragma once

#include "analysis/memory/series-set.h"

typedef enum {
    HR_BAND_LOW,
    HR_BAND_MEDIUM,
    HR_BAND_HIGH,
    HR_N_BANDS,
} HrBand;

/* Where Medium and High start, in GB/s of one socket's memory or link. */
typedef struct {
    double medium, high;
    /* High is the saturated intervals, whose start depends on their share of writes; `high` is then
     * where it starts for the run's own share. */
    gboolean saturation;
    gboolean core_limit; /* that limit is the cores', since the curves have no knee */
} HrBandLimits;

typedef struct {
    HrBandLimits limits[HR_MEMORY_LINK + 1]; /* by HrMemoryKind */
} HrBands;

/* The options "bands", "hbm-bands" and "link-bands", each "MEDIUM" or "MEDIUM,HIGH", by
 * HrMemoryKind. */
extern const HrOption hr_band_options[];

/* By default High starts at saturation, or without curves at 70% of hr_memory_peak(), and Medium at
 * half of that. The defaults do not depend on the selection. */
gboolean hr_bands_read(const HrQuery *query, HrBands *bands, GError **error);

/* The highest value on any socket's memory or link of that kind, in either of the query's runs,
 * whatever is selected; NAN if there is none. */
double hr_memory_peak(const HrQuery *query, HrMemoryKind memory, HrMetric metric);

/* Translated. */
const char *hr_band_name(HrBand band);

static inline HrBand hr_band_at(const HrBandLimits *limits, float bandwidth, gboolean saturated)
{
    if (limits->saturation ? saturated : bandwidth >= limits->high)
        return HR_BAND_HIGH;
    return bandwidth >= limits->medium ? HR_BAND_MEDIUM : HR_BAND_LOW;
}

/* The band of an interval, not a gap, of a socket's or link's series. */
static inline HrBand hr_band_of(const HrBands *bands, const HrSeries *series, gsize interval)
{
    return hr_band_at(&bands->limits[series->row.memory],
                      series->read[interval] + series->write[interval],
                      series->flags[interval] & HR_INTERVAL_AT_LIMIT);
}

/* The times at which any of those series is in the band, as joined HrSpan. */
GArray *hr_band_moments(const HrBands *bands, const GPtrArray *series, HrBand band);
