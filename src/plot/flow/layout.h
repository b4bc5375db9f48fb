/* Where a diagram's parts go, as Graphviz's dot decides. Units are those of hr_flow_style(), with
 * the origin at the top left. */
#pragma once

#include "plot/flow/diagram.h"
#include "plot/viewport.h"

#include <json-glib/json-glib.h>

#define HR_FLOW_FONT 12.0
#define HR_FLOW_LINE 16.0   /* from one line of text to the next */
#define HR_FLOW_INSET 16.0  /* of a box's text, which leaves room for its stripe of colour */
#define HR_FLOW_BUTTON 16.0 /* the side of a folding button */

/* Larger pictures take too long to lay out, and nobody could read them. */
#define HR_FLOW_MAX_BOXES 1000
#define HR_FLOW_MAX_BRANCHES 300 /* links beyond one for each box */

typedef struct {
    double x, y;
} HrFlowPoint;

typedef struct {
    guint n_points; /* a start, then three for each Bézier curve */
    HrFlowPoint *points;
    HrFlowPoint tip; /* of the arrow, which goes on from the last point */
    HrRect label;
} HrRoute;

typedef struct {
    double width, height;
    HrRect *boxes;
    HrRect *frames;  /* by loop */
    HrRoute *routes; /* by link */
    guint n_routes;
    GError *failure; /* private */
} HrFlowLayout;

/* The style at the layout's font size. */
HrStyle hr_flow_style(const HrStyle *style);

/* A new reference. The run keeps the latest of each group, so that a new selection moves nothing.
 * Fails with HR_ERROR_LIMIT, or with HR_ERROR_MISSING where dot is not installed. */
HrFlowLayout *hr_flow_layout(const HrDiagram *diagram, GError **error);
void hr_flow_layout_unref(HrFlowLayout *layout);

/* Running Graphviz's dot. It is a process of its own, because on some tangled graphs it crashes or
 * never ends. Lays out a graph in the DOT language, and returns it as dot's "json0" format has it,
 * with y growing downwards. Fails with HR_ERROR_MISSING where dot is not installed, and with
 * HR_ERROR_LIMIT where it gives no layout. */
JsonObject *hr_graphviz_run(const char *graph, GCancellable *cancellable, GError **error);
