/* Collects Extrae's address samples and allocations during a scan. */
#pragma once

#include "analysis/objects/accesses.h"

typedef struct HrExtraeCollector HrExtraeCollector;

/* NULL if the labels show no address samples. */
HrExtraeCollector *hr_extrae_collect(const HrTrace *trace, HrScan *scan);
void hr_extrae_collector_free(HrExtraeCollector *collector);

/* After the scan. The caller owns the result, and must free the collector next. */
HrAccesses *hr_extrae_finish(HrExtraeCollector *collector, const HrRecording *recording);
