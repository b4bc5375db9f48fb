/* Reads an Extrae trace into the model: one scan, with a collector for each part that is wanted. */
#include "import/paraver/collectors.h"

static gboolean probe(const char *path)
{
    g_autofree char *stem = hr_trace_stem(path);
    return stem != NULL;
}

static HrInput *describe(const char *path, HrProgress *progress, GError **error)
{
    return (HrInput *)hr_trace_open(path, error);
}

static gboolean scan_trace(HrRecording *recording, HrNeeds wanted, gboolean sort,
                           gboolean *disordered, HrProgress *progress, GError **error)
{
    /* The readings come first, since they tell the others which programs only read counters. */
    static const HrCollector *const all[] = {&hr_readings_collector, &hr_activity_collector,
                                             &hr_stalls_collector, &hr_accesses_collector};
    g_autoptr(HrScan) scan = hr_scan_new(hr_trace_of(recording->input), sort);
    gpointer states[G_N_ELEMENTS(all)] = {0};
    if (wanted & (HR_NEED_ACTIVITY | HR_NEED_STALLS))
        recording->activity = hr_activity_new(recording->input->n_threads);
    for (guint i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i]->gives & (wanted | HR_NEED_TRAFFIC))
            states[i] = all[i]->start(recording, scan);

    gboolean scanned = hr_scan_run(scan, recording->notices, progress, error);
    *disordered = hr_scan_disordered(scan);
    recording->end = hr_scan_end(scan);
    for (guint i = 0; i < G_N_ELEMENTS(all); i++) {
        if (states[i] && scanned && !*disordered && all[i]->finish)
            all[i]->finish(states[i], recording);
        if (states[i] && all[i]->free)
            all[i]->free(states[i]);
    }
    return scanned;
}

static gboolean read_trace(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                           GError **error)
{
    gboolean disordered = FALSE;
    if (!scan_trace(recording, wanted, FALSE, &disordered, progress, error))
        return FALSE;
    if (disordered)
        hr_recording_reset(recording);
    return !disordered || scan_trace(recording, wanted, TRUE, &disordered, progress, error);
}

const HrImporter hr_paraver_importer = {
    HR_NEED_TRAFFIC | HR_NEED_ANYTHING,
    probe,
    describe,
    read_trace,
    hr_extrae_advise,
    hr_trace_clear,
};
