/* Lists the names of a run's code, and looks for one that two runs share. */
#include "analysis/compare/program.h"

/* Every program has a main(). */
static gpointer list_names(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    const HrNames *names = from;
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->places->len; i++) {
        const HrPlace *place = names->places->pdata[i];
        if (place->is_system || !place->file)
            continue;
        g_hash_table_add(set, g_path_get_basename(place->file));
        if (place->function && !g_str_equal(place->function, "main") &&
            !g_str_equal(place->function, "MAIN__"))
            g_hash_table_add(set, g_strdup(place->function));
    }
    return set;
}

GHashTable *hr_program_names(const HrRun *run)
{
    static const HrCached cached = {list_names, (GDestroyNotify)g_hash_table_unref};
    return hr_cache_get(run->cache, &cached, 0, run->recording->names, NULL, NULL);
}

gboolean hr_programs_differ(GHashTable *a, GHashTable *b)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, a);
    for (gpointer name; g_hash_table_iter_next(&iter, &name, NULL);)
        if (g_hash_table_contains(b, name))
            return FALSE;
    return g_hash_table_size(a) > 0 && g_hash_table_size(b) > 0;
}
