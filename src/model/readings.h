/* The memory counters' readings, packed to about seven bytes each. */
#pragma once

#include "model/input.h"
#include "platform/mapping.h"

#include <string.h>

/* Readings lie in a chain of blocks, each ending in a pointer to the next. One is a byte with two
 * lengths, then the time since the reading before, then the count. */
#define HR_STREAM_BLOCK 256
#define HR_STREAM_LAST_START (HR_STREAM_BLOCK - sizeof(gpointer) - 1 - 2 * sizeof(guint64))

/* More than this many bytes per nanosecond, 10 TB/s, is garbage. */
#define HR_GARBAGE_RATE 1e4

typedef struct HrReadings HrReadings;

/* The thread that wrote some readings. */
typedef struct {
    guint32 thread, node;
    guint64 instants; /* no fewer than the distinct times at which it wrote any */
    guint64 last_time;
    /* guint64, rising, or NULL: when a zero opens a series anew, at a counter-set change or after a
     * lost reading. */
    GArray *restarts;
    struct HrStream **streams; /* per counter, while collecting */
} HrWriter;

/* One counter's readings by one thread, in time order, one per instant. */
typedef struct HrStream {
    guint8 *tail;
    guint64 n : 63, disordered : 1;
    guint64 first_time, last_time;
    double total; /* its counts, without the first reading and garbage */
    float bytes_per_count;
    guint32 id; /* of its counter */
    const HrWriter *writer;
    guint8 *head;
} HrStream;

/* Borrows the input and the mapping. Importers fill it through readings-builder.h. */
HrReadings *hr_readings_new(const HrInput *input, const HrMapping *mapping);
void hr_readings_free(HrReadings *readings);
/* Puts the readings in order, once all are added. */
void hr_readings_finish(HrReadings *readings);

/* A counter's streams on a node, the longest first. */
const HrStream *const *hr_readings_find(const HrReadings *readings, guint node, guint32 id,
                                        guint *n_streams);

/* From its first reading to its last. */
static inline guint64 hr_stream_span(const HrStream *stream)
{
    return stream->last_time - stream->first_time;
}

/* The usual nanoseconds between two readings of one counter; 0 without any. */
guint64 hr_readings_period(const HrReadings *readings);
/* A counter's counts over all nodes, first readings and garbage left out; NAN if it has none. */
double hr_readings_total(const HrReadings *readings, guint32 id);

gboolean hr_writer_restarts_at(const HrWriter *writer, guint64 time);

typedef struct {
    const guint8 *at;
    guint64 left, time;
} HrStreamCursor;

static inline HrStreamCursor hr_stream_start(const HrStream *stream)
{
    return (HrStreamCursor){stream->head, stream->n, 0};
}

static inline guint64 hr_stream_unpack(const guint8 *at, guint bytes)
{
    guint64 word;
    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word) & G_MAXUINT64 >> (64 - 8 * bytes);
}

/* Moves `time` to the next reading, of which one must be left, and returns its count. */
static inline guint64 hr_stream_next(HrStreamCursor *cursor)
{
    const guint8 *at = cursor->at;
    gsize offset = (guintptr)at % HR_STREAM_BLOCK;
    if (offset >= HR_STREAM_BLOCK - HR_CACHE_LINE) {
        /* No processor foresees the jump to the next block, so it is fetched early. */
        const guint8 *next;
        memcpy(&next, at - offset + HR_STREAM_BLOCK - sizeof next, sizeof next);
        next = next ? next : at - offset; /* the last block has none */
        for (gsize line = 0; line < HR_STREAM_BLOCK; line += HR_CACHE_LINE)
            __builtin_prefetch(next + line);
        if (offset > HR_STREAM_LAST_START)
            at = next;
    }

    guint time_bytes = (*at & 7) + 1, count_bytes = (*at >> 3) + 1;
    cursor->time += hr_stream_unpack(at + 1, time_bytes);
    cursor->at = at + 1 + time_bytes + count_bytes;
    cursor->left--;
    return hr_stream_unpack(at + 1 + time_bytes, count_bytes);
}

/* Whether two streams of readings come from one counter. Two readers of a counter look at it at
 * different instants, but their running sums lie on one rising curve. */
typedef enum {
    HR_LIKENESS_UNKNOWN,   /* they agree, but so would two counters under this load */
    HR_LIKENESS_SAME,      /* they agree on an irregular load, more closely than two counters do */
    HR_LIKENESS_DRIFTING,  /* they part steadily, though by less than one reading */
    HR_LIKENESS_DIFFERENT, /* no one curve passes through both */
    HR_N_LIKENESSES,
} HrLikeness;

/* Looks at a bounded number of readings. */
HrLikeness hr_streams_compare(const HrStream *a, const HrStream *b);
