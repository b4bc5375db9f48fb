/* What the curve plot shows. */
#pragma once

#include "plot/axis.h"
#include "plot/memory/parties.h"
#include "plot/memory/windows.h"

/* One set of axes: all rows of a memory, or one row of a grid. */
typedef struct {
    GPtrArray *rows;
    const HrCurveModel *model;
    double top_bandwidth, top_latency;
    HrMarks marks;
    guint ends[HR_N_CATEGORIES]; /* of each party's dots */
    guint n_own;                 /* of the rows, which come first: those of the query's own run */
    const HrCurveModel *other;   /* the second run's curves, where they are shown and differ */
} HrFacet;

typedef struct {
    const HrQuery *query;
    GArray *spans;
    HrParties *parties;
    HrWindows windows;
    gboolean grid, per_channel;
    GArray *facets; /* HrFacet */
    guint n_rows;   /* that are selected; a grid may have room for fewer */
} HrCurves;

gpointer hr_curves_prepare(const HrQuery *query, GError **error);
void hr_curves_free(gpointer curves);

extern const HrPlotKind hr_curves_plot;
