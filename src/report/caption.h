/* What a report covers, in words. */
#pragma once

#include "analysis/query/query.h"

/* Sentences on synthetic data, the platforms, the second run and the selection. */
GPtrArray *hr_caption_sentences(const HrQuery *query);
