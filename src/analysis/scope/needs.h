/* Whether a query has what a table or plot needs. That one test decides what is built, what a
 * report holds, what the wizard lists and what the user is told to record. */
#pragma once

#include "analysis/memory/series-set.h"
#include "analysis/query/area.h"

/* Fails with HR_ERROR_MISSING, saying how to record it, for what a run lacks; with HR_ERROR_CHOICE
 * for a platform; and with HR_ERROR_USAGE for a second run, a study or a target. With a second run
 * among the needs, all runs must meet the rest. */
gboolean hr_query_require(const HrQuery *query, HrNeeds needs, GError **error);

HrTable *hr_table_build(const HrTableKind *kind, const HrQuery *query, GError **error);
