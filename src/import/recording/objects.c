/* Replays a recording's allocations beside its address samples, to give those their objects. */
#include "import/recording/recorded.h"

#include "base/text-file.h"
#include "collect/allocations.h"
#include "collect/folder.h"
#include "import/text/each-line.h"
#include "model/heap.h"

#include <unistd.h>

#define MAX_NAMES ((gsize)64 << 20)

typedef struct {
    HrAccesses *accesses;
    HrHeaps *heaps;
    const HrInterner *ranks;
    guint32 *passed; /* how many of each rank's accesses have their object */

    guint part;
    gint64 shift;
    GArray *objects; /* guint32, by the part's call paths */
} Replay;

static void pass_until(const Replay *replay, guint rank, guint64 time)
{
    HrAccesses *accesses = replay->accesses;
    const HrProcess *process = hr_accesses_process(accesses, rank);
    for (guint32 *i = &replay->passed[rank];
         *i < process->accesses.n && process->accesses.at[*i].time < time; ++*i) {
        HrAccess *access = &process->accesses.at[*i];
        guint32 block = hr_heaps_find(replay->heaps, rank, access->address);
        if (block == HR_NO_BLOCK)
            continue;
        HrContext context = *hr_accesses_context(accesses, access->context);
        context.object = hr_accesses_block(accesses, block)->object;
        access->context = hr_accesses_add_context(accesses, context);
        access->block = block;
    }
}

static gboolean take_line(char *line, gpointer data)
{
    const Replay *replay = data;
    char *rest = line + 1;
    guint64 time, pid, address, size, path;
    if ((*line != '+' && *line != '-') || !hr_take_number(&rest, &time) ||
        !hr_take_number(&rest, &pid) || !hr_take_number(&rest, &address))
        return TRUE;
    guint32 rank = hr_interner_find_pair(replay->ranks, replay->part, pid);
    if (rank == G_MAXUINT32)
        return TRUE;

    time = MAX((gint64)time + replay->shift, 0);
    pass_until(replay, rank, time);
    if (*line == '-')
        hr_heaps_release(replay->heaps, rank, address, time);
    else if (hr_take_number(&rest, &size) && hr_take_number(&rest, &path) &&
             path < replay->objects->len)
        hr_heaps_allocate(replay->heaps, rank,
                          (HrBlock){address, size, time, HR_TIME_END,
                                    g_array_index(replay->objects, guint32, path)});
    return TRUE;
}

/* See hr_allocations_name_paths(). */
static guint32 add_object(HrAccesses *accesses, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    guint32 object = fields[0] ? hr_accesses_add_object(accesses, fields[0], HR_OBJECT_HEAP) : 0;
    if (g_strv_length(fields) == 4)
        hr_accesses_object(accesses, object)->allocation = hr_names_place(
            accesses->names, fields[1], fields[2], (guint)g_ascii_strtoull(fields[3], NULL, 10));
    return object;
}

static gboolean replay_part(Replay *replay, const HrPart *part, HrProgress *progress,
                            GError **error)
{
    g_autofree char *log = g_strconcat(part->stem, HR_ALLOCATIONS_SUFFIX, NULL);
    g_autofree char *sites = g_strconcat(part->stem, HR_SITES_SUFFIX, NULL);
    if (access(log, F_OK) != 0)
        return TRUE;
    g_autofree char *names = access(sites, F_OK) == 0 ? hr_text_file_read(sites, MAX_NAMES, error)
                                                      : hr_allocations_name_paths(part->stem);
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (char *cursor = names, *line; names && (line = hr_text_next_line(&cursor));)
        g_array_append_vals(objects, &(guint32){add_object(replay->accesses, line)}, 1);
    replay->objects = objects;
    replay->shift = part->shift;
    return names && hr_each_line(log, take_line, replay, HR_PROGRESS_SILENT(progress), error);
}

gboolean hr_recorded_name_objects(HrRecording *recording, const HrInterner *ranks,
                                  HrProgress *progress, GError **error)
{
    const HrRecorded *recorded = (const HrRecorded *)recording->input;
    g_autofree guint32 *passed = g_new0(guint32, ranks->n);
    Replay replay = {recording->accesses, hr_heaps_new(recording->accesses), ranks, passed};
    gboolean ok = TRUE;
    for (; ok && replay.part < recorded->parts->len; replay.part++)
        ok = replay_part(&replay, hr_recorded_part(recorded, replay.part), progress, error);
    for (guint rank = 0; rank < ranks->n; rank++)
        pass_until(&replay, rank, HR_TIME_END);
    hr_heaps_measure(replay.heaps, recording->input);
    hr_heaps_free(replay.heaps);
    return ok;
}
