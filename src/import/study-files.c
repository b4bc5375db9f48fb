/* Finds a study's files, and orders them by what their headers say. */
#include "import/study-files.h"

#include "base/order.h"
#include "import/inputs.h"

typedef struct {
    char *path;
    guint threads; /* 0 if the header is unusable, which reading it will report */
    gboolean is_result;
} Found;

static int compare_found(gconstpointer a, gconstpointer b)
{
    const Found *x = a, *y = b;
    return x->threads != y->threads ? HR_COMPARE(x->threads, y->threads) : strcmp(x->path, y->path);
}

/* Only its records tell which programs just read counters, so the size is that of the first. */
static guint size_of(const HrInput *input)
{
    guint threads = 0;
    for (guint i = 0; i < input->n_ranks; i++)
        threads += input->ranks[i].program == 0 ? input->ranks[i].n_threads : 0;
    return threads;
}

static void found_clear(gpointer data)
{
    g_free(((Found *)data)->path);
}

GPtrArray *hr_study_files(const char *const *paths, gboolean *sizes_differ,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Found));
    g_array_set_clear_func(all, found_clear);
    gboolean has_original = FALSE;
    for (; *paths; paths++) {
        g_autoptr(GPtrArray) files = hr_inputs_find(*paths, cancellable, error);
        if (!files)
            return NULL;
        for (guint i = 0; i < files->len; i++) {
            if (g_cancellable_set_error_if_cancelled(cancellable, error))
                return NULL;
            g_autofree char *path = hr_absolute_path(files->pdata[i]);
            if (!g_hash_table_add(seen, g_strdup(path)))
                continue;
            g_autoptr(HrInput) input = hr_input_describe(path, NULL, NULL);
            Found found = {g_steal_pointer(&path), input ? size_of(input) : 0,
                           input && input->is_result};
            g_array_append_val(all, found);
            has_original |= !found.is_result;
        }
    }

    g_array_sort(all, compare_found);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    guint least = 0, most = 0;
    for (guint i = 0; i < all->len; i++) {
        Found *found = &g_array_index(all, Found, i);
        if (found->is_result && has_original)
            continue;
        g_ptr_array_add(files, g_steal_pointer(&found->path));
        least = least ? least : found->threads;
        most = found->threads;
    }
    if (sizes_differ)
        *sizes_differ = most > least;
    return files;
}
