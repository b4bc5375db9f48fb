/* What the tests of memory objects share. */
#pragma once

#include "analysis/query/finding.h"
#include "support.h"

/* A sample with addresses, whose shape varies with the seed. */
HrSampleOptions objects_small_sample(guint seed, HrSampleProblem planted);

/* The first row of that name, which must exist. */
gsize objects_row(const HrTable *table, const char *name);

/* The objects area's HrFinding. */
GPtrArray *objects_findings(const HrQuery *query);

#define assert_figure(table, name, column, expected)                                               \
    assert_near(hr_table_number(table, objects_row(table, name), column), expected, 1e-6)
