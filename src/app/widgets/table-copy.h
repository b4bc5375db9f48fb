/* A table as the text that goes on the clipboard: headings and rows, with tabs between the cells.
 */
#pragma once

#include "app/widgets/table-rows.h"

/* `columns` are guint. */
char *hr_table_copy_all(const HrTable *table, const GArray *columns, HrRowOrder order);
char *hr_table_copy_row(const HrTable *table, const GArray *columns, guint row);
