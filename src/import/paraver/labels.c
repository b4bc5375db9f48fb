/* Parses a .pcf, and looks labels up by type and value. */
#include "import/paraver/labels.h"

#include "base/text-file.h"

typedef enum {
    OUTSIDE,
    IN_TYPES,
    IN_VALUES
} Section;

typedef struct {
    HrLabels *labels;
    Section section;
    guint block_start;  /* the first type of the current EVENT_TYPE block */
    GHashTable *values; /* its VALUES */
} Parser;

/* Reads a number that a blank or the end follows, and moves past both. */
static gboolean take_number(char **text, gint64 *number)
{
    char *end = NULL;
    *number = **text == '-' ? g_ascii_strtoll(*text, &end, 10)
                            : (gint64)g_ascii_strtoull(*text, &end, 10);
    if (end == *text || (*end && !g_ascii_isspace(*end)))
        return FALSE;
    for (*text = end; g_ascii_isspace(**text); (*text)++)
        ;
    return TRUE;
}

static const char *keep_label(HrLabels *labels, const char *label)
{
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    return g_string_chunk_insert(labels->strings, valid);
}

static void add_type(HrLabels *labels, char *line)
{
    gint64 gradient = 0, type = 0;
    if (!take_number(&line, &gradient) || !take_number(&line, &type) || type < 0 ||
        type > G_MAXUINT32 || g_hash_table_contains(labels->by_type, GUINT_TO_POINTER(type)))
        return;

    HrEventType entry = {type, keep_label(labels, line), NULL};
    g_array_append_val(labels->types, entry);
    g_hash_table_insert(labels->by_type, GUINT_TO_POINTER(type),
                        GUINT_TO_POINTER(labels->types->len));
}

static void start_values(Parser *parser)
{
    GArray *types = parser->labels->types;
    parser->section = IN_VALUES;
    parser->values = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_ptr_array_add(parser->labels->value_tables, parser->values);
    for (guint i = parser->block_start; i < types->len; i++)
        g_array_index(types, HrEventType, i).values = parser->values;
}

static void parse_line(Parser *parser, char *line)
{
    gint64 value = 0;
    if (g_str_equal(line, "EVENT_TYPE")) {
        parser->section = IN_TYPES;
        parser->block_start = parser->labels->types->len;
    } else if (g_str_equal(line, "VALUES") && parser->section == IN_TYPES) {
        start_values(parser);
    } else if (g_ascii_isupper(*line)) {
        if (!g_str_has_prefix(line, "PRECISION"))
            parser->section = OUTSIDE;
    } else if (parser->section == IN_TYPES) {
        add_type(parser->labels, line);
    } else if (parser->section == IN_VALUES && take_number(&line, &value)) {
        g_hash_table_insert(parser->values, g_memdup2(&value, sizeof value),
                            (gpointer)keep_label(parser->labels, line));
    }
}

HrLabels *hr_labels_parse(const char *text)
{
    HrLabels *labels = g_new(HrLabels, 1);
    labels->types = g_array_new(FALSE, FALSE, sizeof(HrEventType));
    labels->by_type = g_hash_table_new(NULL, NULL);
    labels->value_tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    labels->strings = g_string_chunk_new(16384);

    Parser parser = {labels};
    GString *plain = g_string_sized_new(strlen(text));
    g_autofree char *copy = g_strdup(text);
    for (char *cursor = copy, *line; (line = hr_text_next_line(&cursor));) {
        g_string_append_c(g_string_append(plain, line), '\n');
        parse_line(&parser, g_strstrip(line));
    }
    labels->text = g_string_free(plain, FALSE);
    return labels;
}

void hr_labels_free(HrLabels *labels)
{
    g_array_unref(labels->types);
    g_free(labels->text);
    g_hash_table_unref(labels->by_type);
    g_ptr_array_unref(labels->value_tables);
    g_string_chunk_free(labels->strings);
    g_free(labels);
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
    return entry && entry->values ? g_hash_table_lookup(entry->values, &value) : NULL;
}
