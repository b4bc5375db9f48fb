/* The order in which a table's rows are listed. */
#pragma once

#include "base/table.h"

#define HR_UNSORTED (-1)

typedef struct {
    int column; /* or HR_UNSORTED */
    gboolean rising;
} HrRowOrder;

/* The rows (guint) at the depth of row `first`, from there to the end of their group. Unknown
 * values come last in either direction. */
GArray *hr_table_siblings(const HrTable *table, guint first, HrRowOrder order);

gboolean hr_table_has_children(const HrTable *table, guint row);

/* Text by which a row is known again in the same table for another selection. */
char *hr_table_row_identity(const HrTable *table, guint row);
