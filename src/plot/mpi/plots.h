/* The communication matrix. */
#pragma once

#include "plot/plot.h"

extern const HrPlotKind hr_mpi_plots[];
