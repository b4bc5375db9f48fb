/* A recording with its mapping and platforms: what tables, plots and output traces are made from.
 * Shared by reference and safe to use from several threads. */
#pragma once

#include "analysis/memory/series.h"
#include "analysis/recording.h"

typedef struct {
    const HrMapping *mapping; /* NULL for the recording's */
    /* By HrMemoryKind. A memory without one has bandwidth, but no latency or stress. */
    HrPlatform *platforms[HR_CURVED_MEMORIES];
    gboolean classic;
    gboolean unchecked; /* what hr_mapping_check() would ask leaves the rows without values */
} HrSetup;

typedef struct HrRunCache HrRunCache;

typedef struct {
    HrRecording *recording;
    const HrTrace *trace;
    HrMapping *mapping;
    HrModel *models[HR_CURVED_MEMORIES]; /* each with its platform; NULL where there is none */
    gboolean classic;
    GStrv files; /* the trace, mapping and platform files, which no output may replace */

    HrRunCache *cache;
} HrRun;

typedef enum {
    HR_ROWS_SOCKETS,  /* by node, socket and memory; no links */
    HR_ROWS_CHANNELS, /* by node, socket, memory and channel */
    HR_ROWS_LINKS,    /* by node and socket */
    /* By node. Bandwidth is the sum of the node's sockets; latency, stress and saturation are those
     * of the most stressed at each moment. */
    HR_ROWS_NODES,
} HrRowKind;

/* Quick: series are computed when first asked for. A trace without memory counters gives a run
 * without rows. Fails if the mapping needs a write share. */
HrRun *hr_run_new(HrRecording *recording, const HrSetup *setup, GError **error);
HrRun *hr_run_ref(HrRun *run);
void hr_run_unref(HrRun *run);

/* The HrSeries of all rows of a kind that have values, owned by the run. The first call for a kind
 * takes time, so the window makes it off the main thread. */
const GPtrArray *hr_run_series(HrRun *run, HrRowKind kind);

/* Fails with HR_ERROR_MISSING, saying how to record them, unless the run has memory traffic; with
 * `curves`, also with HR_ERROR_CHOICE unless each of its memories has a platform. */
gboolean hr_run_require_memory(HrRun *run, gboolean curves, GError **error);

/* Its two halves, for callers that build no series. The first always fails, with the reason why
 * there is no traffic; `causes` may be NULL. */
gboolean hr_run_lacks_traffic(const HrTrace *trace, const HrMapping *mapping,
                              const HrNotices *causes, GError **error);
gboolean hr_run_require_curves(const HrRun *run, GError **error);

/* The notices that need no series: those about the trace, mapping and platforms. */
HrNotices *hr_run_input_notices(const HrRun *run);

/* All notices about the trace, mapping, platforms and readings. Free with g_ptr_array_unref(). */
HrNotices *hr_run_notices(HrRun *run);

/* The value stored under `key`, made by build(run, data) on first use while other threads that
 * want it wait. It lives as long as the run. `build` may ask for other keys. */
gpointer hr_run_cached(HrRun *run, const char *key, gpointer (*build)(HrRun *run, gpointer data),
                       gpointer data, GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRun, hr_run_unref)
