/* One pass over a trace's records, parsed on all cores and handed to whoever asked for them. */
#pragma once

#include "base/progress.h"
#include "import/paraver/trace.h"

/* Times are in nanoseconds; threads index HrInput.threads. */
typedef struct {
    guint64 time, value;
    guint32 thread;
    guint32 tag; /* as given to hr_scan_want() */
} HrEvent;

typedef struct {
    guint64 begin, end;
    guint32 thread, state;
} HrState;

typedef struct {
    guint64 logical_send, physical_send, logical_receive, physical_receive, size;
    guint32 sender, receiver;
} HrMessage;

/* What one chunk held for one consumer, each kind in the file's order. A thread's instant can
 * continue in the next batch. */
typedef struct {
    const HrEvent *events;
    const HrState *states;
    const HrMessage *messages;
    gsize n_events, n_states, n_messages;
} HrBatch;

/* Gets the batches in the file's order, one at a time, on any thread. Other workers wait for it,
 * so it should do little more than store. */
typedef void (*HrConsumeFunc)(const HrBatch *batch, gpointer data);

typedef enum {
    HR_SCAN_STATES = 1 << 0,
    HR_SCAN_MESSAGES = 1 << 1,
    /* Each task's events and each thread's states must come in time order, and no state after an
     * event that is later than its start; see hr_scan_disordered(). */
    HR_SCAN_ORDERED = 1 << 2,
    /* Each malformed line gives an event tagged HR_SCAN_LOSS, at its place. Not with ordering. */
    HR_SCAN_LOSSES = 1 << 3,
} HrScanFlags;

#define HR_SCAN_LOSS G_MAXUINT32

typedef struct HrScan HrScan;

/* With `sort`, ordered consumers' records are sorted. That takes a second pass, and memory for
 * those that are out of place. */
HrScan *hr_scan_new(const HrTrace *trace, gboolean sort);
gboolean hr_scan_sorts(const HrScan *scan);
void hr_scan_free(HrScan *scan);

/* Adds a consumer, and then the event types it wants. Several may want one type. */
guint hr_scan_add(HrScan *scan, HrScanFlags flags, HrConsumeFunc consume, gpointer data);
void hr_scan_want(HrScan *scan, guint consumer, guint32 type, guint32 tag);

/* Malformed records and a cut-off end are skipped, and told in `notices`. */
gboolean hr_scan_run(HrScan *scan, HrNotices *notices, HrProgress *progress, GError **error);

/* Whether the run stopped early, before giving an ordered consumer a step back in time. Throw away
 * what was collected and scan again with `sort`. */
gboolean hr_scan_disordered(const HrScan *scan);

/* After the run: the header's end time, or the latest time handed out if that is later. */
guint64 hr_scan_end(const HrScan *scan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrScan, hr_scan_free)
