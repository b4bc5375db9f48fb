/* The figures that go beside the lines of a source file. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/scope/meter.h"

typedef struct {
    /* No moment is on two lines. A line that only has details has no time. */
    HrExposure exposure;
    double share;     /* of the selected threads' time, from 0 to 1 */
    double stress;    /* NAN if unknown */
    gboolean rough;   /* the figures rest on too few samples */
    GString *details; /* a line of text on each thing */
} HrMarginNote;

/* HrMarginNote by line number (GUINT_TO_POINTER), for `file` as the trace names it. Empty for a
 * recording without a program. */
GHashTable *hr_margin_notes(const HrQuery *query, const char *file, GError **error);
