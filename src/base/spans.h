/* Spans of time, and sets of them. A set is a GArray of HrSpan that is "joined": in order, with
 * none empty and no two touching. */
#pragma once

#include "base/order.h"

typedef struct {
    guint64 from, to; /* from included, to excluded */
} HrSpan;

static inline GArray *hr_spans_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(HrSpan));
}

/* Adds a span, or lengthens the last if it ends where this one starts. */
void hr_spans_append(GArray *spans, HrSpan span);
/* Makes a set of any spans. */
void hr_spans_join(GArray *spans);

GArray *hr_spans_unite(const GArray *a, const GArray *b);
GArray *hr_spans_intersect(const GArray *a, const GArray *b);
GArray *hr_spans_subtract(const GArray *a, const GArray *b);
/* The parts that lie in a window. A NULL set is all time. */
GArray *hr_spans_within(const GArray *spans, HrSpan window);
/* The same parts one at a time. Start `next` at hr_spans_find() of the window's start. */
gboolean hr_spans_next_part(const GArray *spans, HrSpan window, guint *next, HrSpan *part);

/* The first span that ends after `time`, or their number. */
guint hr_spans_find(const GArray *spans, guint64 time);
/* Their total length before `end`. */
guint64 hr_spans_length(const GArray *spans, guint64 end);

/* The union of the n sets that `make` gives, each of which is freed. */
typedef GArray *(*HrSpansMaker)(guint index, gconstpointer data);
GArray *hr_spans_unite_all(guint n, HrSpansMaker make, gconstpointer data);
