/* Runs the tests of the source file that the argument names, as in `test-engine base/test-cache.c`,
 * or those of all files. One program holds many files, because linking is slow. */
#include "support.h"

typedef struct {
    const char *name;
    void (*add_cases)(void);
} File;

static GSList *files;

void test_enrol(const char *file, void (*add_cases)(void))
{
    files = g_slist_append(files, g_memdup2(&(File){file, add_cases}, sizeof(File)));
}

int main(int argc, char **argv)
{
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
    return g_test_run();
}
