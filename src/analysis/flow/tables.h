/* What the flow area's tables share. */
#pragma once

#include "analysis/flow/figures.h"

#define HR_OPTION_LOOP "loop"

/* The columns that every table of times has. */
// clang-format off
#define HR_FLOW_MEMORY_COLUMNS \
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1}, \
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 0, HR_COLUMN_DETAIL}, \
    {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS}, \
    {"saturated_percent", N_("Saturated"), "%", HR_COLUMN_REAL, 0}, \
    {"resolution", N_("Note"), NULL, HR_COLUMN_TEXT}
// clang-format on

/* Their cells, for time that came in stretches of `length` nanoseconds. */
#define HR_FLOW_MEMORY_CELLS(focus, exposure, length)                                              \
    HR_EXPOSURE_CELLS(exposure),                                                                   \
        HR_REAL(100 * HR_SECOND * hr_exposure_saturated_seconds(exposure) / (exposure)->time),     \
        HR_TEXT(hr_flow_too_short(focus, exposure, length) ? _("too short") : NULL)

/* Adds the notices that such a table needs, hides its empty columns, and returns it. */
HrTable *hr_flow_table_finish(HrTable *table, const HrFlowFocus *focus);

HrTable *hr_phases_table(const HrQuery *query, GError **error);
HrTable *hr_iterations_table(const HrQuery *query, GError **error);

/* The time of a row of either. */
HrSelection *hr_phases_select(const HrQuery *query, const HrTable *table, gsize row);
