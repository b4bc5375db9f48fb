/* Two runs side by side: the query's run is A, and its other run is B. A selection applies to both,
 * each on its own clock. */
#pragma once

#include "analysis/area.h"

extern const HrArea hr_compare_area;

/* The query for A or, with its runs swapped, for B; the caller frees it. It has that run's own
 * placement, or none unless both runs have one. Fails with HR_ERROR_USAGE without a second run. */
HrQuery *hr_compare_side(const HrQuery *query, gboolean second, GError **error);

/* Says so if a placement is left unused for that reason. */
void hr_compare_explain_placement(const HrQuery *query, HrNotices *notices);

/* "A: NAME" or "B: NAME". */
char *hr_compare_label(const HrQuery *query, gboolean second);
