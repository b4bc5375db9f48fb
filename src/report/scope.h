/* What a report covers, in words. */
#pragma once

#include "analysis/query.h"

/* Sentences on synthetic data, the platforms, the second run and the selection. */
GPtrArray *hr_scope_sentences(const HrQuery *query);
