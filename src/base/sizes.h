/* Sizes as people type them. */
#pragma once

#include "base/common.h"

/* Reads bytes from "4096", "200MB", "1.5 GiB" or "16G". KiB, MiB, GiB and TiB are powers of 1024;
 * the others, of 1000. */
gboolean hr_parse_size(const char *text, guint64 *size, GError **error);
