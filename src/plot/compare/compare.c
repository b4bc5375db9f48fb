/* Two runs on the curves, over time, and by bandwidth. */
#include "plot/compare/plots.h"

#include "analysis/compare/compare.h"
#include "plot/compare/overlay.h"
#include "plot/draw.h"
#include "plot/memory/curves.h"
#include "plot/memory/histogram.h"
#include "plot/memory/plots.h"
#include "plot/timeline.h"

/* In font sizes. */
#define HEADING 1.8
#define HISTOGRAM_HEIGHT 20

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
    g_autoptr(HrQuery) other = hr_compare_other(query, error);
    if (!other)
        return NULL;

    g_autoptr(Pair) pair = g_new0(Pair, 1);
    for (guint side = 0; side < 2; side++) {
        /* The options of the plot on its own would split up what is compared. */
        g_autoptr(HrQuery) plain = hr_query_copy(side ? other : query);
        for (const HrOption *option = hr_curves_plot.options; option->name; option++)
            hr_query_set(plain, option->name, NULL);
        pair->labels[side] = hr_compare_label(query, side);
        pair->plots[side] = hr_plot_new(kind, plain, error);
        if (!pair->plots[side])
            return NULL;
    }
    return g_steal_pointer(&pair);
}

static char *label_with_platforms(const char *label, const HrRun *run)
{
    g_autofree char *platforms = hr_compare_platforms(run);
    return g_strjoin("  ·  ", label, platforms, NULL);
}

static gpointer curves_prepare(const HrQuery *query, GError **error)
{
    Pair *pair = pair_new(&hr_curves_plot, query, error);
    if (!pair)
        return NULL;

    g_autofree char *first = label_with_platforms(pair->labels[0], query->run);
    g_autofree char *second = label_with_platforms(pair->labels[1], query->other);
    HrOverlay *overlay = hr_overlay_new(first, second, pair, pair_free);
    for (guint side = 0; side < 2; side++) {
        const GArray *facets = ((const HrCurves *)pair->plots[side]->data)->facets;
        for (guint i = 0; i < facets->len; i++) {
            const HrFacet *facet = &g_array_index(facets, HrFacet, i);
            hr_overlay_add(overlay, side, facet->model, facet->marks.dots);
        }
    }
    return overlay;
}

static gpointer timeline_prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrQuery) other = hr_compare_other(query, error);
    if (!other || !hr_run_require_memory(query->run, FALSE, error) ||
        !hr_run_require_memory(query->other, FALSE, error))
        return NULL;

    static const HrMemoryPanels panels[] = {HR_PANEL_STRESS, HR_PANEL_BANDWIDTH};
    g_autoptr(HrTimeline) timeline = hr_timeline_new(query);
    for (guint i = 0; i < G_N_ELEMENTS(panels); i++) {
        for (guint side = 0; side < 2; side++) {
            g_autofree char *label = hr_compare_label(query, side);
            if (!hr_timeline_add_memory(timeline, side ? query->other : query->run, label,
                                        panels[i], error))
                return NULL;
        }
    }
    return g_steal_pointer(&timeline);
}

static gpointer histograms_prepare(const HrQuery *query, GError **error)
{
    return pair_new(&hr_histogram_plot, query, error);
}

/* The canvas of one histogram, and how far down it starts. */
static HrCanvas half_of(const HrCanvas *canvas, guint side, double *top)
{
    double heading = HEADING * canvas->style->font_size;
    *top = round(side * canvas->height / 2 + heading);
    return (HrCanvas){canvas->width, MAX(canvas->height / 2 - heading, 1), canvas->style,
                      HR_VIEWPORT_ALL};
}

static void histograms_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Pair *pair = data;
    double em = canvas->style->font_size, top;
    for (guint side = 0; side < 2; side++) {
        HrCanvas half = half_of(canvas, side, &top);
        hr_set_colour(cr, canvas->style->text);
        hr_draw_text(cr, canvas->style, em, top - 0.7 * em, canvas->width - em, HR_TEXT_BOLD,
                     pair->labels[side]);
        cairo_save(cr);
        cairo_translate(cr, 0, top);
        hr_plot_draw(pair->plots[side], cr, &half);
        cairo_restore(cr);
    }
}

static char *histograms_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    double top;
    guint side = y >= canvas->height / 2;
    HrCanvas half = half_of(canvas, side, &top);
    return hr_plot_describe(((const Pair *)data)->plots[side], &half, x, y - top);
}

static void histograms_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const Pair *pair = data;
    const HrHistogram *first = pair->plots[0]->data, *second = pair->plots[1]->data;
    *height = 2 * style->font_size *
              (HEADING + HISTOGRAM_HEIGHT * MAX(MAX(first->n_charts, second->n_charts), 1));
}

const HrPlotKind hr_compare_plots[] = {
    {
        .name = "compare-curves",
        .title = N_("Both runs on the curves"),
        .summary = N_("Every interval of two runs on the bandwidth–latency curves"),
        .flags = HR_PLOT_ZOOM | HR_PLOT_MEMORY_ONLY | HR_PLOT_CURVES,
        .prepare = curves_prepare,
        HR_OVERLAY_FUNCTIONS,
    },
    {
        .name = "compare-timeline",
        .title = N_("Both runs over time"),
        .summary = N_("The stress and bandwidth of two runs, one above the other"),
        .flags = HR_TIMELINE_FLAGS | HR_PLOT_MEMORY_ONLY,
        .prepare = timeline_prepare,
        HR_TIMELINE_FUNCTIONS,
    },
    {
        .name = "compare-histogram",
        .title = N_("Both runs’ time by bandwidth"),
        .summary = N_("The bandwidth histograms of two runs, one above the other"),
        .flags = HR_PLOT_MEMORY_ONLY,
        .prepare = histograms_prepare,
        .free = pair_free,
        .draw = histograms_draw,
        .describe = histograms_describe,
        .size = histograms_size,
    },
    {NULL},
};
