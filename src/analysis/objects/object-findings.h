/* Findings that name an object: contention, remote memory and shared cache lines. */
#pragma once

#include "analysis/area.h"

gboolean hr_objects_find(const HrQuery *query, GPtrArray *findings, GError **error);
