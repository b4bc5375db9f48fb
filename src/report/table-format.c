/* Writes a table row by row, through one writer for each format. */
#include "report/table-format.h"

#include "base/units.h"
#include "report/text.h"

#include <errno.h>
#include <sys/ioctl.h>

#define BLOCK_SIZE (256 << 10)
#define DEFAULT_WIDTH 100
#define COLUMN_GAP 2
#define INDENT 2
#define PROSE_INDENT 4
#define NARROWEST_PROSE 40

typedef struct {
    const HrTable *table;
    gboolean grouped;
    guint width;    /* of a line of text */
    guint *columns; /* text: each column's width, or 0 if it is not aligned */
    guint aligned;  /* text: the width of them all */
    GStrv keys;     /* JSON: what goes before each column's value */
} Writer;

static void writer_clear(Writer *writer)
{
    g_free(writer->columns);
    g_strfreev(writer->keys);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static gboolean is_aligned(const HrColumn *column)
{
    return !(column->flags & (HR_COLUMN_DETAIL | HR_COLUMN_PROSE));
}

static gboolean is_prose(const HrColumn *column)
{
    return (column->flags & (HR_COLUMN_DETAIL | HR_COLUMN_PROSE)) == HR_COLUMN_PROSE;
}

static char *shown_cell(const HrTable *table, gsize row, guint column, gboolean first)
{
    gboolean is_text = table->columns[column].type == HR_COLUMN_TEXT;
    g_autofree char *shown = is_text && hr_table_is_known(table, row, column)
                                 ? hr_text_harmless(hr_table_cell(table, row, column).text)
                                 : hr_table_display(table, row, column);
    guint depth = is_text && first ? hr_table_info(table, row)->depth : 0;
    g_autofree char *indent = depth > 0 ? g_strnfill((gsize)INDENT * depth, ' ') : NULL;
    return indent ? g_strconcat(indent, shown, NULL) : g_steal_pointer(&shown);
}

static guint column_width(const HrTable *table, guint column, gboolean first)
{
    const HrColumn *format = &table->columns[column];
    guint width = MAX(hr_text_columns(_(format->title)), 1);
    width = MAX(width, format->unit ? hr_text_columns(format->unit) : 0);

    /* No number is wider than the lowest and the highest so far, but for a short time. */
    double low = INFINITY, high = -INFINITY;
    for (gsize row = 0; row < table->n_rows; row++) {
        if (format->type != HR_COLUMN_TEXT) {
            HrCell cell = hr_table_cell(table, row, column);
            double value = format->type == HR_COLUMN_REAL ? cell.real : (double)cell.integer;
            if (!hr_table_is_known(table, row, column) ||
                (value >= low && value <= high &&
                 hr_decimals(value, format->unit, format->decimals) == format->decimals))
                continue;
            low = MIN(low, value);
            high = MAX(high, value);
        }
        g_autofree char *text = shown_cell(table, row, column, first);
        width = MAX(width, hr_text_columns(text));
    }
    return width;
}

static void append_spaces(GString *out, guint n)
{
    while (n-- > 0)
        g_string_append_c(out, ' ');
}

static void append_aligned(const Writer *writer, guint column, const char *text, GString *out)
{
    guint padding = writer->columns[column] - MIN(hr_text_columns(text), writer->columns[column]);
    gboolean left = writer->table->columns[column].type == HR_COLUMN_TEXT;
    append_spaces(out, left ? 0 : padding);
    g_string_append(out, text);
    append_spaces(out, (left ? padding : 0) + COLUMN_GAP);
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static gboolean prose_fits_beside(const Writer *writer)
{
    return writer->aligned + NARROWEST_PROSE <= writer->width;
}

static void text_start(Writer *writer, GString *out)
{
    const HrTable *table = writer->table;
    const char *prose_title = NULL;
    gboolean has_units = FALSE;

    writer->columns = g_new0(guint, table->n_columns);
    for (guint i = 0; i < table->n_columns; i++) {
        const HrColumn *column = &table->columns[i];
        if (is_prose(column) && !prose_title)
            prose_title = _(column->title);
        if (!is_aligned(column))
            continue;
        writer->columns[i] = column_width(table, i, writer->aligned == 0);
        writer->aligned += writer->columns[i] + COLUMN_GAP;
        has_units |= column->unit != NULL;
        append_aligned(writer, i, _(column->title), out);
    }
    if (prose_title && prose_fits_beside(writer))
        g_string_append(out, prose_title);
    end_line(out);

    for (guint i = 0; has_units && i < table->n_columns; i++)
        if (writer->columns[i])
            append_aligned(writer, i, table->columns[i].unit ? table->columns[i].unit : "", out);
    if (has_units)
        end_line(out);
}

/* Prose follows the aligned columns where there is room, and goes under them where there is not. */
static void text_row(const Writer *writer, gsize row, GString *out)
{
    const HrTable *table = writer->table;
    for (guint i = 0, shown = 0; i < table->n_columns; i++) {
        if (!writer->columns[i])
            continue;
        g_autofree char *text = shown_cell(table, row, i, shown++ == 0);
        append_aligned(writer, i, text, out);
    }

    gboolean beside = prose_fits_beside(writer);
    guint indent = beside ? writer->aligned : PROSE_INDENT;
    for (guint i = 0; i < table->n_columns; i++) {
        if (!is_prose(&table->columns[i]) || !hr_table_is_known(table, row, i))
            continue;
        if (!beside) {
            end_line(out);
            append_spaces(out, indent);
        }
        g_autofree char *text = shown_cell(table, row, i, FALSE);
        hr_append_wrapped(out, text, indent, writer->width);
        beside = FALSE;
    }
    end_line(out);
}

static void append_value(const HrTable *table, gsize row, guint column,
                         void (*append_text)(GString *out, const char *text), const char *unknown,
                         GString *out)
{
    HrCell cell = hr_table_cell(table, row, column);
    if (!hr_table_is_known(table, row, column))
        g_string_append(out, unknown);
    else if (table->columns[column].type == HR_COLUMN_TEXT)
        append_text(out, cell.text);
    else if (table->columns[column].type == HR_COLUMN_INTEGER)
        hr_append_integer(out, cell.integer);
    else
        hr_append_real(out, cell.real);
}

static void csv_start(Writer *writer, GString *out)
{
    if (writer->table->n_drained > 0)
        return;
    g_string_append(out, writer->grouped ? "depth," : "");
    for (guint i = 0; i < writer->table->n_columns; i++) {
        hr_append_csv(out, writer->table->columns[i].name);
        g_string_append_c(out, i + 1 < writer->table->n_columns ? ',' : '\n');
    }
}

static void csv_row(const Writer *writer, gsize row, GString *out)
{
    if (writer->grouped)
        g_string_append_printf(out, "%u,", hr_table_info(writer->table, row)->depth);
    for (guint i = 0; i < writer->table->n_columns; i++) {
        append_value(writer->table, row, i, hr_append_csv, "", out);
        g_string_append_c(out, i + 1 < writer->table->n_columns ? ',' : '\n');
    }
}

static void json_start(Writer *writer, GString *out)
{
    writer->keys = g_new0(char *, writer->table->n_columns + 1);
    for (guint i = 0; i < writer->table->n_columns; i++) {
        GString *key = g_string_new(i > 0 ? ", " : "");
        hr_append_json(key, writer->table->columns[i].name);
        writer->keys[i] = g_string_free(g_string_append(key, ": "), FALSE);
    }
    g_string_append(out, writer->table->n_drained > 0 ? "" : "[");
}

static void json_row(const Writer *writer, gsize row, GString *out)
{
    g_string_append(out, writer->table->n_drained + row > 0 ? ",\n  {" : "\n  {");
    if (writer->grouped)
        g_string_append_printf(out, "\"depth\": %u, ", hr_table_info(writer->table, row)->depth);
    for (guint i = 0; i < writer->table->n_columns; i++) {
        g_string_append(out, writer->keys[i]);
        append_value(writer->table, row, i, hr_append_json, "null", out);
    }
    g_string_append_c(out, '}');
}

static const struct {
    const char *name;
    void (*start)(Writer *writer, GString *out);
    void (*row)(const Writer *writer, gsize row, GString *out);
} formats[] = {
    [HR_FORMAT_TEXT] = {"text", text_start, text_row},
    [HR_FORMAT_CSV] = {"csv", csv_start, csv_row},
    [HR_FORMAT_JSON] = {"json", json_start, json_row},
};

gboolean hr_format_for_path(const char *path, HrFormat *format, GError **error)
{
    static const char *const suffixes[] = {".txt", ".csv", ".json", NULL};
    return hr_suffix_find(path, suffixes, format) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Cannot tell the format of %s. End its name in .csv, .json or .txt."), path);
}

typedef gboolean (*Sink)(gpointer target, const void *data, gsize size, GError **error);

static gboolean write_table(const HrTable *table, HrFormat format, guint width, gboolean ends,
                            Sink sink, gpointer target, GError **error)
{
    g_auto(Writer) writer = {.table = table, .width = width};
    for (gsize row = 0; row < table->infos->len && !writer.grouped; row++)
        writer.grouped = hr_table_info(table, row)->depth > 0;

    g_autoptr(GString) block = g_string_new(NULL);
    formats[format].start(&writer, block);
    for (gsize row = 0; row < table->n_rows; row++) {
        formats[format].row(&writer, row, block);
        if (block->len < BLOCK_SIZE)
            continue;
        if (!sink(target, block->str, block->len, error))
            return FALSE;
        g_string_truncate(block, 0);
    }
    if (ends && format == HR_FORMAT_JSON)
        g_string_append(block, table->n_drained + table->n_rows > 0 ? "\n]\n" : "]\n");
    return sink(target, block->str, block->len, error);
}

static gboolean to_string(gpointer string, const void *data, gsize size, GError **error)
{
    g_string_append_len(string, data, size);
    return TRUE;
}

static gboolean to_stream(gpointer stream, const void *data, gsize size, GError **error)
{
    return (fwrite(data, 1, size, stream) == size && fflush(stream) == 0) ||
           hr_fail(error, HR_ERROR_SYSTEM, _("Cannot write the table: %s."), g_strerror(errno));
}

void hr_table_format(const HrTable *table, HrFormat format, GString *out)
{
    write_table(table, format, DEFAULT_WIDTH, TRUE, to_string, out, NULL);
}

gboolean hr_table_print(const HrTable *table, HrFormat format, FILE *stream, GError **error)
{
    struct winsize terminal = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &terminal);
    guint width = terminal.ws_col ? terminal.ws_col : DEFAULT_WIDTH;
    return write_table(table, format, width, TRUE, to_stream, stream, error);
}

gboolean hr_table_print_part(const HrTable *part, HrFormat format, FILE *stream, GError **error)
{
    return write_table(part, format, DEFAULT_WIDTH, FALSE, to_stream, stream, error);
}
