/* No picture depends on how its work was divided, or on what else is drawn meanwhile. */
#include "support/pictures.h"
#include "support/support.h"
#include "support/toy.h"

#include "base/parallel.h"

/* More calls or intervals than a plot paints one by one. */
#define SUMMED_UP 260000

static void add_checksum(const char *name, const HrQuery *query, GString *sums)
{
    g_autoptr(Picture) picture = picture_new(name, query);
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, cairo_image_surface_get_data(picture->image),
                                    (gsize)cairo_image_surface_get_stride(picture->image) *
                                        cairo_image_surface_get_height(picture->image));
    g_string_append_printf(sums, "%s %s\n", name, sum);
}

/* The flow graph is left out, since dot lays it out in a process of its own. */
static gpointer draw_all(gpointer query)
{
    GString *sums = g_string_new(NULL);
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->plot && !g_str_equal(feature->name, "flow") &&
            hr_query_require(query, feature->needs, NULL))
            add_checksum(feature->name, query, sums);

    g_autoptr(HrQuery) varied = hr_query_copy(query);
    test_set(varied, "window", "20ms");
    test_set(varied, "colour-ranks", "call");
    add_checksum("curves", varied, sums);
    add_checksum("ranks", varied, sums);
    return g_string_free(sums, FALSE);
}

/* A run of its own, so that nothing is in its cache yet. */
static HrQuery *open_with(const char *path, guint jobs)
{
    hr_set_jobs(jobs);
    HrQuery *query = test_query(path, HR_SAMPLE_PLATFORM);
    hr_query_put_run(query, 1, query->run, NULL);
    test_set(query, "on", "xeon-6146-ddr4");
    return query;
}

static void test_same_pixels(void)
{
    HrSampleOptions options = hr_sample_demo();
    options.nodes = 2;
    options.steps = 3;
    options.addresses = 8000;
    g_autofree char *folder = test_path("sample");
    g_autofree char *path = hr_sample_write(folder, &options, NULL, NULL);
    g_autoptr(HrQuery) alone = open_with(path, 1);
    g_autofree char *expected = draw_all(alone);
    assert_contains(expected, "\ntimeline ");
    assert_contains(expected, "\nranks ");

    g_autoptr(HrQuery) shared = open_with(path, 3);
    GThread *other = g_thread_new("drawing", draw_all, shared);
    g_autofree char *here = draw_all(shared), *there = g_thread_join(other);
    g_assert_cmpstr(here, ==, expected);
    g_assert_cmpstr(there, ==, expected);
    hr_set_jobs(0);
}

/* Long runs are painted from summaries, which workers make too. */
static void check_summary(const char *name, const char *prv)
{
    g_autoptr(GString) alone = g_string_new(NULL), shared = g_string_new(NULL);
    g_autofree char *labels = g_strconcat(
        toy_labels, "\nEVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n8 MPI_Barrier\n", NULL);
    g_autofree char *path = test_write_trace("t", prv, labels, NULL);
    for (guint jobs = 1; jobs <= 3; jobs += 2) {
        hr_set_jobs(jobs);
        g_autoptr(HrQuery) query = test_query(path, HR_SAMPLE_PLATFORM);
        test_set(query, "colour-ranks", "call");
        add_checksum(name, query, jobs == 1 ? alone : shared);
    }
    g_assert_cmpstr(shared->str, ==, alone->str);
    hr_set_jobs(0);
}

static void test_many_calls(void)
{
    g_autoptr(GString) prv = g_string_new("#Paraver (d):400000_ns:1(4):1:4(1:1,1:1,1:1,1:1)\n");
    for (guint i = 0; i < 2 * SUMMED_UP; i++)
        g_string_append_printf(prv, "2:1:1:%u:1:%u:50000002:%u\n", 1 + i % 4, i / 4 * 3,
                               i / 4 % 2 ? 0 : 8);
    check_summary("ranks", prv->str);
}

static void test_many_intervals(void)
{
    g_autoptr(GString) prv = g_string_new(TOY_HEADER);
    for (guint i = 0; i < SUMMED_UP / 2; i++)
        g_string_append_printf(prv, "2:1:2:1:1:%u:46000000:%u:46000001:9:46000100:%u:46000101:9\n",
                               i * 6400, i % 3001, i % 701);
    check_summary("timeline", prv->str);
}

TEST_CASES
{
    g_test_add_func("/threads/many-calls", test_many_calls);
    g_test_add_func("/threads/many-intervals", test_many_intervals);
    g_test_add_func("/threads/same-pixels", test_same_pixels);
}
