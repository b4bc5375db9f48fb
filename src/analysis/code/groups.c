/* Keeps groups of code as numbers, and names them when they are asked for. */
#include "analysis/code/groups.h"

const HrGroupingKind hr_groupings[] = {
    {"mpi", N_("MPI calls"), HR_NEED_CALLS, HR_TRACK_CALLS},
    {"call-sites", N_("MPI call sites"), HR_NEED_CALLS, HR_TRACK_CALLS},
    {"computations", N_("Computations"), HR_NEED_COMPUTING, HR_TRACK_COMPUTING},
    {"functions", N_("User functions"), HR_NEED_FUNCTIONS, HR_TRACK_FUNCTIONS},
    {"openmp", N_("OpenMP regions"), HR_NEED_OPENMP, HR_TRACK_OPENMP},
    {"lines", N_("Sampled lines"), HR_NEED_SAMPLES, HR_N_TRACKS},
};

HrGroups *hr_groups_new(const HrNames *names, HrGrouping grouping, guint32 *of_id, GArray *nodes)
{
    guint n = nodes->len;
    HrGroups *groups = g_new(HrGroups, 1);
    *groups = (HrGroups){names,
                         grouping,
                         hr_grouping_ids(names, grouping),
                         of_id,
                         n,
                         (HrGroupNode *)(gpointer)g_array_free(nodes, FALSE),
                         g_new0(HrGroup *, n)};
    return groups;
}

static void group_free(HrGroup *group)
{
    hr_group_clear(group);
    g_free(group);
}

void hr_groups_free(gpointer data)
{
    HrGroups *groups = data;
    for (guint i = 0; i < groups->n_groups; i++)
        g_clear_pointer(&groups->named[i], group_free);
    g_free(groups->named);
    g_free(groups->nodes);
    g_free(groups->of_id);
    g_free(groups->origins);
    g_free(groups);
}

static HrGroup outline_place(const HrPlace *place, const char *name)
{
    return (HrGroup){name ? name : _("Unknown code"), place->function, place->location, place};
}

static HrGroup outline_piece(const HrNames *names, HrGrouping grouping, guint32 id)
{
    if (grouping <= HR_BY_SITE)
        return outline_place(names->sites.at[id].place, names->sites.at[id].name);
    if (grouping != HR_BY_COMPUTATION)
        return outline_place(names->regions.at[id].place, names->regions.at[id].place->function);

    const HrComputation *code = &names->computations.at[id];
    return (HrGroup){.place = hr_place_is_known(code->start) ? code->start : code->end,
                     .start = code->start,
                     .end = code->end,
                     .after = code->from == HR_NO_SITE ? NULL : names->sites.at[code->from].name,
                     .before = code->to == HR_NO_SITE ? NULL : names->sites.at[code->to].name};
}

HrGroup hr_groups_outline(const HrGroups *groups, guint32 number)
{
    const HrGroupNode *node = &groups->nodes[number];
    const HrNames *names = groups->names;
    if (node->role == HR_ROLE_CALL)
        return (HrGroup){names->sites.at[node->of].name};
    if (node->role < HR_ROLE_CALLER)
        return outline_piece(names, groups->grouping, node->of);
    const HrPlace *place = names->places->pdata[node->of];
    return outline_place(place, place->function);
}

/* Appends "from → to" with its NUL, or just `from` if `to` is NULL. Returns where it starts. */
static gsize add_text(GString *texts, const char *from, const char *to)
{
    gsize start = texts->len;
    g_string_append(texts, from ? from : "");
    if (to)
        g_string_append(g_string_append(texts, " → "), to);
    g_string_append_c(texts, '\0');
    return start;
}

static gsize add_location(GString *texts, const HrPlace *start, const HrPlace *end)
{
    if (!start->location || !end->location || start == end)
        return add_text(texts, start->location ? start->location : end->location, NULL);
    gboolean just_line = start->file == end->file && start->line && end->line;
    return add_text(texts, start->location,
                    just_line ? strrchr(end->location, ':') + 1 : end->location);
}

static void name_computation(HrGroup *group)
{
    const HrPlace *start = group->start, *end = group->end;
    GString *texts = g_string_new(NULL);
    if (group->after || group->before)
        add_text(texts, group->after ? group->after : _("Start"),
                 group->before ? group->before : _("End"));
    else
        add_text(texts, _("Threads without MPI calls"), NULL);
    gsize function = start->function == end->function
                         ? add_text(texts, start->function, NULL)
                         : add_text(texts, start->function ? start->function : "…",
                                    end->function ? end->function : "…");
    gsize location = add_location(texts, start, end);

    group->name = group->texts = g_string_free(texts, FALSE);
    group->function = start->function || end->function ? group->texts + function : NULL;
    group->location = start->location || end->location ? group->texts + location : NULL;
}

HrGroup hr_groups_name(const HrGroups *groups, guint32 number)
{
    HrGroup group = hr_groups_outline(groups, number);
    if (group.start)
        name_computation(&group);
    return groups->nodes[number].role == HR_ROLE_FUNCTION
               ? (HrGroup){group.function, group.function, .texts = group.texts}
               : group;
}

const HrGroup *hr_groups_at(const HrGroups *groups, guint32 number)
{
    HrGroup **named = &groups->named[number];
    if (!g_atomic_pointer_get(named)) {
        HrGroup *group = g_new(HrGroup, 1);
        *group = hr_groups_name(groups, number);
        if (!g_atomic_pointer_compare_and_exchange(named, NULL, group))
            group_free(group);
    }
    return g_atomic_pointer_get(named);
}

guint32 hr_group_function(const HrGroup *outline, HrInterner *functions)
{
    const guint64 key[] = {
        (guintptr)(outline->start ? outline->start->function : outline->function),
        (guintptr)(outline->end ? outline->end->function : NULL)};
    return key[0] || key[1] ? hr_intern(functions, key, G_N_ELEMENTS(key)) : HR_NO_GROUP;
}

/* A computation is known by the calls at its two ends, which are not themselves its code. */
static char *describe_computation(const HrGroup *group)
{
    const HrPlace *from = group->start, *to = group->end;
    if (from->function && from->function == to->function && from->file == to->file && from->line &&
        to->line) {
        g_autofree char *file = hr_location_new(from->file, 0);
        return from->line == to->line
                   ? g_strdup_printf(_("the loop around line %u of %s (%s)"), to->line,
                                     to->function, file)
                   : g_strdup_printf(
                         from->line < to->line
                             ? _("the code between lines %u and %u of %s (%s)")
                             : _("the code from line %u round the loop to line %u of %s (%s)"),
                         from->line, to->line, to->function, file);
    }
    gboolean placed = hr_place_is_known(from) || hr_place_is_known(to);
    g_autofree char *start = placed ? hr_place_describe(from) : g_strdup(group->after);
    g_autofree char *end = placed ? hr_place_describe(to) : g_strdup(group->before);
    if (start && end)
        return g_strdup_printf(_("the code between %s and %s"), start, end);
    if (start || end)
        return g_strdup_printf(start ? _("the code after %s") : _("the code before %s"),
                               start ? start : end);
    return g_strdup(_("code without MPI calls"));
}

char *hr_group_describe(const HrGroup *group, HrGrouping grouping)
{
    if (grouping == HR_BY_COMPUTATION)
        return describe_computation(group);
    g_autofree char *place = group->place ? hr_place_describe(group->place) : NULL;
    if (!place)
        return g_strdup(group->name);
    if (grouping == HR_BY_SITE)
        /* Translators: an MPI call, and the place in the source from which it is made. */
        return g_strdup_printf(_("%s in %s"), group->name, place);
    return g_steal_pointer(&place);
}

HrGrouping hr_grouping_finest(const HrRun *run)
{
    HrGrouping grouping = HR_BY_LINE;
    while (grouping > HR_BY_COMPUTATION && !hr_grouping_available(run, grouping))
        grouping--;
    return grouping;
}

HrGrouping hr_grouping_chosen(const HrQuery *query)
{
    return hr_options_number(query->options, "code", hr_grouping_finest(query->run));
}
