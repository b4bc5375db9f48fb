/* Two runs side by side: the query's first run is A, and its second B. */
#pragma once

#include "analysis/query/area.h"
#include "analysis/scope/needs.h"

/* The query for A or, with its runs swapped, for B; the caller frees it. It has that run's own
 * placement, or none unless both runs have one.  */
HrQuery *hr_compare_side(const HrQuery *query, gboolean second);

/* Says so if a placement is left unused for that reason. */
void hr_compare_explain_placement(const HrQuery *query, HrNotices *notices);

/* "A: NAME" or "B: NAME". */
char *hr_compare_label(const HrQuery *query, gboolean second);

/* The tables compare-mpi and so on: another area's rows, matched by name and source location. */
HrTable *hr_compare_mpi(const HrQuery *query, GError **error);
HrTable *hr_compare_call_sites(const HrQuery *query, GError **error);
HrTable *hr_compare_computations(const HrQuery *query, GError **error);
HrTable *hr_compare_functions(const HrQuery *query, GError **error);
HrTable *hr_compare_openmp(const HrQuery *query, GError **error);
HrTable *hr_compare_objects(const HrQuery *query, GError **error);

/* The findings that only one of the runs has, and then those of both. */
HrTable *hr_compare_findings(const HrQuery *query, GError **error);
