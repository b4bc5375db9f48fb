#include "analysis/run.h"

#include "analysis/memory/series-set.h"
#include "platform/extrae-config.h"

typedef struct {
    GMutex lock; /* held while the value is built */
    gboolean built;
    gpointer value;
    GDestroyNotify destroy;
} Entry;

struct HrRunCache {
    GMutex lock;
    GHashTable *entries;
    GPtrArray *built; /* Entry, each after those that it was built from */
};

static void entry_free(gpointer data)
{
    g_mutex_clear(&((Entry *)data)->lock);
    g_free(data);
}

static void run_clear(gpointer data)
{
    HrRun *run = data;
    for (guint i = run->cache->built->len; i-- > 0;) {
        const Entry *entry = run->cache->built->pdata[i];
        if (entry->value && entry->destroy)
            entry->destroy(entry->value);
    }
    g_ptr_array_unref(run->cache->built);
    g_hash_table_unref(run->cache->entries);
    g_mutex_clear(&run->cache->lock);
    g_free(run->cache);

    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        g_clear_pointer(&run->models[i], hr_model_free);
    g_strfreev(run->files);
    hr_mapping_free(run->mapping);
    hr_recording_unref(run->recording);
}

HrRun *hr_run_new(HrRecording *recording, const HrSetup *setup, GError **error)
{
    const HrMapping *mapping = setup->mapping ? setup->mapping : recording->mapping;
    if (!setup->unchecked && !hr_mapping_check(mapping, recording->trace, error))
        return NULL;

    HrRun *run = g_atomic_rc_box_new0(HrRun);
    run->recording = hr_recording_ref(recording);
    run->trace = recording->trace;
    run->mapping = hr_mapping_copy(mapping);
    run->classic = setup->classic;
    run->cache = g_new(HrRunCache, 1);
    g_mutex_init(&run->cache->lock);
    run->cache->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    run->cache->built = g_ptr_array_new();

    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_strv_builder_addv(files, (const char **)run->trace->files);
    if (mapping->path)
        g_strv_builder_add(files, mapping->path);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++) {
        if (!setup->platforms[i])
            continue;
        run->models[i] = hr_model_new(setup->platforms[i], setup->classic);
        g_strv_builder_addv(files, (const char **)setup->platforms[i]->files);
    }
    run->files = g_strv_builder_end(files);
    return run;
}

HrRun *hr_run_ref(HrRun *run)
{
    return g_atomic_rc_box_acquire(run);
}

void hr_run_unref(HrRun *run)
{
    g_atomic_rc_box_release_full(run, run_clear);
}

gpointer hr_run_cached(HrRun *run, const char *key, gpointer (*build)(HrRun *run, gpointer data),
                       gpointer data, GDestroyNotify destroy)
{
    HrRunCache *cache = run->cache;
    g_mutex_lock(&cache->lock);
    Entry *entry = g_hash_table_lookup(cache->entries, key);
    if (!entry) {
        entry = g_new0(Entry, 1);
        g_mutex_init(&entry->lock);
        g_hash_table_insert(cache->entries, g_strdup(key), entry);
    }
    g_mutex_unlock(&cache->lock);

    g_autoptr(GMutexLocker) building = g_mutex_locker_new(&entry->lock);
    if (!entry->built) {
        entry->value = build(run, data);
        entry->destroy = destroy;
        entry->built = TRUE;
        g_mutex_lock(&cache->lock);
        g_ptr_array_add(cache->built, entry);
        g_mutex_unlock(&cache->lock);
    }
    return entry->value;
}

static gpointer build_series(HrRun *run, gpointer kind)
{
    return hr_series_set_new(run, GPOINTER_TO_UINT(kind));
}

static const HrSeriesSet *series_set(HrRun *run, HrRowKind kind)
{
    static const char *const keys[] = {"series/sockets", "series/channels", "series/links",
                                       "series/nodes"};
    return hr_run_cached(run, keys[kind], build_series, GUINT_TO_POINTER(kind),
                         (GDestroyNotify)hr_series_set_free);
}

const GPtrArray *hr_run_series(HrRun *run, HrRowKind kind)
{
    return series_set(run, kind)->series;
}

gboolean hr_run_lacks_traffic(const HrTrace *trace, const HrMapping *mapping,
                              const HrNotices *causes, GError **error)
{
    const char *no_labels = hr_notices_find(trace->notices, "no-labels");
    if (trace->is_result)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s is a result that Headroom or Mess-Paraver wrote, and holds no memory "
                         "counters. Open the trace that it was made from."),
                       trace->path);
    if (no_labels)
        return hr_fail(error, HR_ERROR_MISSING, _("No memory counters can be found in %s. %s"),
                       trace->path, no_labels);

    const HrCounter *spare = NULL;
    for (guint i = mapping->counters->len; i-- > 0;)
        spare = hr_mapping_counter(mapping, i)->family ? hr_mapping_counter(mapping, i) : spare;
    gboolean mapped =
        hr_mapping_has(mapping, HR_MEMORY_DDR) || hr_mapping_has(mapping, HR_MEMORY_HBM);
    if (!mapped && spare && !spare->used)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s has memory counters, but none is in use. %s: %s To use them, save the "
                         "mapping with “headroom-cli info --save-mapping”, edit it, and give it "
                         "with --mapping."),
                       trace->path, spare->name, spare->reason);
    if (!mapped)
        return hr_fail(error, HR_ERROR_MISSING, _("%s has no memory counters. %s"), trace->path,
                       hr_extrae_advice());
    if (mapping->doubt)
        return hr_fail(error, HR_ERROR_CHOICE, "%s", mapping->doubt);

    const char *garbage = causes ? hr_notices_find(causes, "garbage-readings") : NULL;
    if (garbage)
        return hr_fail(
            error, HR_ERROR_MISSING,
            _("%s has no usable memory readings. %s Leave that counter out of the mapping."),
            trace->path, garbage);
    return hr_fail(error, HR_ERROR_MISSING,
                   _("%s names memory counters, but at no time do all those of a socket have "
                     "readings. Each needs two at least: if this is a cut, make it longer and keep "
                     "the counter readers."),
                   trace->path);
}

gboolean hr_run_require_curves(const HrRun *run, GError **error)
{
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        if (hr_mapping_has(run->mapping, i) && !run->models[i])
            return hr_fail(error, HR_ERROR_CHOICE,
                           _("Latency and stress need the curves of the platform on which %s ran. "
                             "Choose one in the wizard, or with --platform."),
                           run->trace->name);
    return TRUE;
}

gboolean hr_run_require_memory(HrRun *run, gboolean curves, GError **error)
{
    const HrSeriesSet *sockets = series_set(run, HR_ROWS_SOCKETS);
    if (sockets->series->len == 0)
        return hr_run_lacks_traffic(run->trace, run->mapping, sockets->notices, error);
    return !curves || hr_run_require_curves(run, error);
}

HrNotices *hr_run_input_notices(const HrRun *run)
{
    HrNotices *notices = hr_notices_new();
    hr_notices_extend(notices, run->recording->notices);
    hr_notices_extend(notices, run->mapping->notices);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++) {
        const HrModel *model = run->models[i];
        hr_notices_extend(notices, model ? model->platform->notices : NULL);
        if (model && !model->has_knee && hr_mapping_has(run->mapping, i))
            hr_notices_add(notices, "no-knee",
                           _("The curves of %s end before the memory saturates, so a stress of 1 "
                             "is the most that these cores can draw."),
                           model->platform->name);
    }
    if (hr_mapping_needs_write_share(run->mapping) && !isnan(run->mapping->write_share))
        hr_notices_add(notices, "write-share",
                       _("These counters do not tell reads from writes, so a write share of %g%% "
                         "is assumed. Write ratio, latency and stress rest on it."),
                       100 * run->mapping->write_share);
    return notices;
}

HrNotices *hr_run_notices(HrRun *run)
{
    HrNotices *notices = hr_run_input_notices(run);
    hr_notices_extend(notices, series_set(run, HR_ROWS_SOCKETS)->notices);
    return notices;
}
