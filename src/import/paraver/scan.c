/* Parses chunks in parallel, and delivers their records to each consumer in the file's order. */
#include "import/paraver/scan.h"

#include "base/units.h"
#include "import/paraver/records.h"
#include "import/paraver/reorder.h"

#include <stdatomic.h>

enum {
    TALLY_LANE = 1,
    FIRST_CONSUMER_LANE
};

/* Records that stop this much before the header's end suggest a file cut at a line's end. */
#define SUSPECT_MISSING_SHARE 0.1

typedef struct {
    HrScanFlags flags;
    HrConsumeFunc consume;
    gpointer data;
    /* While order is being checked: each task's latest event, and each thread's latest state. */
    guint64 *task_times, *state_times;
    HrReorder *reorder; /* or NULL */
} Consumer;

struct HrScan {
    HrWants wants;
    gboolean sort, surveying;
    HrProgress *progress;
    Consumer consumers[HR_PIPELINE_LANES - FIRST_CONSUMER_LANE];
    HrChunks *chunks;
    atomic_bool disordered;
    guint64 line, latest, last_begin, last_end;
    guint64 n_malformed, first_malformed;
};

HrScan *hr_scan_new(const HrTrace *trace, gboolean sort)
{
    HrScan *scan = g_new0(HrScan, 1);
    scan->wants.trace = trace;
    scan->wants.list = g_array_new(FALSE, FALSE, sizeof(HrWant));
    scan->sort = sort;
    scan->line = trace->body_line;
    return scan;
}

void hr_scan_free(HrScan *scan)
{
    for (guint i = 0; i < scan->wants.n_consumers; i++) {
        g_free(scan->consumers[i].task_times);
        g_free(scan->consumers[i].state_times);
        g_clear_pointer(&scan->consumers[i].reorder, hr_reorder_free);
    }
    g_clear_pointer(&scan->chunks, hr_chunks_free);
    g_array_unref(scan->wants.list);
    g_free(scan->wants.buckets);
    g_free(scan);
}

guint hr_scan_add(HrScan *scan, HrScanFlags flags, HrConsumeFunc consume, gpointer data)
{
    g_assert(scan->wants.n_consumers < G_N_ELEMENTS(scan->consumers));

    Consumer *consumer = &scan->consumers[scan->wants.n_consumers];
    *consumer = (Consumer){flags, consume, data};
    if (flags & HR_SCAN_ORDERED && scan->sort) {
        consumer->reorder = hr_reorder_new();
    } else if (flags & HR_SCAN_ORDERED) {
        consumer->task_times = g_new0(guint64, scan->wants.trace->input.n_ranks);
        consumer->state_times = g_new0(guint64, scan->wants.trace->input.n_threads);
    }
    scan->wants.flags |= flags;
    if (flags & HR_SCAN_LOSSES)
        scan->wants.loss_consumers |= 1u << scan->wants.n_consumers;
    return scan->wants.n_consumers++;
}

void hr_scan_want(HrScan *scan, guint consumer, guint32 type, guint32 tag)
{
    hr_wants_add(&scan->wants, consumer, type, tag);
}

static HrBatch batch_for(const HrScan *scan, guint index, const HrRecords *records)
{
    HrScanFlags flags = scan->consumers[index].flags;
    return (HrBatch){
        .events = records->events[index].at,
        .states = records->states.at,
        .messages = records->messages.at,
        .n_events = records->events[index].n,
        .n_states = flags & HR_SCAN_STATES ? records->states.n : 0,
        .n_messages = flags & HR_SCAN_MESSAGES ? records->messages.n : 0,
    };
}

static gboolean steps_back(HrBatch batch, const HrThread *threads, const Consumer *consumer)
{
    guint64 *task_times = consumer->task_times;
    gboolean back = FALSE;
    for (const HrState *state = batch.states; state < batch.states + batch.n_states; state++) {
        guint64 *latest = &consumer->state_times[state->thread];
        back |= state->begin < MAX(*latest, task_times[threads[state->thread].rank]);
        *latest = state->begin;
    }
    for (gsize i = 0; i < batch.n_events; i++) {
        guint64 *latest = &task_times[threads[batch.events[i].thread].rank];
        back |= batch.events[i].time < *latest;
        *latest = batch.events[i].time;
    }
    return back;
}

/* It has a lane apart from the consumers', so that it runs beside them. */
static gboolean check_order(HrScan *scan, const HrRecords *records)
{
    for (guint i = 0; i < scan->wants.n_consumers; i++)
        if (scan->consumers[i].task_times &&
            steps_back(batch_for(scan, i, records), scan->wants.trace->input.threads,
                       &scan->consumers[i]))
            scan->disordered = TRUE;
    return !scan->disordered;
}

/* Gives the consumer what that batch, or the end, lets go in order. */
static gboolean deliver_sorted(const HrScan *scan, const Consumer *consumer, const HrBatch *batch,
                               GError **error)
{
    hr_reorder_put(consumer->reorder, batch);
    for (HrBatch sorted; hr_reorder_next(consumer->reorder, &sorted);) {
        if (!hr_progress_check(scan->progress, error))
            return FALSE;
        consumer->consume(&sorted, consumer->data);
    }
    return TRUE;
}

static gboolean deliver(HrScan *scan, guint index, const HrRecords *records, GError **error)
{
    const Consumer *consumer = &scan->consumers[index];
    HrBatch batch = batch_for(scan, index, records);
    if (scan->surveying) {
        if (consumer->reorder)
            hr_reorder_survey(consumer->reorder, &batch);
        return TRUE;
    }
    if (consumer->reorder) {
        if (!deliver_sorted(scan, consumer, &batch, error))
            return FALSE;
        batch.n_events = batch.n_states = 0;
    }
    consumer->consume(&batch, consumer->data);
    return TRUE;
}

static void tally(HrScan *scan, const HrRecords *records)
{
    if (scan->n_malformed == 0)
        scan->first_malformed = scan->line + records->first_malformed;
    scan->n_malformed += records->n_malformed;
    scan->line += records->n_lines;
    scan->latest = MAX(scan->latest, records->latest);
    if (records->last_end) {
        scan->last_begin = records->last_begin;
        scan->last_end = records->last_end;
    }
}

static gboolean work(HrPipeline *pipeline, gpointer data, GError **error)
{
    HrScan *scan = data;
    g_auto(HrChunk) chunk = {0};
    g_auto(HrRecords) records = {0};

    while (hr_chunks_next(scan->chunks, pipeline, &chunk, error)) {
        if (chunk.done)
            return TRUE;
        hr_records_parse(&records, &scan->wants, &chunk);

        if (!hr_pipeline_enter(pipeline, TALLY_LANE, chunk.ticket) || !check_order(scan, &records))
            return FALSE;
        if (!scan->surveying)
            tally(scan, &records);
        hr_pipeline_leave(pipeline, TALLY_LANE);

        for (guint i = 0; i < scan->wants.n_consumers; i++) {
            if (!hr_pipeline_enter(pipeline, FIRST_CONSUMER_LANE + i, chunk.ticket) ||
                !deliver(scan, i, &records, error))
                return FALSE;
            hr_pipeline_leave(pipeline, FIRST_CONSUMER_LANE + i);
        }
    }
    return FALSE;
}

static void notice_truncation(const HrScan *scan, HrNotices *notices)
{
    const HrTrace *trace = scan->wants.trace;
    const GString *tail = hr_chunks_tail(scan->chunks);
    gboolean cut = hr_chunks_broken(scan->chunks) || tail->str[strspn(tail->str, " \t\r")];
    guint64 reached = MIN(scan->last_begin, trace->input.duration);
    double missing = trace->input.duration ? 1 - (double)reached / trace->input.duration : 0;
    double tolerated = hr_chunks_padded(scan->chunks) ? 0 : SUSPECT_MISSING_SHARE;
    g_autofree char *whole = hr_format_time(reached),
                    *duration = hr_format_time(trace->input.duration);

    if (cut)
        hr_notices_add(notices, "truncated",
                       _("%s is truncated: it stops inside line %llu, which is left out. Its whole "
                         "records reach %s of %s, so %.1f%% of the run is missing."),
                       trace->input.path, (unsigned long long)scan->line, whole, duration,
                       100 * missing);
    else if (MAX(scan->latest, scan->last_end) < (1 - tolerated) * trace->input.duration)
        hr_notices_add(notices, "ends-early",
                       _("%s may be truncated: its records reach %s of %s, so %.1f%% of the run is "
                         "missing."),
                       trace->input.path, whole, duration, 100 * missing);
}

/* FALSE without an error means that the records are out of order. */
static gboolean pass(HrScan *scan, GError **error)
{
    const HrTrace *trace = scan->wants.trace;
    g_clear_pointer(&scan->chunks, hr_chunks_free);
    scan->chunks = hr_chunks_open(trace->input.path, trace->body_offset, scan->progress, error);
    if (!scan->chunks || !hr_pipeline_run(hr_chunks_workers(scan->chunks), work, scan, error) ||
        !hr_input_check_unchanged(&trace->input, error))
        return FALSE;

    for (const Consumer *consumer = scan->consumers;
         consumer < scan->consumers + scan->wants.n_consumers; consumer++) {
        if (consumer->reorder && scan->surveying)
            hr_reorder_rewind(consumer->reorder);
        else if (consumer->reorder && !deliver_sorted(scan, consumer, NULL, error))
            return FALSE;
    }
    return TRUE;
}

gboolean hr_scan_run(HrScan *scan, HrNotices *notices, HrProgress *progress, GError **error)
{
    const HrTrace *trace = scan->wants.trace;
    hr_wants_seal(&scan->wants);
    scan->progress = progress;
    scan->surveying = scan->sort;
    if (scan->sort && !pass(scan, error))
        return FALSE;
    scan->surveying = FALSE;

    g_autoptr(GError) failure = NULL;
    if (!pass(scan, &failure)) {
        if (!failure)
            return TRUE;
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (scan->n_malformed > 0)
        hr_notices_add(notices, "malformed",
                       ngettext("%s: %llu malformed record was skipped, at line %llu.",
                                "%s: %llu malformed records were skipped, the first at line %llu.",
                                scan->n_malformed),
                       trace->input.path, (unsigned long long)scan->n_malformed,
                       (unsigned long long)scan->first_malformed);
    notice_truncation(scan, notices);
    return TRUE;
}

gboolean hr_scan_sorts(const HrScan *scan)
{
    return scan->sort;
}

gboolean hr_scan_disordered(const HrScan *scan)
{
    return scan->disordered;
}

guint64 hr_scan_end(const HrScan *scan)
{
    return MAX(scan->wants.trace->input.duration, scan->latest);
}
