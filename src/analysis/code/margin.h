/* A source file that a run names: where it is, and the figures that go beside its lines. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/scope/meter.h"

typedef struct {
    /* No moment is on two lines. A line that only has details has no time. */
    HrExposure exposure;
    double share;     /* of the selected threads' time, from 0 to 1 */
    double stress;    /* NAN if unknown */
    GString *details; /* a line of text on each thing */
} HrMarginNote;

/* HrMarginNote by line number (GUINT_TO_POINTER), for `file` as the trace names it. Empty for a
 * recording without a program. */
GHashTable *hr_margin_notes(const HrQuery *query, const char *file, GError **error);

/* The path of `file`: under the option `sources` (a folder), else where the trace says it is, else
 * near the trace. Among files of that name, the one whose folders agree most with the trace's is
 * taken. Fails with HR_ERROR_MISSING if there is none. */
char *hr_source_find(const HrQuery *query, const char *file, GError **error);
