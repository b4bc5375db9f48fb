/* A run's windows moving from its own curves to another memory's. */
#include "analysis/predict/inputs.h"
#include "analysis/predict/prediction.h"
#include "plot/draw.h"
#include "plot/memory/family.h"
#include "plot/plot.h"
#include "plot/scatter.h"

/* One window in each of this many equal ranges of bandwidth gets an arrow. */
#define ARROWS 10
#define MOST_CURVES 9
#define CURVE_STRENGTH 0.45

/* In font sizes. */
#define TOP_MARGIN 0.4
#define ARROW_HEAD 0.55

/* The run as it was, or its estimate. */
typedef struct {
    char *label;
    const HrCurveModel *model;
    HrScale colour;
    GArray *dots; /* HrDot; the two sides' correspond */
} Side;

typedef struct {
    HrPrediction *prediction;
    Side sides[2];
    HrPoint top;
    double ranges_per_gb;
    const HrWindow *examples[ARROWS];
} Moves;

typedef struct {
    HrRect area;
    HrAxis x, y;
} View;

static HrColour own_colour(const HrStyle *style, double shade)
{
    return hr_category_colour(style, 0);
}

static HrColour target_colour(const HrStyle *style, double shade)
{
    return hr_category_colour(style, 1);
}

static HrColour faint_own_colour(const HrStyle *style, double shade)
{
    return hr_colour_mix(style->background, own_colour(style, shade), CURVE_STRENGTH);
}

static HrColour faint_target_colour(const HrStyle *style, double shade)
{
    return hr_colour_mix(style->background, target_colour(style, shade), CURVE_STRENGTH);
}

static void moves_free(gpointer data)
{
    Moves *moves = data;
    for (guint i = 0; i < G_N_ELEMENTS(moves->sides); i++) {
        g_free(moves->sides[i].label);
        g_array_unref(moves->sides[i].dots);
    }
    hr_prediction_unref(moves->prediction);
    g_free(moves);
}

static Side side_new(const char *format, const HrCurveModel *model, HrScale colour, HrPoint *top)
{
    g_autofree char *platform = hr_platform_describe(model->platform);
    for (guint i = 0; i < model->n_curves; i++) {
        top->bandwidth = MAX(top->bandwidth, model->curves[i].max_bandwidth);
        top->latency = MAX(top->latency, model->curves[i].max_latency);
    }
    return (Side){g_strdup_printf(format, platform), model, colour,
                  g_array_new(FALSE, FALSE, sizeof(HrDot))};
}

static void add_window(const HrWindow *window, double weight, gpointer data)
{
    Moves *moves = data;
    if (!window->predicted)
        return;
    HrDot from = {window->bandwidth, window->latency, 0, 1};
    HrDot to = {window->new_bandwidth, window->new_latency, 0, 1};
    g_array_append_val(moves->sides[0].dots, from);
    g_array_append_val(moves->sides[1].dots, to);

    /* The window that computes most shows the memory's effect best. */
    const HrWindow **example =
        &moves->examples[(guint)MIN(from.x * moves->ranges_per_gb, ARROWS - 1)];
    if (!*example || window->busy > (*example)->busy)
        *example = window;
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrPrediction) prediction = hr_prediction_get(query, error);
    g_autofree guint *weights = prediction ? hr_prediction_weights(prediction, query, error) : NULL;
    if (!weights)
        return NULL;

    Moves *moves = g_new0(Moves, 1);
    moves->sides[0] = side_new(_("As run, on %s"), prediction->own, own_colour, &moves->top);
    moves->sides[1] =
        side_new(_("Estimate, on %s"), prediction->target, target_colour, &moves->top);
    moves->ranges_per_gb = ARROWS / hr_platform_peak(prediction->own->platform);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    hr_prediction_visit(prediction, weights, spans, add_window, moves);
    moves->prediction = g_steal_pointer(&prediction);
    return moves;
}

/* With a cairo_t it draws the legend too. */
static View view_of(const Moves *moves, cairo_t *cr, const HrCanvas *canvas)
{
    const HrStyle *style = canvas->style;
    HrLegend legend = hr_legend_begin(cr, canvas, hr_axes_area(style, (HrRect){0}).x,
                                      TOP_MARGIN * style->font_size);
    for (guint i = 0; i < G_N_ELEMENTS(moves->sides); i++) {
        hr_legend_break(&legend);
        hr_legend_key(&legend, moves->sides[i].colour(style, 0), moves->sides[i].label);
    }
    HrRect area = hr_axes_below(canvas, &legend);
    HrPoint top = {hr_axis_ceiling(moves->top.bandwidth), hr_axis_ceiling(moves->top.latency)};
    return (View){area, hr_canvas_x(canvas, HR_AXIS_NUMBER, 0, top.bandwidth, area),
                  hr_canvas_y(canvas, HR_AXIS_NUMBER, 0, top.latency, area)};
}

static void draw_arrow(cairo_t *cr, const HrStyle *style, const View *view, const HrWindow *window)
{
    const double spread = 0.4;
    double x0 = hr_axis_place(&view->x, window->bandwidth);
    double y0 = hr_axis_place(&view->y, window->latency);
    double x1 = hr_axis_place(&view->x, window->new_bandwidth);
    double y1 = hr_axis_place(&view->y, window->new_latency);
    double head = ARROW_HEAD * style->font_size, angle = atan2(y1 - y0, x1 - x0);
    if (hypot(x1 - x0, y1 - y0) < head || hypot(x0, y0) + hypot(x1, y1) > HR_FARTHEST)
        return;

    cairo_move_to(cr, x0, y0);
    cairo_line_to(cr, x1, y1);
    cairo_move_to(cr, x1 - head * cos(angle - spread), y1 - head * sin(angle - spread));
    cairo_line_to(cr, x1, y1);
    cairo_line_to(cr, x1 - head * cos(angle + spread), y1 - head * sin(angle + spread));
    cairo_stroke(cr);
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Moves *moves = data;
    const HrStyle *style = canvas->style;
    const HrScale faint[] = {faint_own_colour, faint_target_colour};
    View view = view_of(moves, cr, canvas);
    hr_draw_x_axis(cr, style, &view.x, view.area, _("Bandwidth per socket (GB/s)"));
    hr_draw_y_axis(cr, style, &view.y, view.area, _("Latency (ns)"));
    for (guint i = 0; i < G_N_ELEMENTS(moves->sides); i++) {
        const Side *side = &moves->sides[i];
        hr_draw_family(cr, style, view.area, &view.x, &view.y, side->model, MOST_CURVES, faint[i]);
    }
    for (guint i = 0; i < G_N_ELEMENTS(moves->sides); i++)
        hr_draw_scatter(cr, style, view.area, &view.x, &view.y, moves->sides[i].colour,
                        (const HrDot *)moves->sides[i].dots->data, moves->sides[i].dots->len);

    hr_clip_rect(cr, view.area);
    hr_set_colour(cr, style->text);
    cairo_set_line_width(cr, 1);
    for (guint i = 0; i < ARROWS; i++)
        if (moves->examples[i])
            draw_arrow(cr, style, &view, moves->examples[i]);
}

static HrRect area(gconstpointer moves, const HrCanvas *canvas, double x, double y)
{
    return view_of(moves, NULL, canvas).area;
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Moves *moves = data;
    const HrDot *dots[] = {(const HrDot *)moves->sides[0].dots->data,
                           (const HrDot *)moves->sides[1].dots->data};
    gsize n = moves->sides[0].dots->len;
    View view = view_of(moves, NULL, canvas);
    for (guint side = G_N_ELEMENTS(dots); hr_rect_holds(view.area, x, y) && side-- > 0;) {
        gsize i = hr_scatter_nearest(&view.x, &view.y, dots[side], n, x, y);
        if (i < n)
            return g_strdup_printf(
                _("As run: %.1f GB/s at %.0f ns\nEstimate: %.1f GB/s at %.0f ns"), dots[0][i].x,
                dots[0][i].y, dots[1][i].x, dots[1][i].y);
    }
    return NULL;
}

const HrPlotKind hr_predict_plot = {
    .name = "predict",
    .title = N_("Estimate on another memory"),
    .summary = N_("The run moving from its own curves to those of another memory"),
    .needs = HR_NEED_PREDICTION,
    .flags = HR_PLOT_ZOOM | HR_PLOT_RANGE,
    .prepare = prepare,
    .free = moves_free,
    .draw = draw,
    .area = area,
    .describe = describe,
};
