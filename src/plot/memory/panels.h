/* The timeline's memory panels: graphs of bandwidth, latency and link traffic, and the heat map. */
#pragma once

#include "plot/memory/parties.h"
#include "plot/memory/trend.h"
#include "plot/panel.h"
#include "plot/timeline.h"

/* Fills in all of a panel but its title, and takes a reference to the trend. `kind` is one of the
 * panels other than stress, and `top` the end of its axis. */
void hr_graph_panel(HrPanel *panel, HrPanels kind, HrTrend *trend, double top);

/* The same with one line for each party, of its sockets' mean. FALSE if none has that memory. */
gboolean hr_party_panel(HrPanel *panel, HrPanels kind, const HrParties *parties,
                        HrMemoryKind memory, double top);

/* The trend's means and peak in the column at x. */
char *hr_describe_column(const HrTrend *trend, const HrAxis *time, double x);

/* The heat map: a row per socket or channel, in which a pixel shows the highest stress that it
 * covers; or the highest bandwidth, without curves. Fills in all of a lane but its title. `top` is
 * at least the highest bandwidth of a socket. */
void hr_heat_lane(HrLane *lane, const HrQuery *query, HrRun *run, HrMemoryKind memory, double top);
