/* The timeline's graphs of bandwidth, latency and link traffic. */
#pragma once

#include "plot/memory/track.h"
#include "plot/panel.h"

/* Fills in all of a panel but its title, and takes a reference to the track. `kind` is one of the
 * panels other than stress, and `top` the end of its axis. */
void hr_graph_panel(HrPanel *panel, HrMemoryPanels kind, HrTrack *track, double top);

/* The track's means and peak in the column at x. */
char *hr_describe_column(const HrTrack *track, const HrAxis *time, double x);
