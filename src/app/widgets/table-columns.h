/* The columns of a table in a tree view: their headings, their order and their widths. */
#pragma once

#include "base/table.h"

#include <gtk/gtk.h>

/* Appends one for a column of the table. Its one cell is an HrCostCell for a cost. */
GtkTreeViewColumn *hr_columns_add(GtkTreeView *view, const HrTable *table, guint number,
                                  GtkTreeCellDataFunc describe, gpointer data);

/* The number in the table, or -1 for a column that was not added so. */
int hr_column_number(GtkTreeViewColumn *column);

/* Measures a new table's cells, and decides which columns are the main ones. Those that `first`
 * names move to the front, and are the main ones up to any "". If it is NULL, they are all up to
 * the cost or the first figure. */
void hr_columns_arrange(GtkTreeView *view, const HrTable *table, const char *const *first);

/* Shortens text only as far as it takes to keep the main columns within that width, and the others'
 * text too if the whole table then fits. A column that the user has resized is left alone. */
void hr_columns_fit(GtkTreeView *view, int width);

/* Whether the column is narrower than its longest text. */
gboolean hr_column_is_cut(GtkTreeViewColumn *column);
