/* How well the ranks work together: the tables `efficiency`, `waits`, `messages` and `ranks`, and
 * the findings `load-imbalance`, `late-sender` and `collective-wait`. */
#pragma once

#include "analysis/query/area.h"

extern const HrArea hr_mpi_area;

/* Appends its HrFinding for the query's selection. */
gboolean hr_mpi_find(const HrQuery *query, GPtrArray *findings, GError **error);
