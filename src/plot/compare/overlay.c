#include "plot/compare/overlay.h"

#include "plot/draw.h"
#include "plot/legend.h"
#include "plot/memory/family.h"

#define MOST_CURVES 9
#define CURVE_ALPHA 0.45

/* In font sizes. */
#define HEADER 3.6
#define ARROW_HEAD 0.55

typedef struct {
    guint side;
    const HrModel *model;
    GArray *dots;
} Layer;

typedef struct {
    HrPoint from, to;
} Arrow;

struct HrOverlay {
    char *labels[2];
    GArray *layers, *arrows;
    HrPoint top;
    gpointer owner;
    GDestroyNotify free_owner;
};

typedef struct {
    HrRect area;
    HrAxis x, y;
} View;

static void layer_clear(gpointer data)
{
    g_array_unref(((Layer *)data)->dots);
}

HrOverlay *hr_overlay_new(const char *first_label, const char *second_label, gpointer owner,
                          GDestroyNotify free_owner)
{
    HrOverlay *overlay = g_new(HrOverlay, 1);
    *overlay = (HrOverlay){
        .labels = {g_strdup(first_label), g_strdup(second_label)},
        .layers = g_array_new(FALSE, FALSE, sizeof(Layer)),
        .arrows = g_array_new(FALSE, FALSE, sizeof(Arrow)),
        .owner = owner,
        .free_owner = free_owner,
    };
    g_array_set_clear_func(overlay->layers, layer_clear);
    return overlay;
}

void hr_overlay_free(gpointer data)
{
    HrOverlay *overlay = data;
    g_free(overlay->labels[0]);
    g_free(overlay->labels[1]);
    g_array_unref(overlay->layers);
    g_array_unref(overlay->arrows);
    if (overlay->owner)
        overlay->free_owner(overlay->owner);
    g_free(overlay);
}

void hr_overlay_add(HrOverlay *overlay, guint side, const HrModel *model, GArray *dots)
{
    Layer layer = {side, model, g_array_ref(dots)};
    g_array_append_val(overlay->layers, layer);
    for (guint i = 0; i < model->n_curves; i++) {
        overlay->top.bandwidth = MAX(overlay->top.bandwidth, model->curves[i].max_bandwidth);
        overlay->top.latency = MAX(overlay->top.latency, model->curves[i].max_latency);
    }
    for (guint i = 0; i < dots->len; i++)
        overlay->top.bandwidth = MAX(overlay->top.bandwidth, g_array_index(dots, HrDot, i).x);
}

void hr_overlay_add_arrow(HrOverlay *overlay, HrPoint from, HrPoint to)
{
    Arrow arrow = {from, to};
    g_array_append_val(overlay->arrows, arrow);
}

static View view_of(const HrOverlay *overlay, const HrCanvas *canvas)
{
    double header = HEADER * canvas->style->font_size;
    HrRect area =
        hr_axes_area(canvas->style, (HrRect){0, header, canvas->width, canvas->height - header});
    return (View){
        area,
        hr_axis_x(HR_AXIS_NUMBER, 0, hr_axis_ceiling(overlay->top.bandwidth), area,
                  canvas->viewport.x),
        hr_axis_y(HR_AXIS_NUMBER, 0, hr_axis_ceiling(overlay->top.latency), area,
                  canvas->viewport.y),
    };
}

static HrColour first_colour(const HrStyle *style, double shade)
{
    return hr_category_colour(style, 0);
}

static HrColour second_colour(const HrStyle *style, double shade)
{
    return hr_category_colour(style, 1);
}

static gboolean same_curves(const HrModel *a, const HrModel *b)
{
    return g_str_equal(a->platform->spec, b->platform->spec) &&
           a->curves[0].max_latency == b->curves[0].max_latency;
}

/* Curves that both sides share are drawn once, in their usual shades. */
static void draw_curves(const HrOverlay *overlay, cairo_t *cr, const HrStyle *style,
                        const View *view, const Layer *layer)
{
    gboolean shared = FALSE;
    for (guint i = 0; i < overlay->layers->len; i++) {
        const Layer *other = &g_array_index(overlay->layers, Layer, i);
        shared |= other->side != layer->side && same_curves(other->model, layer->model);
    }
    if (shared && layer->side == 1)
        return;
    if (!shared)
        cairo_push_group(cr);
    hr_draw_family(cr, style, view->area, &view->x, &view->y, layer->model, MOST_CURVES);
    if (shared)
        return;

    cairo_pattern_t *lines = cairo_pop_group(cr);
    hr_set_colour_alpha(cr, hr_category_colour(style, layer->side), CURVE_ALPHA);
    cairo_mask(cr, lines);
    cairo_pattern_destroy(lines);
}

static void draw_arrow(cairo_t *cr, const HrStyle *style, const View *view, const Arrow *arrow)
{
    const double spread = 0.4, farthest = 1e6; /* beyond which cairo's coordinates overflow */
    double x0 = hr_axis_place(&view->x, arrow->from.bandwidth);
    double y0 = hr_axis_place(&view->y, arrow->from.latency);
    double x1 = hr_axis_place(&view->x, arrow->to.bandwidth);
    double y1 = hr_axis_place(&view->y, arrow->to.latency);
    double head = ARROW_HEAD * style->font_size, angle = atan2(y1 - y0, x1 - x0);
    if (hypot(x1 - x0, y1 - y0) < head || hypot(x0, y0) + hypot(x1, y1) > farthest)
        return;

    cairo_move_to(cr, x0, y0);
    cairo_line_to(cr, x1, y1);
    cairo_move_to(cr, x1 - head * cos(angle - spread), y1 - head * sin(angle - spread));
    cairo_line_to(cr, x1, y1);
    cairo_line_to(cr, x1 - head * cos(angle + spread), y1 - head * sin(angle + spread));
    cairo_stroke(cr);
}

void hr_overlay_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrOverlay *overlay = data;
    const HrStyle *style = canvas->style;
    const Layer *layers = (const Layer *)overlay->layers->data;
    View view = view_of(overlay, canvas);
    hr_draw_x_axis(cr, style, &view.x, view.area, _("Bandwidth per socket (GB/s)"));
    hr_draw_y_axis(cr, style, &view.y, view.area, _("Latency (ns)"));
    for (guint side = 0; side < 2; side++)
        hr_draw_key(cr, style, view.area.x, (1.1 + 1.6 * side) * style->font_size,
                    hr_category_colour(style, side), overlay->labels[side]);

    for (guint i = 0; i < overlay->layers->len; i++)
        draw_curves(overlay, cr, style, &view, &layers[i]);
    for (guint i = 0; i < overlay->layers->len; i++)
        hr_draw_scatter(cr, style, view.area, &view.x, &view.y,
                        layers[i].side ? second_colour : first_colour,
                        (const HrDot *)layers[i].dots->data, layers[i].dots->len);

    cairo_save(cr);
    hr_clip_rect(cr, view.area);
    hr_set_colour(cr, style->text);
    cairo_set_line_width(cr, 1);
    for (guint i = 0; i < overlay->arrows->len; i++)
        draw_arrow(cr, style, &view, &g_array_index(overlay->arrows, Arrow, i));
    cairo_restore(cr);
}

HrRect hr_overlay_area(gconstpointer overlay, const HrCanvas *canvas, double x, double y)
{
    return view_of(overlay, canvas).area;
}

char *hr_overlay_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrOverlay *overlay = data;
    View view = view_of(overlay, canvas);
    for (guint i = overlay->layers->len; hr_rect_holds(view.area, x, y) && i-- > 0;) {
        const Layer *layer = &g_array_index(overlay->layers, Layer, i);
        const HrDot *dots = (const HrDot *)layer->dots->data;
        gsize dot = hr_scatter_nearest(&view.x, &view.y, dots, layer->dots->len, x, y);
        if (dot < layer->dots->len)
            return g_strdup_printf(_("%s\n%.2f GB/s, latency %.1f ns"),
                                   overlay->labels[layer->side], dots[dot].x, dots[dot].y);
    }
    return NULL;
}
