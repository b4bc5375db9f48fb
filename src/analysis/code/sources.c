/* Searches folders for the file whose path is most like the one that was recorded. */
#include "analysis/code/margin.h"

/* How many levels of folders are searched. */
#define BELOW_SOURCES 16
#define BELOW_TRACE 2

/* A search gives up after this many entries, in case it was pointed at a whole disk. */
#define MOST_ENTRIES 500000

/* How many names, from the last, two paths share. */
static guint shared_names(const char *a, const char *b)
{
    g_auto(GStrv) x = g_strsplit(a, G_DIR_SEPARATOR_S, -1);
    g_auto(GStrv) y = g_strsplit(b, G_DIR_SEPARATOR_S, -1);
    guint i = g_strv_length(x), j = g_strv_length(y), shared = 0;
    while (i > 0 && j > 0 && g_str_equal(x[--i], y[--j]))
        shared++;
    return shared;
}

typedef struct {
    const char *file, *name;
    GCancellable *cancellable;
    guint entries;
    char *best;
    guint best_shared;
} Search;

/* Of equally good ones, the shortest path wins, and then the first in order. */
static void consider(Search *search, const char *path)
{
    guint shared = shared_names(search->file, path);
    if (search->best && shared == search->best_shared) {
        gssize longer = (gssize)strlen(path) - (gssize)strlen(search->best);
        if (longer > 0 || (longer == 0 && strcmp(path, search->best) > 0))
            return;
    }
    if (shared >= search->best_shared) {
        g_free(search->best);
        search->best = g_strdup(path);
        search->best_shared = shared;
    }
}

static void search_folder(Search *search, const char *folder, guint levels)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (++search->entries > MOST_ENTRIES || g_cancellable_is_cancelled(search->cancellable))
            return;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_equal(name, search->name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            consider(search, path);
        else if (levels > 0 && name[0] != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            search_folder(search, path, levels - 1);
    }
}

char *hr_source_find(const HrQuery *query, const char *file, GError **error)
{
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *beside_trace = g_path_get_dirname(query->run->input->path);
    const char *sources = hr_query_get(query, "sources");
    Search search = {file, name, query->cancellable};
    if (sources)
        search_folder(&search, sources, BELOW_SOURCES);
    if (!search.best && g_path_is_absolute(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return g_strdup(file);
    if (!search.best)
        search_folder(&search, beside_trace, BELOW_TRACE);
    if (search.best)
        return search.best;

    if (sources)
        hr_fail(error, HR_ERROR_MISSING, _("%s is not in %s or any folder inside it."), name,
                sources);
    else
        hr_fail(error, HR_ERROR_MISSING,
                _("The trace names %s but does not hold it. Choose the folder with the program’s "
                  "source code; the folders inside it are searched too."),
                name);
    return NULL;
}
