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
