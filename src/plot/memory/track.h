/* Several rows' metrics over time, reduced to columns that keep the means and the peaks. */
#pragma once

#include "analysis/query.h"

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
} HrSlice;

typedef struct HrTrack HrTrack;

/* Over some of the run's sockets, or links, with one kind of memory. NULL if there are none. */
HrTrack *hr_track_new(HrRun *run, GPtrArray *rows);
HrTrack *hr_track_ref(HrTrack *track);
void hr_track_unref(HrTrack *track);

/* Its HrSeries. */
const GPtrArray *hr_track_rows(const HrTrack *track);

/* Its one row's label, or "Mean of 8 sockets". */
char *hr_track_name(const HrTrack *track);

/* from..to in n equal slices, in time that does not grow with the trace. Where that holds very many
 * intervals, a slice may take in a 65,536th of the run beyond its ends. */
HrSlice *hr_track_slices(const HrTrack *track, double from, double to, guint n);

/* The exact totals of all its rows. */
HrSums hr_track_sums(const HrTrack *track, guint64 from, guint64 to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTrack, hr_track_unref)
