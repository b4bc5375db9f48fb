#include "support.h"

void test_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    hr_init();
}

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
