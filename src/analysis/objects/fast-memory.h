/* Which objects to put in a fast memory of a given size. */
#pragma once

#include "analysis/area.h"

HrTable *hr_fast_memory_table(const HrQuery *query, GError **error);
