/* The tables of the memory metrics, and of what a trace holds. */
#pragma once

#include "analysis/memory/intervals.h"
#include "analysis/memory/series-set.h"
#include "analysis/query/area.h"

/* The table `sockets` or `channels`, for callers that have a row's sums but no series. */
HrTable *hr_rows_table_new(HrRowKind kind);
gsize hr_rows_table_append(HrTable *table, const HrInput *input, const HrRow *row,
                           const HrSums *sums, const HrBestCase *best, gsize intervals,
                           HrSpan window);

/* The tables `facts` and `counters`. */
HrTable *hr_facts_table(const HrQuery *query, GError **error);
HrTable *hr_counters_table(const HrQuery *query, GError **error);
