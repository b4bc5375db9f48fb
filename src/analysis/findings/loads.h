/* The selected sockets in order of how near they are to their limit. The verdict is about the
 * first, and the plot `sockets` shows them all. */
#pragma once

#include "analysis/memory/series-set.h"

typedef struct {
    const HrSeries *series;
    HrSums sums;     /* over the selected time */
    double pressure; /* what orders them; below 0 if it cannot be judged */
    gboolean silent; /* its counters read zero throughout the run */
} HrSocketLoad;

/* The HrSocketLoad of each that has readings in the selection. Those that are often at their limit
 * come first, then those with the least headroom, and then those that cannot be judged, by
 * bandwidth. */
GArray *hr_socket_loads(const HrQuery *query);

/* The share of the time that was saturated or at the cores' limit. */
static inline double hr_share_at_limit(const HrSums *sums)
{
    return (sums->saturated_seconds + sums->core_limit_seconds) / sums->seconds;
}

static inline double hr_headroom_percent(const HrSums *sums)
{
    return 100 * sums->headroom_gb / sums->limit_gb;
}
