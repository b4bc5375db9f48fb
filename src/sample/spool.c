/* Buffers lines, sorts them by time, and writes them in blocks. */
#include "sample/spool.h"

#include "base/list.h"

#define LONGEST_LINE 1024
#define FETCH_LEAD 8 /* lines whose text is fetched ahead of being copied */
#define BLOCK ((gsize)256 << 10)

typedef struct {
    guint32 key; /* twice the time since `origin`, plus 1 unless it is a state */
    guint32 size;
    gsize offset;
} Line;

struct HrSpool {
    HrFile *file;
    guint64 origin, flushed;

    HR_LIST(char) text;
    HR_LIST(Line) lines;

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
    hr_list_clear(spool->text);
    hr_list_clear(spool->lines);
    g_free(spool);
}

HrSpoolOwner hr_spool_owner(guint cpu, guint app, guint task, guint thread)
{
    HrSpoolOwner owner = {0};
    owner.size = g_snprintf(owner.text, sizeof owner.text, ":%u:%u:%u:%u:", cpu + 1, app + 1,
                            task + 1, thread + 1);
    return owner;
}

char *hr_spool_begin(HrSpool *spool, guint kind, const HrSpoolOwner *owner, guint64 time,
                     guint64 place)
{
    g_assert(place - spool->origin <= G_MAXINT32);
    while (spool->text.room - spool->text.n < LONGEST_LINE)
        spool->text.at = hr_list_grow(spool->text.at, &spool->text.room, 1, 2);
    *hr_list_push(spool->lines, 2) =
        (Line){.key = 2 * (place - spool->origin) + (kind != 1), .offset = spool->text.n};

    char *out = spool->text.at + spool->text.n;
    *out++ = '0' + kind;
    return hr_put_digits(hr_put_owner(out, owner), time);
}

void hr_spool_end(HrSpool *spool, char *out)
{
    *out++ = '\n';
    Line *line = &spool->lines.at[spool->lines.n - 1];
    spool->text.n = out - spool->text.at;
    line->size = spool->text.n - line->offset;
}

/* A stable radix sort, so lines of one instant stay as they were written. */
static void sort_lines(HrSpool *spool)
{
    g_autofree Line *spare = g_new(Line, spool->lines.n);
    Line *sides[] = {spool->lines.at, spare}; /* four passes end where they began */
    for (guint pass = 0, shift = 0; pass < 4; pass++, shift += 8) {
        Line *from = sides[pass % 2], *to = sides[1 - pass % 2];
        gsize starts[257] = {0};
        for (gsize i = 0; i < spool->lines.n; i++)
            starts[(from[i].key >> shift & 0xff) + 1]++;
        for (guint digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (gsize i = 0; i < spool->lines.n; i++)
            to[starts[from[i].key >> shift & 0xff]++] = from[i];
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
    for (gsize i = 0; i < spool->lines.n; i++) {
        const Line *line = &spool->lines.at[i];
        __builtin_prefetch(spool->text.at +
                           spool->lines.at[MIN(i + FETCH_LEAD, spool->lines.n - 1)].offset);
        memcpy(spool->block + spool->block_used, spool->text.at + line->offset, line->size);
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
    spool->flushed += spool->text.n;
    spool->text.n = spool->lines.n = 0;
    spool->origin = time;
    return TRUE;
}

guint64 hr_spool_size(const HrSpool *spool)
{
    return spool->flushed;
}
