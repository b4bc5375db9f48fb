/* Runs the tests of the source file that the argument names, as in `test-engine base/test-cache.c`,
 * or those of all files. One program holds many files, because linking is slow. */
#include "support.h"

/* LeakSanitizer's, where it is linked in. To suppress the runner's leaks by name instead would take
 * a slow backtrace at every allocation. */
__attribute__((weak)) void __lsan_disable(void), __lsan_enable(void);

typedef struct {
    const char *name;
    void (*add_cases)(void);
} File;

static GSList *files;

void test_enrol(const char *file, void (*add_cases)(void))
{
    files = g_slist_append(files, g_memdup2(&(File){file, add_cases}, sizeof(File)));
}

static void watch_leaks(gpointer fixture, gconstpointer data)
{
    if (__lsan_enable)
        __lsan_enable();
}

static void ignore_leaks(gpointer fixture, gconstpointer data)
{
    if (__lsan_disable)
        __lsan_disable();
}

void test_add(const char *path, gconstpointer data, GCallback test)
{
    g_test_add_vtable(path, 0, data, watch_leaks, (GTestFixtureFunc)test, ignore_leaks);
}

int main(int argc, char **argv)
{
    ignore_leaks(NULL, NULL);
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    hr_init();
    guint found = 0;
    for (const GSList *item = files; item; item = item->next) {
        const File *file = item->data;
        if (argc < 2 || g_str_has_suffix(file->name, argv[1])) {
            file->add_cases();
            found++;
        }
    }
    if (found == 0)
        g_error("This program has no tests from %s", argv[1]);
    int status = g_test_run();
    watch_leaks(NULL, NULL);
    return status;
}
