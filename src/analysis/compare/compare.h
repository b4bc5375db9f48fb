/* The tables of a comparison. The area's list has them too, each for a comparison of its own. */
#pragma once

#include "analysis/compare/comparison.h"

/* One row, whose `text` has a line on which run is faster and by how much, and one on why. */
HrTable *hr_compare_verdict(HrComparison *comparison, GError **error);

/* The figures of both runs, or of the only one. Without `all`, it leaves out those that are
 * unknown, and a worst socket's that are the mean again. */
HrTable *hr_compare_figures(HrComparison *comparison, gboolean all, GError **error);

/* The budget, the code in one grouping, or the objects, with the largest change first. */
HrTable *hr_compare_part(HrComparison *comparison, HrSummaryPart part, GError **error);

/* The findings that either run reports, with their sizes in both: new ones first. */
HrTable *hr_compare_findings(HrComparison *comparison, GError **error);

/* Measures such a part, and fails with HR_ERROR_MISSING unless both runs have it. */
gboolean hr_compare_require(HrComparison *comparison, HrSummaryPart part, GError **error);

/* Adds the runs' names to the headings "A" and "B". */
void hr_compare_name_columns(const HrComparison *comparison, HrTable *table);

/* The mean seconds that a thread spent on an entry: in one iteration if that is the basis, and
 * otherwise in all. 0 for NULL. */
double hr_compare_seconds(const HrComparison *comparison, guint side, const HrEntry *entry);

/* What people call a category of the budget, by its name. Translated. */
const char *hr_compare_category_title(const char *name);
