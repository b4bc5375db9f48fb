/* The tables of the memory metrics, and of what a trace holds. */
#pragma once

#include "analysis/memory/series-set.h"
#include "analysis/memory/totals.h"
#include "analysis/query/area.h"

/* The table `sockets` or `channels`, for callers that total the rows themselves. */
HrTable *hr_rows_table_new(HrRowKind kind);
gsize hr_rows_table_append(HrTable *table, const HrInput *input, const HrRowTotals *totals);

/* The tables `facts` and `counters`. */
HrTable *hr_facts_table(const HrQuery *query, GError **error);
HrTable *hr_counters_table(const HrQuery *query, GError **error);
