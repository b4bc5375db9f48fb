/* The findings from address samples: remote and unclassified loads, and shared cache lines. */
#include "analysis/objects/objects.h"

#include "analysis/objects/sharing.h"
#include "analysis/objects/survey.h"

/* Where no platform gives the latency of DRAM, this is more than that of any local cache. */
#define DRAM_LIKE_CYCLES 200

/* Whether that level served enough of the candidate's loads, beside local DRAM, to matter. */
static gboolean is_frequent(const HrCandidate *candidate, HrLevel level)
{
    const HrAccessTally *tally = &candidate->tally;
    double n = tally->served[level];
    return n >= HR_LEAST_SAMPLES && candidate->levels[level].place &&
           n > HR_REMOTE_SHARE * (n + tally->served[HR_LEVEL_LOCAL_DRAM]) &&
           tally->served_cycles[level] > HR_NOTABLE_SHARE * tally->cycles;
}

static void find_remote(const HrSurvey *survey, const HrCandidate *candidate)
{
    /* Arm processors do not tell another socket's DRAM from its caches. */
    gboolean dram = is_frequent(candidate, HR_LEVEL_REMOTE_DRAM);
    HrLevel level = dram ? HR_LEVEL_REMOTE_DRAM : HR_LEVEL_REMOTE;
    if (!is_frequent(candidate, level))
        return;
    const HrAccessTally *tally = &candidate->tally;
    unsigned long long remote = tally->served[level];
    unsigned long long all = remote + tally->served[HR_LEVEL_LOCAL_DRAM];
    const HrPlace *place = candidate->levels[level].place;
    g_autofree char *where = hr_survey_describe(place);

    HrFinding *finding =
        hr_survey_add_finding(survey, "remote-memory", candidate->object->name, place);
    finding->text = g_strdup_printf(
        dram ? _("In %s, %.0f%% of the loads of %s that reach DRAM go to another socket (%llu of "
                 "%llu "
                 "samples), and take %.0f cycles.")
             : _("In %s, %.0f%% of the loads of %s that miss this socket’s caches go to another "
                 "socket (%llu of %llu samples), and take %.0f cycles."),
        where, 100.0 * remote / all, candidate->object->name, remote, all,
        (double)tally->served_cycles[level] / remote);
    finding->meaning =
        _("The data lies in the memory of another socket, which is slower to reach.");
    finding->advice = _("Have each thread write first to the part that it will use, and pin "
                        "threads to their cores.");
}

static void find_unclassified(const HrSurvey *survey, const HrCandidate *candidate)
{
    const HrLoads *loads = &candidate->levels[HR_LEVEL_UNCLASSIFIED];
    double unloaded = hr_accesses_unloaded_cycles(survey->scope, 0);
    if (!survey->scope->accesses->remote_doubt || !is_frequent(candidate, HR_LEVEL_UNCLASSIFIED) ||
        !(hr_loads_mean_cycles(loads) > (isnan(unloaded) ? DRAM_LIKE_CYCLES : unloaded)))
        return;
    g_autofree char *where = hr_survey_describe(loads->place);

    HrFinding *finding =
        hr_survey_add_finding(survey, "unclassified-loads", candidate->object->name, loads->place);
    finding->text = g_strdup_printf(
        _("In %s, %.0f%% of the loads of %s are unclassified, and take %.0f cycles. They may come "
          "from another socket."),
        where, 100.0 * candidate->tally.served[HR_LEVEL_UNCLASSIFIED] / candidate->tally.loads,
        candidate->object->name, hr_loads_mean_cycles(loads));
    finding->meaning = survey->scope->accesses->remote_doubt;
    finding->advice = survey->scope->accesses->remote_advice;
}

static char *describe_sharing(const HrSharing *sharing, const char *subject)
{
    g_autofree char *where = hr_survey_describe(sharing->place);
    gboolean blocks = sharing->between && sharing->objects[0] == sharing->objects[1];
    const char *what =
        sharing->same_address ? _("%s of %s in %s: threads write and use the same address.")
        : blocks ? _("%s between blocks of %s in %s: blocks that different threads use lie on one "
                     "cache line.")
        : sharing->between
            ? _("%s between %s in %s: separate objects that different threads use lie on one "
                "cache line.")
            : _("%s within %s in %s: threads use different bytes of one cache line.");
    GString *text = g_string_new(NULL);
    g_string_printf(text, what, hr_sharing_title(sharing), subject, where);
    g_string_append_c(text, ' ');
    g_string_append_printf(
        text,
        sharing->confirmed ? _("Of %llu pairs of samples, %llu fetched the line from another core.")
                           : _("Of %llu pairs of samples, %llu had a store miss or a slow load."),
        (unsigned long long)sharing->pairs, (unsigned long long)sharing->costly);
    return g_string_free(text, FALSE);
}

static HrFinding *report_sharing(const HrSurvey *survey, const HrSharing *sharing)
{
    g_autofree char *subject = hr_sharing_subject(sharing);
    HrFinding *finding =
        hr_survey_add_finding(survey, hr_sharing_kind(sharing), subject, sharing->place);
    finding->text = describe_sharing(sharing, subject);
    if (sharing->same_address) {
        finding->meaning = _("Threads update one variable, so its cache line keeps moving between "
                             "their cores.");
        finding->advice = _("Give each thread a copy of its own and combine them at the end, as "
                            "an OpenMP reduction does.");
    } else {
        finding->meaning = _("Threads write to different variables on one 64-byte cache line, so "
                             "the line keeps moving between their cores.");
        finding->advice = _("Pad or align each thread’s data to 64 bytes, or keep it in a local "
                            "variable.");
    }
    return finding;
}

/* There may be as many cases as objects, so only the first few of each kind are put into words. */
static void report_cases(const HrSurvey *survey, const GArray *cases)
{
    HrFinding *last[2] = {NULL};
    guint n[2] = {0};
    for (guint i = 0; i < cases->len; i++) {
        const HrSharing *sharing = &g_array_index(cases, HrSharing, i);
        guint kind = sharing->same_address;
        if (n[kind]++ < HR_MOST_QUOTED)
            last[kind] = report_sharing(survey, sharing);
        else
            last[kind]->n_more++;
    }
}

gboolean hr_objects_find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    if (!query->run->recording->accesses)
        return TRUE;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(GArray) shared = scope ? hr_sharing_find(scope, error) : NULL;
    g_autoptr(HrSurvey) survey = shared ? hr_survey_new(scope, findings, error) : NULL;
    if (!survey || !hr_survey_find_contention(survey, error))
        return FALSE;

    for (guint i = 0; i < survey->candidates->len; i++) {
        const HrCandidate *candidate =
            &g_array_index(survey->candidates, HrCandidate, survey->order[i]);
        if (!candidate->matters)
            continue;
        find_remote(survey, candidate);
        find_unclassified(survey, candidate);
    }
    report_cases(survey, shared);
    return TRUE;
}
