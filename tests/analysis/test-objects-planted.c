/* Problems planted in synthetic traces are found, and their clean twins are not. */
#include "support/objects.h"
#include "support/support.h"

#include "sample/sample.h"

#define SEEDS 64

static const struct {
    HrSampleProblem problem;
    const char *kind, *says;
} problems[] = {
    {HR_SAMPLE_CONTENTION, "bandwidth-contention", "The memory counters confirm it"},
    {HR_SAMPLE_REMOTE, "remote-memory", "another socket"},
    {HR_SAMPLE_FALSE_SHARING, "false-sharing", "Suspected false sharing within"},
    {HR_SAMPLE_FALSE_SHARING_BETWEEN, "false-sharing", "Suspected false sharing between"},
    {HR_SAMPLE_TRUE_SHARING, "true-sharing", "Suspected true sharing"},
};

static void assert_found(const GPtrArray *findings, const char *kind, HrSampleProblem problem,
                         const char *says)
{
    HrSamplePlant plant = hr_sample_plant(problem);
    for (guint i = 0; i < findings->len; i++) {
        const HrFinding *finding = findings->pdata[i];
        if (!g_str_equal(finding->kind, kind) || !g_str_has_prefix(finding->subject, plant.object))
            continue;
        g_assert_cmpstr(finding->function, ==, plant.function);
        g_assert_cmpstr(finding->file, ==, plant.file);
        g_assert_cmpuint(finding->line, ==, plant.line);
        assert_contains(finding->text, plant.object);
        assert_contains(finding->text, says);
        return;
    }
    g_error("No %s was found on %s", kind, plant.object);
}

/* Exactly what was planted. */
static void check_seed(guint seed, HrSampleProblem planted)
{
    g_test_message("seed %u, problems %#x", seed, planted);
    HrSampleOptions options = objects_small_sample(seed, planted);
    g_autoptr(HrQuery) query = test_sample(&options);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    for (guint i = 0; i < G_N_ELEMENTS(problems); i++)
        if (planted & problems[i].problem)
            assert_found(findings, problems[i].kind, problems[i].problem, problems[i].says);
    g_assert_cmpuint(findings->len, ==, __builtin_popcount(planted));
}

static void test_planted(void)
{
    for (guint seed = 0; seed < SEEDS; seed++)
        check_seed(seed, HR_SAMPLE_ALL_PROBLEMS);
}

static void test_clean_twins(void)
{
    for (guint seed = 0; seed < SEEDS; seed++)
        check_seed(seed, 0);
}

static void test_mixtures(void)
{
    for (guint planted = 1; planted < HR_SAMPLE_ALL_PROBLEMS; planted++)
        check_seed(SEEDS + planted, planted);
}

/* Every process has its data at the same addresses. */
static void test_processes_share_nothing(void)
{
    HrSampleOptions options = hr_sample_demo();
    options.threads = 1;
    g_autoptr(HrQuery) query = test_sample(&options);
    g_autoptr(HrTable) table = test_table(query, "sharing");
    g_assert_cmpuint(table->n_rows, ==, 0);
}

static void test_hidden_remote(void)
{
    HrSampleOptions options = objects_small_sample(3, HR_SAMPLE_REMOTE);
    options.hide_remote = TRUE;
    g_autoptr(HrQuery) query = test_sample(&options);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    g_assert_cmpuint(findings->len, ==, 1);
    assert_found(findings, "unclassified-loads", HR_SAMPLE_REMOTE, "may come from another socket");

    g_autoptr(HrTable) table = test_table(query, "objects");
    assert_contains(hr_table_text(table, 0, "name"), hr_sample_plant(HR_SAMPLE_REMOTE).object);
    g_assert_cmpfloat(hr_table_number(table, 0, "unclassified"), >, 100);
    g_assert_true(isnan(hr_table_number(table, 0, "remote_local_ratio")));
    g_assert_nonnull(hr_table_reason(table, 0, hr_table_column(table, "unclassified")));
    assert_contains(hr_notices_find(table->notices, "unclassified"), "remote");
}

/* In any order of levels, children add up to their parent and the top rows to the whole. */
static void test_groupings(void)
{
    static const char *const orders[] = {"band,thread,object", "Site, line", "function;band",
                                         "thread,line,function,site,object,band"};
    HrSampleOptions options = hr_sample_demo();
    g_autoptr(HrQuery) query = test_sample(&options);
    g_autoptr(HrTable) objects = test_table(query, "objects");
    double loads = 0;
    for (gsize row = 0; row < objects->n_rows; row++)
        loads += hr_table_number(objects, row, "loads");

    for (guint i = 0; i < G_N_ELEMENTS(orders); i++) {
        test_set(query, "group-by", orders[i]);
        g_autoptr(HrTable) table = test_table(query, "accesses");
        double below[7] = {0};
        for (gsize row = table->n_rows; row-- > 0;) {
            guint depth = hr_table_info(table, row)->depth;
            if (row + 1 < table->n_rows && hr_table_info(table, row + 1)->depth > depth)
                g_assert_cmpfloat(hr_table_number(table, row, "loads"), ==, below[depth + 1]);
            below[depth + 1] = 0;
            below[depth] += hr_table_number(table, row, "loads");
        }
        g_assert_cmpfloat(below[0], ==, loads);
    }

    test_set(query, "group-by", "band,line");
    g_autoptr(HrTable) bands = test_table(query, "accesses");
    gsize high = objects_row(bands, "High");
    g_assert_cmpuint(hr_table_info(bands, high + 1)->line, ==, HR_SAMPLE_HOT_LINE);
    g_assert_nonnull(
        hr_table_reason(bands, high + 1, hr_table_column(bands, "mean_latency_cycles")));

    g_autoptr(HrSelection) moments =
        hr_table_kind_find("accesses", NULL)->select(query, bands, high);
    hr_query_select(query, moments);
    g_autoptr(HrTable) narrowed = test_table(query, "accesses");
    g_assert_cmpfloat(hr_table_number(narrowed, 0, "loads"), ==,
                      hr_table_number(bands, high, "loads"));
}

TEST_CASES
{
    g_test_add_func("/objects/planted", test_planted);
    g_test_add_func("/objects/clean-twins", test_clean_twins);
    g_test_add_func("/objects/mixtures", test_mixtures);
    g_test_add_func("/objects/processes-share-nothing", test_processes_share_nothing);
    g_test_add_func("/objects/hidden-remote", test_hidden_remote);
    g_test_add_func("/objects/groupings", test_groupings);
}
