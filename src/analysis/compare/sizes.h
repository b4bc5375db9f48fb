/* How large the problem behind each kind of finding is, in a run that reports it or not. Sizes are
 * shares or rates, so they compare between runs of any length. */
#pragma once

#include "analysis/compare/summary.h"

/* What a kind's size is, or NULL for a kind that has none. */
const HrFigureKind *hr_size_kind(const char *finding);

/* Sets the `amount` of each reported finding, and adds an entry for each other kind that the run
 * could show. The portion must have its query, and its budget if it has any. */
gboolean hr_sizes_measure(const HrPortionSummary *portion, GArray *findings, GError **error);
