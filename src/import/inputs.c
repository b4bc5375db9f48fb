/* Lists the importers, and searches folders for their files. */
#include "import/inputs.h"

#include "import/counters/counter-file.h"
#include "import/paraver/trace.h"
#include "import/perf/perf.h"
#include "import/recording/recorded.h"

#include <unistd.h>

#define MAX_DEPTH 8
#define MAX_LISTED 10

/* A file that none of them knows goes to Paraver's, which says what is wrong with it. */
static const HrImporter *const importers[] = {&hr_paraver_importer, &hr_recorded_importer,
                                              &hr_counter_file_importer, &hr_perf_importer};

static const HrImporter *importer_of(const char *path)
{
    for (guint i = 0; i < G_N_ELEMENTS(importers); i++)
        if (importers[i]->probe(path))
            return importers[i];
    return NULL;
}

HrInput *hr_input_describe(const char *path, HrProgress *progress, GError **error)
{
    const HrImporter *importer = importer_of(path);
    return (importer ? importer : &hr_paraver_importer)->describe(path, progress, error);
}

/* Whether it is a folder of files that are one input together. */
static gboolean is_input_folder(const char *path)
{
    const HrImporter *importer = g_file_test(path, G_FILE_TEST_IS_DIR) ? importer_of(path) : NULL;
    return importer && importer != &hr_paraver_importer;
}

gboolean hr_input_is_result(const char *path)
{
    g_autoptr(HrInput) input =
        hr_paraver_importer.probe(path) ? hr_input_describe(path, NULL, NULL) : NULL;
    return input && input->is_result;
}

static gboolean is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The trace with that stem; unpacked rather than gzipped when both are there. */
static char *trace_of_stem(const char *stem)
{
    g_autofree char *plain = g_strconcat(stem, ".prv", NULL);
    g_autofree char *packed = g_strconcat(plain, ".gz", NULL);
    return is_file(plain)    ? g_steal_pointer(&plain)
           : is_file(packed) ? g_steal_pointer(&packed)
                             : NULL;
}

static gboolean is_trace(const char *path)
{
    g_autofree char *stem = hr_trace_stem(path);
    g_autofree char *preferred = stem ? trace_of_stem(stem) : NULL;
    return stem && is_file(path) && (!preferred || g_str_equal(preferred, path));
}

static void search_folder(const char *folder, guint depth, gboolean (*is_wanted)(const char *path),
                          GCancellable *cancellable, GPtrArray *found)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_cancellable_is_cancelled(cancellable))
            return;
        if (*name == '.')
            continue;

        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (depth > 0 && is_input_folder(path)) {
            if (is_wanted == is_trace)
                g_ptr_array_add(found, g_steal_pointer(&path));
        } else if (is_wanted(path)) {
            g_ptr_array_add(found, g_steal_pointer(&path));
        } else if (depth > 0 && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            search_folder(path, depth - 1, is_wanted, cancellable, found);
        }
    }
}

static gboolean has_original(const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        if (!hr_input_is_result(paths->pdata[i]))
            return TRUE;
    return FALSE;
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *trace_of_file(const char *path, GError **error)
{
    if (!g_str_has_suffix(path, ".pcf") && !g_str_has_suffix(path, ".row"))
        return g_strdup(path);

    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".pcf"));
    char *input = trace_of_stem(stem);
    if (!input)
        hr_fail(error, HR_ERROR_INPUT,
                _("%s holds only labels, and its trace %s.prv is not beside it."), path, stem);
    return input;
}

static GPtrArray *find(const char *path, guint depth, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (access(path, R_OK) != 0) {
        hr_fail_errno(error, path);
        return NULL;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || is_input_folder(path)) {
        char *input = trace_of_file(path, error);
        if (input)
            g_ptr_array_add(found, input);
        return input ? g_steal_pointer(&found) : NULL;
    }

    /* Counter files are known only by what they hold, so they are sought last. */
    search_folder(path, depth, is_trace, cancellable, found);
    if (!has_original(found) && (depth > 0 || found->len > 0))
        search_folder(path, depth, hr_counter_file_is_listed, cancellable, found);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (found->len == 0) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s holds no Paraver trace (.prv or .prv.gz) and no file of memory counters. If "
                  "it holds Extrae’s .mpit files, "
                  "merge them with mpi2prv first."),
                path);
        return NULL;
    }
    g_ptr_array_sort(found, compare_paths);
    return g_steal_pointer(&found);
}

GPtrArray *hr_inputs_find(const char *path, GCancellable *cancellable, GError **error)
{
    return find(path, MAX_DEPTH, cancellable, error);
}

/* The only one that is not a result trace, or NULL. */
static const char *only_original(const GPtrArray *paths)
{
    const char *only = NULL;
    for (guint i = 0; i < paths->len; i++) {
        if (hr_input_is_result(paths->pdata[i]))
            continue;
        if (only)
            return NULL;
        only = paths->pdata[i];
    }
    return only;
}

char *hr_inputs_find_one(const char *path, GError **error)
{
    g_autoptr(GPtrArray) found = find(path, 0, NULL, NULL);
    if (!found)
        found = hr_inputs_find(path, NULL, error);
    if (!found)
        return NULL;

    const char *only = found->len == 1 ? found->pdata[0] : only_original(found);
    if (only)
        return g_strdup(only);

    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(found->len, MAX_LISTED); i++)
        g_string_append_printf(list, "\n  %s", (char *)found->pdata[i]);
    if (found->len > MAX_LISTED)
        g_string_append(list, "\n  …");
    hr_fail(error, HR_ERROR_CHOICE, _("%s holds %u traces. Name one of them:%s"), path, found->len,
            list->str);
    return NULL;
}
