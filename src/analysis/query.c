#include "analysis/query.h"

HrQuery *hr_query_new(HrRun *run)
{
    HrQuery *query = g_new0(HrQuery, 1);
    query->run = hr_run_ref(run);
    query->selection = hr_selection_new();
    query->options = hr_options_new();
    return query;
}

HrQuery *hr_query_copy(const HrQuery *query)
{
    HrQuery *copy = hr_query_new(query->run);
    copy->other = query->other ? hr_run_ref(query->other) : NULL;
    g_set_object(&copy->cancellable, query->cancellable);
    hr_query_select(copy, query->selection);

    GHashTableIter iter;
    g_hash_table_iter_init(&iter, query->options);
    for (gpointer name, value; g_hash_table_iter_next(&iter, &name, &value);)
        hr_query_set(copy, name, value);
    return copy;
}

void hr_query_free(HrQuery *query)
{
    hr_run_unref(query->run);
    g_clear_pointer(&query->other, hr_run_unref);
    hr_selection_free(query->selection);
    g_hash_table_unref(query->options);
    g_clear_object(&query->cancellable);
    g_free(query);
}

void hr_query_select(HrQuery *query, const HrSelection *selection)
{
    g_autoptr(HrSelection) before = query->selection;
    query->selection = hr_selection_copy(selection);
}

void hr_query_set(HrQuery *query, const char *name, const char *value)
{
    if (value)
        g_hash_table_insert(query->options, g_strdup(name), g_strdup(value));
    else
        g_hash_table_remove(query->options, name);
}

const char *hr_query_get(const HrQuery *query, const char *name, const char *fallback)
{
    const char *value = g_hash_table_lookup(query->options, name);
    return value ? value : fallback;
}

gboolean hr_query_number(const HrQuery *query, const char *name, double min, double max,
                         double *value, GError **error)
{
    return hr_options_number(query->options, name, min, max, value, error);
}

gboolean hr_query_choice(const HrQuery *query, const char *name, const char *const *choices,
                         guint *value, GError **error)
{
    return hr_options_choice(query->options, name, choices, value, error);
}

GPtrArray *hr_query_series(const HrQuery *query, HrRowKind kind)
{
    const GPtrArray *all = hr_run_series(query->run, kind);
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (hr_row_selected(&((const HrSeries *)all->pdata[i])->row, query->selection))
            g_ptr_array_add(selected, all->pdata[i]);
    return selected;
}
