/* What the load on memory costs: the time that the model gains if latency never rose above that of
 * idle memory. */
#pragma once

#include "analysis/memory/series-set.h"
#include "analysis/query/finding.h"
#include "base/table.h"

/* Makes the cost to a socket's ranks the finding's time at stake, and adds a sentence with its
 * range. The finding stays as it is without such ranks, their core counters, or a platform's core.
 */
void hr_cost_put_at_stake(const HrQuery *query, const HrRow *socket, HrFinding *finding);

/* The table `memory-cost`. */
HrTable *hr_cost_table(const HrQuery *query, GError **error);
