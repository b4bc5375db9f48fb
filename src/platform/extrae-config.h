/* Helping a user to record memory counters with Extrae. */
#pragma once

#include "platform/platform.h"

/* The counters that Extrae should read on that platform. Fails with HR_ERROR_MISSING, saying what
 * to do, where Extrae has no known name for them. */
GStrv hr_extrae_counters(const HrPlatform *platform, GError **error);

/* Writes `output`: a copy of the extrae.xml at `input` whose <uncore> section reads those
 * counters, and whose <merge> is on. `input` is never replaced. */
gboolean hr_extrae_config_write(const char *input, const char *output, const HrPlatform *platform,
                                GError **error);
