/* Tries the groupings of code in turn, until one group explains most of a finding. */
#include "analysis/code/culprit.h"

#include "analysis/code/profile.h"

/* The first of these that explains most of the time is named; failing that, the one that explains
 * the most. */
static const HrGrouping finest_first[] = {HR_BY_LINE, HR_BY_OPENMP, HR_BY_FUNCTION,
                                          HR_BY_COMPUTATION, HR_BY_SITE};

void hr_culprit_clear(HrCulprit *culprit)
{
    g_free(culprit->text);
}

/* Samples scatter over a function's lines, so each line is given its whole function's blame. */
static double *blame_functions(const HrGroups *groups, const double *blame)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autofree double **sum_of = g_new(double *, groups->n_groups);
    double *sums = g_new0(double, groups->n_groups);
    for (guint i = 0; i < groups->n_groups; i++) {
        const char *function = groups->groups[i].place->function;
        sum_of[i] = function ? g_hash_table_lookup(firsts, function) : NULL;
        if (!sum_of[i])
            g_hash_table_insert(firsts, (gpointer)function, sum_of[i] = &sums[i]);
        *sum_of[i] += blame[i];
    }
    for (guint i = 0; i < groups->n_groups; i++)
        sums[i] = *sum_of[i];
    return sums;
}

/* Replaces the culprit if a named group has a larger part of the `whole`. */
static void consider(const HrProfile *profile, const double *blame, double whole,
                     HrCulprit *culprit)
{
    const HrGroups *groups = profile->groups;
    g_autofree double *by_function =
        profile->grouping == HR_BY_LINE ? blame_functions(groups, blame) : NULL;
    const double *weight = by_function ? by_function : blame;

    const HrGroup *best = NULL;
    double best_weight = 0, best_blame = 0;
    for (guint i = 0; i < groups->n_groups; i++) {
        const HrPlace *place = groups->groups[i].place;
        if (hr_place_is_known(place) &&
            (weight[i] > best_weight ||
             (best && weight[i] == best_weight && blame[i] > best_blame))) {
            best = &groups->groups[i];
            best_weight = weight[i];
            best_blame = blame[i];
        }
    }
    if (best && best_weight / whole > culprit->share) {
        hr_culprit_clear(culprit);
        *culprit = (HrCulprit){hr_group_describe(best, profile->grouping), best->place,
                               MIN(1, best_weight / whole)};
    }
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
        const HrSeries *series = scope->placement->series[scope->placement->selected[i]];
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

gboolean hr_culprit_of_saturation(const HrScope *scope, HrCulprit *culprit, GError **error)
{
    double whole = saturated_time(scope);
    for (guint i = 0; i < G_N_ELEMENTS(finest_first) && whole > 0; i++) {
        if (!worth_trying(scope, finest_first[i], culprit))
            continue;
        g_autoptr(HrProfile) profile = hr_profile_new(scope, finest_first[i], NULL, error);
        if (!profile)
            return FALSE;

        g_autofree double *blame = g_new(double, profile->groups->n_groups);
        for (guint group = 0; group < profile->groups->n_groups; group++)
            blame[group] = profile->tallies[group].exposure.saturated;
        consider(profile, blame, whole, culprit);
    }
    return TRUE;
}

gboolean hr_culprit_of_imbalance(const HrScope *scope, guint thread, guint n_threads,
                                 HrCulprit *culprit, GError **error)
{
    /* Only computations are useful time alone: the other groupings include waiting. */
    g_autoptr(HrProfile) all = hr_profile_new(scope, HR_BY_COMPUTATION, NULL, error);
    if (!all)
        return FALSE;

    guint n_groups = all->groups->n_groups;
    g_autofree HrTally *own = g_new0(HrTally, n_groups);
    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->spans);
    hr_profile_thread(scope, HR_BY_COMPUTATION, thread, &meter, all->groups->of_id, own);

    g_autofree double *blame = g_new(double, n_groups);
    double whole = 0;
    for (guint group = 0; group < n_groups; group++) {
        blame[group] = own[group].exposure.time - all->tallies[group].exposure.time / n_threads;
        whole += blame[group];
    }
    consider(all, blame, whole, culprit);
    return hr_query_check(scope->query, error);
}
