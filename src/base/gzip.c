/* Unpacks a gzip file member by member, and tells a cut or padded end from a damaged one. */
#include "base/gzip.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

#define INPUT_SIZE ((gsize)128 << 10)
#define MAGIC "\x1f\x8b"

struct HrGzip {
    int fd;
    const char *path;
    guint64 file_size, position;
    gboolean ended, cut_short, padded;
    struct inflate_state state;
    char input[INPUT_SIZE];
};

gboolean hr_read_at(int fd, const char *path, char *buffer, gsize size, guint64 offset,
                    GError **error)
{
    for (gsize done = 0; done < size;) {
        gssize got = pread(fd, buffer + done, size - done, offset + done);
        if (got == 0)
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s shrank while it was being read. Try again once it is complete."),
                           path);
        if (got < 0 && errno != EINTR)
            return hr_fail_errno(error, path);
        done += MAX(got, 0);
    }
    return TRUE;
}

static gboolean is_gzip(int fd)
{
    char magic[2];
    return pread(fd, magic, sizeof magic, 0) == sizeof magic &&
           memcmp(magic, MAGIC, sizeof magic) == 0;
}

static void start_member(HrGzip *gzip)
{
    isal_inflate_init(&gzip->state);
    gzip->state.crc_flag = ISAL_GZIP;
}

HrGzip *hr_gzip_new(int fd, const char *path, guint64 file_size)
{
    if (!is_gzip(fd))
        return NULL;

    HrGzip *gzip = g_new0(HrGzip, 1);
    gzip->fd = fd;
    gzip->path = path;
    gzip->file_size = file_size;
    start_member(gzip);
    return gzip;
}

static gboolean refill(HrGzip *gzip, GError **error)
{
    gsize size = MIN(INPUT_SIZE, gzip->file_size - gzip->position);
    if (!hr_read_at(gzip->fd, gzip->path, gzip->input, size, gzip->position, error))
        return FALSE;
    gzip->position += size;
    gzip->state.next_in = (guint8 *)gzip->input;
    gzip->state.avail_in = size;
    return TRUE;
}

static gboolean fail_damaged(const HrGzip *gzip, GError **error)
{
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s is a damaged gzip file. Copy or compress it again."), gzip->path);
}

/* Parallel compressors write several members, one after another. Only zeros, with which some
 * copying tools fill a last block, may follow the last. */
static gboolean next_member(HrGzip *gzip, GError **error)
{
    gzip->position -= gzip->state.avail_in;
    start_member(gzip);
    while (gzip->position < gzip->file_size) {
        if (!refill(gzip, error))
            return FALSE;
        if (!gzip->padded && gzip->input[0] == MAGIC[0])
            return TRUE;
        for (guint32 i = 0; i < gzip->state.avail_in; i++)
            if (gzip->input[i])
                return fail_damaged(gzip, error);
        gzip->padded = TRUE;
    }
    gzip->ended = TRUE;
    return TRUE;
}

gboolean hr_gzip_read(HrGzip *gzip, char *buffer, gsize size, gsize *got, GError **error)
{
    struct inflate_state *state = &gzip->state;

    for (*got = 0; *got < size && !gzip->ended;) {
        if (state->avail_in == 0 && !refill(gzip, error))
            return FALSE;
        gboolean starved = state->avail_in == 0;
        state->next_out = (guint8 *)buffer + *got;
        state->avail_out = size - *got;
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return fail_damaged(gzip, error);
        *got = size - state->avail_out;

        if (state->block_state == ISAL_BLOCK_FINISH) {
            if (!next_member(gzip, error))
                return FALSE;
        } else if (starved && *got < size) {
            gzip->ended = gzip->cut_short = TRUE;
        }
    }
    return TRUE;
}

double hr_gzip_fraction(const HrGzip *gzip)
{
    return (double)gzip->position / gzip->file_size;
}

gboolean hr_gzip_cut_short(const HrGzip *gzip)
{
    return gzip->cut_short;
}

gboolean hr_gzip_padded(const HrGzip *gzip)
{
    return gzip->padded;
}
