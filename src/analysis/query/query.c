/* Keeps a query's runs, their options and the selection. */
#include "analysis/query/query.h"

#define SECOND "-b"

HrQuery *hr_query_new(HrRun *run, const HrOptions *options)
{
    HrQuery *query = g_new0(HrQuery, 1);
    query->selection = hr_selection_new();
    hr_query_put_run(query, 0, run, options);
    return query;
}

HrQuery *hr_query_about(const HrQuery *query, guint place)
{
    HrQuery *copy = hr_query_new(query->runs[place].run, query->runs[place].options);
    for (guint i = 1; i < query->n_runs; i++) {
        const HrQueryRun *other = &query->runs[i == place ? 0 : i];
        hr_query_put_run(copy, i, other->run, other->options);
    }
    g_set_object(&copy->cancellable, query->cancellable);
    copy->study = query->study ? g_ptr_array_ref(query->study) : NULL;
    hr_query_select(copy, query->selection);
    return copy;
}

HrQuery *hr_query_copy(const HrQuery *query)
{
    return hr_query_about(query, 0);
}

void hr_query_free(HrQuery *query)
{
    hr_query_keep_runs(query, 0);
    g_free(query->runs);
    hr_selection_free(query->selection);
    g_clear_object(&query->cancellable);
    g_clear_pointer(&query->study, g_ptr_array_unref);
    g_free(query);
}

void hr_query_put_run(HrQuery *query, guint place, HrRun *run, const HrOptions *options)
{
    if (place == query->n_runs) {
        query->runs = g_renew(HrQueryRun, query->runs, ++query->n_runs);
        query->runs[place] = (HrQueryRun){hr_run_ref(run), hr_options_shared(query->options)};
    }
    HrQueryRun *slot = &query->runs[place];
    g_autoptr(HrRun) before = slot->run;
    g_autoptr(HrOptions) replaced = options ? slot->options : NULL;
    *slot = (HrQueryRun){hr_run_ref(run), options ? hr_options_copy(options) : slot->options};
    query->run = query->runs[0].run;
    query->options = query->runs[0].options;
}

void hr_query_keep_runs(HrQuery *query, guint n_runs)
{
    for (; query->n_runs > n_runs; query->n_runs--) {
        hr_options_free(query->runs[query->n_runs - 1].options);
        hr_run_unref(query->runs[query->n_runs - 1].run);
    }
}

void hr_query_select(HrQuery *query, const HrSelection *selection)
{
    g_autoptr(HrSelection) before = query->selection;
    query->selection = hr_selection_copy(selection);
}

/* The name without its suffix if that means the second run; otherwise NULL. */
static char *name_in_second(const char *name)
{
    return g_str_has_suffix(name, SECOND) ? g_strndup(name, strlen(name) - strlen(SECOND)) : NULL;
}

gboolean hr_query_set(HrQuery *query, const char *name, const char *text, GError **error)
{
    g_autofree char *second = name_in_second(name);
    if (second)
        return query->n_runs < 2 || hr_options_set(query->runs[1].options, second, text, error);
    if (!hr_options_set(query->options, name, text, error))
        return FALSE;
    const HrOption *option = hr_options_find(query->options, name);
    for (guint i = 1; i < query->n_runs && option && !option->of_run; i++)
        hr_options_take(query->runs[i].options, query->options, name);
    return TRUE;
}

const char *hr_query_get(const HrQuery *query, const char *name)
{
    g_autofree char *second = name_in_second(name);
    if (second)
        return query->n_runs < 2 ? NULL : hr_options_text(query->runs[1].options, second);
    return hr_options_text(query->options, name);
}

gboolean hr_query_is_synthetic(const HrQuery *query)
{
    gboolean any = FALSE;
    for (guint i = 0; i < query->n_runs; i++)
        any |= query->runs[i].run->input->synthetic;
    for (guint i = 0; query->study && i < query->study->len; i++)
        any |= ((HrRun *)query->study->pdata[i])->input->synthetic;
    return any;
}

char *hr_query_spell(const HrQuery *query, const HrOption *options)
{
    GString *text = g_string_new(NULL);
    for (; options->name; options++)
        if (hr_query_get(query, options->name))
            g_string_append_printf(text, "%s=%s\n", options->name,
                                   hr_query_get(query, options->name));
    return g_string_free(text, FALSE);
}
