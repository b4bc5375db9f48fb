/* Picks the kept lines out of a chunk of the input, and renumbers their applications. */
#include "paraver/original.h"

typedef enum {
    KEEP,
    DROP,
    UNREADABLE
} Fate;

/* An application's new number is never higher than its old, so it fits, padded with zeros. */
static void renumber(HrLine line, guint field, guint32 number)
{
    char *first = (char *)line.text + line.at[field];
    for (char *digit = (char *)line.text + line.at[field + 1] - 1; digit-- > first; number /= 10)
        *digit = '0' + number % 10;
}

static inline __attribute__((always_inline)) Fate judge_thread(const HrLayout *layout, HrLine line,
                                                               guint field)
{
    guint32 thread = 0;
    guint64 app = 0;
    if (!hr_line_thread(line, field, hr_trace_of(layout->run->input), &thread) ||
        !hr_line_number(line, field, &app))
        return UNREADABLE;

    guint32 number = layout->app_numbers[app - 1];
    if (number == HR_APP_DROPPED)
        return DROP;
    if (G_UNLIKELY(number + 1 != app))
        renumber(line, field, number + 1);
    return KEEP;
}

static inline Fate judge(const HrLayout *layout, HrLine line, HrLineKind kind, guint64 *time)
{
    if (G_UNLIKELY(kind > HR_LINE_COLLECTIVE))
        return kind == HR_LINE_COMMENT ? KEEP : kind == HR_LINE_BLANK ? DROP : UNREADABLE;

    Fate fate = judge_thread(layout, line, HR_FIELD_APP);
    if (fate == KEEP && kind == HR_LINE_MESSAGE)
        fate = judge_thread(layout, line, HR_FIELD_RECEIVER_APP);
    if (fate == KEEP && !hr_line_time(line, HR_FIELD_TIME, hr_trace_of(layout->run->input), time))
        return UNREADABLE;
    return fate;
}

void hr_original_select(HrOriginal *original, const HrLayout *layout, const HrChunk *chunk)
{
    guint64 latest = 0;
    original->lines.n = 0;
    original->text = chunk->text;
    original->n_bytes = chunk->size;
    original->n_unreadable = 0;

    hr_lines_start(&original->reader, chunk);
    for (gsize n; (n = hr_lines_next(&original->reader));) {
        const HrLines reader = original->reader;
        guint32 base = reader.text - chunk->text;
        for (gsize i = 0; i < n; i++) {
            HrLine line = hr_lines_get(&reader, i);
            guint64 time = 0;
            Fate fate = judge(layout, line, hr_lines_kind(&reader, line), &time);
            if (fate == KEEP) {
                latest = MAX(latest, time);
                *hr_list_push(original->lines, 2) =
                    (HrKeptLine){latest, base + line.at[0], base + line.at[line.n_fields]};
            } else if (G_UNLIKELY(fate == UNREADABLE)) {
                original->n_unreadable++;
            }
        }
    }
}

void hr_original_clear(HrOriginal *original)
{
    hr_lines_clear(&original->reader);
    hr_list_clear(original->lines);
}
