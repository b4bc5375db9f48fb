/* The time budget as stacked columns along a time axis. */
#pragma once

#include "analysis/budget/history.h"
#include "plot/axis.h"

/* Computing is at the bottom, so its height is the share of the threads that compute. */
void hr_draw_budget_columns(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *axis,
                            const HrHistory *history);

/* The time of the column at x, and its largest shares, on two lines. */
char *hr_describe_budget_column(const HrHistory *history, const HrAxis *axis, double x);
