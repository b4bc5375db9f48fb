/* Picks the pairs of function and object that have enough of the latency to be judged. */
#include "analysis/objects/survey.h"

#include "base/order.h"

/* PerfMemPlus's limits for a candidate, with latency in place of its cycle samples. */
#define FUNCTION_SHARE 0.01
#define OBJECT_SHARE 0.001

#define NO_FUNCTION G_MAXUINT32

static HrAccessTally *function_tally(const HrSurvey *survey, guint32 function)
{
    return &g_array_index(survey->functions, HrAccessTally, function);
}

/* Contexts differ in their flags too, so a place's weight is summed over them. */
static void add_loads(HrLoads *loads, const HrPlace *place, HrContextSum sum, guint64 *place_weight)
{
    loads->sum.n += sum.n;
    loads->sum.cycles += sum.cycles;
    *place_weight += sum.cycles + sum.n;
    if (*place_weight > loads->place_weight) {
        loads->place = place;
        loads->place_weight = *place_weight;
    }
}

/* Gives each place its function's number if that has enough of the latency, and else NO_FUNCTION.
 */
static guint32 *choose_functions(HrSurvey *survey, const HrContextSum *sums)
{
    const HrAccesses *accesses = survey->scope->accesses;
    guint n = accesses->names->places->len;
    g_auto(HrInterner) ids = {0};
    guint32 *function_of = g_new(guint32, n);
    for (guint i = 0; i < n; i++)
        function_of[i] =
            hr_intern(&ids, &(guint64){(guintptr)hr_accesses_place(accesses, i)->function}, 1);
    g_array_set_size(survey->functions, ids.n);

    for (guint i = 0; i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        hr_access_tally_add(function_tally(survey, function_of[context->place]), context, sums[i]);
        hr_access_tally_add(&survey->all, context, sums[i]);
    }
    for (guint i = 0; i < n; i++)
        if (hr_access_tally_share(function_tally(survey, function_of[i]), &survey->all) <
            FUNCTION_SHARE)
            function_of[i] = NO_FUNCTION;
    return function_of;
}

static void gather(HrSurvey *survey, const HrContextSum *sums)
{
    const HrAccesses *accesses = survey->scope->accesses;
    g_auto(HrInterner) candidate_ids = {0}, place_ids = {0};
    g_autofree guint64 *place_weights = g_new0(guint64, accesses->contexts->len);
    g_autofree guint32 *function_of = choose_functions(survey, sums);

    for (guint i = 0; i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        guint32 function = function_of[context->place];
        survey->candidate_of[i] = HR_NO_CANDIDATE;
        if (function == NO_FUNCTION)
            continue;
        const HrPlace *place = hr_accesses_place(accesses, context->place);
        guint64 id = hr_intern_pair(&candidate_ids, function, context->object);
        g_array_set_size(survey->candidates, candidate_ids.n);
        survey->candidate_of[i] = id;

        HrCandidate *candidate = &g_array_index(survey->candidates, HrCandidate, id);
        candidate->object = hr_accesses_object(accesses, context->object);
        candidate->function = function;
        hr_access_tally_add(&candidate->tally, context, sums[i]);
        if ((context->flags & (HR_ACCESS_LOAD | HR_ACCESS_LOCKED)) != HR_ACCESS_LOAD)
            continue;

        candidate->unlocked[context->level] += sums[i].n;
        candidate->all_unlocked += sums[i].n;
        const guint64 key[] = {id << 32 | context->place, context->level};
        if ((context->flags & (HR_ACCESS_TIMED | HR_ACCESS_TLB_MISS)) == HR_ACCESS_TIMED)
            add_loads(&candidate->levels[context->level], place, sums[i],
                      &place_weights[hr_intern(&place_ids, key, G_N_ELEMENTS(key))]);
    }
}

double hr_loads_mean_cycles(const HrLoads *loads)
{
    return loads->sum.n >= HR_LEAST_SAMPLES ? (double)loads->sum.cycles / loads->sum.n : NAN;
}

char *hr_survey_describe(const HrPlace *place)
{
    char *text = hr_place_describe(place);
    return text ? text : g_strdup(_("unknown code"));
}

/* Samples do not tell how much sooner the run would end, so no time is put at stake. */
HrFinding *hr_survey_add_finding(const HrSurvey *survey, const char *kind, const char *object,
                                 const HrPlace *place)
{
    HrFinding *finding = hr_findings_add(survey->findings, kind);
    finding->subject =
        place->function ? g_strdup_printf("%s in %s", object, place->function) : g_strdup(object);
    finding->object = g_strdup(object);
    finding->seconds = NAN;
    hr_finding_locate(finding, place);
    return finding;
}

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer candidates)
{
    guint64 x = g_array_index((GArray *)candidates, HrCandidate, *(const guint32 *)a).tally.cycles;
    guint64 y = g_array_index((GArray *)candidates, HrCandidate, *(const guint32 *)b).tally.cycles;
    return HR_COMPARE(y, x);
}

HrSurvey *hr_survey_new(const HrScope *scope, GPtrArray *findings, GError **error)
{
    g_autofree HrContextSum *sums = hr_accesses_sum(scope, error);
    if (!sums)
        return NULL;
    HrSurvey *survey = g_new(HrSurvey, 1);
    *survey = (HrSurvey){scope, findings, g_array_new(FALSE, TRUE, sizeof(HrCandidate)),
                         .candidate_of = g_new(guint32, scope->accesses->contexts->len),
                         .functions = g_array_new(FALSE, TRUE, sizeof(HrAccessTally))};
    gather(survey, sums);

    guint n = survey->candidates->len;
    survey->order = g_new(guint32, n);
    for (guint i = 0; i < n; i++) {
        HrCandidate *candidate = &g_array_index(survey->candidates, HrCandidate, i);
        candidate->matters =
            hr_access_tally_share(&candidate->tally, function_tally(survey, candidate->function)) >=
            OBJECT_SHARE;
        survey->order[i] = i;
    }
    g_qsort_with_data(survey->order, n, sizeof *survey->order, compare_candidates,
                      survey->candidates);
    return survey;
}

void hr_survey_free(HrSurvey *survey)
{
    g_array_unref(survey->candidates);
    g_array_unref(survey->functions);
    g_free(survey->order);
    g_free(survey->candidate_of);
    g_free(survey);
}
