/* The heat map: a row per socket or channel, in which a pixel shows the highest stress that it
 * covers; or the highest bandwidth, without curves. */
#pragma once

#include "plot/timeline.h"

/* Fills in all of a lane but its title. `top` is the bandwidth of a socket that gets the strongest
 * colour. */
void hr_heat_lane(HrLane *lane, HrRun *run, HrRowKind kind, HrMemoryKind memory,
                  const HrSelection *selection, double top);
