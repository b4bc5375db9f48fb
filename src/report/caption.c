/* Puts a report's runs, platforms and selection into sentences. */
#include "report/contents.h"

#include "analysis/scaling/study.h"
#include "plot/times.h"

#define MOST_NAMED 8

/* The set's members, by name if there are names. */
static char *list_of(const GArray *set, GStrv names)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(set->len, MOST_NAMED); i++) {
        guint number = g_array_index(set, guint, i);
        g_string_append(list, i > 0 ? ", " : "");
        if (names)
            g_string_append(list, names[number]);
        else
            g_string_append_printf(list, "%u", number);
    }
    if (set->len > MOST_NAMED)
        g_string_append_printf(list, _(" and %u more"), set->len - MOST_NAMED);
    return g_string_free(list, FALSE);
}

static void add_set(GPtrArray *sentences, const char *format, const GArray *set, GStrv names)
{
    g_autofree char *list = set ? list_of(set, names) : NULL;
    if (list)
        g_ptr_array_add(sentences, g_strdup_printf(format, list));
}

static void add_selection(GPtrArray *sentences, const HrQuery *query)
{
    const HrSelection *selection = query->selection;
    guint64 end = MAX(MIN(selection->to, query->run->recording->end), selection->from);
    if (selection->from > 0 || selection->to != HR_TIME_END) {
        g_autofree char *from = hr_format_moment(selection->from, (end - selection->from) / 100.0);
        g_autofree char *to = hr_format_moment(end, (end - selection->from) / 100.0);
        g_ptr_array_add(sentences, g_strdup_printf(_("Selected time: %s to %s"), from, to));
    }
    if (hr_selection_is_loop(selection))
        g_ptr_array_add(
            sentences,
            g_strdup(_("Only the whole iterations of each run’s main loop are included.")));
    else if (selection->moments)
        g_ptr_array_add(sentences, g_strdup(_("Only the moments picked on a plot are included.")));
    add_set(sentences, _("Selected nodes: %s"), selection->nodes, query->run->input->node_names);
    add_set(sentences, _("Selected sockets: %s"), selection->sockets, NULL);
    add_set(sentences, _("Selected ranks: %s"), selection->ranks, NULL);
}

GPtrArray *hr_caption_sentences(const HrQuery *query)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    if (hr_query_is_synthetic(query))
        g_ptr_array_add(sentences, g_strdup(_("Synthetic data: it was generated, not measured.")));

    g_auto(GStrv) platforms = hr_run_platforms(query->run);
    for (GStrv platform = platforms; *platform; platform++)
        g_ptr_array_add(sentences, g_strdup_printf(_("Platform: %s"), *platform));
    if (query->n_runs > 1)
        g_ptr_array_add(sentences,
                        g_strdup(_("Outside the comparison, everything is about run A.")));
    else if (hr_query_get(query, "baseline"))
        g_ptr_array_add(sentences,
                        g_strdup(_("Outside the comparison, everything is about run B.")));
    g_autofree char *label = query->study ? hr_study_label(query) : NULL;
    if (label)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(_("Outside the scaling study, everything is about %s."), label));
    add_selection(sentences, query);
    return sentences;
}
