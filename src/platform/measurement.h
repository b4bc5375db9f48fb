/* A platform's record of how Headroom measured it, and what follows from that record. */
#pragma once

#include "platform/platform.h"
#include "platform/xml.h"

/* The <measurement> element of a platform file. Reading it adds notices on the curves' faults. */
gboolean hr_measurement_read(const xmlNode *node, HrPlatform *platform, GError **error);
void hr_measurement_put(GString *out, const HrMeasurement *measurement);

/* One sentence on how it was measured, or NULL if Headroom did not. */
char *hr_measurement_describe(const HrPlatform *platform);

/* Adds a notice if Headroom measured it, and nothing shows that the program ran on such a machine.
 * `processor` is the program's, or NULL. */
void hr_measurement_note_fit(const HrPlatform *platform, const char *processor, HrNotices *notices);

/* Whether it was measured, undisturbed, on that memory of a machine with that processor (or NULL).
 */
gboolean hr_measurement_stands_for(const HrPlatform *platform, const char *processor,
                                   HrMemoryKind memory);

/* Of those in `library` that do, the most thorough and then the newest, borrowed; or NULL. */
HrPlatform *hr_platforms_measured_on(const GPtrArray *library, const char *processor,
                                     HrMemoryKind memory);
