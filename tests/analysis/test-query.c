/* Selections, and queries of several runs. */
#include "support/support.h"
#include "support/toy.h"

static void test_selection(void)
{
    g_autoptr(GArray) set = hr_selection_parse_set("7, 2-3,3", NULL);
    g_assert_cmpmem(set->data, set->len * sizeof(guint), ((guint[]){2, 3, 7}), 3 * sizeof(guint));
    g_assert_null(hr_selection_parse_set("3-2", NULL));

    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    g_array_append_vals(moments, (HrSpan[]){{30, 40}, {0, 10}, {10, 20}, {25, 25}, {50, 60}}, 5);
    hr_spans_join(moments);
    g_autoptr(GArray) spans = hr_selection_spans(&(HrSelection){5, 35, moments});
    g_assert_cmpmem(spans->data, spans->len * sizeof(HrSpan), ((HrSpan[]){{5, 20}, {30, 35}}),
                    2 * sizeof(HrSpan));
}

static double bandwidth(const HrQuery *query)
{
    g_autoptr(HrTable) table = test_table(query, "sockets");
    return hr_table_number(table, 0, "bandwidth_gb_s");
}

/* Run i reads 10 × (i + 1) GB/s. The placement is true of one run, and the sources of all. */
static void test_three_runs(void)
{
    static const char *const placements[] = {"block", "cyclic", "1"};
    g_autoptr(HrQuery) query = NULL;
    for (guint i = 0; i < 3; i++) {
        g_autofree char *prv = g_strdup_printf(
            TOY_HEADER "2:2:2:1:1:0:46000000:0\n2:2:2:1:1:6400:46000000:%u\n", 1000 * (i + 1));
        g_autoptr(HrRun) run = toy_run(prv, NULL);
        if (query)
            hr_query_put_run(query, i, run, NULL);
        else
            query = hr_query_new_full(run);
        g_assert_null(hr_options_text(query->runs[i].options, "placement"));
        g_assert_true(hr_options_set(query->runs[i].options, "placement", placements[i], NULL));
    }
    test_set(query, "sources", "/src");
    g_assert_cmpstr(hr_query_get(query, "placement-b"), ==, "cyclic");

    for (guint i = 0; i < 3; i++) {
        g_autoptr(HrQuery) about = hr_query_about(query, i);
        g_assert_cmpuint(about->n_runs, ==, 3);
        g_assert_true(about->runs[i].run == query->run);
        assert_near(bandwidth(about), 10 * (i + 1), 1e-6);
        g_assert_cmpstr(hr_query_get(about, "placement"), ==, placements[i]);
        g_assert_cmpstr(hr_query_get(about, "sources"), ==, "/src");
        test_set(about, "sources", "/only/in/the/copy");
    }

    test_set(query, "placement", "0");
    test_set(query, "placement-b", "block");
    g_assert_cmpstr(hr_query_get(query, "placement"), ==, "0");
    g_assert_cmpstr(hr_options_text(query->runs[2].options, "placement"), ==, "1");

    /* A place keeps its options when its run is replaced. */
    hr_query_put_run(query, 1, query->runs[2].run, NULL);
    hr_query_keep_runs(query, 2);
    g_autoptr(HrQuery) second = hr_query_about(query, 1);
    assert_near(bandwidth(second), 30, 1e-6);
    g_assert_cmpstr(hr_query_get(second, "placement"), ==, "block");
}

TEST_CASES
{
    g_test_add_func("/query/three-runs", test_three_runs);
    g_test_add_func("/query/selection", test_selection);
}
