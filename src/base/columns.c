#include "base/columns.h"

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
