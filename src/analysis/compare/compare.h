/* Two runs side by side: the query's run is A, and its other run is B. A selection applies to both,
 * each on its own clock. */
#pragma once

#include "analysis/area.h"

extern const HrArea hr_compare_area;

/* The query with its runs swapped, for the caller to free. Fails with HR_ERROR_USAGE without a
 * second run. */
HrQuery *hr_compare_other(const HrQuery *query, GError **error);

/* "A: NAME" or "B: NAME". */
char *hr_compare_label(const HrQuery *query, gboolean second);
