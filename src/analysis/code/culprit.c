/* Tries the groupings of code in turn, until one group explains most of a finding. */
#include "analysis/code/culprit.h"

#include "analysis/code/profile.h"

/* Of very many groups, the costliest one with a known place is among this many. */
#define SUSPECTS 1000

/* The first of these that explains most of the time is named; failing that, the one that explains
 * the most. */
static const HrGrouping finest_first[] = {HR_BY_LINE, HR_BY_OPENMP, HR_BY_FUNCTION,
                                          HR_BY_COMPUTATION, HR_BY_SITE};

void hr_culprit_clear(HrCulprit *culprit)
{
    g_free(culprit->text);
}

/* The last line before the call that ends a computation is part of it, wherever it began. */
void hr_culprit_set(HrCulprit *culprit, const HrGroup *group, HrGrouping grouping, double share)
{
    const HrPlace *place = group->end && hr_place_is_known(group->end) ? group->end : group->place;
    guint line = place ? place->line : 0;
    gboolean steps_back =
        place && place == group->end && line > 1 && group->start->line + 1 != line;
    hr_culprit_clear(culprit);
    *culprit = (HrCulprit){hr_group_describe(group, grouping), place, line - steps_back, share};
}

void hr_culprit_locate(const HrCulprit *culprit, HrFinding *finding)
{
    hr_finding_locate(finding, culprit->place);
    finding->line = culprit->line;
}

/* Samples scatter over a function's lines, so each line is given its whole function's blame. */
static double *blame_functions(const HrGroups *groups, const double *blame)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autofree double **sum_of = g_new(double *, groups->n_groups);
    double *sums = g_new0(double, groups->n_groups);
    for (guint i = 0; i < groups->n_groups; i++) {
        const char *function = hr_groups_outline(groups, i).place->function;
        sum_of[i] = function ? g_hash_table_lookup(firsts, function) : NULL;
        if (!sum_of[i])
            g_hash_table_insert(firsts, (gpointer)function, sum_of[i] = &sums[i]);
        *sum_of[i] += blame[i];
    }
    for (guint i = 0; i < groups->n_groups; i++)
        sums[i] = *sum_of[i];
    return sums;
}

/* The time that a group's blame must reach for it to rest on enough samples. */
static double least_blame(const HrProfile *profile)
{
    const HrTally *total = &profile->total;
    return profile->grouping == HR_BY_LINE && total->count > 0
               ? (HR_ENOUGH_SAMPLES - 0.5) * total->exposure.time / (double)total->count
               : 0;
}

/* Replaces the culprit if a named group has a larger part of the `whole`. */
static void consider(const HrProfile *profile, const double *blame, double whole,
                     HrCulprit *culprit)
{
    const HrGroups *groups = profile->groups;
    g_autofree double *by_function =
        profile->grouping == HR_BY_LINE ? blame_functions(groups, blame) : NULL;
    const double *weight = by_function ? by_function : blame;

    guint best = HR_NO_GROUP;
    double best_weight = 0, best_blame = 0;
    for (guint i = 0; i < groups->n_groups; i++) {
        if ((weight[i] > best_weight ||
             (best != HR_NO_GROUP && weight[i] == best_weight && blame[i] > best_blame)) &&
            hr_place_is_known(hr_groups_outline(groups, i).place)) {
            best = i;
            best_weight = weight[i];
            best_blame = blame[i];
        }
    }
    if (best != HR_NO_GROUP && best_weight >= least_blame(profile) &&
        best_weight / whole > culprit->share)
        hr_culprit_set(culprit, hr_groups_at(groups, best), profile->grouping,
                       MIN(1, best_weight / whole));
}

static gboolean worth_trying(const HrScope *scope, HrGrouping grouping, const HrCulprit *culprit)
{
    return culprit->share <= HR_MOSTLY && hr_grouping_available(scope->query->run, grouping);
}

/* The time that the selected threads spent under saturated memory. */
static double saturated_time(const HrScope *scope)
{
    const HrSeries *last = NULL;
    HrSums sums = {0};
    double seconds = 0;
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        const HrSeries *series =
            hr_placement_series(scope->placement)[scope->placement->selected[i]];
        if (series != last) {
            sums = (HrSums){0};
            if (series)
                hr_series_sum_spans(series, scope->spans, &sums);
            last = series;
        }
        seconds += sums.saturated_seconds;
    }
    return seconds * HR_SECOND;
}

gboolean hr_culprit_of_time(const HrScope *scope, gboolean saturated, HrCulprit *culprit,
                            GError **error)
{
    double whole =
        saturated ? saturated_time(scope) : (double)scope->duration * scope->placement->n_selected;
    for (guint i = 0; i < G_N_ELEMENTS(finest_first) && whole > 0; i++) {
        if (!worth_trying(scope, finest_first[i], culprit))
            continue;
        const HrGroups *all = hr_groups_get(scope->query->run, finest_first[i]);
        g_autoptr(HrGroups) few = hr_groups_costliest(scope, all, NULL, saturated,
                                                      finest_first[i] == HR_BY_LINE ? 0 : SUSPECTS);
        g_autoptr(HrProfile) profile = hr_profile_of(scope, few ? few : all, NULL, error);
        if (!profile)
            return FALSE;

        g_autofree double *blame = g_new(double, profile->groups->n_groups);
        for (guint group = 0; group < profile->groups->n_groups; group++)
            blame[group] = saturated ? profile->tallies[group].exposure.saturated
                                     : profile->tallies[group].exposure.time;
        consider(profile, blame, whole, culprit);
    }
    return TRUE;
}

void hr_culprit_narrow(const HrScope *scope, const guint threads[2], GArray *const spans[2],
                       HrCulprit *culprit)
{
    double whole = (double)hr_spans_length(spans[0], HR_TIME_END) -
                   (double)hr_spans_length(spans[1], HR_TIME_END);
    for (const HrGrouping *grouping = finest_first; *grouping != HR_BY_COMPUTATION && whole > 0;
         grouping++) {
        if (!hr_grouping_available(scope->query->run, *grouping))
            continue;
        HrProfile profile = {*grouping, hr_groups_get(scope->query->run, *grouping)};
        guint n = profile.groups->n_groups;
        g_autofree HrTally *tallies = g_new0(HrTally, (gsize)2 * n);
        for (gsize side = 0; side < 2; side++) {
            HrMeter meter;
            hr_meter_init(&meter, NULL, spans[side]);
            hr_profile_thread(scope, *grouping, threads[side], &meter, profile.groups->of_id,
                              tallies + side * n);
        }
        g_autofree double *blame = g_new0(double, n);
        for (guint i = 0; i < n; i++) {
            blame[i] = tallies[i].exposure.time - tallies[n + i].exposure.time;
            hr_tally_merge(&profile.total, &tallies[i]);
        }

        g_auto(HrCulprit) finer = {.share = HR_MOSTLY};
        consider(&profile, blame, whole, &finer);
        /* The function around the code says less than its lines do. */
        if (finer.place && !(*grouping == HR_BY_FUNCTION && culprit->place &&
                             finer.place->function == culprit->place->function)) {
            hr_culprit_clear(culprit);
            *culprit = finer;
            finer.text = NULL;
            return;
        }
    }
}
