/* A table cell that draws a bar behind its figure. */
#pragma once

#include <gtk/gtk.h>

#define HR_TYPE_COST_CELL (hr_cost_cell_get_type())
G_DECLARE_FINAL_TYPE(HrCostCell, hr_cost_cell, HR, COST_CELL, GtkCellRendererText)

/* `share` of the cell's width, from 0 to 1. */
void hr_cost_cell_set(HrCostCell *cell, double share, GdkRGBA colour);
