/* The loaded latencies that Intel's Memory Latency Checker prints. */
#pragma once

#include "platform/curve-text.h"

gboolean hr_mlc_is(const char *text);

/* Appends a curve, in GB/s and ns, for each run in the text. MLC loads all sockets at once, so its
 * bandwidth is divided by `sockets`. With 0, the text must tell how many there are, or else it is
 * an HR_ERROR_CHOICE. What was assumed goes into the platform's notices. */
gboolean hr_curves_from_mlc(GArray *curves, const char *text, const char *name, guint sockets,
                            HrPlatform *platform, GError **error);
