/* A text file, plain or gzipped, handed to pipeline workers in runs of whole lines. Where CR alone
 * ends its lines, they get LF instead. */
#pragma once

#include "base/parallel.h"
#include "base/progress.h"

/* Readable bytes before and after a chunk's text, so that parsers can load whole words. */
#define HR_CHUNK_MARGIN 64

#define HR_MAX_LINE ((gsize)64 << 20)

/* Fails if a line of that length is past the limit. */
gboolean hr_check_line_length(const char *path, gsize length, GError **error);

typedef struct HrChunks HrChunks;

/* A worker's buffer. Start it zeroed. */
typedef struct {
    char *text; /* whole lines, the last with its LF; the worker may change them */
    gsize size; /* 0 when a longer line covers the chunk */
    guint64 ticket;
    gboolean done; /* the file has ended: there is no text, and no lane to pass */

    char *buffer;
    gsize capacity;
} HrChunk;

/* Reading starts at `offset` of the unpacked text, which must be the start of a line. */
HrChunks *hr_chunks_open(const char *path, guint64 offset, HrProgress *progress, GError **error);
void hr_chunks_free(HrChunks *chunks);

gboolean hr_chunks_compressed(const HrChunks *chunks);

/* How many workers the file is worth. */
guint hr_chunks_workers(const HrChunks *chunks);

/* Draws a ticket and fills `chunk`; reports progress and notices cancellation. It takes the
 * pipeline's lane 0 for itself. */
gboolean hr_chunks_next(HrChunks *chunks, HrPipeline *pipeline, HrChunk *chunk, GError **error);
void hr_chunk_clear(HrChunk *chunk);

/* Once done: the text after the last LF, which no chunk held, and whether a gzip stream ended
 * early there. */
const GString *hr_chunks_tail(const HrChunks *chunks);
gboolean hr_chunks_broken(const HrChunks *chunks);

/* Once done: whether zeros follow a gzip stream. They are padding, or members that were wiped. */
gboolean hr_chunks_padded(const HrChunks *chunks);

/* Sets the chunk size for files opened later; 0 restores the default. No result depends on it. */
void hr_chunks_set_size(gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrChunks, hr_chunks_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrChunk, hr_chunk_clear)
