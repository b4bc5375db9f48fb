/* How well the ranks work together: the tables `efficiency`, `waits` and `messages`, and
 * the findings `load-imbalance`, `late-sender` and `collective-wait`. */
#pragma once

#include "analysis/query/area.h"

/* Appends its HrFinding for the query's selection. */
gboolean hr_mpi_find(const HrQuery *query, GPtrArray *findings, GError **error);

/* The table `efficiency`. */
HrTable *hr_efficiency_table(const HrQuery *query, GError **error);

/* Appends `load-imbalance`, if it is found. */
gboolean hr_efficiency_find(const HrQuery *query, GPtrArray *findings, GError **error);

/* The table `waits`. */
HrTable *hr_waits_table(const HrQuery *query, GError **error);
HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row);

/* Appends `late-sender` and `collective-wait`, if they are found. */
gboolean hr_waits_find(const HrQuery *query, GPtrArray *findings, GError **error);
