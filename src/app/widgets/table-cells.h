/* What the cells of an HrTableStore's lines look like, and what pointing at one tells. */
#pragma once

#include "app/widgets/table-store.h"

/* A GtkTreeCellDataFunc for the columns of hr_columns_add(), whose data is the HrStyle. */
void hr_cell_describe(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                      GtkTreeIter *iter, gpointer style);

/* NULL if there is nothing to add. */
char *hr_cell_tooltip(HrTableStore *store, GtkTreeIter *iter, GtkTreeViewColumn *column);
