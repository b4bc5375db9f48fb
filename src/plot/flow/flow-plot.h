/* The event flow graph as a plot. */
#pragma once

#include "plot/plot.h"

extern const HrPlotKind hr_flow_plots[];
