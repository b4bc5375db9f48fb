#include "support.h"

#include "import/open.h"
#include "platform/library.h"

char *test_path(const char *name)
{
    g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
    return g_build_filename(g_get_user_cache_dir(), name, NULL);
}

char *test_write(const char *name, const char *text)
{
    char *path = test_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

static char *write_part(const char *name, const char *suffix, const char *text)
{
    g_autofree char *file = g_strconcat(name, suffix, NULL);
    return text ? test_write(file, text) : NULL;
}

char *test_write_trace(const char *name, const char *prv, const char *pcf, const char *row)
{
    g_free(write_part(name, ".pcf", pcf));
    g_free(write_part(name, ".row", row));
    return write_part(name, ".prv", prv);
}

char *test_data(const char *name)
{
    const char *chosen = g_getenv("HEADROOM_TEST_DATA");
    g_autofree char *root =
        chosen ? g_strdup(chosen)
               : g_test_build_filename(G_TEST_DIST, "..", "..", "shared", "data", NULL);
    if (!g_file_test(root, G_FILE_TEST_IS_DIR)) {
        g_test_skip("the reference data is absent");
        return NULL;
    }
    g_autofree char *path = g_build_filename(root, name, NULL);
    return g_canonicalize_filename(path, NULL);
}

HrRun *test_open(const char *path, HrNeeds uses, HrPlatform *platform, GError **error)
{
    HrRequest request = {path, .uses = uses, .manner = HR_OPEN_LENIENTLY};
    g_autoptr(HrPlan) plan = hr_plan_new(&request, NULL, error);
    if (!plan)
        return NULL;
    hr_plan_choose(plan, HR_MEMORY_DDR, platform);
    return hr_plan_run(plan, error) ? hr_run_ref(plan->run) : NULL;
}

HrQuery *test_query(const char *path, const char *platform)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrPlatform) curves = platform ? hr_library_load(platform, &error) : NULL;
    g_assert_no_error(error);
    g_autoptr(HrRun) run = test_open(path, HR_NEED_ANYTHING, curves, &error);
    g_assert_no_error(error);
    return hr_query_new_full(run);
}

HrQuery *test_sample(const HrSampleOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = test_path("sample");
    g_autofree char *path = hr_sample_write(folder, options, NULL, &error);
    g_assert_no_error(error);
    return test_query(path, HR_SAMPLE_PLATFORM);
}

HrQuery *test_demo(void)
{
    HrSampleOptions options = hr_sample_demo();
    return test_sample(&options);
}

void test_set(HrQuery *query, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    hr_query_set(query, name, text, &error);
    g_assert_no_error(error);
}

HrTable *test_table(const HrQuery *query, const char *name)
{
    g_autoptr(GError) error = NULL;
    HrTable *table = hr_query_table(query, name, &error);
    g_assert_no_error(error);
    return table;
}
