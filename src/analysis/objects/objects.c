#include "analysis/objects/objects.h"

#include "analysis/objects/bottom-up.h"
#include "analysis/objects/extrae.h"
#include "analysis/objects/fast-memory.h"
#include "analysis/objects/object-findings.h"
#include "analysis/objects/pairs.h"
#include "analysis/objects/perf.h"
#include "analysis/objects/sharing.h"
#include "analysis/objects/stalls.h"

/* Any member may be NULL. */
typedef struct {
    HrExtraeCollector *collector;
    HrAccesses *accesses;
    HrStalls *stalls;
} Store;

static gpointer collect(const HrTrace *trace, HrScan *scan)
{
    Store store = {.collector = hr_extrae_collect(trace, scan)};
    store.stalls = hr_stalls_collect(trace, scan);
    return store.collector || store.stalls ? g_memdup2(&store, sizeof store) : NULL;
}

static gpointer import(const char *path, HrTrace **trace, HrProgress *progress, GError **error)
{
    Store store = {.accesses = hr_perf_read(path, trace, progress, error)};
    return store.accesses ? g_memdup2(&store, sizeof store) : NULL;
}

static gboolean finish(gpointer data, HrRecording *recording, HrProgress *progress, GError **error)
{
    Store *store = data;
    if (store->collector) {
        store->accesses = hr_extrae_finish(store->collector, recording);
        g_clear_pointer(&store->collector, hr_extrae_collector_free);
    }
    if (!store->accesses)
        return TRUE;

    hr_notices_extend(recording->notices, store->accesses->notices);
    if (store->accesses->overflowed)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s has a process with over %u threads or a billion address samples. "
                         "Record a smaller run."),
                       recording->trace->path, HR_MAX_PROCESS_THREADS);
    return hr_accesses_pair(store->accesses, recording->trace, progress, error);
}

static void store_free(gpointer data)
{
    Store *store = data;
    g_clear_pointer(&store->collector, hr_extrae_collector_free);
    g_clear_pointer(&store->accesses, hr_accesses_free);
    g_clear_pointer(&store->stalls, hr_stalls_free);
    g_free(store);
}

const HrAccesses *hr_accesses_get(const HrRecording *recording)
{
    const Store *store = hr_recording_store(recording, &hr_objects_area);
    return store && store->accesses && store->accesses->contexts->len > 0 ? store->accesses : NULL;
}

static HrTable *build_memory_bound(const HrQuery *query, GError **error)
{
    const Store *store = hr_recording_store(query->run->recording, &hr_objects_area);
    return hr_memory_bound_table(query, store ? store->stalls : NULL, error);
}

static const HrTableKind tables[] = {
    {"objects", N_("Loads, stores and latency of each memory object"), 0, hr_objects_table},
    {"accesses", N_("The same, grouped by object, site, function, line, thread or band"), 0,
     hr_accesses_table, hr_accesses_select},
    {"sharing", N_("Cache lines that threads take from each other"), 0, hr_sharing_table},
    {"fast-memory", N_("The objects that gain most from a fast memory"), 0, hr_fast_memory_table},
    {"memory-bound", N_("The share of cycles stalled on each level of memory"), 0,
     build_memory_bound},
    {NULL},
};

static const HrOption options[] = {
    {"group-by", "LIST",
     N_("Levels of the accesses table, from object, site, function, line, thread and band")},
    {"fast-memory", "SIZE", N_("The size of a node’s fast memory, as in 16GiB")},
    {NULL},
};

const HrOption hr_object_choice_options[] = {
    {"object", "NAME", N_("The memory object to draw, by its name or a part of it")},
    {"case", "N", N_("The row of the sharing table to draw, from 1")},
    {NULL},
};

const HrArea hr_objects_area = {
    .collect = collect,
    .finish = finish,
    .free = store_free,
    .recognise = hr_perf_recognise,
    .import = import,
    .tables = tables,
    .options = options,
    .find = hr_objects_find,
};
