/* A table of which only the first rows are asked for starts as the whole one does. */
#include "support/support.h"

#include "analysis/code/code.h"
#include "report/table-format.h"

#define SITES 400
#define CALLS 100000 /* which make more computations than get a whole tally each */
#define ROWS 3

static char *describe_start(HrTable *table)
{
    hr_table_truncate(table, ROWS);
    GString *text = g_string_new(NULL);
    hr_table_format(table, HR_FORMAT_CSV, text);
    for (gsize row = 0; row < table->n_rows; row++)
        g_string_append_printf(text, "key %" G_GUINT64_FORMAT "\n", hr_table_info(table, row)->key);
    g_string_append_printf(text, "%zu more", table->n_omitted);
    return g_string_free(text, FALSE);
}

static void check(HrQuery *query, HrTable *(*build)(const HrQuery *query, GError **error))
{
    g_autoptr(HrTable) whole = build(query, NULL);
    query->most_rows = ROWS;
    g_autoptr(HrTable) start = build(query, NULL);
    query->most_rows = 0;
    g_autofree char *expected = describe_start(whole), *found = describe_start(start);
    g_assert_cmpstr(found, ==, expected);
}

static void test_every_table(void)
{
    g_autoptr(HrQuery) query = test_demo();
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->table && hr_query_require(query, feature->needs, NULL))
            check(query, feature->table->build);
}

static char *write_random_calls(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) prv =
        g_string_new("#Paraver (01/01/2027 at 00:00):1000000000_ns:1(1):1:1(1:1),0\n");
    for (guint i = 0, time = 0; i < CALLS; i++) {
        guint begin = time + g_rand_int_range(random, 1, 1000);
        guint site = g_rand_int_range(random, 0, SITES);
        g_string_append_printf(
            prv,
            "1:1:1:1:1:%u:%u:1\n2:1:1:1:1:%u:50000001:1:70000001:%u:80000001:%u\n"
            "2:1:1:1:1:%u:50000001:0\n",
            time, begin, begin, site / 10 + 3, site + 3, begin + 10);
        time = begin + 10;
    }
    g_autoptr(GString) pcf = g_string_new("EVENT_TYPE\n9 50000001 MPI\nVALUES\n1 MPI_Isend\n\n"
                                          "EVENT_TYPE\n0 70000001 Caller\nVALUES\n");
    for (guint i = 0; i < SITES / 10; i++)
        g_string_append_printf(pcf, "%u f%u\n", i + 3, i);
    g_string_append(pcf, "\nEVENT_TYPE\n0 80000001 Line\nVALUES\n");
    for (guint i = 0; i < SITES; i++)
        g_string_append_printf(pcf, "%u %u (a.c, a.out)\n", i + 3, i + 1);
    return test_write_trace("synthetic", prv->str, pcf->str, NULL);
}

static void test_many_computations(void)
{
    g_autofree char *path = write_random_calls();
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(HrScope) scope = hr_scope_new(query, NULL);
    g_autoptr(HrGroups) few =
        hr_groups_costliest(scope, hr_groups_get(query->run, HR_BY_COMPUTATION), NULL, TRUE, ROWS);
    g_assert_nonnull(few);
    g_assert_cmpuint(few->n_groups, <, 100);

    check(query, hr_table_kind_find("computations", NULL)->build);
    check(query, hr_hot_spots_table);
}

TEST_CASES
{
    g_test_add_func("/short-tables/every-table", test_every_table);
    g_test_add_func("/short-tables/many-computations", test_many_computations);
}
