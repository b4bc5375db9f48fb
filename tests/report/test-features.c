/* Declared needs tell the truth: a table or plot is made exactly when its needs are met. */
#include "support/support.h"
#include "support/toy.h"

#include "analysis/scope/needs.h"

#define PLATFORM "xeon-5218-ddr4"

/* Returns the names of those that were made, each between spaces. */
static char *make_all(const HrQuery *query)
{
    GString *made = g_string_new(" ");
    for (const HrFeature *feature = hr_features(); feature->name; feature++) {
        g_autoptr(GError) lack = NULL, error = NULL;
        gboolean met = hr_query_require(query, feature->needs, &lack);
        g_autoptr(HrTable) table =
            feature->table ? hr_table_build(feature->table, query, &error) : NULL;
        g_autoptr(HrPlot) plot = feature->plot ? hr_plot_new(feature->plot, query, &error) : NULL;
        if (met && error)
            g_error("%s has its needs met, but fails: %s", feature->name, error->message);
        g_assert_true(table || plot ? met : error != NULL);
        if (met) {
            g_string_append_printf(made, "%s ", feature->name);
        } else {
            g_assert_cmpstr(error->message, ==, lack->message);
        }
    }
    return g_string_free(made, FALSE);
}

/* With and without a platform; alone, and then with a second run and a target. */
static void check(const char *path, const char *present, const char *absent)
{
    for (guint i = 0; i < 4; i++) {
        g_test_message("%s a platform, %u runs", i % 2 ? "with" : "without", 1 + i / 2);
        g_autoptr(HrQuery) query = test_query(path, i % 2 ? PLATFORM : NULL);
        if (i / 2) {
            hr_query_put_run(query, 1, query->run, NULL);
            test_set(query, "on", "xeon-6146-ddr4");
        }
        g_autofree char *made = make_all(query);
        assert_contains(made, present);
        g_assert_null(strstr(made, absent));
    }
}

static void test_omitted_rows_are_the_last(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrQuery) brief = hr_query_copy(query);
    brief->most_rows = 2;
    guint n_cut = 0;
    for (const HrFeature *feature = hr_features(); feature->name; feature++) {
        g_autoptr(HrTable) whole =
            feature->table ? hr_table_build(feature->table, query, NULL) : NULL;
        g_autoptr(HrTable) start = whole ? hr_table_build(feature->table, brief, NULL) : NULL;
        if (!whole)
            continue;
        g_assert_cmpuint(start->n_rows + start->n_omitted, ==, whole->n_rows);
        g_assert_cmpuint(start->n_rows, >=, MIN(whole->n_rows, 2));
        n_cut += start->n_omitted > 0;
        for (gsize i = 0; i < MIN(whole->n_rows, 2) * whole->n_columns; i++) {
            g_autofree char *a =
                hr_table_display(whole, i / whole->n_columns, i % whole->n_columns);
            g_autofree char *b =
                hr_table_display(start, i / whole->n_columns, i % whole->n_columns);
            g_assert_cmpstr(a, ==, b);
        }
    }
    g_assert_cmpuint(n_cut, >=, 3);
}

static void test_only_counters(void)
{
    g_autofree char *path =
        test_write_trace("t",
                         TOY_HEADER "2:2:2:1:1:0:46000000:0:46000001:0\n"
                                    "2:2:2:1:1:6400:46000000:3000:46000001:100\n",
                         toy_labels, NULL);
    check(path, " sockets ", " mpi ");
}

static void test_only_mpi(void)
{
    g_autofree char *path = test_write_trace(
        "t",
        "#Paraver (d):900_ns:1(1):1:1(1:1)\n"
        "2:1:1:1:1:100:50000002:8\n2:1:1:1:1:300:50000002:0\n",
        "EVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n8 MPI_Barrier\n0 Outside MPI\n", NULL);
    check(path, " mpi ", " sockets ");
}

static void test_perf_text(void)
{
    g_autofree char *path = test_write(
        "perf.txt", "7/7 1.001: 4000 grid 668800842 |OP LOAD|LVL L3 hit|SNP HitM|TLB L1 or L2 "
                    "hit|LCK No|BLK  N/A 90 401136 f\n");
    check(path, " objects ", " sockets ");
}

TEST_CASES
{
    g_test_add_func("/features/only-counters", test_only_counters);
    g_test_add_func("/features/only-mpi", test_only_mpi);
    g_test_add_func("/features/perf-text", test_perf_text);
    g_test_add_func("/features/omitted-rows", test_omitted_rows_are_the_last);
}
