/* What each row adds up to within a selection. */
#pragma once

#include "analysis/memory/intervals.h"
#include "analysis/query/query.h"

/* Start it zeroed, but for `row`. */
typedef struct {
    const HrRow *row;
    HrSums sums;
    HrBestCase best;
    gsize intervals;
    HrSpan window;      /* from the first one's start to the last one's end */
    gboolean is_silent; /* it reads zero throughout the run; only hr_query_totals() tells */
} HrRowTotals;

/* Intervals come in time order. */
void hr_row_totals_add(HrRowTotals *totals, const HrInterval *interval, const HrMetrics *metrics);

/* The HrRowTotals of the selected sockets or channels that have values in the run; fewer once the
 * query is cancelled. Without `in_full`, they may lack their best cases and their number of
 * intervals. */
GArray *hr_query_totals(const HrQuery *query, HrRowKind kind, gboolean in_full);
