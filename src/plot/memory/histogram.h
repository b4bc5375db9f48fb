/* What the bandwidth histogram shows: a chart for each memory, and one for the links. */
#pragma once

#include "analysis/memory/bands.h"
#include "plot/plot.h"

#define HR_MOST_BARS 100

typedef double HrBars[HR_MOST_BARS][HR_N_BANDS]; /* seconds */

/* Times are means over the rows, so that they add up to the time that was measured. */
typedef struct {
    HrMemoryKind memory;
    GPtrArray *rows;
    HrBandLimits limits;
    guint n_bars;
    double step;
    HrBars selected;
    HrBars around; /* the selection without its moments */
    double tallest;
} HrChart;

typedef struct {
    const HrQuery *query;
    HrBands bands;
    HrChart charts[HR_MEMORY_LINK + 1];
    guint n_charts;
} HrHistogram;

static inline double hr_bar_seconds(const double *bands)
{
    return bands[HR_BAND_LOW] + bands[HR_BAND_MEDIUM] + bands[HR_BAND_HIGH];
}

/* Of the selection. */
double hr_band_seconds(const HrChart *chart, HrBand band);

gpointer hr_histogram_prepare(const HrQuery *query, GError **error);
void hr_histogram_free(gpointer histogram);

extern const HrPlotKind hr_histogram_plot;
