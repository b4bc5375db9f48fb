/* The timeline's memory panels: graphs of bandwidth, latency and link traffic, and the heat map. */
#pragma once

#include "plot/memory/trend.h"
#include "plot/panel.h"
#include "plot/timeline.h"

/* Fills in all of a panel but its title, and takes a reference to the trend. `kind` is one of the
 * panels other than stress, and `top` the end of its axis. */
void hr_graph_panel(HrPanel *panel, HrMemoryPanels kind, HrTrend *trend, double top);

/* The trend's means and peak in the column at x. */
char *hr_describe_column(const HrTrend *trend, const HrAxis *time, double x);

/* The heat map: a row per socket or channel, in which a pixel shows the highest stress that it
 * covers; or the highest bandwidth, without curves. Fills in all of a lane but its title. `top` is
 * the bandwidth of a socket that gets the strongest colour. */
void hr_heat_lane(HrLane *lane, HrRun *run, HrRowKind kind, HrMemoryKind memory,
                  const HrSelection *selection, double top);
