#include "sample/spool.h"

#define LONGEST_LINE 1024
#define BLOCK ((gsize)256 << 10)

typedef struct {
    guint32 key; /* twice the time since `origin`, plus 1 unless it is a state */
    guint32 size;
    gsize offset;
} Line;

struct HrSpool {
    HrFile *file;
    guint64 origin, flushed;

    char *text;
    gsize used, room;
    Line *lines, *spare;
    gsize n_lines, line_room;

    gsize block_used;
    char block[BLOCK + LONGEST_LINE];
};

HrSpool *hr_spool_new(HrFile *file)
{
    HrSpool *spool = g_new0(HrSpool, 1);
    spool->file = file;
    return spool;
}

void hr_spool_free(HrSpool *spool)
{
    g_free(spool->text);
    g_free(spool->lines);
    g_free(spool->spare);
    g_free(spool);
}

HrSpoolOwner hr_spool_owner(guint cpu, guint app, guint task, guint thread)
{
    HrSpoolOwner owner = {0};
    owner.size = g_snprintf(owner.text, sizeof owner.text, ":%u:%u:%u:%u:", cpu + 1, app + 1,
                            task + 1, thread + 1);
    return owner;
}

static void make_room(HrSpool *spool)
{
    if (spool->used + LONGEST_LINE > spool->room) {
        spool->room = MAX(2 * spool->room, BLOCK);
        spool->text = g_realloc(spool->text, spool->room);
    }
    if (spool->n_lines == spool->line_room) {
        spool->line_room = MAX(2 * spool->line_room, 1024);
        spool->lines = g_renew(Line, spool->lines, spool->line_room);
        spool->spare = g_renew(Line, spool->spare, spool->line_room);
    }
}

char *hr_spool_begin(HrSpool *spool, guint kind, const HrSpoolOwner *owner, guint64 time,
                     guint64 place)
{
    g_assert(place - spool->origin <= G_MAXINT32);
    make_room(spool);
    spool->lines[spool->n_lines] =
        (Line){.key = 2 * (place - spool->origin) + (kind != 1), .offset = spool->used};

    char *out = spool->text + spool->used;
    *out++ = '0' + kind;
    return hr_put_digits(hr_put_owner(out, owner), time);
}

void hr_spool_end(HrSpool *spool, char *out)
{
    *out++ = '\n';
    Line *line = &spool->lines[spool->n_lines++];
    spool->used = out - spool->text;
    line->size = spool->used - line->offset;
}

/* A stable radix sort, so lines of one instant stay as they were written. */
static void sort_lines(HrSpool *spool)
{
    for (guint shift = 0; shift < 32; shift += 8) {
        Line *from = spool->lines, *to = spool->spare;
        gsize starts[257] = {0};
        for (gsize i = 0; i < spool->n_lines; i++)
            starts[(from[i].key >> shift & 0xff) + 1]++;
        for (guint digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (gsize i = 0; i < spool->n_lines; i++)
            to[starts[from[i].key >> shift & 0xff]++] = from[i];
        spool->lines = to;
        spool->spare = from;
    }
}

gboolean hr_spool_finish(HrSpool *spool, GError **error)
{
    gsize size = spool->block_used;
    spool->block_used = 0;
    return hr_file_write(spool->file, spool->block, size, error);
}

static gboolean write_lines(HrSpool *spool, GError **error)
{
    sort_lines(spool);
    for (gsize i = 0; i < spool->n_lines; i++) {
        const Line *line = &spool->lines[i];
        __builtin_prefetch(spool->text + spool->lines[MIN(i + 8, spool->n_lines - 1)].offset);
        memcpy(spool->block + spool->block_used, spool->text + line->offset, line->size);
        spool->block_used += line->size;
        if (spool->block_used >= BLOCK && !hr_spool_finish(spool, error))
            return FALSE;
    }
    return TRUE;
}

gboolean hr_spool_flush(HrSpool *spool, guint64 time, GError **error)
{
    if (spool->file && !write_lines(spool, error))
        return FALSE;
    spool->flushed += spool->used;
    spool->used = spool->n_lines = 0;
    spool->origin = time;
    return TRUE;
}

guint64 hr_spool_size(const HrSpool *spool)
{
    return spool->flushed;
}
