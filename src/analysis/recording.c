#include "analysis/recording.h"

#include "analysis/area.h"
#include "analysis/memory/readings.h"

#include <malloc.h>

static void free_store(gpointer area, gpointer store, gpointer data)
{
    if (((const HrArea *)area)->free)
        ((const HrArea *)area)->free(store);
}

static void discard_collected(HrRecording *recording)
{
    g_hash_table_foreach(recording->stores, free_store, NULL);
    g_hash_table_remove_all(recording->stores);
    g_clear_pointer(&recording->readings, hr_readings_free);
}

static void recording_clear(gpointer data)
{
    HrRecording *recording = data;
    discard_collected(recording);
    g_hash_table_unref(recording->stores);
    g_ptr_array_unref(recording->notices);
    g_free(recording->is_reader);
    g_clear_pointer(&recording->mapping, hr_mapping_free);
    hr_trace_unref(recording->trace);
}

HrRecording *hr_recording_ref(HrRecording *recording)
{
    return g_atomic_rc_box_acquire(recording);
}

void hr_recording_unref(HrRecording *recording)
{
    g_atomic_rc_box_release_full(recording, recording_clear);
}

static HrRecording *recording_new(HrTrace *trace)
{
    HrRecording *recording = g_atomic_rc_box_new0(HrRecording);
    recording->trace = hr_trace_ref(trace);
    recording->end = trace->duration;
    recording->is_reader = g_new0(gboolean, trace->n_apps);
    recording->stores = g_hash_table_new(NULL, NULL);
    recording->notices = hr_notices_new();
    hr_notices_extend(recording->notices, trace->notices);
    return recording;
}

static gboolean scan_trace(HrRecording *recording, HrRecordingFlags flags, gboolean sort,
                           gboolean *disordered, HrProgress *progress, GError **error)
{
    g_autoptr(HrScan) scan = hr_scan_new(recording->trace, sort);
    recording->readings =
        hr_readings_new(recording->trace, recording->mapping, flags & HR_RECORDING_SPARES);
    hr_readings_collect(recording->readings, scan);

    for (const HrArea *const *area = hr_areas(); *area && flags & HR_RECORDING_ANALYSES; area++) {
        gpointer store = (*area)->collect ? (*area)->collect(recording->trace, scan) : NULL;
        if (store)
            g_hash_table_insert(recording->stores, (gpointer)*area, store);
    }
    if (!hr_scan_run(scan, recording->notices, progress, error))
        return FALSE;
    recording->end = hr_scan_end(scan);
    *disordered = hr_scan_disordered(scan);
    return TRUE;
}

static gboolean finish(HrRecording *recording, HrProgress *progress, GError **error)
{
    hr_readings_finish(recording->readings, recording->is_reader);
    for (const HrArea *const *area = hr_areas(); *area; area++) {
        gpointer store = hr_recording_store(recording, *area);
        if (store && (*area)->finish && !(*area)->finish(store, recording, progress, error))
            return FALSE;
    }
#ifdef __GLIBC__
    /* Thousands of lists that grew side by side leave holes, and the series come on top. */
    malloc_trim(0);
#endif
    return TRUE;
}

HrRecording *hr_recording_read(HrTrace *trace, const HrMapping *mapping, HrRecordingFlags flags,
                               HrProgress *progress, GError **error)
{
    g_autoptr(HrRecording) recording = recording_new(trace);
    recording->mapping = hr_mapping_copy(mapping);

    gboolean disordered = FALSE;
    if (!scan_trace(recording, flags, FALSE, &disordered, progress, error))
        return NULL;
    if (disordered) {
        discard_collected(recording);
        if (!scan_trace(recording, flags, TRUE, &disordered, progress, error))
            return NULL;
    }
    return finish(recording, progress, error) ? g_steal_pointer(&recording) : NULL;
}

static const HrArea *find_importer(const char *path)
{
    g_autofree char *stem = hr_trace_stem(path);
    for (const HrArea *const *area = hr_areas(); *area && !stem; area++)
        if ((*area)->recognise && (*area)->recognise(path))
            return *area;
    return NULL;
}

gboolean hr_recording_is_foreign(const char *path)
{
    return find_importer(path) != NULL;
}

static HrRecording *import(const HrArea *area, const char *path, HrProgress *progress,
                           GError **error)
{
    g_autoptr(HrTrace) trace = NULL;
    gpointer store = area->import(path, &trace, progress, error);
    if (!store)
        return NULL;

    g_autoptr(HrRecording) recording = recording_new(trace);
    g_hash_table_insert(recording->stores, (gpointer)area, store);
    recording->mapping = hr_mapping_new(trace, NULL, error);
    if (!recording->mapping)
        return NULL;
    recording->readings = hr_readings_new(trace, recording->mapping, FALSE);
    return finish(recording, progress, error) ? g_steal_pointer(&recording) : NULL;
}

HrRecording *hr_recording_open(const char *path, const char *mapping_path, HrRecordingFlags flags,
                               HrProgress *progress, GError **error)
{
    g_autofree char *file = hr_trace_find(path, error);
    const HrArea *importer = file ? find_importer(file) : NULL;
    if (importer)
        return import(importer, file, progress, error);

    g_autoptr(HrTrace) trace = file ? hr_trace_open(file, error) : NULL;
    g_autoptr(HrMapping) mapping = trace ? hr_mapping_new(trace, mapping_path, error) : NULL;
    return mapping ? hr_recording_read(trace, mapping, flags, progress, error) : NULL;
}

gpointer hr_recording_store(const HrRecording *recording, const HrArea *area)
{
    return g_hash_table_lookup(recording->stores, area);
}

double hr_recording_total(const HrRecording *recording, guint32 type)
{
    return hr_readings_total(recording->readings, type);
}

guint64 hr_recording_period(const HrRecording *recording)
{
    return hr_readings_period(recording->readings);
}

guint hr_recording_ranks(const HrRecording *recording)
{
    guint ranks = 0;
    for (guint app = 0; app < recording->trace->n_apps; app++)
        ranks += recording->is_reader[app] ? 0 : recording->trace->apps[app].n_tasks;
    return ranks;
}
