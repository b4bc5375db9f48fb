/* The timeline's graphs of bandwidth, latency and link traffic. */
#pragma once

#include "plot/memory/trend.h"
#include "plot/panel.h"

/* Fills in all of a panel but its title, and takes a reference to the trend. `kind` is one of the
 * panels other than stress, and `top` the end of its axis. */
void hr_graph_panel(HrPanel *panel, HrMemoryPanels kind, HrTrend *trend, double top);

/* The trend's means and peak in the column at x. */
char *hr_describe_column(const HrTrend *trend, const HrAxis *time, double x);
