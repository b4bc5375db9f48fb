/* Parses a .pcf, and looks labels up by type and value. */
#include "import/paraver/labels.h"

#include "base/order.h"
#include "base/text-file.h"

typedef enum {
    OUTSIDE,
    IN_TYPES,
    IN_VALUES
} Section;

typedef struct {
    HrLabels *labels;
    Section section;
    guint block_start;     /* the first type of the current EVENT_TYPE block */
    HrValueLabels *values; /* its VALUES */
} Parser;

/* Reads a number that a blank or the end follows, and moves past both. */
static inline gboolean take_number(const char **text, gint64 *number)
{
    gboolean negative = **text == '-';
    const char *digits = *text + (negative || **text == '+'), *end = digits;
    guint64 size = 0;
    for (; g_ascii_isdigit(*end); end++)
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *end - '0', &size))
            return FALSE;
    if (end == digits || (*end && !g_ascii_isspace(*end)))
        return FALSE;
    *number = (gint64)(negative ? -size : size);
    for (*text = end; g_ascii_isspace(**text); (*text)++)
        ;
    return TRUE;
}

/* The line as valid UTF-8 without blanks around it. Few need a copy for that. */
static const char *tidy(HrLabels *labels, const char *line, gboolean valid)
{
    while (g_ascii_isspace(*line))
        line++;
    gsize length = strlen(line);
    if ((length == 0 || !g_ascii_isspace(line[length - 1])) &&
        (valid || g_utf8_validate_len(line, length, NULL)))
        return line;
    g_autofree char *mended = g_utf8_make_valid(line, -1);
    return g_string_chunk_insert(labels->mended, g_strchomp(mended));
}

static void add_type(HrLabels *labels, const char *line)
{
    gint64 gradient = 0, type = 0;
    if (!take_number(&line, &gradient) || !take_number(&line, &type) || type < 0 ||
        type > G_MAXUINT32 || g_hash_table_contains(labels->by_type, GUINT_TO_POINTER(type)))
        return;

    HrEventType entry = {type, line, NULL};
    g_array_append_val(labels->types, entry);
    g_hash_table_insert(labels->by_type, GUINT_TO_POINTER(type),
                        GUINT_TO_POINTER(labels->types->len));
}

static void start_values(Parser *parser)
{
    GArray *types = parser->labels->types;
    parser->section = IN_VALUES;
    parser->values = g_new0(HrValueLabels, 1);
    g_ptr_array_add(parser->labels->value_lists, parser->values);
    for (guint i = parser->block_start; i < types->len; i++)
        g_array_index(types, HrEventType, i).values = parser->values;
}

static void parse_line(Parser *parser, const char *line)
{
    gint64 value = 0;
    if (parser->section == IN_VALUES && take_number(&line, &value)) {
        *hr_list_push(*parser->values, 2) = (HrValueLabel){value, line};
    } else if (g_str_equal(line, "EVENT_TYPE")) {
        parser->section = IN_TYPES;
        parser->block_start = parser->labels->types->len;
    } else if (g_str_equal(line, "VALUES") && parser->section == IN_TYPES) {
        start_values(parser);
    } else if (g_ascii_isupper(*line)) {
        if (!g_str_has_prefix(line, "PRECISION"))
            parser->section = OUTSIDE;
    } else if (parser->section == IN_TYPES) {
        add_type(parser->labels, line);
    }
}

static void values_free(gpointer data)
{
    g_free(((HrValueLabels *)data)->at);
    g_free(data);
}

HrLabels *hr_labels_take(char *text)
{
    HrLabels *labels = g_new(HrLabels, 1);
    *labels = (HrLabels){g_array_new(FALSE, FALSE, sizeof(HrEventType)),
                         text,
                         strlen(text),
                         g_hash_table_new(NULL, NULL),
                         g_ptr_array_new_with_free_func(values_free),
                         g_string_chunk_new(16384)};

    Parser parser = {labels};
    gboolean valid = g_utf8_validate_len(text, labels->size, NULL);
    for (char *line; (line = hr_text_next_line(&text));)
        parse_line(&parser, tidy(labels, line, valid));
    for (guint i = 0; i < labels->value_lists->len; i++) {
        HrValueLabels *values = labels->value_lists->pdata[i];
        hr_sort_by_time(values->at, values->n, sizeof *values->at);
    }
    return labels;
}

void hr_labels_free(HrLabels *labels)
{
    g_array_unref(labels->types);
    g_free(labels->lines);
    g_hash_table_unref(labels->by_type);
    g_ptr_array_unref(labels->value_lists);
    g_string_chunk_free(labels->mended);
    g_free(labels);
}

GString *hr_labels_text(const HrLabels *labels)
{
    GString *text = g_string_sized_new(labels->size + 1);
    for (const char *line = labels->lines; line < labels->lines + labels->size;
         line += strlen(line) + 1) {
        /* Of a CR and LF, the LF is still there. */
        line += *line == '\n';
        if (line < labels->lines + labels->size)
            g_string_append_c(g_string_append(text, line), '\n');
    }
    return text;
}

gboolean hr_labels_mention(const HrLabels *labels, const char *words)
{
    return memmem(labels->lines, labels->size, words, strlen(words)) != NULL;
}

static const HrEventType *find_type(const HrLabels *labels, guint32 type)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(labels->by_type, GUINT_TO_POINTER(type)));
    return place ? &g_array_index(labels->types, HrEventType, place - 1) : NULL;
}

const char *hr_labels_type(const HrLabels *labels, guint32 type)
{
    const HrEventType *entry = find_type(labels, type);
    return entry ? entry->label : NULL;
}

const char *hr_labels_value(const HrLabels *labels, guint32 type, guint64 value)
{
    const HrEventType *entry = find_type(labels, type);
    const HrValueLabels *values = entry ? entry->values : NULL;
    guint32 after = values ? hr_time_find(values->at, sizeof *values->at, values->n, value) : 0;
    return after > 0 && values->at[after - 1].value == value ? values->at[after - 1].label : NULL;
}
