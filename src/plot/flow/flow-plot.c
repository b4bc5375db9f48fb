/* The plot of a flow graph: fits it to the canvas, and folds or selects what is clicked. */
#include "base/units.h"
#include "plot/draw.h"
#include "plot/flow/picture.h"
#include "plot/legend.h"
#include "plot/plot.h"

#define SMALLEST_TEXT 4.0
#define NARROWEST 44.0  /* font sizes, which the legend needs */
#define LARGEST 14000.0 /* PDF readers refuse longer pages */

/* A point of the layout is on the canvas at origin + point × scale. */
typedef struct {
    double x, y, scale;
} Lens;

static void free_picture(gpointer data)
{
    HrFlowPicture *picture = data;
    hr_diagram_free(picture->diagram);
    hr_flow_layout_unref(picture->layout);
    g_free(picture);
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", error);
    HrFlowLayout *layout = diagram ? hr_flow_layout(diagram, error) : NULL;
    if (!layout)
        return NULL;
    HrFlowPicture *picture = g_new(HrFlowPicture, 1);
    *picture = (HrFlowPicture){g_steal_pointer(&diagram), layout};
    return picture;
}

/* Returns the room below it. With a NULL cairo_t it only measures. */
static HrRect draw_legend(const HrFlowPicture *picture, cairo_t *cr, const HrCanvas *canvas)
{
    const HrDiagram *diagram = picture->diagram;
    double margin = 0.55 * canvas->style->font_size;
    g_autofree char *longest = hr_format_time(diagram->longest / diagram->focus->ranks->len);
    g_autofree char *heading = hr_diagram_heading(diagram);
    HrLegend legend = hr_legend_begin(cr, canvas, canvas->style->font_size, margin);
    if (diagram->by_stress)
        hr_legend_stress(&legend);
    else
        hr_legend_scale(&legend, hr_amount_colour, _("Time"), "0", longest);
    hr_legend_note(&legend, heading);
    double top = hr_legend_bottom(&legend) + margin;
    return (HrRect){0, top, canvas->width, MAX(canvas->height - top, 1)};
}

/* The scale at which all of it is in view; never above its natural size. */
static double fit(const HrFlowLayout *layout, const HrCanvas *canvas, HrRect room)
{
    return MIN(MIN(room.width / layout->width, room.height / layout->height),
               canvas->style->font_size / HR_FLOW_FONT);
}

/* It ends where the whole graph does. Once magnified, the graph runs on over the rest. */
static HrRect area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrFlowLayout *layout = ((const HrFlowPicture *)data)->layout;
    HrRect room = draw_legend(data, NULL, canvas);
    room.height = layout->height * fit(layout, canvas, room);
    return room;
}

static void size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const HrFlowLayout *layout = ((const HrFlowPicture *)data)->layout;
    double scale =
        MIN(style->font_size / HR_FLOW_FONT, LARGEST / MAX(layout->width, layout->height));
    *width = ceil(MAX(layout->width * scale, NARROWEST * style->font_size));
    *height =
        ceil(layout->height * scale + draw_legend(data, NULL, &(HrCanvas){*width, 0, style}).y);
}

/* Both axes are magnified alike. */
static Lens find_lens(const HrFlowLayout *layout, const HrCanvas *canvas, HrRect room)
{
    HrRange x = canvas->viewport.x, y = canvas->viewport.y;
    double zoom = 1 / MAX(x.to - x.from, y.to - y.from), scale = fit(layout, canvas, room) * zoom;
    double middle = room.width * (0.5 + zoom * (0.5 - hr_range_at(x, 0.5)));
    return (Lens){middle - layout->width * scale / 2, room.y - y.from * layout->height * scale,
                  scale};
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrFlowPicture *picture = data;
    HrRect room = draw_legend(picture, cr, canvas);
    Lens lens = find_lens(picture->layout, canvas, room);
    cairo_save(cr);
    hr_clip_rect(cr, room);
    cairo_translate(cr, lens.x, lens.y);
    cairo_scale(cr, lens.scale, lens.scale);
    hr_flow_picture_draw(picture, cr, canvas->style, lens.scale * HR_FLOW_FONT >= SMALLEST_TEXT);
    cairo_restore(cr);
}

static HrSpot find_spot(const HrFlowPicture *picture, const HrCanvas *canvas, double x, double y)
{
    HrRect room = draw_legend(picture, NULL, canvas);
    if (!hr_rect_holds(room, x, y))
        return (HrSpot){HR_SPOT_NOTHING};
    Lens lens = find_lens(picture->layout, canvas, room);
    return hr_flow_picture_find(
        picture, (HrFlowPoint){(x - lens.x) / lens.scale, (y - lens.y) / lens.scale});
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrDiagram *diagram = ((const HrFlowPicture *)data)->diagram;
    HrSpot spot = find_spot(data, canvas, x, y);
    switch (spot.kind) {
    case HR_SPOT_BOX:
        return hr_diagram_describe_box(diagram, spot.index);
    case HR_SPOT_LINK:
        return hr_diagram_describe_link(diagram, spot.index);
    case HR_SPOT_FRAME:
        return hr_diagram_describe_loop(diagram, spot.index);
    case HR_SPOT_LOOP_BUTTON:
        return g_strdup(diagram->folding->open[spot.index] ? _("Fold this loop")
                                                           : _("Unfold this loop"));
    case HR_SPOT_STRETCH_BUTTON:
        return g_strdup(diagram->folding->spread[spot.index] ? _("Fold these short calls")
                                                             : _("Unfold these short calls"));
    default:
        return NULL;
    }
}

static HrSelection *select_spot(const HrDiagram *diagram, HrSpot spot)
{
    const HrFolding *folding = diagram->folding;
    const HrBox *box = spot.kind == HR_SPOT_BOX ? hr_folding_box(folding, spot.index) : NULL;
    if (box && box->kind == HR_BOX_START)
        return NULL;
    if (spot.kind == HR_SPOT_FRAME || (box && box->kind == HR_BOX_LOOP))
        return hr_flow_select_loop(diagram->focus, box ? box->loop : spot.index);

    const HrFlowGraph *graph = folding->group->graph;
    g_autofree guint8 *parts = g_new0(guint8, graph->edges->len);
    for (guint32 edge = 0; edge < graph->edges->len; edge++) {
        guint32 link = folding->edge_link[edge];
        if (!box)
            parts[edge] = link == spot.index ? HR_FLOW_COMPUTATION : 0;
        else if (folding->node_box[hr_flow_edge(graph, edge)->to] == spot.index)
            parts[edge] = HR_FLOW_CALL | (link == HR_FLOW_NONE ? HR_FLOW_COMPUTATION : 0);
    }
    return hr_flow_select_parts(diagram->focus, parts);
}

static void show_source(const HrDiagram *diagram, HrSpot spot, HrPick *result)
{
    const HrFlowFocus *focus = diagram->focus;
    guint32 node = spot.kind == HR_SPOT_BOX ? hr_folding_box(diagram->folding, spot.index)->node
                   : spot.kind == HR_SPOT_FRAME
                       ? hr_nest_loop(focus->group->nest, spot.index)->header
                       : HR_FLOW_START;
    const HrPlace *place = spot.kind == HR_SPOT_LINK ? hr_diagram_link_place(diagram, spot.index)
                           : node != HR_FLOW_START
                               ? hr_flow_site(focus->flow, focus->group, node)->place
                               : NULL;
    if (place) {
        result->file = g_strdup(place->file);
        result->line = place->line;
    }
}

static void pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                 HrPick *result)
{
    const HrDiagram *diagram = ((const HrFlowPicture *)data)->diagram;
    HrSpot spot = find_spot(data, canvas, gesture->x, gesture->y);
    if (gesture->kind == HR_GESTURE_DOUBLE_CLICK)
        show_source(diagram, spot, result);
    if (gesture->kind != HR_GESTURE_CLICK || spot.kind == HR_SPOT_NOTHING)
        return;

    if (spot.kind == HR_SPOT_LOOP_BUTTON)
        result->value = hr_folding_toggle_loop(diagram->folding, spot.index);
    else if (spot.kind == HR_SPOT_STRETCH_BUTTON)
        result->value = hr_folding_toggle_stretch(diagram->folding, spot.index);
    else
        result->selection = select_spot(diagram, spot);
    result->option = result->value ? HR_OPTION_UNFOLD : NULL;
}

static const HrOption options[] = {
    {HR_OPTION_FLOW_COLOUR, "auto|time|stress", N_("What the flow graph’s colours show"),
     HR_OPTION_CHOICE},
    {HR_OPTION_UNFOLD, "LOOPS",
     N_("What to unfold in the flow graph: auto, none, loops, all, or a list such as 2,2.1"),
     .parse = hr_unfold_parse, .free = (GDestroyNotify)g_strfreev},
    {NULL},
};

const HrPlotKind hr_flow_plot = {
    .name = "flow",
    .title = N_("Event flow graph"),
    .summary = N_("The MPI calls, the computation between them and the loops that they form"),
    .needs = HR_NEED_CALLS,
    .flags = HR_PLOT_ZOOM | HR_PLOT_TALL,
    .options = options,
    .prepare = prepare,
    .free = free_picture,
    .draw = draw,
    .area = area,
    .describe = describe,
    .pick = pick,
    .size = size,
};
