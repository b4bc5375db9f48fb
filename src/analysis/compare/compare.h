/* Two runs side by side: the query's first run is A, and its second B. */
#pragma once

#include "analysis/scope/needs.h"

extern const HrArea hr_compare_area;

/* The query for A or, with its runs swapped, for B; the caller frees it. It has that run's own
 * placement, or none unless both runs have one.  */
HrQuery *hr_compare_side(const HrQuery *query, gboolean second);

/* Says so if a placement is left unused for that reason. */
void hr_compare_explain_placement(const HrQuery *query, HrNotices *notices);

/* "A: NAME" or "B: NAME". */
char *hr_compare_label(const HrQuery *query, gboolean second);
