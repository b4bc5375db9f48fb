/* Two runs on the curves, over time, and by bandwidth. */
#include "analysis/compare/comparison.h"
#include "plot/draw.h"
#include "plot/memory/curves.h"
#include "plot/memory/histogram.h"
#include "plot/plot.h"
#include "plot/timeline.h"

/* In font sizes. */
#define HEADING 1.8

/* Of each plot's natural height. */
#define SHRINK 0.7

/* Width over height. */
#define WIDEST_STACK 2.2

/* One of the memory plots for each run. */
typedef struct {
    HrPlot *plots[2];
    char *labels[2];
} Pair;

static void pair_free(gpointer data)
{
    Pair *pair = data;
    for (guint side = 0; side < 2; side++) {
        g_clear_pointer(&pair->plots[side], hr_plot_unref);
        g_free(pair->labels[side]);
    }
    g_free(pair);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)

static Pair *pair_new(const HrPlotKind *kind, const HrQuery *query, GError **error)
{
    g_autoptr(Pair) pair = g_new0(Pair, 1);
    for (guint side = 0; side < 2; side++) {
        g_autoptr(HrQuery) plain = hr_compare_side(query, side, error);
        if (!plain)
            return NULL;
        /* The options of the plot on its own would split up what is compared. */
        for (const HrOption *option = hr_curves_plot.options; option->name; option++)
            hr_query_set(plain, option->name, NULL, NULL);
        pair->labels[side] = hr_compare_label(query, side);
        pair->plots[side] = hr_plot_new(kind, plain, error);
        if (!pair->plots[side])
            return NULL;
    }
    return g_steal_pointer(&pair);
}

static gpointer timeline_prepare(const HrQuery *query, GError **error)
{
    static const HrPanels panels[] = {HR_PANEL_STRESS, HR_PANEL_BANDWIDTH};
    g_autoptr(HrTimeline) timeline = hr_timeline_new(query);
    for (guint i = 0; i < G_N_ELEMENTS(panels); i++) {
        for (guint side = 0; side < 2; side++) {
            g_autofree char *label = hr_compare_label(query, side);
            if (!hr_timeline_add_memory(timeline, query->runs[side].run, label, panels[i], error))
                return NULL;
        }
    }
    return g_steal_pointer(&timeline);
}

static gpointer curves_prepare(const HrQuery *query, GError **error)
{
    return pair_new(&hr_curves_plot, query, error);
}

static gpointer histograms_prepare(const HrQuery *query, GError **error)
{
    return pair_new(&hr_histogram_plot, query, error);
}

/* One run's part of the canvas. */
typedef struct {
    const HrPlot *plot;
    HrCanvas canvas;
    double left, top;
} Half;

/* They are stacked, so that their bandwidths line up, unless that would make them too flat. */
static gboolean is_side_by_side(const HrCanvas *canvas)
{
    return canvas->width > WIDEST_STACK * canvas->height;
}

static Half half_of(const Pair *pair, const HrCanvas *canvas, guint side)
{
    double heading = HEADING * canvas->style->font_size;
    Half half = {pair->plots[side], *canvas, 0, round(heading)};
    if (is_side_by_side(canvas)) {
        half.canvas.width /= 2;
        half.left = round(side * half.canvas.width);
    } else {
        half.canvas.height /= 2;
        half.top += round(side * half.canvas.height);
    }
    half.canvas.height = MAX(half.canvas.height - heading, 1);
    return half;
}

static Half half_at(const Pair *pair, const HrCanvas *canvas, double x, double y)
{
    return half_of(pair, canvas,
                   is_side_by_side(canvas) ? x >= canvas->width / 2 : y >= canvas->height / 2);
}

static void pair_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Pair *pair = data;
    double em = canvas->style->font_size;
    for (guint side = 0; side < 2; side++) {
        Half half = half_of(pair, canvas, side);
        hr_set_colour(cr, canvas->style->text);
        hr_draw_text(cr, canvas->style, half.left + em, half.top - 0.7 * em, half.canvas.width - em,
                     HR_TEXT_BOLD, pair->labels[side]);
        cairo_save(cr);
        cairo_translate(cr, half.left, half.top);
        hr_plot_draw(half.plot, cr, &half.canvas);
        cairo_restore(cr);
    }
}

static HrRect pair_area(gconstpointer pair, const HrCanvas *canvas, double x, double y)
{
    Half half = half_at(pair, canvas, x, y);
    HrRect area = hr_plot_area(half.plot, &half.canvas, x - half.left, y - half.top);
    area.x += half.left;
    area.y += half.top;
    return area;
}

static char *pair_describe(gconstpointer pair, const HrCanvas *canvas, double x, double y)
{
    Half half = half_at(pair, canvas, x, y);
    return hr_plot_describe(half.plot, &half.canvas, x - half.left, y - half.top);
}

static guint pair_handle(gconstpointer pair, const HrCanvas *canvas, double x, double y)
{
    Half half = half_at(pair, canvas, x, y);
    return hr_plot_handle(half.plot, &half.canvas, x - half.left, y - half.top);
}

/* A handle sets an option for both runs. One run's moments would mean nothing in the other. */
static void pair_pick(gconstpointer pair, const HrCanvas *canvas, const HrGesture *gesture,
                      HrPick *pick)
{
    Half half = half_at(pair, canvas, gesture->from_x, gesture->from_y);
    HrGesture moved = *gesture;
    moved.x -= half.left;
    moved.y -= half.top;
    moved.from_x -= half.left;
    moved.from_y -= half.top;
    if (gesture->kind == HR_GESTURE_HANDLE)
        hr_plot_pick(half.plot, &half.canvas, &moved, pick);
}

static void pair_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const Pair *pair = data;
    double tallest = MAX(hr_plot_canvas(pair->plots[0], style).height,
                         hr_plot_canvas(pair->plots[1], style).height);
    *height = 2 * (HEADING * style->font_size + SHRINK * tallest);
}

#define PAIR_FUNCTIONS                                                                             \
    .free = pair_free, .draw = pair_draw, .area = pair_area, .describe = pair_describe,            \
    .handle = pair_handle, .pick = pair_pick, .size = pair_size

const HrPlotKind hr_compare_curves_plot = {
    .name = "compare-curves",
    .title = N_("Both runs on the curves"),
    .summary = N_("Every interval of two runs on the bandwidth–latency curves"),
    .needs = HR_NEED_SECOND_RUN | HR_NEED_CURVES,
    .flags = HR_PLOT_ZOOM | HR_PLOT_RANGE,
    .prepare = curves_prepare,
    PAIR_FUNCTIONS,
};

const HrPlotKind hr_compare_timeline_plot = {
    .name = "compare-timeline",
    .title = N_("Both runs over time"),
    .summary = N_("The stress and bandwidth of two runs, one above the other"),
    .needs = HR_NEED_SECOND_RUN | HR_NEED_TRAFFIC,
    .flags = HR_TIMELINE_FLAGS | HR_PLOT_BOTH_RUNS | HR_PLOT_RANGE_Y,
    .options = hr_heat_options,
    .prepare = timeline_prepare,
    HR_TIMELINE_FUNCTIONS,
};

const HrPlotKind hr_compare_histogram_plot = {
    .name = "compare-histogram",
    .title = N_("Both runs’ time by bandwidth"),
    .summary = N_("The bandwidth histograms of two runs"),
    .needs = HR_NEED_SECOND_RUN | HR_NEED_TRAFFIC | HR_NEED_LINKS | HR_NEED_ANY_ONE,
    .flags = HR_PLOT_RANGE,
    .options = hr_band_options,
    .prepare = histograms_prepare,
    PAIR_FUNCTIONS,
};
