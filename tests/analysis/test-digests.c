/* A selection that takes sums from digests gives what a walk over all of it gives. */
#include "support/support.h"

#include "analysis/scope/digest.h"
#include "sample/sample.h"

static void assert_same_cell(const HrColumn *column, HrCell a, HrCell b)
{
    if (column->type == HR_COLUMN_TEXT)
        g_assert_cmpstr(a.text, ==, b.text);
    else if (column->type == HR_COLUMN_INTEGER)
        g_assert_cmpint(a.integer, ==, b.integer);
    else if (!isnan(a.real) || !isnan(b.real))
        assert_near(a.real, b.real, 1e-9 * (1 + fabs(a.real)));
}

static void assert_same_tables(const HrQuery *query, const char *name)
{
    hr_digests_set_density(0);
    g_autoptr(HrTable) walked = test_table(query, name);
    hr_digests_set_density(1000);
    g_autoptr(HrTable) digested = test_table(query, name);
    g_assert_cmpuint(walked->n_rows, >, 0);
    g_assert_cmpuint(walked->n_rows, ==, digested->n_rows);
    for (gsize row = 0; row < walked->n_rows; row++)
        for (guint i = 0; i < walked->n_columns; i++)
            assert_same_cell(&walked->columns[i], hr_table_cell(walked, row, i),
                             hr_table_cell(digested, row, i));
}

static void compare_selections(const HrSampleOptions *options, const char *const *tables)
{
    g_autoptr(HrQuery) query = test_sample(options);
    guint64 end = query->run->recording->end;
    g_autoptr(GArray) some = hr_selection_parse_set("1", NULL), spans = hr_spans_new();
    hr_spans_append(spans, (HrSpan){end / 9, end / 3});
    hr_spans_append(spans, (HrSpan){end / 3 + 1000, end / 2});
    hr_spans_append(spans, (HrSpan){end / 5 * 3, end - end / 7});
    const HrSelection all = {0, HR_TIME_END};
    g_autoptr(HrSelection) pieces = hr_selection_narrow(&all, spans);
    const HrSelection selections[] = {
        all, {end / 7, end - end / 11}, {end / 2, HR_TIME_END, .ranks = some}, *pieces};
    for (gsize i = 0; i < G_N_ELEMENTS(selections); i++) {
        hr_query_select(query, &selections[i]);
        test_set(query, "placement", i % 2 ? "block" : "node");
        for (const char *const *name = tables; *name; name++)
            assert_same_tables(query, *name);
    }
    hr_digests_set_density(1);
}

static void test_ranks(void)
{
    HrSampleOptions options = hr_sample_demo();
    options.addresses = 0;
    options.steps = 5;
    options.nodes = 5;
    compare_selections(&options, (const char *[]){"budget", "efficiency", "computations", "lines",
                                                  "functions", "call-sites", "code-by-caller",
                                                  "ranks", "flow", "loops", NULL});
}

static void test_teams(void)
{
    HrSampleOptions options = hr_sample_demo();
    options.addresses = 0;
    options.steps = 5;
    options.ranks = 2;
    options.threads = 3;
    compare_selections(&options, (const char *[]){"budget", "computations", "ranks", NULL});
}

TEST_CASES
{
    g_test_add_func("/digests/ranks", test_ranks);
    g_test_add_func("/digests/teams", test_teams);
}
