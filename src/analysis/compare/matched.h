/* The rows of one of the other areas' tables, matched between two runs by name and source location.
 */
#pragma once

#include "analysis/query/area.h"

/* The tables compare-mpi, compare-call-sites and so on. */
HrTable *hr_compare_mpi(const HrQuery *query, GError **error);
HrTable *hr_compare_call_sites(const HrQuery *query, GError **error);
HrTable *hr_compare_computations(const HrQuery *query, GError **error);
HrTable *hr_compare_functions(const HrQuery *query, GError **error);
HrTable *hr_compare_openmp(const HrQuery *query, GError **error);
HrTable *hr_compare_objects(const HrQuery *query, GError **error);

/* The findings that only one of the runs has, and then those of both. */
HrTable *hr_compare_findings(const HrQuery *query, GError **error);
