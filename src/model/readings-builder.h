/* How readings are stored, for the importers that append to them. */
#pragma once

#include "base/arena.h"
#include "model/readings.h"

struct HrReadings {
    const HrInput *input;
    const HrMapping *mapping;
    guint64 period;

    HrArena *arena;
    guint8 *free_block, *batch_end;
    HrWriter **writers;         /* per thread; NULL until it has one */
    guint n_writers;            /* the threads that the input had before it was read */
    GHashTable *socket_writers; /* those without a thread, by node and socket */
    GPtrArray *streams;         /* once finished, by node, counter and falling length */
    guint64 *ids;               /* and the counter of each */
    guint32 *node_starts;       /* and each node's first, and then their number */
};

HrWriter *hr_readings_new_writer(HrReadings *readings, guint32 thread);
/* For the counter at that place in the mapping. */
HrStream *hr_readings_new_stream(HrReadings *readings, HrWriter *writer, guint place);
guint8 *hr_readings_new_block(HrReadings *readings);
/* Says that its zeros at that time start the counts anew, and are not measurements. */
void hr_writer_restart(HrWriter *writer, guint64 time);

/* Writes eight bytes, and returns how many of them matter. */
static inline guint hr_stream_pack(guint8 *at, guint64 value)
{
    guint64 word = GUINT64_TO_LE(value);
    memcpy(at, &word, sizeof word);
    return 8 - __builtin_clzll(value | 1) / 8;
}

/* Adds the count since the reading before. Readings may come in any order. */
static inline void hr_stream_append(HrReadings *readings, HrStream *stream, guint64 time,
                                    guint64 count)
{
    guint8 *at = stream->tail;
    gsize offset = (guintptr)at % HR_STREAM_BLOCK;
    if (offset > HR_STREAM_LAST_START) {
        guint8 *link = at - offset + HR_STREAM_BLOCK - sizeof at;
        at = hr_readings_new_block(readings);
        memcpy(link, &at, sizeof at);
    }

    /* A step back in time wraps around, and unwraps when read. */
    guint64 elapsed = time - stream->last_time;
    guint time_bytes = hr_stream_pack(at + 1, elapsed),
          count_bytes = hr_stream_pack(at + 1 + time_bytes, count);
    *at = (time_bytes - 1) | (count_bytes - 1) << 3;
    stream->tail = at + 1 + time_bytes + count_bytes;

    if (stream->n > 0) {
        stream->disordered |= time <= stream->last_time;
        if ((double)count * stream->bytes_per_count <= HR_GARBAGE_RATE * elapsed)
            stream->total += count;
    } else {
        stream->first_time = time;
    }
    stream->last_time = time;
    stream->n++;
}

/* For a format whose readings belong to a node and to no thread: that node's stream of a counter.
 * Ask for it once. It is NULL if the recording does not want the counter. */
HrStream *hr_readings_node_stream(HrReadings *readings, guint node, guint32 id);

/* Adds the count of the time from..to, in nanoseconds since the run's start, to such a stream.
 * Intervals come in order, and the time between two that do not meet is a gap. */
static inline void hr_stream_add(HrReadings *readings, HrStream *stream, guint64 from, guint64 to,
                                 guint64 count)
{
    HrWriter *writer = (HrWriter *)stream->writer;
    if (G_UNLIKELY(stream->n == 0 || from > stream->last_time)) {
        if (stream->n > 0)
            hr_writer_restart(writer, from);
        hr_stream_append(readings, stream, from, 0);
        writer->instants++;
    }
    hr_stream_append(readings, stream, to, count);
    writer->instants += to != writer->last_time;
    writer->last_time = to;
}
