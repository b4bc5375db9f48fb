/* Several rows' metrics over time, reduced to columns that keep the means and the peaks. */
#pragma once

#include "analysis/memory/series-set.h"
#include "plot/axis.h"

typedef enum {
    HR_MEAN_KNOWN, /* how many rows have values, on average; 0 in a gap */
    HR_MEAN_READ,
    HR_MEAN_WRITE,
    HR_MEAN_LATENCY,
    HR_N_MEANS,
} HrMean;

typedef enum {
    HR_PEAK_BANDWIDTH,
    HR_PEAK_LATENCY,
    HR_PEAK_STRESS,
    HR_N_PEAKS = 4, /* one spare makes a vector of them */
} HrPeak;

/* Means are per row, over the time that is known. Peaks are of any one row, and below 0 where
 * there is none. */
typedef struct {
    float mean[HR_N_MEANS];
    float peak[HR_N_PEAKS];
} HrBin;

typedef struct HrTrend HrTrend;

/* Over some of the run's sockets, or links, with one kind of memory. NULL if there are none. */
HrTrend *hr_trend_new(HrRun *run, GPtrArray *rows);
/* What stands in for a run without memory counters: its nodes' own reads. Otherwise NULL. */
HrTrend *hr_trend_of_own_reads(const HrQuery *query);
HrTrend *hr_trend_ref(HrTrend *trend);
void hr_trend_unref(HrTrend *trend);

/* Its HrSeries. */
const GPtrArray *hr_trend_rows(const HrTrend *trend);

/* Its one row's label, or "Mean of 8 sockets". */
char *hr_trend_name(const HrTrend *trend);

/* from..to in n equal bins, in time that does not grow with the trace. Where that holds very many
 * intervals, a bin may take in a 65,536th of the run beyond its ends. */
HrBin *hr_trend_bins(const HrTrend *trend, double from, double to, guint n);

/* The highest bandwidth of any row. */
double hr_trend_peak(const HrTrend *trend);

/* The exact totals of all its rows. */
HrSums hr_trend_sums(const HrTrend *trend, guint64 from, guint64 to);

/* A trend's bins drawn as steps, one column of the area each, with nothing in the gaps. */
typedef float (*HrBinValue)(const HrBin *bin);

float hr_bin_total(const HrBin *bin);
float hr_bin_peak(const HrBin *bin);

void hr_draw_step_line(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrBinValue value, HrColour colour);
void hr_draw_step_fill(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrBinValue value, HrColour colour);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTrend, hr_trend_unref)
