/* The data behind the HTML report's interactive part, as JSON of a bounded size.
 * resources/report/data.js describes it. */
#pragma once

#include "plot/plot.h"

/* NULL if the selection holds no socket with memory traffic. */
char *hr_dashboard_json(const HrQuery *query, const HrStyle *style);
