/* Sums a run's profiles by line, for one source file. */
#include "analysis/code/margin.h"

#include "analysis/code/culprit.h"
#include "analysis/code/profile.h"
#include "base/units.h"

static void note_free(gpointer data)
{
    HrMarginNote *note = data;
    g_string_free(note->details, TRUE);
    g_free(note);
}

/* No moment may count twice. So the margin uses the finest grouping, and adds the MPI calls only if
 * that is of samples or computations: a region's time already includes its calls. */
static gboolean counts_in_margin(const HrRun *run, HrGrouping grouping)
{
    HrGrouping finest = hr_grouping_finest(run);
    return grouping == finest ||
           (grouping == HR_BY_SITE && (finest == HR_BY_LINE || finest == HR_BY_COMPUTATION));
}

static void add_note(GHashTable *notes, guint number, gboolean counts, const HrScope *scope,
                     HrGrouping grouping, const HrGroup *group, const HrTally *tally)
{
    const HrExposure *exposure = &tally->exposure;
    gboolean rough = grouping == HR_BY_LINE && tally->count < HR_ENOUGH_SAMPLES;
    gpointer line = GUINT_TO_POINTER(number);
    double share = hr_scope_share(scope, exposure->time);
    double stress = hr_exposure_mean(exposure, HR_METRIC_STRESS);
    HrMarginNote *note = g_hash_table_lookup(notes, line);
    if (note) {
        g_string_append_c(note->details, '\n');
    } else {
        note = g_new0(HrMarginNote, 1);
        note->details = g_string_new(NULL);
        g_hash_table_insert(notes, line, note);
    }
    if (counts)
        hr_exposure_add(&note->exposure, exposure, 1);
    note->rough |= rough;
    note->share = MIN(hr_scope_share(scope, note->exposure.time), 1);
    note->stress = hr_exposure_mean(&note->exposure, HR_METRIC_STRESS);

    g_autofree char *time = hr_format_time(exposure->time);
    const char *name =
        grouping == HR_BY_COMPUTATION && group->location ? group->location : group->name;
    g_string_append_printf(note->details, "%s: %s, %s (%.1f%%)", _(hr_groupings[grouping].title),
                           name, time, 100 * MIN(share, 1));
    if (exposure->measured > 0)
        g_string_append_printf(note->details, ", %.1f GB/s",
                               hr_exposure_mean(exposure, HR_METRIC_BANDWIDTH));
    if (!isnan(stress))
        g_string_append_printf(note->details, _(", stress %.2f"), stress);
    if (rough)
        g_string_append_printf(
            note->details,
            ngettext(", from only %u sample", ", from only %u samples", tally->count),
            (guint)tally->count);
}

/* A computation counts where it starts, but findings point to its end, so it is told there too. */
static void add_notes(GHashTable *notes, const char *file, const HrScope *scope,
                      const HrProfile *profile, guint32 number)
{
    HrGroup outline = hr_groups_outline(profile->groups, number);
    const HrPlace *place = outline.place;
    if (g_strcmp0(place->file, file) != 0 &&
        (!outline.end || g_strcmp0(outline.end->file, file) != 0))
        return;

    HrGrouping grouping = profile->grouping;
    const HrTally *tally = &profile->tallies[number];
    g_auto(HrGroup) named = hr_groups_name(profile->groups, number);
    const HrGroup *group = &named;
    if (g_strcmp0(place->file, file) == 0)
        add_note(notes, place->line, counts_in_margin(scope->query->run, grouping), scope, grouping,
                 group, tally);
    if (grouping != HR_BY_COMPUTATION)
        return;
    g_auto(HrCulprit) end = {0};
    hr_culprit_set(&end, group, grouping, 0);
    if (g_strcmp0(end.place->file, file) == 0 &&
        (end.place->file != place->file || end.line != place->line))
        add_note(notes, end.line, FALSE, scope, grouping, group, tally);
}

GHashTable *hr_margin_notes(const HrQuery *query, const char *file, GError **error)
{
    g_autoptr(GHashTable) notes = g_hash_table_new_full(NULL, NULL, NULL, note_free);

    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;

    for (HrGrouping grouping = HR_BY_SITE; grouping < HR_N_GROUPINGS; grouping++) {
        /* Samples say better than a computation's first line where its time goes. */
        if (!hr_grouping_available(scope->query->run, grouping) ||
            (grouping == HR_BY_COMPUTATION && hr_grouping_available(scope->query->run, HR_BY_LINE)))
            continue;
        g_autoptr(HrProfile) profile = hr_profile_new(scope, grouping, NULL, error);
        if (!profile)
            return NULL;
        for (guint i = 0; i < profile->groups->n_groups; i++)
            if (profile->tallies[i].exposure.time > 0)
                add_notes(notes, file, scope, profile, i);
    }
    return g_steal_pointer(&notes);
}
