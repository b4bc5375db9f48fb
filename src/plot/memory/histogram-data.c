/* Tallies the selected time into the bars of the bandwidth histogram. */
#include "plot/memory/cover.h"
#include "plot/memory/histogram.h"
#include "plot/memory/rows.h"
#include "plot/times.h"

typedef struct {
    const HrChart *chart;
    HrBars shares[HR_COVER_SHARES];
} Tally;

static void tally_stretch(const HrCovered *stretch, gpointer data)
{
    Tally *tally = data;
    const HrSeries *series = stretch->series;
    const HrBandLimits limits = tally->chart->limits;
    float per_gb = 1 / tally->chart->step, last = tally->chart->n_bars - 1;
    double(*bars)[HR_N_BANDS] = tally->shares[stretch->share];
    for (gsize k = 0; k < stretch->n; k++) {
        gsize i = stretch->first + k;
        float bandwidth = hr_bandwidth_at(series, i);
        HrBand band = hr_band_at(&limits, bandwidth, series->flags[i] & HR_INTERVAL_AT_LIMIT);
        bars[(int)MIN(bandwidth * per_gb, last)][band] += stretch->seconds[k];
    }
}

static void tally_bars(const HrChart *chart, const HrSelection *selection, HrBars bars)
{
    g_autoptr(GArray) spans = hr_selection_spans(selection);
    Tally tally = {chart};
    hr_cover_visit(chart->rows, spans, tally_stretch, &tally);
    for (guint share = 0; share < HR_COVER_SHARES; share++)
        for (guint bar = 0; bar < chart->n_bars; bar++)
            for (HrBand band = 0; band < HR_N_BANDS; band++)
                bars[bar][band] += tally.shares[share][bar][band] / chart->rows->len;
}

static double widest_curve(const HrRun *run, HrMemoryKind memory)
{
    const HrCurveModel *model = memory < HR_CURVED_MEMORIES ? run->models[memory] : NULL;
    double top = 0;
    for (guint i = 0; model && i < model->n_curves; i++)
        top = fmax(top, model->curves[i].max_bandwidth);
    return top * hr_rows_sockets(run);
}

/* The axis holds both runs' peaks and curves, and does not move while a limit is dragged. */
static void choose_bars(HrChart *chart, const HrQuery *query)
{
    double curves = 0;
    for (guint i = 0; i < query->n_runs; i++)
        curves = fmax(curves, widest_curve(query->runs[i].run, chart->memory));
    double top =
        hr_axis_ceiling(fmax(curves, hr_memory_peak(query, chart->memory, HR_METRIC_BANDWIDTH)));
    chart->step = hr_round_step(top / HR_MOST_BARS);
    chart->n_bars = MIN(ceil(top / chart->step - 1e-9), HR_MOST_BARS);
}

static void fill_chart(HrChart *chart, const HrQuery *query)
{
    choose_bars(chart, query);
    tally_bars(chart, query->selection, chart->selected);
    if (query->selection->moments) {
        g_autoptr(HrSelection) around = hr_select_moments(query->selection, NULL);
        tally_bars(chart, around, chart->around);
    }
    for (guint bar = 0; bar < chart->n_bars; bar++)
        chart->tallest = fmax(chart->tallest, fmax(hr_bar_seconds(chart->selected[bar]),
                                                   hr_bar_seconds(chart->around[bar])));
}

double hr_band_seconds(const HrChart *chart, HrBand band)
{
    double seconds = 0;
    for (guint bar = 0; bar < chart->n_bars; bar++)
        seconds += chart->selected[bar][band];
    return seconds;
}

void hr_histogram_free(gpointer data)
{
    HrHistogram *histogram = data;
    for (guint i = 0; i < histogram->n_charts; i++)
        g_ptr_array_unref(histogram->charts[i].rows);
    g_free(histogram);
}

gpointer hr_histogram_prepare(const HrQuery *query, GError **error)
{
    HrBands bands;
    if (!hr_bands_read(query, &bands, error))
        return NULL;

    HrHistogram *histogram = g_new(HrHistogram, 1);
    *histogram = (HrHistogram){query, bands};
    for (HrMemoryKind memory = 0; memory <= HR_MEMORY_LINK; memory++) {
        g_autoptr(GPtrArray) rows =
            hr_rows_of(query->run, HR_ROWS_SOCKETS, memory, query->selection);
        if (rows->len == 0)
            continue;
        HrChart *chart = &histogram->charts[histogram->n_charts++];
        *chart = (HrChart){memory, g_steal_pointer(&rows), bands.limits[memory]};
        fill_chart(chart, query);
    }
    return histogram;
}
