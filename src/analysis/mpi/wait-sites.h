/* Waiting time by call site: the table `waits`, and its findings. */
#pragma once

#include "analysis/query/area.h"

HrTable *hr_waits_table(const HrQuery *query, GError **error);
HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row);

/* Appends `late-sender` and `collective-wait`, if they are found. */
gboolean hr_waits_find(const HrQuery *query, GPtrArray *findings, GError **error);
