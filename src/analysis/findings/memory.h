/* The findings that come from the memory counters. */
#pragma once

#include "analysis/query/finding.h"
#include "analysis/query/query.h"

/* Appends `bandwidth-saturation` and `core-limit`, if they are found, and says in `notices` how
 * code was placed. */
gboolean hr_find_saturation(const HrQuery *query, GPtrArray *findings, HrNotices *notices,
                            GError **error);

/* Appends `socket-imbalance` and `channel-imbalance`, if they are found, and says in `notices`
 * which channels seem to be empty. */
void hr_find_imbalances(const HrQuery *query, GPtrArray *findings, HrNotices *notices);
