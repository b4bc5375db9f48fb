/* Stores the memory counters' readings, puts them in order, and finds them again. */
#include "model/readings-builder.h"

#include "base/order.h"

#define BLOCKS_PER_BATCH 256

static void writer_clear(gpointer writer)
{
    if (writer)
        g_clear_pointer(&((HrWriter *)writer)->restarts, g_array_unref);
}

HrReadings *hr_readings_new(const HrInput *input, const HrMapping *mapping)
{
    HrReadings *readings = g_new0(HrReadings, 1);
    readings->input = input;
    readings->mapping = mapping;

    readings->arena = hr_arena_new();
    readings->n_writers = input->n_threads;
    readings->writers = g_new0(HrWriter *, input->n_threads);
    readings->socket_writers = g_hash_table_new_full(NULL, NULL, NULL, writer_clear);
    readings->streams = g_ptr_array_new();
    return readings;
}

void hr_readings_free(HrReadings *readings)
{
    for (guint i = 0; i < readings->n_writers; i++)
        writer_clear(readings->writers[i]);
    g_hash_table_unref(readings->socket_writers);
    hr_arena_free(readings->arena);
    g_free(readings->writers);
    g_ptr_array_unref(readings->streams);
    g_free(readings);
}

guint8 *hr_readings_new_block(HrReadings *readings)
{
    if (readings->free_block == readings->batch_end) {
        guint8 *batch =
            hr_arena_array(readings->arena, guint8, (BLOCKS_PER_BATCH + 1) * HR_STREAM_BLOCK);
        readings->free_block = batch + -(guintptr)batch % HR_STREAM_BLOCK;
        readings->batch_end = readings->free_block + (gsize)BLOCKS_PER_BATCH * HR_STREAM_BLOCK;
    }
    readings->free_block += HR_STREAM_BLOCK;
    return readings->free_block - HR_STREAM_BLOCK;
}

HrWriter *hr_readings_new_writer(HrReadings *readings, guint32 thread)
{
    HrWriter *writer = readings->writers[thread] = hr_arena_array(readings->arena, HrWriter, 1);
    writer->thread = thread;
    writer->node = readings->input->threads[thread].node;
    writer->last_time = HR_TIME_END;
    return writer;
}

HrStream *hr_readings_new_stream(HrReadings *readings, HrWriter *writer, guint place)
{
    const HrCounter *counter = hr_mapping_counter(readings->mapping, place);
    if (!writer->streams)
        writer->streams =
            hr_arena_array(readings->arena, HrStream *, readings->mapping->counters->len);

    HrStream *stream = writer->streams[place] = hr_arena_array(readings->arena, HrStream, 1);
    stream->head = stream->tail = hr_readings_new_block(readings);
    stream->id = counter->id;
    stream->bytes_per_count = fabs(counter->bytes_per_count);
    stream->writer = writer;
    g_ptr_array_add(readings->streams, stream);
    return stream;
}

HrStream *hr_readings_node_stream(HrReadings *readings, guint node, guint32 id)
{
    const HrCounter *counter = hr_mapping_find(readings->mapping, id);
    if (!counter)
        return NULL;
    gpointer key = GSIZE_TO_POINTER((gsize)node * HR_MAX_SOCKETS + counter->socket);
    HrWriter *writer = g_hash_table_lookup(readings->socket_writers, key);
    if (!writer) {
        writer = hr_arena_array(readings->arena, HrWriter, 1);
        *writer = (HrWriter){.node = node, .last_time = HR_TIME_END};
        g_hash_table_insert(readings->socket_writers, key, writer);
    }
    return hr_readings_new_stream(readings, writer,
                                  counter - hr_mapping_counter(readings->mapping, 0));
}

void hr_writer_restart(HrWriter *writer, guint64 time)
{
    if (!writer->restarts)
        writer->restarts = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_val(writer->restarts, time);
}

typedef struct {
    guint64 time, count;
} Reading;

/* Orders times, or readings by theirs. */
static int compare_times(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(hr_read_time(a), hr_read_time(b));
}

/* Packs the stream again in time order, adding up the readings of one instant. */
static void reorder(HrReadings *readings, HrStream *stream)
{
    gsize n = stream->n;
    g_autofree Reading *all = g_new(Reading, n);
    HrStreamCursor cursor = hr_stream_start(stream);
    for (gsize i = 0; i < n; i++) {
        all[i].count = hr_stream_next(&cursor);
        all[i].time = cursor.time;
    }
    qsort(all, n, sizeof *all, compare_times);

    stream->head = stream->tail = hr_readings_new_block(readings);
    stream->last_time = stream->n = 0;
    stream->total = 0;
    for (gsize i = 0; i < n; i++) {
        if (i + 1 == n || all[i + 1].time != all[i].time)
            hr_stream_append(readings, stream, all[i].time, all[i].count);
        else if (!g_uint64_checked_add(&all[i + 1].count, all[i + 1].count, all[i].count))
            all[i + 1].count = G_MAXUINT64;
    }
}

static guint64 stream_key(const HrStream *stream)
{
    return (guint64)stream->writer->node << 32 | stream->id;
}

static int compare_streams(gconstpointer a, gconstpointer b)
{
    const HrStream *x = *(HrStream *const *)a, *y = *(HrStream *const *)b;
    if (stream_key(x) != stream_key(y))
        return stream_key(x) < stream_key(y) ? -1 : 1;
    if (x->n != y->n)
        return x->n > y->n ? -1 : 1;
    return x->writer->thread < y->writer->thread ? -1 : 1;
}

static void sort_restarts(gpointer key, gpointer writer, gpointer data)
{
    if (writer && ((HrWriter *)writer)->restarts)
        g_array_sort(((HrWriter *)writer)->restarts, compare_times);
}

void hr_readings_finish(HrReadings *readings)
{
    for (guint i = 0; i < readings->n_writers; i++)
        sort_restarts(NULL, readings->writers[i], NULL);
    g_hash_table_foreach(readings->socket_writers, sort_restarts, NULL);

    for (guint i = readings->streams->len; i-- > 0;) {
        HrStream *stream = readings->streams->pdata[i];
        if (stream->disordered)
            reorder(readings, stream);
        if (stream->n == 0)
            g_ptr_array_remove_index_fast(readings->streams, i);
    }
    g_ptr_array_sort(readings->streams, compare_streams);

    readings->ids = hr_arena_array(readings->arena, guint64, readings->streams->len);
    readings->node_starts = hr_arena_array(readings->arena, guint32, readings->input->n_nodes + 1);
    double time = 0, periods = 0;
    for (guint i = 0; i < readings->streams->len; i++) {
        const HrStream *stream = readings->streams->pdata[i];
        readings->ids[i] = stream->id;
        readings->node_starts[stream->writer->node + 1]++;
        time += hr_stream_span(stream);
        periods += stream->n - 1;
    }
    for (guint node = 0; node < readings->input->n_nodes; node++)
        readings->node_starts[node + 1] += readings->node_starts[node];
    readings->period = periods > 0 ? time / periods : 0;
}

const HrStream *const *hr_readings_find(const HrReadings *readings, guint node, guint32 id,
                                        guint *n_streams)
{
    const HrStream *const *streams = (const HrStream *const *)readings->streams->pdata;
    guint low = readings->node_starts[node], end = readings->node_starts[node + 1];
    low += id > 0 ? hr_time_find(readings->ids + low, sizeof *readings->ids, end - low, id - 1) : 0;
    guint high = low;
    while (high < end && readings->ids[high] == id)
        high++;
    *n_streams = high - low;
    return high > low ? streams + low : NULL;
}

double hr_readings_total(const HrReadings *readings, guint32 id)
{
    gboolean per_core = FALSE, any = FALSE;
    for (guint i = 0; i < readings->mapping->counters->len; i++)
        if (hr_mapping_counter(readings->mapping, i)->id == id)
            per_core = hr_mapping_counter(readings->mapping, i)->per_core;

    double total = 0;
    for (guint node = 0; node < readings->input->n_nodes; node++) {
        guint n = 0;
        const HrStream *const *streams = hr_readings_find(readings, node, id, &n);
        for (guint i = 0; i < (per_core ? n : MIN(n, 1)); i++)
            total += streams[i]->total;
        any |= n > 0;
    }
    return any ? total : NAN;
}

guint64 hr_readings_period(const HrReadings *readings)
{
    return readings->period;
}

gboolean hr_writer_restarts_at(const HrWriter *writer, guint64 time)
{
    return writer->restarts && g_array_binary_search(writer->restarts, &time, compare_times, NULL);
}
