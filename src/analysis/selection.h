/* The part of a run that a table or plot covers. */
#pragma once

#include "base/common.h"

typedef struct {
    guint64 from, to; /* from included, to excluded */
} HrSpan;

/* The arrays are shared between copies and never changed; NULL means all. */
typedef struct {
    guint64 from, to;
    GArray *moments; /* HrSpan, in order and apart: only these times within from..to */
    GArray *nodes;   /* guint, rising */
    GArray *sockets; /* guint, rising: socket numbers, on every selected node */
    GArray *ranks;   /* guint, rising: indices into HrTrace.tasks */
} HrSelection;

/* Everything. */
HrSelection *hr_selection_new(void);
HrSelection *hr_selection_copy(const HrSelection *selection);
void hr_selection_free(HrSelection *selection);

gboolean hr_selection_is_all(const HrSelection *selection);

/* Whether one of a selection's sets holds that number. */
gboolean hr_selection_has(const GArray *set, guint number);

/* Reads "0,2,4-7" into such a set. */
GArray *hr_selection_parse_set(const char *text, GError **error);

/* The selected times as HrSpan, in order and apart, none empty. */
GArray *hr_selection_spans(const HrSelection *selection);

/* Sorts HrSpan and joins those that touch, which makes them fit for `moments`. */
void hr_spans_join(GArray *spans);

/* The times in either of two lists of joined spans, joined. */
GArray *hr_spans_unite(const GArray *a, const GArray *b);

/* The first of the joined spans that ends after `time`, or their number. */
guint hr_spans_find(const GArray *spans, guint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSelection, hr_selection_free)
