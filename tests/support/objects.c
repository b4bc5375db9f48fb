#include "objects.h"

#include "analysis/objects/objects.h"

HrSampleOptions objects_small_sample(guint seed, HrSampleProblem planted)
{
    return (HrSampleOptions){.seed = seed,
                             .nodes = 1 + seed % 2,
                             .ranks = 1 + seed % 3,
                             .threads = 2 + seed % 5,
                             .steps = 2,
                             .addresses = (guint64)800 * (1 + seed % 2) * (2 + seed % 5),
                             .problems = planted,
                             .new_labels = seed % 4 > 1};
}

gsize objects_row(const HrTable *table, const char *name)
{
    for (gsize row = 0; row < table->n_rows; row++)
        if (g_strcmp0(hr_table_cell(table, row, 0).text, name) == 0)
            return row;
    g_error("“%s” has no row “%s”", table->title, name);
}

GPtrArray *objects_findings(const HrQuery *query)
{
    GPtrArray *findings = hr_findings_new();
    g_assert_true(hr_objects_find(query, findings, NULL));
    return findings;
}
