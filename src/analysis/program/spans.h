/* Set operations on joined HrSpan arrays (see hr_spans_join), and the selections made of them. */
#pragma once

#include "analysis/selection.h"

GArray *hr_spans_intersect(const GArray *a, const GArray *b);
GArray *hr_spans_subtract(const GArray *a, const GArray *b);

/* Their total length before `end`. */
guint64 hr_spans_length(const GArray *spans, guint64 end);

/* Adds a span, or lengthens the last if it ends where this one starts. */
void hr_spans_append(GArray *spans, HrSpan span);

/* A copy of `selection` with other moments, which it takes. */
HrSelection *hr_selection_at(const HrSelection *selection, GArray *moments);

/* A copy of `selection` that keeps only those of its times that lie in `moments`. */
HrSelection *hr_selection_narrow(const HrSelection *selection, const GArray *moments);

/* A copy of the selection with just those ranks; one rank may be given twice. */
HrSelection *hr_selection_of_ranks(const HrSelection *selection, guint first, guint second);

/* A copy of the selection with just one node and, unless it is HR_WHOLE, one socket. */
HrSelection *hr_selection_of_memory(const HrSelection *selection, guint node, int socket);
