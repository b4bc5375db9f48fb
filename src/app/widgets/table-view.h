/* An HrTable as a sortable tree view. The order, the open groups, the picked row and the scrolling
 * outlast a new table.
 *
 * Signals:
 *   "picked" (guint row)   the user moved to a row
 *   "dropped" ()           or let go of it
 *   "opened" (guint row)   or activated one that has a place in the source */
#pragma once

#include "base/table.h"
#include "plot/style.h"

#include <gtk/gtk.h>

#define HR_TYPE_TABLE_VIEW (hr_table_view_get_type())
G_DECLARE_FINAL_TYPE(HrTableView, hr_table_view, HR, TABLE_VIEW, GtkTreeView)

/* `style` must outlive the view. */
GtkWidget *hr_table_view_new(const HrStyle *style);

/* `table` must live until the next call. `first` is as for hr_columns_arrange(). */
void hr_table_view_show(HrTableView *view, const HrTable *table, const char *const *first);

void hr_table_view_unpick(HrTableView *view);

/* Highlights the first listed row with a cell of that text, or with NULL none. That is no pick, and
 * it yields to one. Returns the row, or -1. */
int hr_table_view_mark(HrTableView *view, const char *text);

/* Lists only the rows that hold that text, with those above and below them; all for "". */
void hr_table_view_search(HrTableView *view, const char *text);

/* Puts the rows that are found on the clipboard, in their order and with the columns on show. */
void hr_table_view_copy(HrTableView *view);
