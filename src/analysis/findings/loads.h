/* The selected sockets in order of how near they are to their limit. The verdict is about the
 * first, and the plot `sockets` shows them all. */
#pragma once

#include "analysis/memory/ratios.h"
#include "analysis/memory/series-set.h"

/* One step of that order, which the dashboard's script follows too. The largest product of a figure
 * and `sign` comes first, and an unknown one last. Figures under `least` count as equal. */
typedef struct {
    HrRatio ratio;
    double sign, least;
} HrLoadKey;

#define HR_LOAD_KEYS 3
extern const HrLoadKey hr_load_keys[HR_LOAD_KEYS];

typedef struct {
    const HrSeries *series;
    HrSums sums;     /* over the selected time */
    gboolean silent; /* its counters read zero throughout the run */
} HrSocketLoad;

/* The HrSocketLoad of each that has readings in the selection. Those that are often at their limit
 * come first, then those with the least headroom, and then those that cannot be judged, by
 * bandwidth. */
GArray *hr_socket_loads(const HrQuery *query);

/* The share of the time that was saturated or at the cores' limit. */
static inline double hr_share_at_limit(const HrSums *sums)
{
    return hr_sums_ratio(sums, HR_RATIO_AT_LIMIT) / 100;
}

static inline double hr_headroom_percent(const HrSums *sums)
{
    return hr_sums_ratio(sums, HR_RATIO_HEADROOM);
}
