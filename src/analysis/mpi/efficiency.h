/* The POP efficiencies, from each thread's useful time. */
#pragma once

#include "analysis/query/area.h"

/* The tables `efficiency` and `ranks`. */
HrTable *hr_efficiency_table(const HrQuery *query, GError **error);
HrTable *hr_ranks_table(const HrQuery *query, GError **error);
HrSelection *hr_ranks_select(const HrQuery *query, const HrTable *table, gsize row);

/* Appends `load-imbalance`, if it is found. */
gboolean hr_efficiency_find(const HrQuery *query, GPtrArray *findings, GError **error);
