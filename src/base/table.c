/* Stores a table's cells, and formats, sorts and hides them. */
#include "base/table.h"

#include "base/shortlist.h"
#include "base/units.h"

#define DRAINED_AT 4096 /* rows */

static void info_clear(gpointer data)
{
    g_free(((HrRowInfo *)data)->reasons);
}

HrTable *hr_table_new(const char *title, const HrColumn *columns, guint n_columns)
{
    HrTable *table = g_new0(HrTable, 1);
    table->title = g_strdup(title);
    table->columns = g_memdup2(columns, n_columns * sizeof *columns);
    table->n_columns = n_columns;
    table->notices = hr_notices_new();
    table->infos = g_array_new(FALSE, TRUE, sizeof(HrRowInfo));
    g_array_set_clear_func(table->infos, info_clear);
    table->strings = g_string_chunk_new(4096);
    return table;
}

void hr_table_free(HrTable *table)
{
    g_free(table->title);
    g_free(table->columns);
    g_free(table->cells);
    g_ptr_array_unref(table->notices);
    g_array_unref(table->infos);
    g_string_chunk_free(table->strings);
    g_free(table);
}

const char *hr_table_intern(HrTable *table, const char *text)
{
    return text ? g_string_chunk_insert_const(table->strings, text) : NULL;
}

gsize hr_table_append_cells(HrTable *table, const HrCell *cells, guint n_cells)
{
    g_assert(n_cells == table->n_columns);

    if (table->n_rows == table->capacity) {
        table->capacity = MAX(16, table->capacity * 2);
        table->cells = g_renew(HrCell, table->cells, table->capacity * n_cells);
    }
    HrCell *row = &table->cells[table->n_rows * n_cells];
    for (guint i = 0; i < n_cells; i++)
        row[i] = table->columns[i].type == HR_COLUMN_TEXT
                     ? HR_TEXT(hr_table_intern(table, cells[i].text))
                     : cells[i];
    return table->n_rows++;
}

int hr_table_column(const HrTable *table, const char *name)
{
    for (guint i = 0; i < table->n_columns; i++)
        if (g_str_equal(table->columns[i].name, name))
            return i;
    return -1;
}

static double cell_number(const HrTable *table, gsize row, guint column)
{
    HrCell cell = hr_table_cell(table, row, column);
    if (table->columns[column].type == HR_COLUMN_REAL)
        return cell.real;
    return cell.integer == HR_NO_INTEGER ? NAN : (double)cell.integer;
}

gboolean hr_table_is_known(const HrTable *table, gsize row, guint column)
{
    if (table->columns[column].type == HR_COLUMN_TEXT)
        return hr_table_cell(table, row, column).text != NULL;
    return isfinite(cell_number(table, row, column));
}

double hr_table_number(const HrTable *table, gsize row, const char *column)
{
    int index = hr_table_column(table, column);
    g_return_val_if_fail(index >= 0 && table->columns[index].type != HR_COLUMN_TEXT, NAN);
    return cell_number(table, row, index);
}

const char *hr_table_text(const HrTable *table, gsize row, const char *column)
{
    int index = hr_table_column(table, column);
    g_return_val_if_fail(index >= 0 && table->columns[index].type == HR_COLUMN_TEXT, NULL);
    return hr_table_cell(table, row, index).text;
}

char *hr_table_display(const HrTable *table, gsize row, guint column)
{
    HrCell cell = hr_table_cell(table, row, column);
    if (!hr_table_is_known(table, row, column))
        return g_strdup("–");
    if (table->columns[column].type == HR_COLUMN_TEXT)
        return g_strdup(cell.text);
    if (table->columns[column].type == HR_COLUMN_INTEGER)
        return g_strdup_printf("%" G_GINT64_FORMAT, cell.integer);

    /* What rounds to zero has no sign. */
    int decimals =
        hr_decimals(cell.real, table->columns[column].unit, table->columns[column].decimals);
    return g_strdup_printf("%.*f", decimals,
                           fabs(cell.real) * pow(10, decimals) < 0.5 ? 0 : cell.real);
}

char *hr_column_heading(const HrColumn *column)
{
    return column->unit ? g_strdup_printf("%s (%s)", _(column->title), column->unit)
                        : g_strdup(_(column->title));
}

const HrRowInfo *hr_table_info(const HrTable *table, gsize row)
{
    static const HrRowInfo none;
    return row < table->infos->len ? &g_array_index(table->infos, HrRowInfo, row) : &none;
}

HrRowInfo *hr_table_edit_info(HrTable *table, gsize row)
{
    if (row >= table->infos->len)
        g_array_set_size(table->infos, row + 1);
    return &g_array_index(table->infos, HrRowInfo, row);
}

void hr_table_highlight(HrTable *table, gsize row, const char *column, const char *reason)
{
    int index = hr_table_column(table, column);
    g_return_if_fail(index >= 0);

    HrRowInfo *info = hr_table_edit_info(table, row);
    if (!info->reasons)
        info->reasons = g_new0(const char *, table->n_columns);
    info->reasons[index] = hr_table_intern(table, reason);
}

const char *hr_table_reason(const HrTable *table, gsize row, guint column)
{
    const HrRowInfo *info = hr_table_info(table, row);
    return info->reasons ? info->reasons[column] : NULL;
}

double hr_table_shade(const HrTable *table, gsize row, guint column)
{
    HrColumnFlags flags = table->columns[column].flags;
    if (!(flags & (HR_COLUMN_STRESS | HR_COLUMN_EFFECT)) || !hr_table_is_known(table, row, column))
        return NAN;
    return flags & HR_COLUMN_STRESS ? hr_table_cell(table, row, column).real
                                    : hr_table_info(table, row)->worse;
}

typedef struct {
    guint64 rank;
    gsize row;
} Ranked;

static void swap_rows(HrTable *table, gsize a, gsize b)
{
    HrCell *x = &table->cells[a * table->n_columns], *y = &table->cells[b * table->n_columns];
    for (guint i = 0; i < table->n_columns; i++) {
        HrCell cell = x[i];
        x[i] = y[i];
        y[i] = cell;
    }
    if (table->infos->len > 0) {
        HrRowInfo info = *hr_table_edit_info(table, a);
        *hr_table_edit_info(table, a) = *hr_table_edit_info(table, b);
        *hr_table_edit_info(table, b) = info;
    }
}

void hr_table_sort(HrTable *table, const char *column)
{
    int index = hr_table_column(table, column);
    g_return_if_fail(index >= 0 && table->columns[index].type != HR_COLUMN_TEXT);
    g_auto(HrShortlist) list = hr_shortlist_new(sizeof(Ranked), 0);
    for (gsize row = 0; row < table->n_rows; row++)
        hr_shortlist_offer(&list, cell_number(table, row, index), &(Ranked){.row = row});
    hr_shortlist_close(&list);
    Ranked *order = (Ranked *)(gpointer)list.items->data;

    /* The rows move in place, round each cycle of that order. */
    if (table->infos->len > 0)
        g_array_set_size(table->infos, table->n_rows);
    for (gsize start = 0; start < table->n_rows; start++) {
        for (gsize at = start, from; (from = order[at].row) != at; at = from) {
            order[at].row = at;
            if (from == start)
                break;
            swap_rows(table, at, from);
        }
    }
}

void hr_table_hide_if(HrTable *table, const char *column, gboolean hidden)
{
    table->columns[hr_table_column(table, column)].flags |= hidden ? HR_COLUMN_DETAIL : 0;
}

void hr_table_hide_unknown(HrTable *table)
{
    for (guint column = 0; column < table->n_columns && table->n_rows > 0; column++) {
        gsize row = 0;
        while (row < table->n_rows && !hr_table_is_known(table, row, column))
            row++;
        if (row == table->n_rows)
            table->columns[column].flags |= HR_COLUMN_DETAIL;
    }
}

void hr_table_set_source(HrTable *table, gsize row, const char *file, guint line)
{
    if (file) {
        hr_table_edit_info(table, row)->file = hr_table_intern(table, file);
        hr_table_edit_info(table, row)->line = line;
    }
}

void hr_table_drain(HrTable *table, HrDrain *drain)
{
    if (!drain || table->n_rows < DRAINED_AT)
        return;
    drain->take(drain, table);
    table->n_drained += table->n_rows;
    table->n_rows = 0;
    g_array_set_size(table->infos, 0);
}

void hr_table_truncate(HrTable *table, gsize n_rows)
{
    table->n_omitted += table->n_rows - MIN(table->n_rows, n_rows);
    table->n_rows = MIN(table->n_rows, n_rows);
    g_array_set_size(table->infos, MIN(table->infos->len, n_rows));
}
