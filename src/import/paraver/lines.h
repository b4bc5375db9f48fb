/* The lines of a chunk as records: their kinds, fields and numbers. */
#pragma once

#include "import/paraver/separators.h"
#include "import/paraver/trace.h"
#include "import/text/chunks.h"

typedef enum {
    HR_LINE_STATE = 1,
    HR_LINE_EVENTS = 2,
    HR_LINE_MESSAGE = 3,
    HR_LINE_COLLECTIVE = 4, /* from old tracers; only ever copied */
    HR_LINE_COMMENT,        /* or a communicator after the first record */
    HR_LINE_BLANK,
    HR_LINE_MALFORMED,
} HrLineKind;

/* Field numbers. Every record starts KIND:CPU:APP:TASK:THREAD:TIME. */
enum {
    HR_FIELD_APP = 2,
    HR_FIELD_TIME = 5,
    HR_FIELD_FIRST_TYPE = 6,
    HR_FIELD_STATE_END = 6,
    HR_FIELD_STATE = 7,
    HR_STATE_FIELDS = 8,
    HR_FIELD_PHYSICAL_SEND = 6,
    HR_FIELD_RECEIVER_APP = 8,
    HR_FIELD_LOGICAL_RECEIVE = 11,
    HR_FIELD_PHYSICAL_RECEIVE = 12,
    HR_FIELD_SIZE = 13,
    HR_MESSAGE_FIELDS = 15,
};

/* Walks a chunk in windows small enough for the first-level cache. Start it zeroed. */
typedef struct {
    char *next, *end;
    const char *text; /* the window */
    HrSeparators separators;
    gsize capacity;
} HrLines;

/* Field i runs from text + at[i] to its separator at text + at[i + 1] - 1. */
typedef struct {
    const char *text;
    const guint32 *at;
    guint n_fields;
} HrLine;

void hr_lines_start(HrLines *lines, const HrChunk *chunk);
void hr_lines_clear(HrLines *lines);

/* Moves to the next window, taking blanks and CRs off its lines' ends, and returns its number of
 * lines; 0 at the end. */
gsize hr_lines_next(HrLines *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrLines, hr_lines_clear)

/* The slow halves of the functions below. */
HrLineKind hr_line_check(HrLine line);
gboolean hr_parse_long_number(const char *text, gsize length, guint64 *value);

static inline HrLine hr_lines_get(const HrLines *lines, gsize index)
{
    const guint32 *ends = lines->separators.line_ends + index;
    return (HrLine){lines->text, lines->separators.marks + ends[0], ends[1] - ends[0]};
}

/* The kind of a line whose fields are known to be numbers. */
static inline HrLineKind hr_line_shape(HrLine line)
{
    char kind = line.text[line.at[0]];
    if (line.at[1] - line.at[0] != 2)
        return HR_LINE_MALFORMED;
    if (kind == '2' && line.n_fields > HR_FIELD_FIRST_TYPE && line.n_fields % 2 == 0)
        return HR_LINE_EVENTS;
    if (kind == '1' && line.n_fields == HR_STATE_FIELDS)
        return HR_LINE_STATE;
    if (kind == '3' && line.n_fields == HR_MESSAGE_FIELDS)
        return HR_LINE_MESSAGE;
    return kind == '4' && line.n_fields > HR_FIELD_TIME ? HR_LINE_COLLECTIVE : HR_LINE_MALFORMED;
}

static inline HrLineKind hr_lines_kind(const HrLines *lines, HrLine line)
{
    return G_LIKELY(lines->separators.plain) ? hr_line_shape(line) : hr_line_check(line);
}

/* The last `length` (1 to 8) digits before `end`, laid out as hr_spread_digits() does. */
static inline guint64 hr_load_digits(const char *end, guint length)
{
    guint64 word;
    memcpy(&word, end - sizeof word, sizeof word);
    return GUINT64_FROM_LE(word) & (guint64)0x0f0f0f0f0f0f0f0f << (64 - 8 * length);
}

static inline guint64 hr_join_digits(guint64 digits)
{
    digits = (digits * 2561 >> 8) & 0x00ff00ff00ff00ff;
    digits = (digits * 6553601 >> 16) & 0x0000ffff0000ffff;
    return digits * 42949672960001 >> 32;
}

/* FALSE if the number does not fit 64 bits. */
static inline __attribute__((always_inline)) gboolean hr_line_number(HrLine line, guint field,
                                                                     guint64 *value)
{
    const char *end = line.text + line.at[field + 1] - 1;
    guint length = line.at[field + 1] - 1 - line.at[field];
    if (length <= 8) {
        *value = hr_join_digits(hr_load_digits(end, length));
        return TRUE;
    }
    if (G_LIKELY(length <= 16)) {
        *value = hr_join_digits(hr_load_digits(end - 8, length - 8)) * 100000000 +
                 hr_join_digits(hr_load_digits(end, 8));
        return TRUE;
    }
    guint64 wide = 0;
    gboolean fits = hr_parse_long_number(end - length, length, &wide);
    *value = wide;
    return fits;
}

/* A time in nanoseconds. */
static inline __attribute__((always_inline)) gboolean
hr_line_time(HrLine line, guint field, const HrTrace *trace, guint64 *time)
{
    return hr_line_number(line, field, time) && !__builtin_mul_overflow(*time, trace->tick, time) &&
           *time <= G_MAXINT64;
}

/* The thread that APP:TASK:THREAD name, starting at that field; FALSE if the header has none. */
static inline __attribute__((always_inline)) gboolean
hr_line_thread(HrLine line, guint field, const HrTrace *trace, guint32 *index)
{
    guint64 app = 0, task = 0, thread = 0;
    if (!hr_line_number(line, field, &app) || !hr_line_number(line, field + 1, &task) ||
        !hr_line_number(line, field + 2, &thread) || app - 1 >= trace->input.n_programs ||
        task - 1 >= trace->apps[app - 1].n_tasks)
        return FALSE;

    const HrRank *owner = &trace->input.ranks[trace->apps[app - 1].first_task + task - 1];
    *index = owner->first_thread + thread - 1;
    return thread - 1 < owner->n_threads;
}
