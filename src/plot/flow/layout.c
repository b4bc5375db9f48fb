#include "plot/flow/layout.h"

#include "plot/draw.h"

#include <gvc.h>

#define NARROWEST_BOX 170.0
#define WIDEST_BOX 340.0
#define LABEL_WIDTH 160.0
#define FRAME_TITLE_WIDTH 230.0
#define MARGIN 6.0
#define STRAIGHT "20" /* the weight of a link that should not bend */

/* Graphviz keeps its state in global variables. */
static GMutex graphviz_lock;

typedef struct {
    const HrDiagram *diagram;
    Agraph_t **frames; /* by loop; the first is the whole graph */
    Agnode_t **boxes;
    Agedge_t **links;
} Model;

HrStyle hr_flow_style(const HrStyle *style)
{
    HrStyle copy = *style;
    copy.font_size = HR_FLOW_FONT;
    return copy;
}

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

static void set_inches(void *object, const char *name, double points)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_dtostr(text, sizeof text, points / POINTS_PER_INCH));
}

/* Graphviz is given only sizes, never text: an empty table keeps the room for a label. */
static void reserve_label(const Model *model, void *object, double width, double height)
{
    g_autofree char *table = g_strdup_printf("<TABLE FIXEDSIZE=\"TRUE\" WIDTH=\"%.0f\" "
                                             "HEIGHT=\"%.0f\"><TR><TD></TD></TR></TABLE>",
                                             width, height);
    char *html = agstrdup_html(model->frames[0], table);
    set(object, "label", html);
    agstrfree(model->frames[0], html);
}

static void add_frames(const Model *model)
{
    const HrFolding *folding = model->diagram->folding;
    const HrNest *nest = folding->group->nest;
    for (guint32 loop = 1; loop < nest->loops->len; loop++) {
        if (!folding->open[loop])
            continue;
        g_autofree char *name = g_strdup_printf("cluster%u", loop);
        model->frames[loop] = agsubg(model->frames[hr_nest_loop(nest, loop)->parent], name, TRUE);
        reserve_label(model, model->frames[loop], FRAME_TITLE_WIDTH, HR_FLOW_LINE);
    }
}

static void add_box(const Model *model, guint32 id, const HrStyle *style)
{
    const HrBox *box = hr_folding_box(model->diagram->folding, id);
    const HrCaption *caption = &model->diagram->boxes[id];
    double width = MAX(hr_text_width(style, HR_TEXT_BOLD, caption->title) + 2 * HR_FLOW_BUTTON,
                       hr_text_width(style, HR_TEXT_SMALL, caption->detail)) +
                   2 * HR_FLOW_INSET;
    guint lines = box->kind == HR_BOX_START ? 1 : *caption->detail ? 3 : 2;

    g_autofree char *name = g_strdup_printf("%u", id);
    Agnode_t *node = model->boxes[id] = agnode(model->frames[box->parent], name, TRUE);
    set_inches(node, "width",
               box->kind == HR_BOX_START ? width : CLAMP(width, NARROWEST_BOX, WIDEST_BOX));
    set_inches(node, "height", (lines + 0.5) * HR_FLOW_LINE);
}

/* An iteration should go down the page. So Graphviz gets the link that starts the next one turned
 * round, with its arrow at the other end. */
static void add_link(const Model *model, guint32 id)
{
    const HrFolding *folding = model->diagram->folding;
    const HrLink *link = hr_folding_link(folding, id);
    gboolean back = folding->group->nest->repeats[link->edge] && link->from != link->to;
    Agnode_t *from = model->boxes[link->from], *to = model->boxes[link->to];
    Agedge_t *edge = model->links[id] =
        agedge(model->frames[0], back ? to : from, back ? from : to, NULL, TRUE);
    if (model->diagram->links[id].detail)
        reserve_label(model, edge, LABEL_WIDTH, 2 * HR_FLOW_LINE);
    if (back)
        set(edge, "dir", "back");
    else
        set(edge, "weight", STRAIGHT);
}

/* What follows a loop goes below it, not beside it, even if the loop is left in the middle. Hidden
 * edges from the bottom of the loop see to that. */
static void add_ties(const Model *model)
{
    const HrFolding *folding = model->diagram->folding;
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
        if (last == link->from || nest->repeats[link->edge])
            continue;
        Agedge_t *tie =
            agedge(model->frames[0], model->boxes[last], model->boxes[link->to], NULL, TRUE);
        set(tie, "style", "invis");
        set(tie, "weight", STRAIGHT);
    }
}

static void build_model(const Model *model)
{
    Agraph_t *graph = model->frames[0] = agopen("flow", Agdirected, NULL);
    agattr(graph, AGNODE, "label", "");
    agattr(graph, AGNODE, "shape", "box");
    agattr(graph, AGNODE, "fixedsize", "true");
    agattr(graph, AGRAPH, "label", "");
    set(graph, "ranksep", "0.32");
    set(graph, "nodesep", "0.35");
    /* Bounds on the iterations that place and order boxes, which a tangle can make very many. */
    set(graph, "nslimit", "4");
    set(graph, "mclimit", "0.5");

    HrStyle plain = hr_style_default(FALSE), style = hr_flow_style(&plain);
    const HrFolding *folding = model->diagram->folding;
    add_frames(model);
    for (guint32 i = 0; i < folding->boxes->len; i++)
        add_box(model, i, &style);
    for (guint32 i = 0; i < folding->links->len; i++)
        add_link(model, i);
    add_ties(model);
}

/* Graphviz's y rises upwards. */
static HrFlowPoint convert(const Model *model, pointf point)
{
    boxf whole = GD_bb(model->frames[0]);
    return (HrFlowPoint){MARGIN + point.x - whole.LL.x, MARGIN + whole.UR.y - point.y};
}

static HrRect around(HrFlowPoint centre, double width, double height)
{
    return (HrRect){centre.x - width / 2, centre.y - height / 2, width, height};
}

static HrRoute read_route(const Model *model, Agedge_t *edge)
{
    HrRoute route = {0};
    if (!ED_spl(edge) || ED_spl(edge)->size == 0)
        return route;
    const bezier *curve = &ED_spl(edge)->list[0];
    guint n = route.n_points = curve->size;
    route.points = g_new(HrFlowPoint, n);
    for (guint i = 0; i < n; i++)
        route.points[i] = convert(model, curve->list[curve->sflag ? n - 1 - i : i]);
    route.tip = convert(model, curve->sflag ? curve->sp : curve->ep);
    if (ED_label(edge))
        route.label = around(convert(model, ED_label(edge)->pos), LABEL_WIDTH, 2 * HR_FLOW_LINE);
    return route;
}

static HrRect read_bounds(const Model *model, Agraph_t *graph)
{
    HrFlowPoint low = convert(model, GD_bb(graph).LL), high = convert(model, GD_bb(graph).UR);
    return (HrRect){low.x, high.y, high.x - low.x, low.y - high.y};
}

static HrFlowLayout *read_layout(const Model *model)
{
    const HrFolding *folding = model->diagram->folding;
    guint n_loops = folding->group->nest->loops->len;
    HrRect whole = read_bounds(model, model->frames[0]);
    HrFlowLayout *layout = g_new(HrFlowLayout, 1);
    *layout = (HrFlowLayout){
        whole.width + 2 * MARGIN, whole.height + 2 * MARGIN, g_new(HrRect, folding->boxes->len),
        g_new0(HrRect, n_loops),  folding->links->len,       g_new(HrRoute, folding->links->len)};

    for (guint i = 0; i < folding->boxes->len; i++) {
        Agnode_t *node = model->boxes[i];
        layout->boxes[i] = around(convert(model, ND_coord(node)), ND_width(node) * POINTS_PER_INCH,
                                  ND_height(node) * POINTS_PER_INCH);
    }
    for (guint i = 0; i < folding->links->len; i++)
        layout->routes[i] = read_route(model, model->links[i]);
    for (guint32 loop = 1; loop < n_loops; loop++) {
        if (model->frames[loop])
            layout->frames[loop] = read_bounds(model, model->frames[loop]);
    }
    return layout;
}

static gpointer build_layout(HrRun *run, gpointer data)
{
    static GVC_t *context;
    const HrDiagram *diagram = data;
    g_autofree Agraph_t **frames = g_new0(Agraph_t *, diagram->scope->group->nest->loops->len);
    g_autofree Agnode_t **boxes = g_new0(Agnode_t *, diagram->folding->boxes->len);
    g_autofree Agedge_t **links = g_new0(Agedge_t *, diagram->folding->links->len);
    Model model = {diagram, frames, boxes, links};

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&graphviz_lock);
    agseterr(AGMAX);
    if (!context)
        context = gvContext();
    build_model(&model);
    HrFlowLayout *layout = NULL;
    if (gvLayout(context, frames[0], "dot") == 0) {
        layout = read_layout(&model);
        gvFreeLayout(context, frames[0]);
    }
    agclose(frames[0]);
    return layout;
}

static void free_layout(gpointer data)
{
    HrFlowLayout *layout = data;
    if (!layout)
        return;
    for (guint i = 0; i < layout->n_routes; i++)
        g_free(layout->routes[i].points);
    g_free(layout->routes);
    g_free(layout->boxes);
    g_free(layout->frames);
    g_free(layout);
}

const HrFlowLayout *hr_flow_layout(const HrDiagram *diagram, GError **error)
{
    guint n_boxes = diagram->folding->boxes->len, n_links = diagram->folding->links->len;
    if (n_boxes > HR_FLOW_MAX_BOXES || n_links > n_boxes + HR_FLOW_MAX_BRANCHES) {
        hr_fail(error, HR_ERROR_LIMIT,
                _("Unfolded like this, the graph has %u boxes and %u arrows, which is too many to "
                  "draw. Unfold less of it, or export it as DOT."),
                n_boxes, n_links);
        return NULL;
    }
    const HrQuery *query = diagram->scope->base->query;
    g_autofree char *key = g_strdup_printf("flow-layout %u %s", diagram->scope->group->number,
                                           hr_query_get(query, HR_OPTION_UNFOLD, ""));
    const HrFlowLayout *layout =
        hr_run_cached(query->run, key, build_layout, (gpointer)diagram, free_layout);
    if (!layout) {
        hr_fail(error, HR_ERROR_SYSTEM,
                _("Graphviz could not lay out the graph. Check that its “dot” plug-in is "
                  "installed, or unfold less of the graph."));
    }
    return layout;
}
