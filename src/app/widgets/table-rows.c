/* Sorts sibling rows by a column, and gives each row an identity that outlasts a rebuild. */
#include "app/widgets/table-rows.h"

typedef struct {
    const HrTable *table;
    HrRowOrder order;
} Sorting;

static int compare_cells(HrColumnType type, HrCell a, HrCell b)
{
    if (type == HR_COLUMN_TEXT)
        return strverscmp(a.text, b.text);
    if (type == HR_COLUMN_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    return (a.real > b.real) - (a.real < b.real);
}

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const Sorting *sorting = data;
    const HrTable *table = sorting->table;
    guint a = *(const guint *)first, b = *(const guint *)second, column = sorting->order.column;

    gboolean known_a = hr_table_is_known(table, a, column);
    gboolean known_b = hr_table_is_known(table, b, column);
    if (!known_a || !known_b)
        return known_b - known_a;
    int sign = compare_cells(table->columns[column].type, hr_table_cell(table, a, column),
                             hr_table_cell(table, b, column));
    return sorting->order.rising ? sign : -sign;
}

GArray *hr_table_siblings(const HrTable *table, guint first, HrRowOrder order)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
    guint level = hr_table_info(table, first)->depth;
    for (guint row = first; row < table->n_rows; row++) {
        guint depth = hr_table_info(table, row)->depth;
        if (depth < level)
            break;
        if (depth == level)
            g_array_append_val(rows, row);
    }
    if (order.column != HR_UNSORTED)
        g_array_sort_with_data(rows, compare_rows, &(Sorting){table, order});
    return rows;
}

gboolean hr_table_has_children(const HrTable *table, guint row)
{
    return row + 1 < table->n_rows &&
           hr_table_info(table, row + 1)->depth > hr_table_info(table, row)->depth;
}

char *hr_table_row_identity(const HrTable *table, guint row)
{
    const HrRowInfo *info = hr_table_info(table, row);
    g_autofree char *name = hr_table_display(table, row, 0);
    return g_strdup_printf("%u/%" G_GUINT64_FORMAT "/%s", info->depth, info->key, name);
}
