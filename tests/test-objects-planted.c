/* Problems planted in synthetic traces are found, and their clean twins are not. */
#include "support/objects.h"
#include "support/support.h"

#include "plot/plot.h"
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

static HrQuery *open_sample(const HrSampleOptions *options)
{
    g_autofree char *folder = test_path("sample");
    g_autofree char *path = hr_sample_write(folder, options, NULL, NULL);
    return objects_open(path, HR_SAMPLE_PLATFORM);
}

static HrSampleOptions small_sample(guint seed, HrSampleProblem planted)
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
    HrSampleOptions options = small_sample(seed, planted);
    g_autoptr(HrQuery) query = open_sample(&options);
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
    g_autoptr(HrQuery) query = open_sample(&options);
    g_autoptr(HrTable) table = objects_table(query, "sharing");
    g_assert_cmpuint(table->n_rows, ==, 0);
}

static void test_hidden_remote(void)
{
    HrSampleOptions options = small_sample(3, HR_SAMPLE_REMOTE);
    options.hide_remote = TRUE;
    g_autoptr(HrQuery) query = open_sample(&options);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    g_assert_cmpuint(findings->len, ==, 1);
    assert_found(findings, "unclassified-loads", HR_SAMPLE_REMOTE, "may come from another socket");

    g_autoptr(HrTable) table = objects_table(query, "objects");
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
    g_autoptr(HrQuery) query = open_sample(&options);
    g_autoptr(HrTable) objects = objects_table(query, "objects");
    double loads = 0;
    for (gsize row = 0; row < objects->n_rows; row++)
        loads += hr_table_number(objects, row, "loads");

    for (guint i = 0; i < G_N_ELEMENTS(orders); i++) {
        hr_query_set(query, "group-by", orders[i], NULL);
        g_autoptr(HrTable) table = objects_table(query, "accesses");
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

    hr_query_set(query, "group-by", "band,line", NULL);
    g_autoptr(HrTable) bands = objects_table(query, "accesses");
    gsize high = objects_row(bands, "High");
    g_assert_cmpuint(hr_table_info(bands, high + 1)->line, ==, HR_SAMPLE_HOT_LINE);
    g_assert_nonnull(
        hr_table_reason(bands, high + 1, hr_table_column(bands, "mean_latency_cycles")));

    g_autoptr(HrSelection) moments = hr_table_kind_find("accesses")->select(query, bands, high);
    hr_query_select(query, moments);
    g_autoptr(HrTable) narrowed = objects_table(query, "accesses");
    g_assert_cmpfloat(hr_table_number(narrowed, 0, "loads"), ==,
                      hr_table_number(bands, high, "loads"));
}

/* Draws a plot, and returns all that hovering over it tells. */
static char *explore(const HrQuery *query, const char *name, guint *source_line)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find(name), query, &error);
    g_assert_no_error(error);
    HrStyle style = hr_style_default(FALSE);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, canvas.width, canvas.height);
    cairo_t *cr = cairo_create(surface);
    hr_plot_draw(plot, cr, &canvas);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);

    GString *told = g_string_new(NULL);
    for (int y = 0; y < canvas.height; y += 20) {
        for (int x = 0; x < canvas.width; x += 20) {
            g_autofree char *text = hr_plot_describe(plot, &canvas, x, y);
            g_string_append(told, text ? text : "");
            g_auto(HrPick) pick = {0};
            hr_plot_pick(plot, &canvas, &(HrGesture){HR_GESTURE_DOUBLE_CLICK, x, y}, &pick);
            *source_line = pick.file ? pick.line : *source_line;
        }
    }
    return g_string_free(told, FALSE);
}

static void test_plots(void)
{
    HrSampleOptions options = small_sample(2, HR_SAMPLE_ALL_PROBLEMS);
    g_autoptr(HrQuery) query = open_sample(&options);
    guint line = 0;
    g_autofree char *latencies = explore(query, "access-latency", &line);
    assert_contains(latencies, "Remote DRAM");
    g_autofree char *addresses = explore(query, "addresses", &line);
    assert_contains(addresses, HR_SAMPLE_HOT_FUNCTION);
    g_assert_cmpuint(line, ==, HR_SAMPLE_HOT_LINE);

    hr_query_set(query, "object", "cold_", NULL);
    g_autofree char *cold = explore(query, "access-latency", &line);
    g_assert_null(strstr(cold, "DRAM"));
    g_autofree char *cells = explore(query, "cache-line", &line);
    assert_contains(cells, "hot_cells\nOffset 48");
    assert_contains(cells, "cold_cells\nOffset 56");
    g_assert_cmpuint(line, ==, hr_sample_plant(HR_SAMPLE_FALSE_SHARING_BETWEEN).line);

    query->selection->to = 1000;
    for (const char *const *name =
             (const char *[]){"access-latency", "addresses", "cache-line", NULL};
         *name; name++) {
        g_autofree char *nothing = explore(query, *name, &line);
        g_assert_cmpstr(nothing, ==, "");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/objects/planted", test_planted);
    g_test_add_func("/objects/clean-twins", test_clean_twins);
    g_test_add_func("/objects/mixtures", test_mixtures);
    g_test_add_func("/objects/processes-share-nothing", test_processes_share_nothing);
    g_test_add_func("/objects/hidden-remote", test_hidden_remote);
    g_test_add_func("/objects/groupings", test_groupings);
    g_test_add_func("/objects/plots", test_plots);
    return g_test_run();
}
