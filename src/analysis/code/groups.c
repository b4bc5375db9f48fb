/* Numbers the groups of each grouping in the source's order, and names them. */
#include "analysis/code/groups.h"

const HrGroupingKind hr_groupings[] = {
    {"mpi", N_("MPI calls"), HR_NEED_CALLS, HR_TRACK_CALLS},
    {"call-sites", N_("MPI call sites"), HR_NEED_CALLS, HR_TRACK_CALLS},
    {"computations", N_("Computations"), HR_NEED_COMPUTING, HR_TRACK_COMPUTING},
    {"functions", N_("User functions"), HR_NEED_FUNCTIONS, HR_TRACK_FUNCTIONS},
    {"openmp", N_("OpenMP regions"), HR_NEED_OPENMP, HR_TRACK_OPENMP},
    {"lines", N_("Sampled lines"), HR_NEED_SAMPLES, HR_N_TRACKS},
};

static char *computation_location(const HrComputation *computation)
{
    const HrPlace *start = computation->start, *end = computation->end;
    if (!start->location || !end->location || start == end)
        return g_strdup(start->location ? start->location : end->location);
    if (start->file == end->file && start->line && end->line)
        return g_strdup_printf("%s → %u", start->location, end->line);
    return g_strdup_printf("%s → %s", start->location, end->location);
}

static HrGroup computation_group(const HrNames *names, const HrComputation *computation)
{
    guint32 from = computation->from, to = computation->to;
    const HrPlace *start = computation->start, *end = computation->end;
    HrGroup group = {.location = computation_location(computation),
                     .place = hr_place_is_known(start) ? start : end,
                     .start = start,
                     .end = end,
                     .after = from == HR_NO_SITE ? NULL : names->sites.at[from].name,
                     .before = to == HR_NO_SITE ? NULL : names->sites.at[to].name};
    group.name = !group.after && !group.before
                     ? g_strdup(_("Threads without MPI calls"))
                     : g_strdup_printf("%s → %s", group.after ? group.after : _("Start"),
                                       group.before ? group.before : _("End"));
    group.function = start->function == end->function
                         ? g_strdup(start->function)
                         : g_strdup_printf("%s → %s", start->function ? start->function : "…",
                                           end->function ? end->function : "…");
    return group;
}

static HrGroup group_of(const HrNames *names, HrGrouping grouping, guint id)
{
    if (grouping == HR_BY_CALL)
        return (HrGroup){g_strdup(names->sites.at[id].name)};
    if (grouping == HR_BY_COMPUTATION)
        return computation_group(names, &names->computations.at[id]);

    const HrPlace *place =
        grouping == HR_BY_SITE ? names->sites.at[id].place : names->regions.at[id].place;
    const char *name = grouping == HR_BY_SITE ? names->sites.at[id].name
                       : place->function      ? place->function
                                              : _("Unknown code");
    return (HrGroup){g_strdup(name), g_strdup(place->function), g_strdup(place->location), place};
}

static int compare_places(const HrPlace *x, const HrPlace *y)
{
    if (x == y)
        return 0;
    int order = g_strcmp0(x->file, y->file);
    order = order ? order : HR_COMPARE(x->line, y->line);
    return order ? order : g_strcmp0(x->function, y->function);
}

static int compare_ids(gconstpointer a, gconstpointer b, gpointer groups)
{
    const HrGroup *x = (HrGroup *)groups + *(const guint32 *)a;
    const HrGroup *y = (HrGroup *)groups + *(const guint32 *)b;
    int order = compare_places(x->place, y->place);
    order = order ? order : compare_places(x->start, y->start);
    order = order ? order : compare_places(x->end, y->end);
    return order ? order : strcmp(x->name, y->name);
}

static void group_clear(HrGroup *group)
{
    g_free(group->name);
    g_free(group->function);
    g_free(group->location);
}

static gpointer groups_new(gconstpointer from, guint grouping, GCancellable *cancellable,
                           GError **error)
{
    const HrNames *names = from;
    guint n_ids = grouping <= HR_BY_SITE          ? names->sites.n
                  : grouping == HR_BY_COMPUTATION ? names->computations.n
                                                  : names->regions.n;
    HrGroups *groups = g_new(HrGroups, 1);
    *groups = (HrGroups){0, g_new(guint32, n_ids), g_new(HrGroup, n_ids), n_ids};

    g_autofree HrGroup *all = g_new(HrGroup, n_ids);
    g_autofree guint32 *ids = g_new(guint32, n_ids);
    for (guint id = 0; id < n_ids; id++) {
        all[ids[id] = id] = group_of(names, grouping, id);
        all[id].parent = HR_NO_GROUP;
    }
    /* In the source's order, so that ties do not depend on the order of the file's records. */
    g_qsort_with_data(ids, n_ids, sizeof *ids, compare_ids, all);
    for (guint i = 0, first = 0; i < n_ids; i++) {
        if (i > 0 && compare_ids(&ids[first], &ids[i], all) == 0)
            group_clear(&all[ids[i]]);
        else
            groups->groups[groups->n_groups++] = all[ids[first = i]];
        groups->of_id[ids[i]] = groups->n_groups - 1;
    }
    return groups;
}

void hr_groups_free(gpointer data)
{
    HrGroups *groups = data;
    for (guint i = 0; i < groups->n_groups; i++)
        group_clear(&groups->groups[i]);
    g_free(groups->groups);
    g_free(groups->of_id);
    g_free(groups);
}

const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping)
{
    static const HrCached groups = {groups_new, hr_groups_free};
    return hr_cache_get(run->cache, &groups, grouping, run->recording->names, NULL, NULL);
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
