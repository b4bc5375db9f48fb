#include "analysis/objects/object-findings.h"

#include "analysis/finding.h"
#include "analysis/objects/objects.h"
#include "analysis/objects/sharing.h"

/* PerfMemPlus's limits for a candidate, with latency in place of its cycle samples. */
#define FUNCTION_SHARE 0.01
#define OBJECT_SHARE 0.001
#define FEW_SAMPLES 10
#define LEAST_SAMPLES 3

/* What the hop to another socket adds, by Intel's figures for Skylake: 127 ns against 59.5. */
#define REMOTE_EXTRA_NS 67.5
/* Where no platform gives the latency of DRAM, this is more than that of any local cache. */
#define DRAM_LIKE_CYCLES 200
#define HIGH_STRESS 0.5

/* The loads of one level that a rule looks at, with the place where most of their latency is. */
typedef struct {
    HrContextSum sum;
    const HrPlace *place;
    guint64 place_weight;
} Loads;

/* One function's use of one object. */
typedef struct {
    const HrObject *object;
    guint32 function;
    HrAccessTally tally;
    Loads levels[HR_N_LEVELS]; /* unlocked, and with a TLB hit */
    guint64 unlocked[HR_N_LEVELS], all_unlocked;
} Candidate;

typedef struct {
    const HrAccessScope *scope;
    GPtrArray *findings;
    GArray *candidates;
    guint32 *candidate_of; /* by context */
    GArray *functions;     /* HrAccessTally */
    HrAccessTally all;
} Survey;

/* Contexts differ in their flags too, so a place's weight is summed over them. */
static void add_loads(Loads *loads, const HrPlace *place, HrContextSum sum, guint64 *place_weight)
{
    loads->sum.n += sum.n;
    loads->sum.cycles += sum.cycles;
    *place_weight += sum.cycles + sum.n;
    if (*place_weight > loads->place_weight) {
        loads->place = place;
        loads->place_weight = *place_weight;
    }
}

static void gather(Survey *survey, const HrContextSum *sums)
{
    const HrAccesses *accesses = survey->scope->accesses;
    g_auto(HrInterner) function_ids = {0}, candidate_ids = {0}, place_ids = {0};
    g_autofree guint64 *place_weights = g_new0(guint64, accesses->contexts->len);

    for (guint i = 0; i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        const HrPlace *place = hr_accesses_place(accesses, context->place);
        guint64 function = hr_intern(&function_ids, &(guint64){(guintptr)place->function}, 1);
        guint64 id = hr_intern(&candidate_ids, &(guint64){function << 32 | context->object}, 1);
        g_array_set_size(survey->functions, function_ids.n);
        g_array_set_size(survey->candidates, candidate_ids.n);
        survey->candidate_of[i] = id;

        Candidate *candidate = &g_array_index(survey->candidates, Candidate, id);
        candidate->object = hr_accesses_object(accesses, context->object);
        candidate->function = function;
        hr_access_tally_add(&candidate->tally, context, sums[i]);
        hr_access_tally_add(&g_array_index(survey->functions, HrAccessTally, function), context,
                            sums[i]);
        hr_access_tally_add(&survey->all, context, sums[i]);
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

static gboolean matters(const Survey *survey, const Candidate *candidate)
{
    const HrAccessTally *function =
        &g_array_index(survey->functions, HrAccessTally, candidate->function);
    return hr_access_tally_share(function, &survey->all) >= FUNCTION_SHARE &&
           hr_access_tally_share(&candidate->tally, function) >= OBJECT_SHARE;
}

static double mean_cycles(const Loads *loads)
{
    return loads->sum.n >= LEAST_SAMPLES ? (double)loads->sum.cycles / loads->sum.n : NAN;
}

static char *describe(const HrPlace *place)
{
    char *text = hr_place_describe(place);
    return text ? text : g_strdup(_("unknown code"));
}

/* Samples do not tell how much sooner the run would end, so no time is put at stake. */
static HrFinding *add_finding(const Survey *survey, const char *kind, const char *object,
                              const HrPlace *place)
{
    HrFinding *finding = hr_findings_add(survey->findings, kind);
    finding->subject =
        place->function ? g_strdup_printf("%s in %s", object, place->function) : g_strdup(object);
    finding->seconds = NAN;
    finding->function = g_strdup(place->function);
    finding->file = g_strdup(place->file);
    finding->line = place->line;
    return finding;
}

/* What the memory counters and the threads were doing during one candidate's loads. */
typedef struct {
    GHashTable *threads;
    guint32 last_thread;
    guint64 measured, saturated;
    double stress;
} Witness;

typedef struct {
    const Survey *survey;
    Witness *witnesses;  /* by candidate */
    guint32 *witness_of; /* by context, from 1 */
    const HrSeries *series;
    gsize interval;
} Hearing;

static void hear_load(Hearing *hearing, Witness *witness, guint32 thread, guint64 time)
{
    if (witness->last_thread != thread + 1)
        g_hash_table_add(witness->threads, GUINT_TO_POINTER(thread + 1));
    witness->last_thread = thread + 1;

    const HrSeries *series = hearing->survey->scope->placement->series[thread];
    if (!series || series->n == 0 || time < series->time[0] || time >= series->time[series->n])
        return;
    gsize at = hearing->interval;
    if (series != hearing->series || time < series->time[at] || time >= series->time[at + 1])
        at = hr_series_find(series, time);
    hearing->series = series;
    hearing->interval = at;
    if (series->flags[at] & HR_INTERVAL_GAP || isnan(series->stress[at]))
        return;
    witness->measured++;
    witness->stress += series->stress[at];
    witness->saturated += (series->flags[at] & HR_INTERVAL_SATURATED) != 0;
}

static void hear_run(const HrAccessRun *run, gpointer data)
{
    Hearing *hearing = data;
    for (const HrAccess *access = run->begin; access < run->end; access++)
        if (hearing->witness_of[access->context])
            hear_load(hearing, &hearing->witnesses[hearing->witness_of[access->context] - 1],
                      run->first_thread + access->thread, access->time);
}

static double unloaded_cycles(const Survey *survey, HrLevel level)
{
    return hr_accesses_unloaded_cycles(survey->scope,
                                       level == HR_LEVEL_REMOTE_DRAM ? REMOTE_EXTRA_NS : 0);
}

/* PerfMemPlus's rule. Returns the memory whose loads are slowed most, or HR_N_LEVELS. */
static HrLevel contended_level(const Survey *survey, const Candidate *candidate)
{
    HrLevel worst = HR_N_LEVELS;
    guint64 most = 0;
    for (HrLevel level = HR_LEVEL_LOCAL_DRAM; level <= HR_LEVEL_REMOTE_DRAM; level++) {
        const Loads *loads = &candidate->levels[level];
        guint64 waiting = candidate->unlocked[level] + candidate->unlocked[HR_LEVEL_FILL_BUFFER];
        if (mean_cycles(loads) > HR_CONTENDED_SLOWDOWN * unloaded_cycles(survey, level) &&
            waiting > HR_NOTABLE_SHARE * candidate->all_unlocked && loads->sum.cycles > most) {
            worst = level;
            most = loads->sum.cycles;
        }
    }
    return matters(survey, candidate) ? worst : HR_N_LEVELS;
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
            stress >= HIGH_STRESS || saturated >= 0.5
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

static void report_contention(const Survey *survey, const Candidate *candidate, HrLevel level,
                              const Witness *witness)
{
    const Loads *loads = &candidate->levels[level];
    g_autofree char *where = describe(loads->place);
    double unloaded = unloaded_cycles(survey, level);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    level == HR_LEVEL_LOCAL_DRAM
                        ? _("In %s, loads of %s from local DRAM take %.0f cycles, %.1f times the "
                            "%.0f of idle memory.")
                        : _("In %s, loads of %s from remote DRAM take %.0f cycles, %.1f times the "
                            "%.0f estimated for idle remote memory."),
                    where, candidate->object->name, mean_cycles(loads),
                    mean_cycles(loads) / unloaded, unloaded);
    append_witness(text, witness, loads->sum.n);

    HrFinding *finding =
        add_finding(survey, "bandwidth-contention", candidate->object->name, loads->place);
    finding->text = g_string_free(text, FALSE);
    finding->meaning = _("Loads queue behind others for the same memory, so each takes longer.");
    finding->advice = _("Move less of this object: reuse it while it is in cache, store it more "
                        "compactly, or spread it over more memory channels or a faster memory.");
}

static gboolean find_contention(const Survey *survey, const guint32 *order, GError **error)
{
    const HrAccesses *accesses = survey->scope->accesses;
    guint n = survey->candidates->len;
    g_autofree HrLevel *levels = g_new(HrLevel, n);
    g_autofree Witness *witnesses = g_new0(Witness, n);
    g_autofree guint32 *witness_of = g_new0(guint32, accesses->contexts->len);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < n; i++) {
        levels[i] = contended_level(survey, &g_array_index(survey->candidates, Candidate, i));
        if (levels[i] != HR_N_LEVELS)
            g_ptr_array_add(sets, witnesses[i].threads = g_hash_table_new(NULL, NULL));
    }
    for (guint i = 0; i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        if (context->flags & HR_ACCESS_LOAD && context->level == levels[survey->candidate_of[i]])
            witness_of[i] = survey->candidate_of[i] + 1;
    }
    if (sets->len > 0 && !hr_accesses_visit(survey->scope, hear_run,
                                            &(Hearing){survey, witnesses, witness_of}, error))
        return FALSE;

    for (const guint32 *i = order; i < order + n; i++)
        if (levels[*i] != HR_N_LEVELS)
            report_contention(survey, &g_array_index(survey->candidates, Candidate, *i), levels[*i],
                              &witnesses[*i]);
    return TRUE;
}

/* Whether that level served enough of the candidate's loads, beside local DRAM, to matter. */
static gboolean is_frequent(const Candidate *candidate, HrLevel level)
{
    const HrAccessTally *tally = &candidate->tally;
    double n = tally->served[level];
    return n >= LEAST_SAMPLES && candidate->levels[level].place &&
           n > HR_REMOTE_SHARE * (n + tally->served[HR_LEVEL_LOCAL_DRAM]) &&
           tally->served_cycles[level] > HR_NOTABLE_SHARE * tally->cycles;
}

static void find_remote(const Survey *survey, const Candidate *candidate)
{
    if (!is_frequent(candidate, HR_LEVEL_REMOTE_DRAM))
        return;
    const HrAccessTally *tally = &candidate->tally;
    unsigned long long remote = tally->served[HR_LEVEL_REMOTE_DRAM];
    unsigned long long all = remote + tally->served[HR_LEVEL_LOCAL_DRAM];
    const HrPlace *place = candidate->levels[HR_LEVEL_REMOTE_DRAM].place;
    g_autofree char *where = describe(place);

    HrFinding *finding = add_finding(survey, "remote-memory", candidate->object->name, place);
    finding->text = g_strdup_printf(
        _("In %s, %.0f%% of the loads of %s that reach DRAM go to another socket (%llu of %llu "
          "samples), and take %.0f cycles."),
        where, 100.0 * remote / all, candidate->object->name, remote, all,
        (double)tally->served_cycles[HR_LEVEL_REMOTE_DRAM] / remote);
    finding->meaning =
        _("The data lies in the memory of another socket, which is slower to reach.");
    finding->advice = _("Have each thread write first to the part that it will use, and pin "
                        "threads to their cores.");
}

static void find_unclassified(const Survey *survey, const Candidate *candidate)
{
    const Loads *loads = &candidate->levels[HR_LEVEL_UNCLASSIFIED];
    double unloaded = unloaded_cycles(survey, HR_LEVEL_LOCAL_DRAM);
    if (survey->scope->accesses->from_perf || !is_frequent(candidate, HR_LEVEL_UNCLASSIFIED) ||
        !(mean_cycles(loads) > (isnan(unloaded) ? DRAM_LIKE_CYCLES : unloaded)))
        return;
    g_autofree char *where = describe(loads->place);

    HrFinding *finding =
        add_finding(survey, "unclassified-loads", candidate->object->name, loads->place);
    finding->text = g_strdup_printf(
        _("In %s, %.0f%% of the loads of %s are unclassified, and take %.0f cycles. They may come "
          "from another socket."),
        where, 100.0 * candidate->tally.served[HR_LEVEL_UNCLASSIFIED] / candidate->tally.loads,
        candidate->object->name, mean_cycles(loads));
    finding->meaning = _("On recent Intel processors, Extrae probably gives no level for loads "
                         "from another socket.");
    finding->advice = _("Run the program under perf mem record, whose samples tell remote from "
                        "local.");
}

static char *describe_sharing(const HrSharing *sharing, const char *subject)
{
    g_autofree char *where = describe(sharing->place);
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
        sharing->confirmed
            ? _("Of %llu pairs of samples, %llu found the line modified by another core (HITM).")
            : _("Of %llu pairs of samples, %llu had a store miss or a slow load."),
        (unsigned long long)sharing->pairs, (unsigned long long)sharing->costly);
    return g_string_free(text, FALSE);
}

static void report_sharing(const Survey *survey, const HrSharing *sharing)
{
    g_autofree char *subject = hr_sharing_subject(sharing);
    HrFinding *finding = add_finding(survey, hr_sharing_kind(sharing), subject, sharing->place);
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
}

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer candidates)
{
    guint64 x = g_array_index((GArray *)candidates, Candidate, *(const guint32 *)a).tally.cycles;
    guint64 y = g_array_index((GArray *)candidates, Candidate, *(const guint32 *)b).tally.cycles;
    return (x < y) - (x > y);
}

static gboolean find_latency(Survey *survey, GError **error)
{
    g_autofree HrContextSum *sums = hr_accesses_sum(survey->scope, error);
    if (!sums)
        return FALSE;
    gather(survey, sums);

    guint n = survey->candidates->len;
    g_autofree guint32 *order = g_new(guint32, n);
    for (guint i = 0; i < n; i++)
        order[i] = i;
    g_qsort_with_data(order, n, sizeof *order, compare_candidates, survey->candidates);
    if (!find_contention(survey, order, error))
        return FALSE;
    for (guint i = 0; i < n; i++) {
        const Candidate *candidate = &g_array_index(survey->candidates, Candidate, order[i]);
        if (!matters(survey, candidate))
            continue;
        find_remote(survey, candidate);
        find_unclassified(survey, candidate);
    }
    return TRUE;
}

gboolean hr_objects_find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    if (!hr_accesses_get(query->run->recording))
        return TRUE;
    g_autoptr(HrAccessScope) scope = hr_access_scope_new(query, error);
    g_autoptr(GArray) shared = scope ? hr_sharing_find(scope, error) : NULL;
    if (!shared)
        return FALSE;

    g_autoptr(GArray) candidates = g_array_new(FALSE, TRUE, sizeof(Candidate));
    g_autoptr(GArray) functions = g_array_new(FALSE, TRUE, sizeof(HrAccessTally));
    g_autofree guint32 *candidate_of = g_new(guint32, scope->accesses->contexts->len);
    Survey survey = {scope, findings, candidates, candidate_of, functions};
    if (!find_latency(&survey, error))
        return FALSE;
    for (guint i = 0; i < shared->len; i++)
        report_sharing(&survey, &g_array_index(shared, HrSharing, i));
    return TRUE;
}
