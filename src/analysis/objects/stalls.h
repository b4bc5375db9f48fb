/* Memory Bound and its parts, from the cores' stall counters. */
#pragma once

#include "analysis/area.h"

typedef struct HrStalls HrStalls;

/* NULL if the labels show no such counters. */
HrStalls *hr_stalls_collect(const HrTrace *trace, HrScan *scan);
void hr_stalls_free(HrStalls *stalls);

/* `stalls` may be NULL, and then the error names the counters to record. */
HrTable *hr_memory_bound_table(const HrQuery *query, const HrStalls *stalls, GError **error);
