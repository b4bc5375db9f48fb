/* Keeps a prepared plot, and passes drawing, zooming and picking on to its kind. */
#include "plot/plot.h"

#include "plot/draw.h"
#include "plot/memory/parties.h"

/* A narrow plot is nearly square, as its legend and axes take more of it. */
#define NARROW_SHAPE 0.9
#define LOWEST 22 /* font sizes */
#define LEGEND 4

gboolean hr_plot_takes(const HrPlotKind *kind, const char *option)
{
    for (const HrOption *own = kind->options; own && own->name; own++)
        if (g_str_equal(own->name, option))
            return TRUE;
    return FALSE;
}

gboolean hr_plot_draws_two(const HrPlotKind *kind, const HrOptions *options)
{
    return kind->needs & HR_NEED_SECOND_RUN ||
           (hr_plot_takes(kind, "colour-by") &&
            hr_options_number(options, "colour-by", 0) == HR_COLOUR_BY_RUN);
}

gboolean hr_plot_shares_time(const HrPlotKind *kind, const HrOptions *options)
{
    return kind->flags & HR_PLOT_BOTH_RUNS ||
           (kind->flags & HR_PLOT_TIME && hr_plot_draws_two(kind, options));
}

HrPlot *hr_plot_new(const HrPlotKind *kind, const HrQuery *query, GError **error)
{
    g_autoptr(HrQuery) own = hr_query_copy(query);
    if (hr_plot_shares_time(kind, own->options)) {
        /* One run's main loop is not at the times of the other's. */
        g_autoptr(HrSelection) shared = hr_selection_around_loop(own->selection);
        hr_query_select(own, shared);
        hr_query_set(own, HR_OPTION_BOTH_RUNS, "true", NULL);
    }
    gpointer data = hr_query_require(own, kind->needs, error) ? kind->prepare(own, error) : NULL;
    if (!data)
        return NULL;

    HrPlot *plot = g_atomic_rc_box_new(HrPlot);
    *plot = (HrPlot){kind, g_steal_pointer(&own), data};
    return plot;
}

HrPlot *hr_plot_ref(HrPlot *plot)
{
    return g_atomic_rc_box_acquire(plot);
}

static void plot_clear(gpointer data)
{
    HrPlot *plot = data;
    plot->kind->free(plot->data);
    hr_query_free(plot->query);
}

void hr_plot_unref(HrPlot *plot)
{
    g_atomic_rc_box_release_full(plot, plot_clear);
}

guint64 hr_plot_duration(const HrQuery *query)
{
    guint64 end = MAX(query->run->recording->end, 1);
    gboolean both = hr_query_get(query, HR_OPTION_BOTH_RUNS) ||
                    hr_options_number(query->options, "colour-by", 0) == HR_COLOUR_BY_RUN;
    for (guint i = 1; i < query->n_runs && both; i++)
        end = MAX(end, query->runs[i].run->recording->end);
    return end;
}

HrCanvas hr_plot_canvas(const HrPlot *plot, const HrStyle *style)
{
    HrCanvas canvas = {HR_PLOT_WIDTH * style->font_size, HR_PLOT_HEIGHT * style->font_size, style,
                       HR_VIEWPORT_ALL};
    if (plot->kind->size)
        plot->kind->size(plot->data, style, &canvas.width, &canvas.height);

    const HrSelection *selection = plot->query->selection;
    double duration = hr_plot_duration(plot->query);
    if (plot->kind->flags & HR_PLOT_TIME && plot->kind->flags & HR_PLOT_ZOOM_X &&
        selection->from < duration)
        canvas.viewport.x =
            hr_range_part(canvas.viewport.x, selection->from / duration, selection->to / duration);
    return canvas;
}

double hr_plot_height(const HrPlot *plot, const HrStyle *style, double width)
{
    double em = style->font_size, natural = width;
    double height = CLAMP(NARROW_SHAPE * width, LOWEST * em, HR_PLOT_HEIGHT * em);
    if (plot->kind->size)
        plot->kind->size(plot->data, style, &natural, &height);
    /* One that has a width of its own shrinks, all but its legend. */
    return round(MIN(height, height * width / natural + LEGEND * em));
}

static HrRect whole(const HrCanvas *canvas)
{
    return (HrRect){0, 0, canvas->width, canvas->height};
}

void hr_plot_draw(const HrPlot *plot, cairo_t *cr, const HrCanvas *canvas)
{
    cairo_save(cr);
    hr_clip_rect(cr, whole(canvas));
    hr_fill_rect(cr, whole(canvas), canvas->style->background);
    plot->kind->draw(plot->data, cr, canvas);
    cairo_restore(cr);
}

HrRect hr_plot_area(const HrPlot *plot, const HrCanvas *canvas, double x, double y)
{
    return plot->kind->area ? plot->kind->area(plot->data, canvas, x, y) : whole(canvas);
}

char *hr_plot_describe(const HrPlot *plot, const HrCanvas *canvas, double x, double y)
{
    return plot->kind->describe ? plot->kind->describe(plot->data, canvas, x, y) : NULL;
}

guint hr_plot_handle(const HrPlot *plot, const HrCanvas *canvas, double x, double y)
{
    return plot->kind->handle ? plot->kind->handle(plot->data, canvas, x, y) : 0;
}

gboolean hr_plot_pick(const HrPlot *plot, const HrCanvas *canvas, const HrGesture *gesture,
                      HrPick *pick)
{
    if (plot->kind->pick)
        plot->kind->pick(plot->data, canvas, gesture, pick);
    return pick->selection || pick->option || pick->file;
}

void hr_pick_clear(HrPick *pick)
{
    g_clear_pointer(&pick->selection, hr_selection_free);
    g_free(pick->value);
    g_free(pick->file);
    *pick = (HrPick){0};
}

HrViewport hr_plot_zoom(const HrPlot *plot, const HrCanvas *canvas, double x, double y,
                        double factor_x, double factor_y)
{
    HrRect area = hr_plot_area(plot, canvas, x, y);
    HrViewport viewport = canvas->viewport;
    if (plot->kind->flags & HR_PLOT_ZOOM_X)
        viewport.x = hr_range_zoom(viewport.x, factor_x, (x - area.x) / MAX(area.width, 1));
    if (plot->kind->flags & HR_PLOT_ZOOM_Y)
        viewport.y = hr_range_zoom(viewport.y, factor_y, (y - area.y) / MAX(area.height, 1));
    return viewport;
}

HrViewport hr_plot_pan(const HrPlot *plot, const HrCanvas *canvas, double x, double y, double dx,
                       double dy)
{
    HrRect area = hr_plot_area(plot, canvas, x, y);
    HrViewport viewport = canvas->viewport;
    if (plot->kind->flags & HR_PLOT_ZOOM_X)
        viewport.x = hr_range_pan(viewport.x, -dx / MAX(area.width, 1));
    if (plot->kind->flags & HR_PLOT_ZOOM_Y)
        viewport.y = hr_range_pan(viewport.y, -dy / MAX(area.height, 1));
    return viewport;
}

HrRect hr_gesture_box(const HrGesture *gesture)
{
    return (HrRect){MIN(gesture->x, gesture->from_x), MIN(gesture->y, gesture->from_y),
                    fabs(gesture->x - gesture->from_x), fabs(gesture->y - gesture->from_y)};
}
