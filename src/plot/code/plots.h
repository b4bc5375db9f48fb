/* What each rank was doing over time. */
#pragma once

#include "plot/timeline.h"

extern const HrPlotKind hr_code_plots[];

/* Adds a row for each selected thread, if the recording says what the program did. The query must
 * outlive the timeline. */
gboolean hr_timeline_add_ranks(HrTimeline *timeline, const HrQuery *query, GError **error);
