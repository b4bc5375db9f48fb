/* The plots that set two runs, or a run and its estimate, side by side. */
#pragma once

#include "plot/plot.h"

extern const HrPlotKind hr_compare_plots[], hr_predict_plots[];
