/* Writes rows as they are shown, for a spreadsheet to paste. */
#include "app/widgets/table-copy.h"

#include "report/text.h"

static GString *copy_headings(const HrTable *table, const GArray *columns)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < columns->len; i++) {
        g_autofree char *heading =
            hr_column_heading(&table->columns[g_array_index(columns, guint, i)]);
        g_string_append_printf(out, "%s%c", heading, i + 1 < columns->len ? '\t' : '\n');
    }
    return out;
}

/* Text is written as for CSV, so that a spreadsheet takes none of it for a formula. */
static void copy_row(const HrTable *table, guint row, const GArray *columns, GString *out)
{
    for (guint i = 0; i < columns->len; i++) {
        guint column = g_array_index(columns, guint, i);
        g_autofree char *shown = hr_table_display(table, row, column);
        g_autofree char *text = g_strdup_printf(
            "%*s%s", i == 0 ? 2 * (int)hr_table_info(table, row)->depth : 0, "", shown);
        if (hr_table_is_known(table, row, column) && table->columns[column].type == HR_COLUMN_TEXT)
            hr_append_csv(out, text);
        else if (hr_table_is_known(table, row, column))
            g_string_append(out, shown);
        g_string_append_c(out, i + 1 < columns->len ? '\t' : '\n');
    }
}

static void copy_group(const HrTable *table, guint first, const GArray *columns, HrRowOrder order,
                       GString *out)
{
    g_autoptr(GArray) rows = hr_table_siblings(table, first, order);
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i);
        copy_row(table, row, columns, out);
        if (hr_table_has_children(table, row))
            copy_group(table, row + 1, columns, order, out);
    }
}

char *hr_table_copy_all(const HrTable *table, const GArray *columns, HrRowOrder order)
{
    GString *out = copy_headings(table, columns);
    copy_group(table, 0, columns, order, out);
    return g_string_free(out, FALSE);
}

char *hr_table_copy_row(const HrTable *table, const GArray *columns, guint row)
{
    GString *out = copy_headings(table, columns);
    copy_row(table, row, columns, out);
    return g_string_free(out, FALSE);
}
