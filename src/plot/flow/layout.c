/* Gives dot a diagram's sizes, and reads the places and routes from its answer. */
#include "plot/flow/layout.h"

#include "plot/draw.h"

#define NARROWEST_BOX 170.0
#define WIDEST_BOX 340.0
#define LABEL_WIDTH 160.0
#define FRAME_TITLE_WIDTH 230.0
#define MARGIN 6.0
#define POINTS_PER_INCH 72.0
#define STRAIGHT "weight=20" /* for a link that should not bend */

/* Bounds on the iterations that place and order boxes, which a tangle can make very many. Where dot
 * fails even so, straight lines and the least effort are better than no picture. */
#define CAREFUL "nslimit=4, mclimit=0.5"
#define ROUGH "nslimit=0.2, mclimit=0.01, splines=line"

HrStyle hr_flow_style(const HrStyle *style)
{
    HrStyle copy = *style;
    copy.font_size = HR_FLOW_FONT;
    return copy;
}

/* Graphviz is given only sizes, never text: an empty table keeps the room for a label. */
static void reserve_label(GString *dot, double width, double height)
{
    g_string_append_printf(dot,
                           " label=<<TABLE FIXEDSIZE=\"TRUE\" WIDTH=\"%.0f\" HEIGHT=\"%.0f\">"
                           "<TR><TD></TD></TR></TABLE>>",
                           width, height);
}

/* DOT reaches a frame through those around it. Returns how many braces that opens. */
static guint open_frame(GString *dot, const HrNest *nest, guint32 loop)
{
    if (loop == 0)
        return 0;
    guint depth = open_frame(dot, nest, hr_nest_loop(nest, loop)->parent);
    g_string_append_printf(dot, "subgraph cluster%u {id=f%u", loop, loop);
    reserve_label(dot, FRAME_TITLE_WIDTH, HR_FLOW_LINE);
    return depth + 1;
}

static void add_box(GString *dot, const HrDiagram *diagram, guint32 id, const HrStyle *style)
{
    const HrBox *box = hr_folding_box(diagram->folding, id);
    const HrCaption *caption = &diagram->boxes[id];
    double width = MAX(hr_text_width(style, HR_TEXT_BOLD, caption->title) + 2 * HR_FLOW_BUTTON,
                       hr_text_width(style, HR_TEXT_SMALL, caption->detail)) +
                   2 * HR_FLOW_INSET;
    if (box->kind != HR_BOX_START)
        width = CLAMP(width, NARROWEST_BOX, WIDEST_BOX);
    guint lines = box->kind == HR_BOX_START ? 1 : *caption->detail ? 3 : 2;

    guint depth = open_frame(dot, diagram->folding->group->nest, box->parent);
    g_string_append_printf(dot, " %u [id=b%u width=%f height=%f]\n", id, id,
                           width / POINTS_PER_INCH, (lines + 0.5) * HR_FLOW_LINE / POINTS_PER_INCH);
    for (; depth > 0; depth--)
        g_string_append_c(dot, '}');
}

/* An iteration should go down the page. So Graphviz gets the link that starts the next one turned
 * round, with its arrow at the other end. */
static void add_link(GString *dot, const HrDiagram *diagram, guint32 id)
{
    const HrLink *link = hr_folding_link(diagram->folding, id);
    gboolean back = diagram->folding->group->nest->repeats[link->edge] && link->from != link->to;
    g_string_append_printf(dot, "%u -> %u [id=l%u %s", back ? link->to : link->from,
                           back ? link->from : link->to, id, back ? "dir=back" : STRAIGHT);
    if (diagram->links[id].detail)
        reserve_label(dot, LABEL_WIDTH, 2 * HR_FLOW_LINE);
    g_string_append(dot, "]\n");
}

/* What follows a loop goes below it, not beside it, even if the loop is left in the middle. Hidden
 * edges from the bottom of the loop see to that. */
static void add_ties(GString *dot, const HrFolding *folding)
{
    const HrNest *nest = folding->group->nest;
    g_autofree guint32 *bottom = g_new0(guint32, nest->loops->len);
    for (guint32 i = 0; i < folding->links->len; i++) {
        const HrLink *link = hr_folding_link(folding, i);
        if (nest->repeats[link->edge])
            bottom[nest->edge_loop[link->edge]] = link->from;
    }
    for (guint32 i = 0; i < folding->links->len; i++) {
        const HrLink *link = hr_folding_link(folding, i);
        guint32 loop = hr_folding_box(folding, link->from)->parent, last = link->from;
        for (; loop != nest->edge_loop[link->edge]; loop = hr_nest_loop(nest, loop)->parent)
            last = bottom[loop];
        if (last != link->from && !nest->repeats[link->edge])
            g_string_append_printf(dot, "%u -> %u [style=invis " STRAIGHT "]\n", last, link->to);
    }
}

static char *write_graph(const HrDiagram *diagram, const char *effort)
{
    GString *dot = g_string_new(NULL);
    g_string_printf(dot,
                    "digraph flow {\ngraph [ranksep=0.32, nodesep=0.35, %s]\n"
                    "node [label=\"\", shape=box, fixedsize=true]\n",
                    effort);

    HrStyle plain = hr_style_default(FALSE), style = hr_flow_style(&plain);
    const HrFolding *folding = diagram->folding;
    for (guint32 i = 0; i < folding->boxes->len; i++)
        add_box(dot, diagram, i, &style);
    for (guint32 i = 0; i < folding->links->len; i++)
        add_link(dot, diagram, i);
    add_ties(dot, folding);
    return g_string_free(g_string_append(dot, "}\n"), FALSE);
}

static const char *attribute(JsonObject *part, const char *name)
{
    const char *text = json_object_get_string_member_with_default(part, name, NULL);
    return text ? text : "";
}

/* Reads "X,Y" and the separator after it. */
static HrFlowPoint next_point(const char **text)
{
    char *end = NULL;
    HrFlowPoint point = {MARGIN + g_ascii_strtod(*text, &end), MARGIN};
    point.y += g_ascii_strtod(end + (*end == ','), &end);
    *text = end + (*end != '\0');
    return point;
}

static HrRect around(const char *position, double width, double height)
{
    HrFlowPoint centre = next_point(&position);
    return (HrRect){centre.x - width / 2, centre.y - height / 2, width, height};
}

static double read_inches(JsonObject *node, const char *name)
{
    return g_ascii_strtod(attribute(node, name), NULL) * POINTS_PER_INCH;
}

static HrRect read_bounds(JsonObject *graph)
{
    const char *corners = attribute(graph, "bb");
    HrFlowPoint a = next_point(&corners), b = next_point(&corners);
    return (HrRect){a.x, MIN(a.y, b.y), b.x - a.x, fabs(a.y - b.y)};
}

/* An edge's position is "e,TIP POINT POINT …", or starts with "s," if it is turned round. An edge
 * that dot lost has none. */
static gboolean read_route(JsonObject *edge, HrRoute *route)
{
    const char *text = attribute(edge, "pos");
    gboolean back = g_str_has_prefix(text, "s,");
    if (!back && !g_str_has_prefix(text, "e,"))
        return FALSE;

    text += strlen("e,");
    route->tip = next_point(&text);
    for (const char *c = text; *c && *c != ';'; c++)
        route->n_points += *c == ',';
    route->points = g_new(HrFlowPoint, route->n_points);
    for (guint i = 0; i < route->n_points; i++)
        route->points[back ? route->n_points - 1 - i : i] = next_point(&text);
    if (*attribute(edge, "lp"))
        route->label = around(attribute(edge, "lp"), LABEL_WIDTH, 2 * HR_FLOW_LINE);
    return route->n_points > 0;
}

/* Returns how many boxes and links got a place. An id is a letter for the kind, and a number. */
static guint read_parts(JsonObject *graph, const char *list, const HrFolding *folding,
                        HrFlowLayout *layout)
{
    JsonNode *node = json_object_get_member(graph, list);
    JsonArray *parts = node ? json_node_get_array(node) : NULL;
    guint placed = 0;
    for (guint i = 0; parts && i < json_array_get_length(parts); i++) {
        JsonObject *part = json_array_get_object_element(parts, i);
        const char *id = attribute(part, "id");
        guint64 number = *id ? g_ascii_strtoull(id + 1, NULL, 10) : 0;
        if (*id == 'f' && number < folding->group->nest->loops->len)
            layout->frames[number] = read_bounds(part);
        if (*id == 'l' && number < folding->links->len)
            placed += read_route(part, &layout->routes[number]);
        if (*id == 'b' && number < folding->boxes->len) {
            layout->boxes[number] = around(attribute(part, "pos"), read_inches(part, "width"),
                                           read_inches(part, "height"));
            placed++;
        }
    }
    return placed;
}

static void layout_clear(gpointer data)
{
    HrFlowLayout *layout = data;
    for (guint i = 0; i < layout->n_routes; i++)
        g_free(layout->routes[i].points);
    g_free(layout->routes);
    g_free(layout->frames);
    g_free(layout->boxes);
    g_clear_error(&layout->failure);
}

void hr_flow_layout_unref(HrFlowLayout *layout)
{
    g_atomic_rc_box_release_full(layout, layout_clear);
}

static HrFlowLayout *lay_out(const HrDiagram *diagram, const char *effort, GError **error)
{
    g_autofree char *text = write_graph(diagram, effort);
    g_autoptr(JsonObject) graph =
        hr_graphviz_run(text, diagram->focus->scope->query->cancellable, error);
    if (!graph)
        return NULL;

    const HrFolding *folding = diagram->folding;
    guint n_boxes = folding->boxes->len, n_links = folding->links->len;
    HrRect whole = read_bounds(graph);
    HrFlowLayout *layout = g_atomic_rc_box_new(HrFlowLayout);
    *layout =
        (HrFlowLayout){whole.width + 2 * MARGIN, whole.height + 2 * MARGIN,
                       g_new0(HrRect, n_boxes),  g_new0(HrRect, folding->group->nest->loops->len),
                       g_new0(HrRoute, n_links), n_links};
    if (read_parts(graph, "objects", folding, layout) == n_boxes &&
        read_parts(graph, "edges", folding, layout) == n_links)
        return layout;
    hr_flow_layout_unref(layout);
    hr_fail(error, HR_ERROR_LIMIT, _("dot: A box or an arrow got no place."));
    return NULL;
}

/* A graph that dot has given up on is kept too, with its failure, so that it is not tried again. */
static gpointer layout_new(gconstpointer diagram, guint group, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    HrFlowLayout *layout = lay_out(diagram, CAREFUL, &cause);
    if (g_error_matches(cause, HR_ERROR, HR_ERROR_LIMIT)) {
        g_clear_error(&cause);
        layout = lay_out(diagram, ROUGH, &cause);
    }
    if (g_error_matches(cause, HR_ERROR, HR_ERROR_LIMIT)) {
        layout = g_atomic_rc_box_new0(HrFlowLayout);
        layout->failure = g_steal_pointer(&cause);
    }
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return layout;
}

HrFlowLayout *hr_flow_layout(const HrDiagram *diagram, GError **error)
{
    static const HrCached cached = {layout_new, (GDestroyNotify)hr_flow_layout_unref};
    guint n_boxes = diagram->folding->boxes->len, n_links = diagram->folding->links->len;
    if (n_boxes > HR_FLOW_MAX_BOXES || n_links > n_boxes + HR_FLOW_MAX_BRANCHES) {
        hr_fail(error, HR_ERROR_LIMIT,
                _("Unfolded like this, the graph has %u boxes and %u arrows, which is too many to "
                  "draw. Unfold less of it, or export it as DOT."),
                n_boxes, n_links);
        return NULL;
    }
    const HrQuery *query = diagram->focus->scope->query;
    const char *unfold = hr_query_get(query, HR_OPTION_UNFOLD);
    HrFlowLayout *layout =
        hr_cache_get_variant(query->run->cache, &cached, diagram->focus->group->number,
                             unfold ? unfold : "auto", diagram, query->cancellable, error);
    if (layout && layout->failure) {
        hr_fail(error, HR_ERROR_LIMIT, "%s %s",
                _("Graphviz could not lay out the graph. Unfold less of it."),
                layout->failure->message);
        g_clear_pointer(&layout, hr_flow_layout_unref);
    }
    return layout;
}
