/* Which data is to blame: the area of address samples and stall counters. */
#pragma once

#include "analysis/scope/scope.h"

extern const HrArea hr_objects_area;
/* The options `object` and `case`, which the area's plots take. */
extern const HrOption hr_object_choice_options[];

/* Appends its HrFinding for the query's selection. */
gboolean hr_objects_find(const HrQuery *query, GPtrArray *findings, GError **error);

/* Its tables. `accesses` is grouped as the option `group-by` says, and its evidence is a thread's
 * rank or a band's times. */
HrTable *hr_objects_table(const HrQuery *query, GError **error);
HrTable *hr_accesses_table(const HrQuery *query, GError **error);
HrSelection *hr_accesses_select(const HrQuery *query, const HrTable *table, gsize row);
HrTable *hr_fast_memory_table(const HrQuery *query, GError **error);
HrTable *hr_memory_bound_table(const HrQuery *query, GError **error);

/* The set of a file's lines (GUINT_TO_POINTER) that have objects: the selected samples were taken
 * there, or fell on something allocated there. The option `line` lists them. */
GHashTable *hr_lines_with_objects(const HrQuery *query, const char *file, GError **error);
