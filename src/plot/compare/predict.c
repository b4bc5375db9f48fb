/* A run's windows moving from its own curves to another memory's. */
#include "plot/compare/plots.h"

#include "analysis/predict/prediction.h"
#include "plot/compare/overlay.h"

/* One window in each of this many equal ranges of bandwidth gets an arrow. */
#define ARROWS 10

typedef struct {
    GArray *dots[2];
    double per_gb;
    const HrWindow *examples[ARROWS];
} Moves;

static void add_window(const HrWindow *window, double weight, gpointer data)
{
    Moves *moves = data;
    if (!window->predicted)
        return;
    HrDot from = {window->bandwidth, window->latency, 0, 1};
    HrDot to = {window->new_bandwidth, window->new_latency, 0, 1};
    g_array_append_val(moves->dots[0], from);
    g_array_append_val(moves->dots[1], to);

    /* The window that computes most shows the memory's effect best. */
    const HrWindow **example = &moves->examples[(guint)MIN(from.x * moves->per_gb, ARROWS - 1)];
    if (!*example || window->busy > (*example)->busy)
        *example = window;
}

static char *label(const char *format, const HrModel *model)
{
    g_autofree char *platform = hr_platform_describe(model->platform);
    return g_strdup_printf(format, platform);
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrPrediction) owned = hr_prediction_get(query, error);
    g_autofree guint *weights = owned ? hr_prediction_weights(owned, query, error) : NULL;
    if (!weights)
        return NULL;

    const HrPrediction *prediction = owned;
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(HrDot));
    g_autoptr(GArray) estimated = g_array_new(FALSE, FALSE, sizeof(HrDot));
    Moves moves = {{measured, estimated}, ARROWS / hr_platform_peak(prediction->own->platform)};
    hr_prediction_visit(prediction, weights, spans, add_window, &moves);

    g_autofree char *first = label(_("As run, on %s"), prediction->own);
    g_autofree char *second = label(_("Estimate, on %s"), prediction->target);
    HrOverlay *overlay =
        hr_overlay_new(first, second, g_steal_pointer(&owned), (GDestroyNotify)hr_prediction_unref);
    hr_overlay_add(overlay, 0, prediction->own, measured);
    hr_overlay_add(overlay, 1, prediction->target, estimated);
    for (guint i = 0; i < ARROWS; i++) {
        const HrWindow *window = moves.examples[i];
        if (window)
            hr_overlay_add_arrow(overlay, (HrPoint){window->bandwidth, window->latency},
                                 (HrPoint){window->new_bandwidth, window->new_latency});
    }
    return overlay;
}

const HrPlotKind hr_predict_plots[] = {
    {
        .name = "predict",
        .title = N_("Estimate on another memory"),
        .summary = N_("The run moving from its own curves to those of another memory"),
        .flags = HR_PLOT_ZOOM | HR_PLOT_CURVES,
        .prepare = prepare,
        HR_OVERLAY_FUNCTIONS,
    },
    {NULL},
};
