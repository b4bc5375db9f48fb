/* What a picture of a flow graph says: its boxes, links and frames with their words and figures. */
#pragma once

#include "analysis/flow/figures.h"
#include "analysis/query/query.h"
#include "plot/flow/folding.h"
#include "plot/style.h"

#define HR_OPTION_FLOW_COLOUR "flow-colour"

/* Only `figures` and `tally` depend on the selection. */
typedef struct {
    char *title; /* NULL for a link, whose detail is NULL too if it is too short to be labelled */
    char *detail;
    char *figures;
    HrFlowTally tally;
} HrCaption;

typedef struct {
    HrFlowFocus *focus;
    HrFlowFigures *figures;
    HrFolding *folding;
    HrCaption *boxes, *links;
    HrCaption *frames; /* by loop; set for the unfolded ones */
    gboolean by_stress;
    double longest; /* the time of the longest box or link */
} HrDiagram;

/* `unfold` is used if the query lacks that option. The query must outlive the diagram. */
HrDiagram *hr_diagram_new(const HrQuery *query, const char *unfold, GError **error);
void hr_diagram_free(HrDiagram *diagram);

HrColour hr_diagram_colour(const HrDiagram *diagram, const HrStyle *style,
                           const HrFlowTally *tally);

/* How thick a link is, in points. */
double hr_diagram_thickness(const HrDiagram *diagram, const HrFlowTally *tally);

/* Whose graph it is. */
char *hr_diagram_heading(const HrDiagram *diagram);

/* All that is known, on several lines. */
char *hr_diagram_describe_box(const HrDiagram *diagram, guint32 box);
char *hr_diagram_describe_link(const HrDiagram *diagram, guint32 link);
char *hr_diagram_describe_loop(const HrDiagram *diagram, guint32 loop);

/* Where the code along a link starts, or NULL. */
const HrPlace *hr_diagram_link_place(const HrDiagram *diagram, guint32 link);

/* The graph in Graphviz's DOT language, all unfolded unless the query says otherwise. */
GBytes *hr_flow_dot(const HrQuery *query, const HrStyle *style, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrDiagram, hr_diagram_free)
