/* The life of a recording, and the messages about what it lacks. */
#include "model/recording.h"

#include "model/activity-builder.h"

#include <malloc.h>

static void free_parts(HrRecording *recording)
{
    g_clear_pointer(&recording->accesses, hr_accesses_free);
    g_clear_pointer(&recording->activity, hr_activity_free);
    g_clear_pointer(&recording->readings, hr_readings_free);
    g_clear_pointer(&recording->names, hr_names_free);
}

void hr_recording_reset(HrRecording *recording)
{
    free_parts(recording);
    recording->contents = recording->summarised = 0;
    recording->names = hr_names_new();
    recording->readings = hr_readings_new(recording->input, recording->mapping);
}

HrRecording *hr_recording_new(HrInput *input, const HrMapping *mapping, gboolean spares)
{
    HrRecording *recording = g_atomic_rc_box_new(HrRecording);
    *recording = (HrRecording){hr_input_ref(input), hr_mapping_copy(mapping), spares,
                               .is_reader = g_new0(gboolean, MAX(input->n_programs, 1)),
                               .notices = hr_notices_new()};
    hr_notices_extend(recording->notices, input->notices);
    hr_recording_reset(recording);
    return recording;
}

static void recording_clear(gpointer data)
{
    HrRecording *recording = data;
    free_parts(recording);
    g_ptr_array_unref(recording->notices);
    g_free(recording->is_reader);
    hr_mapping_free(recording->mapping);
    hr_input_unref(recording->input);
}

HrRecording *hr_recording_ref(HrRecording *recording)
{
    return g_atomic_rc_box_acquire(recording);
}

void hr_recording_unref(HrRecording *recording)
{
    g_atomic_rc_box_release_full(recording, recording_clear);
}

/* Threads come and go if there are this many, and this many times as many as ever live at once. A
 * team that starts late or rests does not come near that. */
#define MANY_THREADS 128
#define TURNOVER 8

/* The most threads that live at once, if they come and go; otherwise 0. */
static guint count_passing(const HrRecording *recording)
{
    guint n_threads = recording->input->n_threads, n = 0, most = 0;
    if (!recording->activity || n_threads == recording->input->n_ranks)
        return 0;
    g_autofree guint64 *births = g_new(guint64, n_threads), *deaths = g_new(guint64, n_threads);
    for (guint thread = 0; thread < n_threads; thread++) {
        HrSpan life = hr_activity_extent(recording->activity, thread);
        births[n] = life.from;
        deaths[n] = life.to;
        n += life.from < life.to;
    }
    hr_sort_by_time(births, n, sizeof *births);
    hr_sort_by_time(deaths, n, sizeof *deaths);
    for (guint born = 0, dead = 0; born < n; born++) {
        while (deaths[dead] <= births[born])
            dead++;
        most = MAX(most, born + 1 - dead);
    }
    return n >= MANY_THREADS && n / TURNOVER >= most ? most : 0;
}

gboolean hr_recording_read(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                           GError **error)
{
    const HrInput *input = recording->input;
    if (!input->importer->read(recording, wanted, progress, error))
        return FALSE;
    recording->end = MAX(recording->end, input->duration);
    hr_readings_finish(recording->readings);
    if (recording->activity)
        recording->contents |= hr_activity_finish(recording->activity, recording->names);
    recording->shared_cores =
        input->simulated_cores ? input->simulated_cores : count_passing(recording);
    if (recording->names->has_system_frames && !recording->names->has_program_frames)
        hr_recording_advise(recording, HR_NEED_LINES, recording->notices, "unnamed-frames",
                            _("The tracer named only system libraries as the callers of MPI, and "
                              "not the program’s own functions and lines."));
    if (recording->accesses && recording->accesses->overflowed)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s has a process with over %u threads or a billion address samples. "
                         "Record a smaller run."),
                       input->path, HR_MAX_PROCESS_THREADS);
    if (recording->accesses && recording->accesses->contexts->len == 0)
        g_clear_pointer(&recording->accesses, hr_accesses_free);
    recording->contents |= recording->accesses ? HR_NEED_ACCESSES : 0;
    hr_names_close(recording->names);
    if (recording->accesses)
        hr_accesses_close(recording->accesses);
#ifdef __GLIBC__
    /* Thousands of lists that grew side by side leave holes in the heap. Those are given back
     * before the series are allocated. */
    malloc_trim(0);
#endif
    return hr_progress_report(progress, 1, error);
}

static gboolean fail_with_advice(const HrRecording *recording, HrNeeds lacking, const char *format,
                                 GError **error)
{
    g_autofree char *name = g_filename_display_basename(recording->input->path);
    g_autofree char *text = g_strdup_printf(format, name);
    g_autofree char *advice = recording->input->importer->advise(recording, lacking);
    return hr_fail(error, HR_ERROR_MISSING, "%s %s", text, advice);
}

gboolean hr_recording_require(const HrRecording *recording, HrNeeds needs, GError **error)
{
    static const struct {
        HrNeeds needs;
        const char *text;
    } lacks[] = {
        {HR_NEED_LINKS, N_("%s has no counters of the links between sockets.")},
        {HR_NEED_CALLS, N_("%s has no MPI calls.")},
        {HR_NEED_COMPUTING, N_("%s does not say when the program was computing.")},
        {HR_NEED_FUNCTIONS, N_("%s has no user functions.")},
        {HR_NEED_OPENMP, N_("%s has no OpenMP regions.")},
        {HR_NEED_SAMPLES, N_("%s has no samples of the program’s code.")},
        {HR_NEED_MESSAGES, N_("%s has no point-to-point messages.")},
        {HR_NEED_CORE_COUNTERS,
         N_("%s does not have all of instructions, cycles and last-level cache misses.")},
        {HR_NEED_STALLS, N_("%s has no stall counters, which Memory Bound needs.")},
        {HR_NEED_ACCESSES,
         N_("%s has no address samples, which tell what data the program touched.")},
    };
    /* Without messages, what is lacking may be the calls that send them. */
    needs |= needs & HR_NEED_MESSAGES & ~recording->contents ? HR_NEED_CALLS : 0;
    for (guint i = 0; i < G_N_ELEMENTS(lacks); i++) {
        HrNeeds lacking = lacks[i].needs & needs & ~recording->contents;
        if (lacking)
            return fail_with_advice(recording, lacking, _(lacks[i].text), error);
    }
    return TRUE;
}

void hr_recording_advise(const HrRecording *recording, HrNeeds lacking, HrNotices *notices,
                         const char *kind, const char *text)
{
    g_autofree char *advice = recording->input->importer->advise(recording, lacking);
    hr_notices_add(notices, kind, "%s %s", text, advice);
}

gboolean hr_recording_lacks_traffic(const HrRecording *recording, const HrMapping *mapping,
                                    const HrNotices *causes, GError **error)
{
    const HrInput *input = recording->input;
    if (input->is_result)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s is a result that Headroom or Mess-Paraver wrote, and holds no memory "
                         "counters. Open the trace that it was made from."),
                       input->path);

    const HrCounter *spare = NULL;
    for (guint i = mapping->counters->len; i-- > 0;)
        spare = hr_mapping_counter(mapping, i)->family ? hr_mapping_counter(mapping, i) : spare;
    if (!hr_mapping_has_memory(mapping) && spare && !spare->used)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s has memory counters, but none is in use. %s: %s To use them, save the "
                         "mapping with “headroom-cli info --save-mapping”, edit it, and give it "
                         "with --mapping."),
                       input->path, spare->name, spare->reason);
    if (!hr_mapping_has_memory(mapping))
        return fail_with_advice(recording, HR_NEED_TRAFFIC, _("%s has no memory counters."), error);
    if (mapping->doubt)
        return hr_fail(error, HR_ERROR_CHOICE, "%s", mapping->doubt);

    const char *garbage = causes ? hr_notices_find(causes, "garbage-readings") : NULL;
    if (garbage)
        return hr_fail(
            error, HR_ERROR_MISSING,
            _("%s has no usable memory readings. %s Leave that counter out of the mapping."),
            input->path, garbage);
    return hr_fail(error, HR_ERROR_MISSING,
                   _("%s names memory counters, but at no time do all those of a socket have "
                     "readings. Each needs two at least: if this is a cut, make it longer and keep "
                     "the counter readers."),
                   input->path);
}

guint hr_recording_ranks(const HrRecording *recording)
{
    guint ranks = 0;
    for (guint i = 0; i < recording->input->n_ranks; i++)
        ranks += !recording->is_reader[recording->input->ranks[i].program];
    return ranks;
}
