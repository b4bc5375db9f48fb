/* Quantities as people type and read them. */
#pragma once

#include "base/common.h"

/* Reads "1.5s", "20 ms", "300us", "7ns" or "2min". The unit is required, except for 0. */
gboolean hr_parse_time(const char *text, guint64 *time, GError **error);

/* Three significant digits in the unit that suits: "1.61 s", "10.1 ms". */
char *hr_format_time(double nanoseconds);

/* How many decimals people see of a value: the usual number, but a time in seconds keeps two digits
 * however short it is, down to the nanosecond. */
int hr_decimals(double value, const char *unit, int usual);

/* Reads bytes from "4096", "200MB", "1.5 GiB" or "16G". KiB, MiB, GiB and TiB are powers of 1024;
 * the others, of 1000. */
gboolean hr_parse_size(const char *text, guint64 *size, GError **error);
