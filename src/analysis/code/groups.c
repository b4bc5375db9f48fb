#include "analysis/code/groups.h"

const char *const hr_grouping_names[] = {
    "mpi", "call-sites", "computations", "functions", "openmp", "lines", NULL};

const char *hr_grouping_title(HrGrouping grouping)
{
    static const char *const titles[] = {N_("MPI calls"),      N_("MPI call sites"),
                                         N_("Computations"),   N_("User functions"),
                                         N_("OpenMP regions"), N_("Sampled lines")};
    return _(titles[grouping]);
}

static char *computation_location(const HrComputation *computation)
{
    const HrPlace *start = computation->start, *end = computation->end;
    if (!start->location || !end->location || start == end)
        return g_strdup(start->location ? start->location : end->location);
    if (start->file == end->file && start->line && end->line)
        return g_strdup_printf("%s → %u", start->location, end->line);
    return g_strdup_printf("%s → %s", start->location, end->location);
}

static HrGroup computation_group(const HrProgram *program, const HrComputation *computation)
{
    guint32 from = computation->from, to = computation->to;
    const HrPlace *start = computation->start, *end = computation->end;
    HrGroup group = {.location = computation_location(computation),
                     .place = hr_place_is_known(start) ? start : end,
                     .start = start,
                     .end = end};
    group.name = from == HR_NO_SITE && to == HR_NO_SITE
                     ? g_strdup(_("Threads without MPI calls"))
                     : g_strdup_printf("%s → %s",
                                       from == HR_NO_SITE ? _("Start") : program->sites[from].name,
                                       to == HR_NO_SITE ? _("End") : program->sites[to].name);
    group.function = start->function == end->function
                         ? g_strdup(start->function)
                         : g_strdup_printf("%s → %s", start->function ? start->function : "…",
                                           end->function ? end->function : "…");
    return group;
}

static HrGroup group_of(const HrProgram *program, HrGrouping grouping, guint id)
{
    if (grouping == HR_BY_CALL)
        return (HrGroup){g_strdup(program->sites[id].name)};
    if (grouping == HR_BY_COMPUTATION)
        return computation_group(program, &program->computations[id]);

    const HrPlace *place = grouping == HR_BY_SITE ? program->sites[id].place : program->places[id];
    const char *name = grouping == HR_BY_SITE ? program->sites[id].name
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

static gpointer groups_new(HrRun *run, gpointer data)
{
    HrGrouping grouping = *(HrGrouping *)data;
    const HrProgram *program = hr_program_get(run->recording);
    guint n_ids = grouping <= HR_BY_SITE          ? program->n_sites
                  : grouping == HR_BY_COMPUTATION ? program->n_computations
                                                  : program->n_places;
    HrGroups *groups = g_new(HrGroups, 1);
    *groups = (HrGroups){n_ids, 0, g_new(guint32, n_ids), g_new(HrGroup, n_ids)};

    g_autofree HrGroup *all = g_new(HrGroup, n_ids);
    g_autofree guint32 *ids = g_new(guint32, n_ids);
    for (guint id = 0; id < n_ids; id++)
        all[ids[id] = id] = group_of(program, grouping, id);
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

static void groups_free(gpointer data)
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
    g_autofree char *key = g_strconcat("code-groups-", hr_grouping_names[grouping], NULL);
    return hr_run_cached(run, key, groups_new, &grouping, groups_free);
}

/* For one that is not known to lie within a function. */
static char *describe_computation(const HrGroup *group)
{
    g_autofree char *start = hr_place_describe(group->start);
    g_autofree char *end = hr_place_describe(group->end);
    if (start && end)
        return g_strdup_printf(_("the code between %s and %s"), start, end);
    return start ? g_strdup_printf(_("the code after %s"), start)
                 : g_strdup_printf(_("the code before %s"), end);
}

char *hr_group_describe(const HrGroup *group, HrGrouping grouping)
{
    g_autofree char *place = group->place ? hr_place_describe(group->place) : NULL;
    if (!place)
        return g_strdup(group->name);
    if (grouping == HR_BY_SITE)
        /* Translators: an MPI call, and the place in the source from which it is made. */
        return g_strdup_printf(_("%s in %s"), group->name, place);
    if (grouping == HR_BY_COMPUTATION &&
        (!group->start->function || group->start->function != group->end->function))
        return describe_computation(group);
    return g_steal_pointer(&place);
}

gboolean hr_grouping_available(const HrProgram *program, HrGrouping grouping)
{
    if (!program)
        return FALSE;
    const guint64 items[] = {program->n_calls,
                             program->n_calls,
                             program->n_bursts,
                             program->n_regions[HR_REGION_FUNCTION],
                             program->n_regions[HR_REGION_OPENMP],
                             program->n_samples};
    return items[grouping] > 0;
}

gboolean hr_grouping_require(const HrRun *run, HrGrouping grouping, GError **error)
{
    if (grouping <= HR_BY_SITE)
        return hr_program_require_calls(run, error) != NULL;
    if (hr_grouping_available(hr_program_get(run->recording), grouping))
        return TRUE;

    const char *name = run->trace->name;
    if (grouping == HR_BY_COMPUTATION)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s does not say when the program was computing. Trace the program "
                         "itself with Extrae, and keep the state records when you filter."),
                       name);
    if (grouping == HR_BY_FUNCTION)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s has no user functions. To record them, compile with "
                         "-finstrument-functions and list them in <user-functions> in extrae.xml."),
                       name);
    if (grouping == HR_BY_OPENMP)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s has no OpenMP regions. To record them, load an Extrae library with "
                         "OpenMP support and set <openmp enabled=\"yes\"> in extrae.xml."),
                       name);
    return hr_fail(error, HR_ERROR_MISSING,
                   _("%s has no samples of the program’s code. To record them, set <sampling "
                     "enabled=\"yes\"> in extrae.xml."),
                   name);
}

HrGrouping hr_grouping_finest(const HrProgram *program)
{
    for (HrGrouping grouping = HR_BY_LINE; grouping > HR_BY_COMPUTATION; grouping--)
        if (hr_grouping_available(program, grouping))
            return grouping;
    return HR_BY_COMPUTATION;
}

gboolean hr_grouping_read(const HrQuery *query, HrGrouping *grouping, GError **error)
{
    guint choice = hr_grouping_finest(hr_program_get(query->run->recording));
    gboolean valid = hr_query_choice(query, "code", hr_grouping_names, &choice, error);
    *grouping = choice;
    return valid;
}
