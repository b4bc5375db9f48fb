/* A family of curves modelled through a few summary figures. */
#pragma once

#include "platform/platform.h"

/* Latency is given unloaded, and at 50%, 75%, 90% and 100% of the peak bandwidth. */
#define HR_SUMMARY_LOADS 5

typedef struct {
    double read_percent, peak;
    double latency[HR_SUMMARY_LOADS];
} HrSummary;

/* Adds curves from the lowest read percentage of `summaries` (HrSummary, at least one, sorted
 * here) to the highest. The figures are interpolated linearly between read percentages, and the
 * latency with a monotone cubic between loads. */
gboolean hr_summary_expand(GArray *summaries, HrPlatform *platform, GError **error);
