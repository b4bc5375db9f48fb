/* Writes a diagram as DOT text, with its figures as attributes. */
#include "plot/flow/diagram.h"

typedef struct {
    const HrDiagram *diagram;
    const HrStyle *style;
    GString *text;
} Dot;

/* Graphviz reads backslash escapes and HTML entities even in plain labels. */
static void append_escaped(GString *text, const char *label)
{
    for (; *label; label++) {
        if (*label == '"' || *label == '\\')
            g_string_append_c(text, '\\');
        g_string_append_c(text, g_ascii_iscntrl(*label) ? ' ' : *label);
        if (*label == '&')
            g_string_append(text, "amp;");
    }
}

static void append_label(GString *text, const HrCaption *caption)
{
    const char *lines[] = {caption->title, caption->detail, caption->figures};
    const char *separator = "";
    g_string_append(text, "label=\"");
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (lines[i] && *lines[i]) {
            append_escaped(g_string_append(text, separator), lines[i]);
            separator = "\\n";
        }
    }
    g_string_append_c(text, '"');
}

static void append_colour(GString *text, const char *attribute, HrColour colour)
{
    g_string_append_printf(text, ", %s=\"#%06x\"", attribute, hr_colour_pixel(colour) & 0xffffff);
}

/* Ends a node or an edge with its figures, for scripts. */
static void append_figures(const Dot *dot, const HrFlowTally *tally)
{
    double ranks = dot->diagram->focus->ranks->len;
    double stress = hr_exposure_mean(&tally->exposure, HR_METRIC_STRESS);
    g_string_append_printf(dot->text, ", count=\"%.10g\", seconds=\"%.9f\"", tally->count / ranks,
                           tally->exposure.time / ranks / HR_SECOND);
    if (!isnan(stress))
        g_string_append_printf(dot->text, ", stress=\"%.3f\"", stress);
    g_string_append(dot->text, "];\n");
}

static void append_box(const Dot *dot, guint32 box, int indent)
{
    const HrCaption *caption = &dot->diagram->boxes[box];
    HrColour fill = hr_diagram_colour(dot->diagram, dot->style, &caption->tally);
    g_string_append_printf(dot->text, "%*sn%u [", indent, "", box);
    append_label(dot->text, caption);
    append_colour(dot->text, "fillcolor", fill);
    append_colour(dot->text, "fontcolor", hr_colour_ink(fill));
    append_figures(dot, &caption->tally);
}

/* `boxes` holds a list of box numbers for each loop. */
static void append_loop(const Dot *dot, GSList *const *boxes, guint32 id)
{
    const HrNest *nest = dot->diagram->focus->group->nest;
    const HrLoop *loop = hr_nest_loop(nest, id);
    int indent = 2 * ((int)loop->depth + 1);
    for (const GSList *box = boxes[id]; box; box = box->next)
        append_box(dot, GPOINTER_TO_UINT(box->data), indent);

    for (guint32 inner = id + 1; inner < loop->end; inner = hr_nest_loop(nest, inner)->end) {
        if (!dot->diagram->folding->open[inner])
            continue;
        g_string_append_printf(dot->text, "%*ssubgraph cluster_%u {\n%*s", indent, "", inner,
                               indent + 2, "");
        append_label(dot->text, &dot->diagram->frames[inner]);
        g_string_append(dot->text, ";\n");
        append_loop(dot, boxes, inner);
        g_string_append_printf(dot->text, "%*s}\n", indent, "");
    }
}

static void append_boxes(const Dot *dot)
{
    const HrFolding *folding = dot->diagram->folding;
    guint n_loops = folding->group->nest->loops->len;
    g_autofree GSList **boxes = g_new0(GSList *, n_loops);
    for (guint i = folding->boxes->len; i-- > 0;) {
        GSList **list = &boxes[hr_folding_box(folding, i)->parent];
        *list = g_slist_prepend(*list, GUINT_TO_POINTER(i));
    }
    append_loop(dot, boxes, 0);
    for (guint i = 0; i < n_loops; i++)
        g_slist_free(boxes[i]);
}

static void append_link(const Dot *dot, guint32 id)
{
    const HrLink *link = hr_folding_link(dot->diagram->folding, id);
    const HrCaption *caption = &dot->diagram->links[id];
    g_string_append_printf(dot->text, "  n%u -> n%u [", link->from, link->to);
    append_label(dot->text, caption);
    g_string_append_printf(dot->text, ", penwidth=%.1f",
                           hr_diagram_thickness(dot->diagram, &caption->tally));
    if (caption->detail)
        append_colour(dot->text, "color",
                      hr_diagram_colour(dot->diagram, dot->style, &caption->tally));
    append_figures(dot, &caption->tally);
}

GBytes *hr_flow_dot(const HrQuery *query, const HrStyle *style, GError **error)
{
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "all", error);
    if (!diagram)
        return NULL;

    const HrInput *input = query->run->input;
    g_autofree char *heading = hr_diagram_heading(diagram);
    Dot dot = {diagram, style, g_string_new("digraph flow {\n  labelloc=t;\n  ")};
    append_label(dot.text,
                 &(HrCaption){input->name, heading, input->synthetic ? _("Synthetic data") : NULL});
    g_string_append(dot.text, ";\n  node [shape=box, style=\"rounded,filled\"];\n");
    append_boxes(&dot);
    for (guint i = 0; i < diagram->folding->links->len; i++)
        append_link(&dot, i);
    return g_string_free_to_bytes(g_string_append(dot.text, "}\n"));
}
