/* Steps through a chunk's lines a window at a time, and checks those that are not plain. */
#include "import/paraver/lines.h"

#define WINDOW ((gsize)16 << 10)

void hr_lines_start(HrLines *lines, const HrChunk *chunk)
{
    lines->next = chunk->text;
    lines->end = chunk->text + chunk->size;
}

void hr_lines_clear(HrLines *lines)
{
    g_clear_pointer(&lines->separators.marks, g_free);
    g_clear_pointer(&lines->separators.line_ends, g_free);
    lines->capacity = 0;
}

/* Closes up the text over the blanks at its lines' ends, and returns its new size. */
static gsize trim_lines(char *text, gsize size)
{
    char *out = text;
    for (const char *line = text, *end; line < text + size; line = end + 1) {
        end = memchr(line, '\n', text + size - line);
        gsize length = end - line;
        while (length > 0 && g_ascii_isspace(line[length - 1]))
            length--;
        memmove(out, line, length);
        out += length;
        *out++ = '\n';
    }
    return out - text;
}

gsize hr_lines_next(HrLines *lines)
{
    char *text = lines->next;
    gsize size = lines->end - text;
    if (size == 0)
        return 0;
    if (size > WINDOW)
        size = (char *)memchr(text + WINDOW, '\n', size - WINDOW) + 1 - text;
    lines->text = text;
    lines->next += size;

    HrSeparators *separators = &lines->separators;
    if (size > lines->capacity) {
        hr_lines_clear(lines);
        lines->capacity = size + WINDOW;
        separators->marks = g_new(guint32, lines->capacity + 1 + HR_SEPARATORS_SLACK);
        separators->line_ends = g_new(guint32, lines->capacity + 1 + HR_SEPARATORS_SLACK);
    }
    hr_separators_find(text, size, separators);
    if (!separators->plain)
        hr_separators_find(text, trim_lines(text, size), separators);
    return separators->n_lines;
}

HrLineKind hr_line_check(HrLine line)
{
    char first = line.text[line.at[0]];
    if (first == '\n')
        return HR_LINE_BLANK;
    if (first == '#' || (first && strchr("cCiI", first) && line.text[line.at[0] + 1] == ':'))
        return HR_LINE_COMMENT;

    for (guint field = 0; field < line.n_fields; field++) {
        const char *digit = line.text + line.at[field], *end = line.text + line.at[field + 1] - 1;
        /* Event values, message tags and the fields of old collectives can be negative. */
        gboolean is_signed =
            field > HR_FIELD_TIME && ((first == '2' && field % 2 == 1) || first == '4' ||
                                      (first == '3' && field == HR_MESSAGE_FIELDS - 1));
        if (is_signed && *digit == '-')
            digit++;
        if (digit == end)
            return HR_LINE_MALFORMED;
        for (; digit < end; digit++)
            if (!g_ascii_isdigit(*digit))
                return HR_LINE_MALFORMED;
    }
    return hr_line_shape(line);
}

gboolean hr_parse_long_number(const char *text, gsize length, guint64 *value)
{
    *value = 0;
    for (gsize i = 0; i < length; i++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, text[i] - '0', value))
            return FALSE;
    return TRUE;
}
