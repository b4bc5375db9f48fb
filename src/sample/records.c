#include "sample/records.h"

#define LONGEST_LINE 1024
#define BLOCK ((gsize)256 << 10)

typedef struct {
    guint32 key; /* twice the time since `origin`, plus 1 unless it is a state */
    guint32 size;
    gsize offset;
} Line;

struct HrRecords {
    HrFile *file;
    guint64 origin, flushed;

    char *text;
    gsize used, room;
    Line *lines, *spare;
    gsize n_lines, line_room;

    gsize block_used;
    char block[BLOCK + LONGEST_LINE];
};

HrRecords *hr_records_new(HrFile *file)
{
    HrRecords *records = g_new0(HrRecords, 1);
    records->file = file;
    return records;
}

void hr_records_free(HrRecords *records)
{
    g_free(records->text);
    g_free(records->lines);
    g_free(records->spare);
    g_free(records);
}

HrRecordOwner hr_record_owner(guint cpu, guint app, guint task, guint thread)
{
    HrRecordOwner owner = {0};
    owner.size = g_snprintf(owner.text, sizeof owner.text, ":%u:%u:%u:%u:", cpu + 1, app + 1,
                            task + 1, thread + 1);
    return owner;
}

static void make_room(HrRecords *records)
{
    if (records->used + LONGEST_LINE > records->room) {
        records->room = MAX(2 * records->room, BLOCK);
        records->text = g_realloc(records->text, records->room);
    }
    if (records->n_lines == records->line_room) {
        records->line_room = MAX(2 * records->line_room, 1024);
        records->lines = g_renew(Line, records->lines, records->line_room);
        records->spare = g_renew(Line, records->spare, records->line_room);
    }
}

char *hr_records_begin(HrRecords *records, guint kind, const HrRecordOwner *owner, guint64 time,
                       guint64 place)
{
    g_assert(place - records->origin <= G_MAXINT32);
    make_room(records);
    records->lines[records->n_lines] =
        (Line){.key = 2 * (place - records->origin) + (kind != 1), .offset = records->used};

    char *out = records->text + records->used;
    *out++ = '0' + kind;
    return hr_put_digits(hr_put_owner(out, owner), time);
}

void hr_records_end(HrRecords *records, char *out)
{
    *out++ = '\n';
    Line *line = &records->lines[records->n_lines++];
    records->used = out - records->text;
    line->size = records->used - line->offset;
}

/* A stable radix sort, so lines of one instant stay as they were written. */
static void sort_lines(HrRecords *records)
{
    for (guint shift = 0; shift < 32; shift += 8) {
        Line *from = records->lines, *to = records->spare;
        gsize starts[257] = {0};
        for (gsize i = 0; i < records->n_lines; i++)
            starts[(from[i].key >> shift & 0xff) + 1]++;
        for (guint digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (gsize i = 0; i < records->n_lines; i++)
            to[starts[from[i].key >> shift & 0xff]++] = from[i];
        records->lines = to;
        records->spare = from;
    }
}

gboolean hr_records_finish(HrRecords *records, GError **error)
{
    gsize size = records->block_used;
    records->block_used = 0;
    return hr_file_write(records->file, records->block, size, error);
}

static gboolean write_lines(HrRecords *records, GError **error)
{
    sort_lines(records);
    for (gsize i = 0; i < records->n_lines; i++) {
        const Line *line = &records->lines[i];
        __builtin_prefetch(records->text + records->lines[MIN(i + 8, records->n_lines - 1)].offset);
        memcpy(records->block + records->block_used, records->text + line->offset, line->size);
        records->block_used += line->size;
        if (records->block_used >= BLOCK && !hr_records_finish(records, error))
            return FALSE;
    }
    return TRUE;
}

gboolean hr_records_flush(HrRecords *records, guint64 time, GError **error)
{
    if (records->file && !write_lines(records, error))
        return FALSE;
    records->flushed += records->used;
    records->used = records->n_lines = 0;
    records->origin = time;
    return TRUE;
}

guint64 hr_records_size(const HrRecords *records)
{
    return records->flushed;
}
