/* The selected ranks' selected calls, as an .efg file and as plain text. */
#pragma once

#include "analysis/query/query.h"
#include "base/table.h"

GBytes *hr_flow_efg(const HrQuery *query, GError **error);

/* The size of that file beside that of the text which replaying it prints, plain and gzipped. */
HrTable *hr_flow_sizes(const HrQuery *query, GBytes *efg, GError **error);
