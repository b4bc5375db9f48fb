/* The budget over the whole run's time, in equal steps that are finer than a screen's pixels. */
#pragma once

#include "analysis/budget/pieces.h"

typedef struct HrHistory HrHistory;

/* Of the query's ranks, whatever time it selects. The run must have HR_NEED_COMPUTING, and keeps
 * the latest. */
HrHistory *hr_history_get(const HrQuery *query, GError **error);
void hr_history_unref(HrHistory *history);

/* Each category's share of the threads' time in from..to; all 0 if there are no threads. */
void hr_history_shares(const HrHistory *history, double from, double to, double shares[HR_N_SPENT]);
