/* The plots of the memory counters. */
#pragma once

#include "plot/plot.h"

extern const HrPlotKind hr_curves_plot, hr_timeline_plot, hr_histogram_plot, hr_strip_plot;
