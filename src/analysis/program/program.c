#include "analysis/program/store.h"

#include "analysis/program/placement.h"
#include "base/order.h"

/* How many of a thread's sampling gaps are looked at to find the usual one. */
#define GAPS_FOR_MEDIAN 255

static void activity_clear(HrActivity *activity)
{
    g_free(activity->calls.at);
    g_free(activity->collectives.at);
    g_free(activity->bursts.at);
    for (guint kind = 0; kind < HR_N_REGION_KINDS; kind++)
        g_free(activity->regions[kind].at);
    g_free(activity->samples.at);
    g_free(activity->arrivals.at);
    g_free(activity->cpus.at);
}

static void store_free(gpointer data)
{
    HrProgramStore *store = data;
    g_clear_pointer(&store->collector, hr_collector_free);
    for (guint i = 0; i < store->program.n_threads; i++)
        activity_clear(&store->program.threads[i]);
    hr_arena_free(store->arena);
    g_free(store->site_of_key);
    g_free(store->program.sites);
    g_free(store->program.computations);
    g_free(store->program.places);
    hr_interner_clear(&store->sites);
    hr_interner_clear(&store->places);
    hr_interner_clear(&store->computations);
    g_clear_pointer(&store->named, hr_places_free);
    g_free(store);
}

static gpointer collect(const HrTrace *trace, HrScan *scan)
{
    HrProgramStore *store = g_new0(HrProgramStore, 1);
    store->program.n_threads = trace->n_threads;
    store->arena = hr_arena_new();
    store->program.threads = hr_arena_array(store->arena, HrActivity, trace->n_threads);
    store->collector = hr_collector_new(store, trace, scan);
    return store;
}

/* For states that were out of order or overlapped. */
static void untangle_bursts(HrActivity *activity)
{
    HrBurst *bursts = activity->bursts.at;
    hr_sort_by_time(bursts, activity->bursts.n, sizeof *bursts);

    guint32 kept = 0;
    for (guint32 i = 0; i < activity->bursts.n; i++) {
        if (kept > 0)
            bursts[i].begin = MAX(bursts[i].begin, bursts[kept - 1].end);
        if (bursts[i].begin < bursts[i].end)
            bursts[kept++] = bursts[i];
    }
    activity->bursts.n = kept;
}

/* Tells each burst which sites it lies between. FALSE if the bursts turn out to be tangled. */
static gboolean number_computations(HrProgramStore *store, HrActivity *activity)
{
    const HrCall *calls = activity->calls.at;
    guint32 next = 0, computation = 0;
    guint64 last_end = 0;
    for (guint32 i = 0; i < activity->bursts.n; i++) {
        HrBurst *burst = &activity->bursts.at[i];
        if (burst->begin < last_end)
            return FALSE;
        last_end = burst->end;

        gboolean first = i == 0;
        for (; next < activity->calls.n && calls[next].begin <= burst->begin; next++)
            first = TRUE;
        if (first)
            computation =
                hr_intern_pair(&store->computations, next > 0 ? calls[next - 1].site : HR_NO_SITE,
                               next < activity->calls.n ? calls[next].site : HR_NO_SITE);
        burst->computation = computation;
        burst->first = first;
    }
    return TRUE;
}

/* A sample stands for the time since the one before, unless sampling was paused in between. */
static void weigh_samples(HrCodeSample *samples, guint32 n)
{
    guint64 gaps[GAPS_FOR_MEDIAN] = {0};
    guint n_gaps = MIN(n - 1, GAPS_FOR_MEDIAN);
    for (guint i = 0; i < n_gaps; i++) {
        const HrCodeSample *sample = &samples[(guint64)i * (n - 1) / n_gaps];
        gaps[i] = sample[1].time - sample->time;
    }
    hr_sort_by_time(gaps, n_gaps, sizeof *gaps);
    guint64 usual = gaps[(n_gaps - 1) / 2];

    samples[0].weight = usual;
    for (guint32 i = 1; i < n; i++) {
        guint64 gap = samples[i].time - samples[i - 1].time;
        samples[i].weight = gap / 4 > usual ? usual : gap;
    }
}

/* Extrae 4 and later add 1 to the CPU's number, so only a trace that holds a 0 is older. */
static void number_cpus(HrProgram *program)
{
    for (guint i = 0; i < program->n_threads; i++)
        for (guint32 j = 0; j < program->threads[i].cpus.n; j++)
            if (program->threads[i].cpus.at[j].cpu == 0)
                return;
    for (guint i = 0; i < program->n_threads; i++)
        for (guint32 j = 0; j < program->threads[i].cpus.n; j++)
            program->threads[i].cpus.at[j].cpu--;
}

static void finish_thread(HrProgramStore *store, HrActivity *activity)
{
    for (guint32 i = 0; i < activity->calls.n; i++)
        activity->calls.at[i].site = store->site_of_key[activity->calls.at[i].site];
    if (!number_computations(store, activity)) {
        untangle_bursts(activity);
        number_computations(store, activity);
    }
    if (activity->samples.n > 1)
        weigh_samples(activity->samples.at, activity->samples.n);

    HrProgram *program = &store->program;
    program->n_calls += activity->calls.n;
    program->n_bursts += activity->bursts.n;
    for (guint kind = 0; kind < HR_N_REGION_KINDS; kind++)
        program->n_regions[kind] += activity->regions[kind].n;
    program->n_samples += activity->samples.n;
    program->n_arrivals += activity->arrivals.n;
    program->n_cpus += activity->cpus.n;
}

static void add_notices(const HrProgramStore *store, HrNotices *notices)
{
    gulong garbage = store->garbage_counts;
    if (garbage > 0)
        hr_notices_add(notices, "garbage-counts",
                       ngettext("%lu reading of a core counter is higher than any core can count, "
                                "and was left out.",
                                "%lu readings of core counters are higher than any core can count, "
                                "and were left out.",
                                garbage),
                       garbage);
    if (store->program.burst_mode)
        hr_notices_add(notices, "burst-mode",
                       _("The trace was recorded in burst mode, which leaves out MPI calls and "
                         "short computations. Useful time is lower here than it was in the run."));
    if (!store->has_states && store->program.n_calls > 0)
        hr_notices_add(notices, "no-states",
                       _("The trace has no state records, so all time between MPI calls counts as "
                         "useful."));
}

static gboolean finish(gpointer data, HrRecording *recording, HrProgress *progress, GError **error)
{
    HrProgramStore *store = data;
    const HrTrace *trace = recording->trace;
    for (guint i = 0; i < trace->n_threads; i++) {
        if (progress && g_cancellable_set_error_if_cancelled(progress->cancellable, error))
            return FALSE;

        HrActivity *activity = &store->program.threads[i];
        if (recording->is_reader[trace->threads[i].app]) {
            activity_clear(activity);
            *activity = (HrActivity){0};
        } else {
            hr_collector_close(store->collector, i, recording->end);
        }
    }
    hr_program_name(store, trace->labels);
    for (guint i = 0; i < trace->n_threads; i++)
        finish_thread(store, &store->program.threads[i]);
    g_clear_pointer(&store->collector, hr_collector_free);
    number_cpus(&store->program);
    hr_program_name_computations(store);
    add_notices(store, recording->notices);
    return TRUE;
}

const HrArea hr_program_area = {
    .collect = collect,
    .finish = finish,
    .free = store_free,
    .options = hr_placement_options,
};

const HrProgram *hr_program_get(const HrRecording *recording)
{
    HrProgramStore *store = hr_recording_store(recording, &hr_program_area);
    return store ? &store->program : NULL;
}

const HrProgram *hr_program_require_calls(const HrRun *run, GError **error)
{
    const HrProgram *program = hr_program_get(run->recording);
    if (program && program->n_calls > 0)
        return program;

    if (program && program->burst_mode)
        hr_fail(error, HR_ERROR_MISSING,
                _("%s was recorded in burst mode, which leaves out the MPI calls. Record it with "
                  "initial-mode=\"detail\" in the <trace> element of extrae.xml."),
                run->trace->name);
    else
        hr_fail(error, HR_ERROR_MISSING,
                _("%s has no MPI calls. To record them, load Extrae’s MPI library (libmpitrace.so) "
                  "and set <mpi enabled=\"yes\"> in extrae.xml."),
                run->trace->name);
    return NULL;
}
