/* Reads a plain file at many offsets at once, or unpacks a gzipped one in turn. */
#include "import/text/chunks.h"

#include "base/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A chunk and what is parsed from it stay in one core's cache. */
#define DEFAULT_SIZE ((gsize)512 << 10)
#define READ_AHEAD 1024 /* past a chunk's share, which usually reaches the end of its last line */
/* Starting a thread pays only with enough chunks: a second one, and then each further one. */
#define CHUNKS_FOR_TWO 8
#define CHUNKS_PER_WORKER 64
#define HEAD 4096 /* tells how the lines end */
#define GZIP_LANE 0
/* Unpacking is serial, and keeps no more parsers than this busy. */
#define GZIP_WORKERS 4

struct HrChunks {
    char *path;
    int fd;
    guint64 file_size, offset;
    gsize chunk_size;
    HrProgress *progress;
    GString *tail;
    HrGzip *gzip; /* NULL for a plain file */
    gboolean begun, cr_alone;
};

static gsize chosen_size;

void hr_chunks_set_size(gsize size)
{
    chosen_size = size;
}

static void find_line_end(HrChunks *chunks, const char *text, gsize size)
{
    size = MIN(size, HEAD);
    chunks->begun = TRUE;
    chunks->cr_alone = size > 0 && !memchr(text, '\n', size) && memchr(text, '\r', size - 1);
}

static void mend_line_ends(const HrChunks *chunks, char *text, gsize size)
{
    for (char *at = text; chunks->cr_alone && (at = memchr(at, '\r', text + size - at));)
        *at++ = '\n';
}

HrChunks *hr_chunks_open(const char *path, guint64 offset, HrProgress *progress, GError **error)
{
    g_autoptr(HrChunks) chunks = g_new0(HrChunks, 1);
    chunks->path = g_strdup(path);
    chunks->offset = offset;
    chunks->chunk_size = chosen_size ? chosen_size : DEFAULT_SIZE;
    chunks->progress = progress;
    chunks->tail = g_string_new(NULL);
    chunks->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    struct stat status;
    if (chunks->fd < 0 || fstat(chunks->fd, &status) != 0) {
        hr_fail_errno(error, path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        hr_fail(error, HR_ERROR_INPUT, _("%s is not a regular file."), path);
        return NULL;
    }
    chunks->file_size = status.st_size;
    chunks->gzip = hr_gzip_new(chunks->fd, chunks->path, chunks->file_size);
    if (!chunks->gzip) {
        char head[HEAD];
        gsize size = MIN(chunks->file_size, HEAD);
        if (!hr_read_at(chunks->fd, path, head, size, 0, error))
            return NULL;
        find_line_end(chunks, head, size);
    }
    return g_steal_pointer(&chunks);
}

void hr_chunks_free(HrChunks *chunks)
{
    if (chunks->fd >= 0)
        close(chunks->fd);
    g_free(chunks->gzip);
    g_string_free(chunks->tail, TRUE);
    g_free(chunks->path);
    g_free(chunks);
}

gboolean hr_chunks_compressed(const HrChunks *chunks)
{
    return chunks->gzip != NULL;
}

guint hr_chunks_workers(const HrChunks *chunks)
{
    guint64 n_chunks = chunks->file_size / chunks->chunk_size;
    if (chunks->gzip)
        return MIN(hr_jobs(), n_chunks > 0 ? GZIP_WORKERS : 1);
    return MIN(hr_jobs(), n_chunks < CHUNKS_FOR_TWO ? 1 : 2 + n_chunks / CHUNKS_PER_WORKER);
}

const GString *hr_chunks_tail(const HrChunks *chunks)
{
    return chunks->tail;
}

gboolean hr_chunks_broken(const HrChunks *chunks)
{
    return chunks->gzip && hr_gzip_cut_short(chunks->gzip);
}

gboolean hr_chunks_padded(const HrChunks *chunks)
{
    return chunks->gzip && hr_gzip_padded(chunks->gzip);
}

void hr_chunk_clear(HrChunk *chunk)
{
    g_clear_pointer(&chunk->buffer, g_free);
    chunk->capacity = 0;
}

/* Makes room for `size` bytes between the margins, keeping what is there. */
static char *reserve(HrChunk *chunk, gsize size)
{
    if (size > chunk->capacity) {
        chunk->capacity = size + size / 8; /* so that slightly longer chunks fit too */
        chunk->buffer = g_realloc(chunk->buffer, chunk->capacity + (gsize)2 * HR_CHUNK_MARGIN);
    }
    return chunk->buffer + HR_CHUNK_MARGIN;
}

gboolean hr_check_line_length(const char *path, gsize length, GError **error)
{
    return length <= HR_MAX_LINE ||
           hr_fail(error, HR_ERROR_LIMIT,
                   _("%s has a line longer than the limit of %u MiB, so it is damaged or not a "
                     "trace."),
                   path, (guint)(HR_MAX_LINE >> 20));
}

/* Hands out the whole lines in text..text+size, and keeps the rest as the tail. */
static void split_tail(HrChunks *chunks, HrChunk *chunk, char *text, gsize size)
{
    const char *last = memrchr(text, '\n', size);
    chunk->text = text;
    chunk->size = last ? (gsize)(last + 1 - text) : 0;
    g_string_append_len(g_string_truncate(chunks->tail, 0), text + chunk->size, size - chunk->size);
}

/* A chunk is the lines that start in its share of the file, so workers read independently. */
static gboolean next_plain(HrChunks *chunks, HrChunk *chunk, GError **error)
{
    guint64 start = chunks->offset + chunk->ticket * chunks->chunk_size;
    chunk->done = start >= chunks->file_size;
    if (chunk->done)
        return TRUE;

    gsize lead = chunk->ticket > 0; /* the byte before tells whether a line starts here */
    guint64 from = start - lead;
    gsize left = chunks->file_size - from, share = MIN(lead + chunks->chunk_size, left);
    gsize held = 0, first = 0;

    for (gsize wanted = share + READ_AHEAD;; wanted += wanted / 4) {
        wanted = MIN(wanted, left);
        char *text = reserve(chunk, wanted);
        if (!hr_read_at(chunks->fd, chunks->path, text + held, wanted - held, from + held, error))
            return FALSE;
        mend_line_ends(chunks, text + held, wanted - held);
        if (lead && held == 0) {
            const char *end = memchr(text, '\n', share - 1);
            if (!end)
                return TRUE;
            first = end + 1 - text;
        }
        gsize searched = MAX(held, share - 1);
        const char *end = memchr(text + searched, '\n', wanted - searched);
        held = wanted;

        if (end) {
            chunk->text = text + first;
            chunk->size = end + 1 - chunk->text;
            break;
        }
        if (!hr_check_line_length(chunks->path, held - share, error))
            return FALSE;
        if (held == left) {
            split_tail(chunks, chunk, text + first, held - first);
            break;
        }
    }
    return hr_progress_report(chunks->progress, (double)start / chunks->file_size, error);
}

static gboolean unpack(HrChunks *chunks, HrChunk *chunk, GError **error)
{
    gsize carried = chunks->tail->len, got = 0;
    gsize wanted = MAX(chunks->chunk_size, chunks->begun ? carried / 2 : HEAD);
    char *text = reserve(chunk, carried + wanted);
    memcpy(text, chunks->tail->str, carried);
    if (!hr_gzip_read(chunks->gzip, text + carried, wanted, &got, error))
        return FALSE;
    if (!chunks->begun)
        find_line_end(chunks, text, got);
    mend_line_ends(chunks, text + carried, got);

    gsize skipped = MIN(chunks->offset, got);
    chunks->offset -= skipped;
    chunk->done = got == 0;
    split_tail(chunks, chunk, text + skipped, carried + got - skipped);
    return hr_check_line_length(chunks->path, chunks->tail->len, error) &&
           hr_progress_report(chunks->progress, hr_gzip_fraction(chunks->gzip), error);
}

gboolean hr_chunks_next(HrChunks *chunks, HrPipeline *pipeline, HrChunk *chunk, GError **error)
{
    chunk->ticket = hr_pipeline_ticket(pipeline);
    chunk->text = reserve(chunk, 1);
    chunk->size = 0;
    if (!chunks->gzip)
        return next_plain(chunks, chunk, error);

    if (!hr_pipeline_enter(pipeline, GZIP_LANE, chunk->ticket) || !unpack(chunks, chunk, error))
        return FALSE;
    hr_pipeline_leave(pipeline, GZIP_LANE);
    return TRUE;
}
