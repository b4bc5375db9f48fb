/* Reads a node's counters from the processes that took turns at them. */
#include "import/recording/recorded.h"

#include "import/text/each-line.h"
#include "model/readings-builder.h"

typedef struct {
    HrRecording *into;
    HrReadingsTarget target;
    HrStream **streams; /* by the recording's own ids */
    guint64 covered;    /* the time up to which the node has readings */
    HrSpan *span;

    const HrPart *part;
    guint64 *counts; /* of one line; HR_TIME_END for one that is unknown */
    guint64 before;  /* the time of the line before, or 0 if that is unusable */
    guint64 line, first_malformed;
    gboolean ended;
} Reader;

static gboolean parse_counts(const Reader *reader, char *text)
{
    for (guint i = 0; i < reader->part->counters->len; i++) {
        if (text[0] == ' ' && text[1] == '-') {
            reader->counts[i] = HR_TIME_END;
            text += 2;
        } else if (!hr_take_number(&text, &reader->counts[i])) {
            return FALSE;
        }
    }
    return !*text;
}

/* An interval that the target's ends cut keeps its rate. */
static void add_interval(Reader *reader, guint64 from, guint64 to)
{
    gint64 begin = MAX((gint64)MAX(from, reader->covered) + reader->target.shift, 0);
    gint64 end = MIN((gint64)to + reader->target.shift, (gint64)reader->target.end);
    if (end <= begin)
        return;
    double share = (double)(end - begin) / (double)(to - from);
    for (guint i = 0; i < reader->part->counters->len; i++) {
        HrStream *stream = reader->streams[g_array_index(reader->part->counters, guint32, i)];
        if (stream && reader->counts[i] != HR_TIME_END)
            hr_stream_add(reader->into->readings, stream, begin, end,
                          (guint64)((double)reader->counts[i] * share));
    }
    reader->covered = to;
}

static void take_reading(Reader *reader, char *line)
{
    guint64 time = 0;
    gboolean valid =
        hr_take_number(&line, &time) && parse_counts(reader, line) && time >= reader->before;
    if (valid && reader->before)
        add_interval(reader, reader->before, time);
    reader->before = valid ? time : 0;
    reader->span->to = MAX(reader->span->to, reader->before);
    if (!valid && !reader->first_malformed)
        reader->first_malformed = reader->line;
}

static gboolean take_line(char *line, gpointer data)
{
    Reader *reader = data;
    HrNotices *notices = reader->into->notices;
    char *value = line + strcspn(line, " ");
    guint64 end = 0;
    reader->line++;
    if (g_str_has_prefix(line, "end ") && hr_take_number(&value, &end)) {
        reader->ended = TRUE;
        reader->span->to = MAX(reader->span->to, end);
    } else if (g_str_equal(line, "shared")) {
        hr_notices_add(notices, "shared-counters",
                       _("The controllers had too few counters for all events at once, so Linux "
                         "took turns. The counts are scaled up, and single intervals are rough."));
    } else if (g_str_has_prefix(line, "cut-short ")) {
        g_autofree char *cause = g_utf8_make_valid(value + 1, -1);
        hr_notices_add(notices, "truncated", "%s %s", _("Sampling ended early."), cause);
    } else if (g_ascii_isdigit(*line) || (reader->before && *line)) {
        take_reading(reader, line);
    }
    return TRUE;
}

static gboolean read_part(Reader *reader, const HrPart *part, HrProgress *progress, GError **error)
{
    g_autofree guint64 *counts = g_new(guint64, part->counters->len);
    reader->part = part;
    reader->counts = counts;
    reader->before = reader->line = reader->first_malformed = reader->ended = 0;
    *reader->span =
        (HrSpan){MIN(reader->span->from, part->start), MAX(reader->span->to, part->start)};
    if (!hr_each_line(part->path, take_line, reader, HR_PROGRESS_SILENT(progress), error))
        return FALSE;

    HrNotices *notices = reader->into->notices;
    if (reader->first_malformed)
        hr_notices_add(notices, "malformed",
                       _("%s has readings that are damaged and left out, the first at line %llu."),
                       part->path, (unsigned long long)reader->first_malformed);
    if (!reader->ended)
        hr_notices_add(notices, "truncated",
                       _("The recording stops before the program’s end: the job was killed or is "
                         "still running, or the disk was full."));
    return TRUE;
}

gboolean hr_recorded_read_node(const HrRecorded *recorded, guint node, HrReadingsTarget target,
                               HrRecording *into, HrSpan *span, HrProgress *progress,
                               GError **error)
{
    const GPtrArray *parts = recorded->by_node->pdata[node];
    guint n_counters = recorded->input.counters->names->len;
    g_autofree HrStream **streams = g_new(HrStream *, n_counters);
    for (guint id = 0; id < n_counters; id++)
        streams[id] = hr_readings_node_stream(into->readings, target.node, target.first_id + id);

    *span = (HrSpan){HR_TIME_END, 0};
    Reader reader = {into, target, streams, .span = span};
    for (guint i = 0; i < parts->len; i++)
        if (!read_part(&reader, parts->pdata[i], progress, error))
            return FALSE;
    return TRUE;
}
