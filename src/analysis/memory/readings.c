#include "analysis/memory/readings.h"

#include "base/arena.h"
#include "base/extrae.h"
#include "base/order.h"

#define BLOCKS_PER_BATCH 256

/* More streams than this do not stay in the cache. */
#define CACHED_STREAMS 1024
#define FETCH_LEAD 32

/* Other tags are places in the mapping. */
#define SET_CHANGE_TAG (HR_SCAN_LOSS - 1)
#define RESULT_TAG (HR_SCAN_LOSS - 2)

/* After a malformed line, a reading that is this many periods late has lost the one before it. */
#define LATE_PERIODS 1.5

struct HrReadings {
    const HrTrace *trace;
    const HrMapping *mapping;
    gboolean spares;
    guint64 period;
    guint64 latest;      /* the time of the last reading so far */
    guint64 before_loss; /* and, plus 1, of the last before a malformed line */
    HrArena *arena;
    guint8 *free_block, *batch_end;
    HrWriter **writers;     /* per thread */
    GPtrArray *streams;     /* once finished, by node, type and falling length */
    gboolean *wrote_result; /* per application */
};

HrReadings *hr_readings_new(const HrTrace *trace, const HrMapping *mapping, gboolean spares)
{
    HrReadings *readings = g_new0(HrReadings, 1);
    readings->trace = trace;
    readings->mapping = mapping;
    readings->spares = spares;
    readings->arena = hr_arena_new();
    readings->writers = g_new0(HrWriter *, trace->n_threads);
    readings->streams = g_ptr_array_new();
    readings->wrote_result = g_new0(gboolean, trace->n_apps);
    return readings;
}

void hr_readings_free(HrReadings *readings)
{
    for (guint i = 0; i < readings->trace->n_threads; i++)
        if (readings->writers[i])
            g_clear_pointer(&readings->writers[i]->restarts, g_array_unref);
    hr_arena_free(readings->arena);
    g_free(readings->writers);
    g_ptr_array_unref(readings->streams);
    g_free(readings->wrote_result);
    g_free(readings);
}

static guint8 *new_block(HrReadings *readings)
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

/* Writes eight bytes, and returns how many of them matter. */
static inline guint pack(guint8 *at, guint64 value)
{
    guint64 word = GUINT64_TO_LE(value);
    memcpy(at, &word, sizeof word);
    return 8 - __builtin_clzll(value | 1) / 8;
}

static inline void append(HrReadings *readings, HrStream *stream, guint64 time, guint64 count)
{
    guint8 *at = stream->tail;
    gsize offset = (guintptr)at % HR_STREAM_BLOCK;
    if (offset > HR_STREAM_LAST_START) {
        guint8 *link = at - offset + HR_STREAM_BLOCK - sizeof at;
        at = new_block(readings);
        memcpy(link, &at, sizeof at);
    }

    /* A step back in time wraps around, and unwraps when read. */
    guint64 elapsed = time - stream->last_time;
    guint time_bytes = pack(at + 1, elapsed), count_bytes = pack(at + 1 + time_bytes, count);
    *at = (time_bytes - 1) | (count_bytes - 1) << 3;
    stream->tail = at + 1 + time_bytes + count_bytes;

    if (stream->n > 0) {
        stream->disordered |= time <= stream->last_time;
        if (count * stream->bytes_per_count <= HR_GARBAGE_RATE * elapsed)
            stream->total += count;
    }
    stream->last_time = time;
    stream->n++;
}

static HrWriter *new_writer(HrReadings *readings, guint32 thread)
{
    HrWriter *writer = readings->writers[thread] = hr_arena_array(readings->arena, HrWriter, 1);
    writer->thread = thread;
    writer->node = readings->trace->threads[thread].node;
    writer->last_time = HR_TIME_END;
    return writer;
}

static HrStream *new_stream(HrReadings *readings, HrWriter *writer, guint place)
{
    const HrCounter *counter = hr_mapping_counter(readings->mapping, place);
    if (!writer->streams)
        writer->streams =
            hr_arena_array(readings->arena, HrStream *, readings->mapping->counters->len);

    HrStream *stream = writer->streams[place] = hr_arena_array(readings->arena, HrStream, 1);
    stream->head = stream->tail = new_block(readings);
    stream->type = counter->type;
    stream->bytes_per_count = fabs(counter->bytes_per_count);
    stream->writer = writer;
    g_ptr_array_add(readings->streams, stream);
    return stream;
}

static void add_restart(HrWriter *writer, guint64 time)
{
    if (!writer->restarts)
        writer->restarts = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_val(writer->restarts, time);
}

static void note_other(HrReadings *readings, HrWriter *writer, const HrEvent *event)
{
    if (event->tag == HR_SCAN_LOSS)
        readings->before_loss = readings->latest + 1;
    else if (event->tag == RESULT_TAG)
        readings->wrote_result[readings->trace->threads[event->thread].app] = TRUE;
    else
        add_restart(writer, event->time);
}

/* Its count would be spread over the lost reading's time too, and understate the bandwidth. */
static gboolean follows_lost_reading(const HrReadings *readings, const HrStream *stream,
                                     guint64 time)
{
    return stream->last_time < readings->before_loss && stream->n > 1 && time > stream->last_time &&
           time - stream->last_time > LATE_PERIODS * hr_stream_span(stream) / (stream->n - 1);
}

static inline HrStream *const *stream_slot(const HrReadings *readings, const HrEvent *event)
{
    const HrWriter *writer = readings->writers[event->thread];
    return writer && writer->streams && event->tag < RESULT_TAG ? &writer->streams[event->tag]
                                                                : NULL;
}

/* Each pointer on the way to a stream's tail is fetched some events before it is followed. Unless
 * it is inlined, GCC drops a function that only prefetches. */
G_ALWAYS_INLINE static inline void fetch_ahead(const HrReadings *readings, const HrEvent *event)
{
    const HrEvent *far = event + FETCH_LEAD, *middle = event + FETCH_LEAD * 3 / 4;
    const HrEvent *near = event + FETCH_LEAD / 2, *next = event + FETCH_LEAD / 4;
    __builtin_prefetch(readings->writers[far->thread]);
    __builtin_prefetch(stream_slot(readings, middle));

    HrStream *const *slot = stream_slot(readings, near);
    if (slot)
        __builtin_prefetch(*slot);
    slot = stream_slot(readings, next);
    if (slot && *slot)
        __builtin_prefetch((*slot)->tail, 1);
}

static void consume(const HrBatch *batch, gpointer data)
{
    HrReadings *readings = data;
    guint64 end = readings->trace->duration;
    gboolean wide = readings->streams->len > CACHED_STREAMS;

    for (gsize i = 0; i < batch->n_events; i++) {
        const HrEvent *event = &batch->events[i];
        HrWriter *writer = readings->writers[event->thread];
        if (wide && i + FETCH_LEAD < batch->n_events)
            fetch_ahead(readings, event);
        if (G_UNLIKELY(!writer))
            writer = new_writer(readings, event->thread);
        if (G_UNLIKELY(event->tag >= RESULT_TAG)) {
            note_other(readings, writer, event);
            continue;
        }

        HrStream *stream = writer->streams ? writer->streams[event->tag] : NULL;
        if (G_UNLIKELY(!stream))
            stream = new_stream(readings, writer, event->tag);
        /* Paraver's cutter closes every type with a zero. */
        if (G_UNLIKELY(event->time == end && event->value == 0))
            continue;
        writer->instants += event->time != writer->last_time;
        writer->last_time = readings->latest = event->time;

        gboolean restart = follows_lost_reading(readings, stream, event->time);
        if (G_UNLIKELY(restart))
            add_restart(writer, event->time);
        append(readings, stream, event->time, restart ? 0 : event->value);
    }
}

void hr_readings_collect(HrReadings *readings, HrScan *scan)
{
    guint consumer = hr_scan_add(scan, HR_SCAN_LOSSES, consume, readings);
    gboolean any = FALSE;
    for (guint i = 0; i < readings->mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(readings->mapping, i);
        if (counter->used || readings->spares) {
            hr_scan_want(scan, consumer, counter->type, i);
            any = TRUE;
        }
    }
    if (any)
        hr_scan_want(scan, consumer, HR_COUNTER_SET_TYPE, SET_CHANGE_TAG);
    if (readings->trace->is_result)
        hr_scan_want(scan, consumer, HR_RESULT_TYPE, RESULT_TAG);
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

    stream->head = stream->tail = new_block(readings);
    stream->n = stream->last_time = 0;
    stream->total = 0;
    for (gsize i = 0; i < n; i++) {
        if (i + 1 == n || all[i + 1].time != all[i].time)
            append(readings, stream, all[i].time, all[i].count);
        else if (!g_uint64_checked_add(&all[i + 1].count, all[i + 1].count, all[i].count))
            all[i + 1].count = G_MAXUINT64;
    }
}

static guint64 stream_key(const HrStream *stream)
{
    return (guint64)stream->writer->node << 32 | stream->type;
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

/* Extrae starts the readers after the program. If the program reads the counters itself, later
 * applications that do are more of the program. */
static void find_readers(const HrReadings *readings, gboolean *is_reader)
{
    const HrTrace *trace = readings->trace;
    for (guint i = 0; i < trace->n_threads; i++)
        if (readings->writers[i] && readings->writers[i]->streams)
            is_reader[trace->threads[i].app] = TRUE;

    gboolean program_reads = is_reader[0];
    for (guint app = 0; app < trace->n_apps; app++)
        is_reader[app] = (is_reader[app] && !program_reads) || readings->wrote_result[app];
}

void hr_readings_finish(HrReadings *readings, gboolean *is_reader)
{
    find_readers(readings, is_reader);
    for (guint i = 0; i < readings->trace->n_threads; i++)
        if (readings->writers[i] && readings->writers[i]->restarts)
            g_array_sort(readings->writers[i]->restarts, compare_times);

    for (guint i = readings->streams->len; i-- > 0;) {
        HrStream *stream = readings->streams->pdata[i];
        if (stream->disordered)
            reorder(readings, stream);
        if (stream->n == 0)
            g_ptr_array_remove_index_fast(readings->streams, i);
    }
    g_ptr_array_sort(readings->streams, compare_streams);

    double time = 0, periods = 0;
    for (guint i = 0; i < readings->streams->len; i++) {
        const HrStream *stream = readings->streams->pdata[i];
        time += hr_stream_span(stream);
        periods += stream->n - 1;
    }
    readings->period = periods > 0 ? time / periods : 0;
}

const HrStream *const *hr_readings_find(const HrReadings *readings, guint node, guint32 type,
                                        guint *n_streams)
{
    const HrStream *const *streams = (const HrStream *const *)readings->streams->pdata;
    guint64 key = (guint64)node << 32 | type;
    guint low = 0, high = readings->streams->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (stream_key(streams[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < readings->streams->len && stream_key(streams[high]) == key)
        high++;
    *n_streams = high - low;
    return high > low ? streams + low : NULL;
}

double hr_readings_total(const HrReadings *readings, guint32 type)
{
    gboolean per_core = FALSE, any = FALSE;
    for (guint i = 0; i < readings->mapping->counters->len; i++)
        if (hr_mapping_counter(readings->mapping, i)->type == type)
            per_core = hr_mapping_counter(readings->mapping, i)->per_core;

    double total = 0;
    for (guint node = 0; node < readings->trace->n_nodes; node++) {
        guint n = 0;
        const HrStream *const *streams = hr_readings_find(readings, node, type, &n);
        for (guint i = 0; i < (per_core ? n : MIN(n, 1)); i++)
            total += streams[i]->total;
        any |= n > 0;
    }
    return any ? total : NAN;
}

guint64 hr_stream_span(const HrStream *stream)
{
    HrStreamCursor cursor = hr_stream_start(stream);
    hr_stream_next(&cursor);
    return stream->last_time - cursor.time;
}

guint64 hr_readings_period(const HrReadings *readings)
{
    return readings->period;
}

gboolean hr_writer_restarts_at(const HrWriter *writer, guint64 time)
{
    return writer->restarts && g_array_binary_search(writer->restarts, &time, compare_times, NULL);
}
