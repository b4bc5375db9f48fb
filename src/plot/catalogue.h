/* Which plots go with which area's tables. See plot.h for the list of all plots. */
#pragma once

#include "analysis/area.h"
#include "plot/plot.h"

/* The translated heading of an area's tables and plots, or NULL if it has none of its own. */
const char *hr_area_title(const HrArea *area);

/* Whether it has something to show only when asked to, and then comes first. */
gboolean hr_area_leads(const HrArea *area);

const HrArea *hr_plot_kind_area(const HrPlotKind *kind);
