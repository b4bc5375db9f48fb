/* The tables `objects` and `accesses`. */
#pragma once

#include "analysis/area.h"

HrTable *hr_objects_table(const HrQuery *query, GError **error);

/* Grouped as the option `group-by` says; by default, by object and then function. */
HrTable *hr_accesses_table(const HrQuery *query, GError **error);

/* A thread's rank, or a band's times; NULL for other rows. */
HrSelection *hr_accesses_select(const HrQuery *query, const HrTable *table, gsize row);
