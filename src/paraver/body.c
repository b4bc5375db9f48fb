/* Formats the feed's entries in parallel, and merges them with the original's lines. */
#include "paraver/body.h"

#include "paraver/original.h"
#include "paraver/queue.h"
#include "paraver/record-text.h"

enum {
    FEED_LANE = 1,
    FILE_LANE
};

/* Their text stays in one core's cache until it is written. */
#define BATCH_ENTRIES 1536
/* A chunk of the original with more entries than this is formatted while the others wait. */
#define CHUNK_ENTRIES 16384
/* The feed and the file are serial, and keep no more formatters than this busy. */
#define MAX_WORKERS 6
#define FETCH_LEAD 12

typedef struct {
    HrFile *file;
    const HrLayout *layout;
    HrQueue *queue;
    HrRecordTexts *texts;
    HrChunks *chunks;
    HrWritten *written;
    guint64 n_unreadable;
    HrProgress *progress;
} Writer;

typedef struct {
    HrEntry entries[CHUNK_ENTRIES];
    HrMetrics metrics[CHUNK_ENTRIES];
    gsize n_entries;
    gsize next_line; /* of the original's chunk */
    char *text;
    gsize length, capacity;
} Batch;

static void batch_free(Batch *batch)
{
    g_free(batch->text);
    g_free(batch);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Copies the original's lines up to that time, neighbours as one block. */
static char *copy_lines(Batch *batch, const HrOriginal *original, guint64 time, char *out)
{
    const HrKeptLine *lines = original->lines.at;
    gsize next = batch->next_line, n = original->lines.n;
    while (next < n && lines[next].time <= time) {
        guint32 start = lines[next].start, end = lines[next].end;
        for (next++; next < n && lines[next].start == end && lines[next].time <= time; next++)
            end = lines[next].end;
        out = mempcpy(out, original->text + start, end - start);
    }
    batch->next_line = next;
    return out;
}

static void format_batch(const Writer *writer, Batch *batch, const HrOriginal *original,
                         gboolean last)
{
    gsize needed = MAX(batch->n_entries, BATCH_ENTRIES) * HR_RECORD_ROOM + original->n_bytes;
    if (needed > batch->capacity) {
        batch->capacity = needed + needed / 8; /* so that slightly longer ones fit too */
        batch->text = g_realloc(batch->text, batch->capacity);
    }

    char *out = batch->text;
    for (gsize i = 0; i < batch->n_entries; i++) {
        out = copy_lines(batch, original, batch->entries[i].interval.to, out);
        out = hr_record_put(writer->texts, &batch->entries[i], out, &batch->metrics[i]);
    }
    if (last)
        out = copy_lines(batch, original, HR_TIME_END, out);
    batch->length = out - batch->text;
}

/* Done in the file's order, so that the sums do not depend on the workers. */
static void account(Writer *writer, const Batch *batch)
{
    for (gsize i = 0; i < batch->n_entries; i++) {
        const HrInterval *interval = &batch->entries[i].interval;
        const HrMetrics *metrics = &batch->metrics[i];
        HrWritten *written = &writer->written[batch->entries[i].source];
        const char *soon =
            (char *)&writer
                ->written[batch->entries[MIN(i + FETCH_LEAD, batch->n_entries - 1)].source];
        for (gsize line = 0; line < sizeof *written; line += HR_CACHE_LINE)
            __builtin_prefetch(soon + line, 1);
        if (!written->totals.row || interval->from == interval->to)
            continue;

        hr_row_totals_add(&written->totals, interval, metrics);
        hr_tally_add(&written->tally, interval, metrics->flags);
    }
}

static gboolean write_batch(Writer *writer, const Batch *batch, GError **error)
{
    account(writer, batch);
    return hr_file_write(writer->file, batch->text, batch->length, error);
}

static gboolean report(const Writer *writer, const Batch *batch, GError **error)
{
    double end = writer->layout->run->recording->end;
    return hr_progress_report(writer->progress, batch->entries[0].interval.to / end, error);
}

/* An entry goes before the first line that is later than it. When more than one batch of them fall
 * in a chunk, the worker keeps its turn at the feed until it has them all. */
static gboolean merge_chunk(Writer *writer, HrPipeline *pipeline, guint64 ticket,
                            const HrOriginal *original, Batch *batch, GError **error)
{
    guint64 limit = original->lines.n > 0 ? original->lines.at[original->lines.n - 1].time : 0;
    if (!hr_pipeline_enter(pipeline, FEED_LANE, ticket))
        return FALSE;

    batch->next_line = 0;
    for (gboolean last = FALSE; !last;) {
        batch->n_entries = hr_queue_pull(writer->queue, limit, batch->entries, CHUNK_ENTRIES);
        last = hr_queue_peek(writer->queue) >= limit;
        if (last)
            hr_pipeline_leave(pipeline, FEED_LANE);
        format_batch(writer, batch, original, last);
        if (!hr_pipeline_enter(pipeline, FILE_LANE, ticket) || !write_batch(writer, batch, error) ||
            (!last && !report(writer, batch, error)))
            return FALSE;
    }
    writer->n_unreadable += original->n_unreadable;
    hr_pipeline_leave(pipeline, FILE_LANE);
    return TRUE;
}

static gboolean merge_original(HrPipeline *pipeline, gpointer data, GError **error)
{
    Writer *writer = data;
    g_auto(HrChunk) chunk = {0};
    g_auto(HrOriginal) original = {0};
    g_autoptr(Batch) batch = g_new0(Batch, 1);

    while (hr_chunks_next(writer->chunks, pipeline, &chunk, error)) {
        if (chunk.done)
            return TRUE;
        hr_original_select(&original, writer->layout, &chunk);
        if (!merge_chunk(writer, pipeline, chunk.ticket, &original, batch, error))
            return FALSE;
    }
    return FALSE;
}

static gboolean drain_feed(HrPipeline *pipeline, gpointer data, GError **error)
{
    Writer *writer = data;
    const HrOriginal none = {0};
    g_autoptr(Batch) batch = g_new0(Batch, 1);

    for (;;) {
        guint64 ticket = hr_pipeline_ticket(pipeline);
        if (!hr_pipeline_enter(pipeline, FEED_LANE, ticket))
            return FALSE;
        batch->n_entries = hr_queue_pull(writer->queue, HR_TIME_END, batch->entries, BATCH_ENTRIES);
        hr_pipeline_leave(pipeline, FEED_LANE);
        if (batch->n_entries == 0)
            return TRUE;

        format_batch(writer, batch, &none, FALSE);
        if (!hr_pipeline_enter(pipeline, FILE_LANE, ticket) || !write_batch(writer, batch, error) ||
            !report(writer, batch, error))
            return FALSE;
        hr_pipeline_leave(pipeline, FILE_LANE);
    }
}

gboolean hr_body_write(HrFile *file, const HrLayout *layout, HrFeed *feed, HrWritten *written,
                       HrNotices *notices, HrProgress *progress, GError **error)
{
    const HrTrace *trace = hr_trace_of(layout->run->input);
    g_autoptr(HrRecordTexts) texts = hr_record_texts_new(feed, hr_trace_tick(layout->run->input));
    g_autoptr(HrQueue) queue = hr_queue_new(feed);
    Writer writer = {file, layout, queue, texts, .written = written, .progress = progress};

    if (layout->keep_original) {
        g_autoptr(HrChunks) chunks = writer.chunks =
            hr_chunks_open(trace->input.path, trace->body_offset, progress, error);
        if (!chunks ||
            !hr_pipeline_run(MIN(hr_chunks_workers(chunks), MAX_WORKERS), merge_original, &writer,
                             error) ||
            !hr_input_check_unchanged(&trace->input, error))
            return FALSE;
    }
    if (writer.n_unreadable > 0)
        hr_notices_add(notices, "not-copied",
                       ngettext("%llu record of the original is malformed or names an unknown "
                                "thread, and was not copied.",
                                "%llu records of the original are malformed or name unknown "
                                "threads, and were not copied.",
                                writer.n_unreadable),
                       (unsigned long long)writer.n_unreadable);
    return hr_pipeline_run(MIN(hr_jobs(), MAX_WORKERS), drain_feed, &writer, error);
}
