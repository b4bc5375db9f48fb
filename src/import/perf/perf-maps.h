/* Names the object at a sampled address. perf does that for page faults only, so this follows what
 * each process has mapped, and looks addresses up in the symbols of the mapped files. */
#pragma once

#include "base/notices.h"
#include "import/perf/perf-line.h"
#include "model/accesses.h"

typedef struct HrPerfMaps HrPerfMaps;

/* `path` is the text that is being read. Objects and blocks are added to `accesses`. */
HrPerfMaps *hr_perf_maps_new(const char *path, HrAccesses *accesses);
void hr_perf_maps_free(HrPerfMaps *maps);

/* Records and samples must be given in perf's order. FALSE if the record is malformed. */
gboolean hr_perf_maps_take(HrPerfMaps *maps, const char *record);

/* Returns the sample's object, and sets `*block` if that is a variable of known extent. */
guint32 hr_perf_maps_find(HrPerfMaps *maps, const HrPerfLine *sample, guint32 *block);

/* Says which objects could not be named, and why. */
void hr_perf_maps_add_notices(const HrPerfMaps *maps, const char *path, HrNotices *notices);
