/* Loads that queue for DRAM, by PerfMemPlus's rule. */
#include "analysis/objects/survey.h"
#include "analysis/scope/meter.h"

#define FEW_SAMPLES 10 /* a finding on no more loads than this says that it is unsure */

/* The counters confirm contention from this stress, or this share of loads under saturation. */
#define HIGH_STRESS 0.5
#define OFTEN_SATURATED 0.5

/* What the hop to another socket adds, by Intel's figures for Skylake: 127 ns against 59.5. */
#define REMOTE_EXTRA_NS 67.5

/* What the memory counters and the threads were doing during one candidate's loads. */
typedef struct {
    GHashTable *threads;
    guint32 last_thread;
    guint64 measured, saturated;
    double stress;
} Witness;

typedef struct {
    const HrSurvey *survey;
    Witness *witnesses;  /* by candidate */
    guint32 *witness_of; /* by context, from 1 */
    HrMeter meter;
} Hearing;

static void hear_load(Hearing *hearing, Witness *witness, guint32 thread, guint64 time)
{
    if (witness->last_thread != thread + 1)
        g_hash_table_add(witness->threads, GUINT_TO_POINTER(thread + 1));
    witness->last_thread = thread + 1;

    const HrScope *scope = hearing->survey->scope;
    const HrSeries *series = hr_placement_series(scope->placement)[thread];
    if (!series)
        return;
    if (series != hearing->meter.series)
        hr_meter_init(&hearing->meter, series, scope->spans);
    double stress = hr_meter_stress(&hearing->meter, time);
    if (isnan(stress))
        return;
    witness->measured++;
    witness->stress += stress;
    witness->saturated += hearing->meter.rate.saturated > 0;
}

static void hear_run(const HrAccessRun *run, gpointer data)
{
    Hearing *hearing = data;
    for (const HrAccess *access = run->begin; access < run->end; access++)
        if (hearing->witness_of[access->context])
            hear_load(hearing, &hearing->witnesses[hearing->witness_of[access->context] - 1],
                      run->first_thread + access->thread, access->time);
}

static double unloaded_cycles(const HrSurvey *survey, HrLevel level)
{
    return hr_accesses_unloaded_cycles(survey->scope,
                                       level == HR_LEVEL_REMOTE_DRAM ? REMOTE_EXTRA_NS : 0);
}

/* The memory whose loads are slowed most, or HR_N_LEVELS. */
static HrLevel contended_level(const HrSurvey *survey, const HrCandidate *candidate)
{
    HrLevel worst = HR_N_LEVELS;
    guint64 most = 0;
    for (HrLevel level = HR_LEVEL_LOCAL_DRAM; level <= HR_LEVEL_REMOTE_DRAM; level++) {
        const HrLoads *loads = &candidate->levels[level];
        guint64 waiting = candidate->unlocked[level] + candidate->unlocked[HR_LEVEL_FILL_BUFFER];
        if (hr_loads_mean_cycles(loads) > HR_CONTENDED_SLOWDOWN * unloaded_cycles(survey, level) &&
            waiting > HR_NOTABLE_SHARE * candidate->all_unlocked && loads->sum.cycles > most) {
            worst = level;
            most = loads->sum.cycles;
        }
    }
    return candidate->matters ? worst : HR_N_LEVELS;
}

static void append_witness(GString *text, const Witness *witness, guint64 n_loads)
{
    guint n_threads = g_hash_table_size(witness->threads);
    g_string_append_c(text, ' ');
    g_string_append_printf(
        text, ngettext("%u thread made them.", "%u threads made them.", n_threads), n_threads);
    if (witness->measured > 0) {
        double stress = witness->stress / witness->measured;
        double saturated = (double)witness->saturated / witness->measured;
        g_string_append_c(text, ' ');
        g_string_append_printf(
            text,
            stress >= HIGH_STRESS || saturated >= OFTEN_SATURATED
                ? _("The memory counters confirm it: stress was %.2f, and memory was saturated "
                    "during %.0f%% of them.")
                : _("The memory counters do not confirm it: stress was %.2f, and memory was "
                    "saturated during %.0f%% of them."),
            stress, 100 * saturated);
    }
    if (n_loads <= FEW_SAMPLES) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("This rests on only %u samples."), (guint)n_loads);
    }
}

static void report_contention(const HrSurvey *survey, const HrCandidate *candidate, HrLevel level,
                              const Witness *witness)
{
    const HrLoads *loads = &candidate->levels[level];
    g_autofree char *where = hr_survey_describe(loads->place);
    double unloaded = unloaded_cycles(survey, level);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    level == HR_LEVEL_LOCAL_DRAM
                        ? _("In %s, loads of %s from local DRAM take %.0f cycles, %.1f times the "
                            "%.0f of idle memory.")
                        : _("In %s, loads of %s from remote DRAM take %.0f cycles, %.1f times the "
                            "%.0f estimated for idle remote memory."),
                    where, candidate->object->name, hr_loads_mean_cycles(loads),
                    hr_loads_mean_cycles(loads) / unloaded, unloaded);
    append_witness(text, witness, loads->sum.n);

    HrFinding *finding = hr_survey_add_finding(survey, "bandwidth-contention",
                                               candidate->object->name, loads->place);
    finding->text = g_string_free(text, FALSE);
    finding->meaning = _("Loads queue behind others for the same memory, so each takes longer.");
    finding->advice = _("Move less of this object: reuse it while it is in cache, store it more "
                        "compactly, or spread it over more memory channels or a faster memory.");
}

gboolean hr_survey_find_contention(const HrSurvey *survey, GError **error)
{
    const HrAccesses *accesses = survey->scope->accesses;
    guint n = survey->candidates->len;
    g_autofree HrLevel *levels = g_new(HrLevel, n);
    g_autofree Witness *witnesses = g_new0(Witness, n);
    g_autofree guint32 *witness_of = g_new0(guint32, accesses->contexts->len);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < n; i++) {
        levels[i] = contended_level(survey, &g_array_index(survey->candidates, HrCandidate, i));
        if (levels[i] != HR_N_LEVELS)
            g_ptr_array_add(sets, witnesses[i].threads = g_hash_table_new(NULL, NULL));
    }
    for (guint i = 0; i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        guint32 candidate = survey->candidate_of[i];
        if (candidate != HR_NO_CANDIDATE && context->flags & HR_ACCESS_LOAD &&
            context->level == levels[candidate])
            witness_of[i] = candidate + 1;
    }
    if (sets->len > 0 && !hr_accesses_visit(survey->scope, hear_run,
                                            &(Hearing){survey, witnesses, witness_of}, error))
        return FALSE;

    for (guint rank = 0; rank < n; rank++) {
        guint32 i = survey->order[rank];
        if (levels[i] != HR_N_LEVELS)
            report_contention(survey, &g_array_index(survey->candidates, HrCandidate, i), levels[i],
                              &witnesses[i]);
    }
    return TRUE;
}
