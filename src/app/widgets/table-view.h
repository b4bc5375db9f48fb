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

/* `table` must live until the next call. */
void hr_table_view_show(HrTableView *view, const HrTable *table);

void hr_table_view_unpick(HrTableView *view);

/* Moves those of the named columns that are on show to the front, in that order. */
void hr_table_view_put_first(HrTableView *view, const char *const *names);
