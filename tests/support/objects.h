/* What the tests of memory objects share. */
#pragma once

#include "analysis/query/area.h"
#include "analysis/query/finding.h"

/* Opens a trace or perf's text with every analysis, on a platform if `platform` is not NULL. */
HrQuery *objects_open(const char *path, const char *platform);

HrTable *objects_table(const HrQuery *query, const char *name);

/* The first row of that name, which must exist. */
gsize objects_row(const HrTable *table, const char *name);

/* The objects area's HrFinding. */
GPtrArray *objects_findings(const HrQuery *query);

#define assert_figure(table, name, column, expected)                                               \
    assert_near(hr_table_number(table, objects_row(table, name), column), expected, 1e-6)
