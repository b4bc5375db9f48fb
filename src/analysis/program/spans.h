/* Set operations on joined HrSpan arrays; see hr_spans_join(). */
#pragma once

#include "analysis/selection.h"

GArray *hr_spans_intersect(const GArray *a, const GArray *b);
GArray *hr_spans_subtract(const GArray *a, const GArray *b);

/* Their total length before `end`. */
guint64 hr_spans_length(const GArray *spans, guint64 end);

/* A copy of `selection` that keeps only those of its times that lie in `moments`. */
HrSelection *hr_selection_narrow(const HrSelection *selection, const GArray *moments);
