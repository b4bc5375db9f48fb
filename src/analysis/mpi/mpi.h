/* What the ranks wait for and send each other: the tables `waits` and `messages`. */
#pragma once

#include "analysis/query/area.h"

HrTable *hr_waits_table(const HrQuery *query, GError **error);
HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row);
