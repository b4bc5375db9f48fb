/* From a row's readings to its intervals, and from an interval to its metrics.
 * docs/reference/metrics.md gives the rules. */
#pragma once

#include "analysis/memory/rows.h"

typedef struct {
    guint64 from, to;
    double read, write;   /* GB/s */
    double reads, writes; /* counts per nanosecond */
} HrInterval;

typedef struct HrIntervalInput HrIntervalInput;

/* What a row lost or overstepped, for the notices. */
typedef struct {
    guint64 garbage_readings;
    const HrCounter *garbage_counter;             /* the first that had any */
    guint64 covered, gaps, past_curve, far_ratio; /* nanoseconds */
} HrRowTally;

typedef struct {
    guint n_inputs;
    HrIntervalInput *inputs;
    const HrRow *row;
    guint64 time, end;
    HrRowTally tally; /* the cursor fills in its garbage and gaps */
} HrIntervalCursor;

void hr_intervals_start(HrIntervalCursor *cursor, const HrRowPlan *plan);
void hr_intervals_clear(HrIntervalCursor *cursor);

/* A good capacity: so many stay in the cache. */
#define HR_INTERVAL_BATCH 64

/* Gives up to `capacity` more intervals with values, and returns how many. One that does not start
 * where the last ended follows a gap. */
gsize hr_intervals_next(HrIntervalCursor *cursor, HrInterval *intervals, gsize capacity);

/* No fewer than the row's intervals and gaps together. */
gsize hr_intervals_bound(const HrRowPlan *plan);

typedef struct {
    double write_percent;
    double latency, stress; /* NAN without curves */
    guint curve;
    HrIntervalFlags flags;
} HrMetrics;

HrMetrics hr_interval_metrics(const HrRow *row, const HrInterval *interval);

/* For a row whose share of writes is unknown: what the most favourable share gives, as integrals
 * over time like those of HrSums. Start it zeroed. */
typedef struct {
    double latency, stress, limited_seconds;
} HrBestCase;

void hr_best_case_add(HrBestCase *best, const HrRow *row, double bandwidth, double seconds);
/* Over the joined spans. It stays zero for a row with a share of writes, or without curves. */
HrBestCase hr_series_best_case(const HrSeries *series, const GArray *spans);

static inline void hr_tally_add(HrRowTally *tally, const HrInterval *interval,
                                HrIntervalFlags flags)
{
    guint64 length = interval->to - interval->from;
    tally->covered += length;
    tally->past_curve += flags & HR_INTERVAL_PAST_CURVE ? length : 0;
    tally->far_ratio += flags & HR_INTERVAL_FAR_RATIO ? length : 0;
}

/* Turns the tallies of all the plans' rows into notices. */
void hr_tallies_report(const GPtrArray *plans, const HrRowTally *tallies, HrNotices *notices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrIntervalCursor, hr_intervals_clear)
