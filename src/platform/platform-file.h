/* Headroom's own platform file, as docs/platforms.md describes it. */
#pragma once

#include "platform/platform.h"

/* Leaves `id` and `spec` to the caller. `name` is what messages call the text. */
HrPlatform *hr_platform_parse(const char *text, const char *name, GError **error);

/* Every point is written exactly. */
char *hr_platform_to_text(const HrPlatform *platform);
