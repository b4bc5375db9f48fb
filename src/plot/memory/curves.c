/* Every interval as a dot on the platform's bandwidth-latency curves. */
#include "plot/memory/curves.h"

#include "analysis/query/selection.h"
#include "plot/draw.h"
#include "plot/memory/family.h"
#include "plot/memory/rows.h"
#include "plot/plot.h"
#include "plot/times.h"

/* In font sizes. */
#define HEADER 3.9
#define FACET_TITLE 1.7

/* How many curves a frame can stroke, if each crosses the whole canvas. */
#define MOST_CURVES 60
#define FEWEST_CURVES 6

typedef struct {
    const HrFacet *facet;
    HrRect area;
    HrAxis x, y;
    gboolean leftmost, lowest;
} View;

static guint grid_columns(const HrCurves *curves)
{
    /* Up to three facets go in one row; more make a square. */
    return curves->facets->len <= 3 ? MAX(curves->facets->len, 1) : ceil(sqrt(curves->facets->len));
}

static guint grid_rows(const HrCurves *curves)
{
    return (curves->facets->len + grid_columns(curves) - 1) / grid_columns(curves);
}

static gboolean has_titles(const HrCurves *curves)
{
    return curves->grid || curves->facets->len > 1;
}

static const HrCurveModel *model_of(const HrCurves *curves, gboolean last)
{
    return g_array_index(curves->facets, HrFacet, last ? curves->facets->len - 1 : 0).model;
}

static HrRect body_of(const HrCanvas *canvas)
{
    double header = HEADER * canvas->style->font_size;
    return hr_axes_area(canvas->style, (HrRect){0, header, canvas->width, canvas->height - header});
}

static View view_of(const HrCurves *curves, const HrCanvas *canvas, guint index)
{
    double em = canvas->style->font_size;
    gboolean shared = model_of(curves, FALSE) == model_of(curves, TRUE); /* the axes' labels */
    guint columns = grid_columns(curves), column = index % columns, row = index / columns;
    double gap_x = (shared ? 2 : 4) * em, gap_y = (shared ? 0.4 : 1.8) * em;
    double title = has_titles(curves) ? FACET_TITLE * em : 0;
    HrRect body = body_of(canvas);
    double width = (body.width + gap_x) / columns,
           height = (body.height + gap_y) / grid_rows(curves);

    View view = {
        .facet = &g_array_index(curves->facets, HrFacet, index),
        .area = {round(body.x + column * width), round(body.y + row * height + title),
                 MAX(round(width - gap_x), 1), MAX(round(height - gap_y - title), 1)},
        .leftmost = column == 0 || !shared,
        .lowest = index + columns >= curves->facets->len || !shared,
    };
    view.x = hr_axis_x(HR_AXIS_NUMBER, 0, view.facet->top_bandwidth, view.area, canvas->viewport.x);
    view.y = hr_axis_y(HR_AXIS_NUMBER, 0, view.facet->top_latency, view.area, canvas->viewport.y);
    return view;
}

/* Its facet is NULL if there is none. */
static View view_at(const HrCurves *curves, const HrCanvas *canvas, double x, double y)
{
    View nearest = {.area = body_of(canvas)};
    double least = INFINITY;
    for (guint i = 0; i < curves->facets->len; i++) {
        View view = view_of(curves, canvas, i);
        double distance = hypot(x - CLAMP(x, view.area.x, view.area.x + view.area.width),
                                y - CLAMP(y, view.area.y, view.area.y + view.area.height));
        if (distance < least) {
            least = distance;
            nearest = view;
        }
    }
    return nearest;
}

/* Returns whether its dots became a density. */
static gboolean draw_facet(const HrCurves *curves, cairo_t *cr, const HrStyle *style,
                           const View *view)
{
    const HrFacet *facet = view->facet;
    if (view->leftmost)
        hr_draw_y_axis(cr, style, &view->y, view->area, NULL);
    else
        hr_draw_y_grid(cr, style, &view->y, view->area);
    if (view->lowest)
        hr_draw_x_axis(cr, style, &view->x, view->area, NULL);
    else
        hr_draw_x_grid(cr, style, &view->x, view->area);

    const HrRow *row = hr_first_row(facet->rows);
    hr_set_colour(cr, style->text);
    if (has_titles(curves))
        hr_draw_text(cr, style, view->area.x, view->area.y - 0.8 * style->font_size,
                     view->area.width, HR_TEXT_BOLD | HR_TEXT_SMALL,
                     curves->grid ? row->label : hr_memory_kind_name(row->memory));

    hr_draw_family(cr, style, view->area, &view->x, &view->y, facet->model,
                   MAX(MOST_CURVES / curves->facets->len, FEWEST_CURVES), hr_family_colour);
    return hr_draw_scatter(cr, style, view->area, &view->x, &view->y, hr_stress_colour,
                           (const HrDot *)facet->marks.dots->data, facet->marks.dots->len);
}

/* Where room is short the credit goes first, so that "modelled" or "measured" stays. */
static void draw_platform(cairo_t *cr, const HrStyle *style, double x, double room,
                          const HrCurveModel *model)
{
    const HrTextFlags flags = HR_TEXT_SMALL | HR_TEXT_BOLD;
    HrPlatform uncredited = {.name = model->platform->name, .measured = model->platform->measured};
    g_autofree char *full = hr_platform_describe(model->platform);
    g_autofree char *brief = hr_platform_describe(&uncredited);
    hr_set_colour(cr, style->text);
    hr_draw_text(cr, style, x, 1.2 * style->font_size, room, flags,
                 hr_text_width(style, flags, full) <= room ? full : brief);
}

static char *caption(const HrCurves *curves, gboolean dense)
{
    guint64 count = 0;
    for (guint i = 0; i < curves->facets->len; i++)
        count += g_array_index(curves->facets, HrFacet, i).marks.count;

    g_autofree char *dots =
        curves->windows.length
            ? hr_windows_describe(&curves->windows)
            : g_strdup_printf(ngettext("%lu interval", "%lu intervals", count), (gulong)count);
    GString *text = g_string_new(dots);
    if (curves->grid && curves->facets->len < curves->n_rows) {
        g_string_append(text, " · ");
        g_string_append_printf(text, _("the %u most stressed of %u"), curves->facets->len,
                               curves->n_rows);
    }
    const HrRow *row = hr_first_row(g_array_index(curves->facets, HrFacet, 0).rows);
    if (row->write_assumed)
        g_string_append_printf(text, " · %s",
                               row->write_unknown ? _("worst share of writes assumed")
                                                  : _("share of writes assumed"));
    if (dense)
        g_string_append_printf(text, " · %s", _("stronger where denser"));
    return g_string_free(text, FALSE);
}

static void draw_labels(const HrCurves *curves, cairo_t *cr, const HrCanvas *canvas, gboolean dense)
{
    const HrStyle *style = canvas->style;
    double em = style->font_size;
    HrRect body = body_of(canvas);
    const HrCurveModel *first = model_of(curves, FALSE), *last = model_of(curves, TRUE);
    draw_platform(cr, style, body.x, first == last ? body.width : body.width / 2, first);
    if (first != last)
        draw_platform(cr, style, body.x + body.width / 2 + 2 * em, body.width / 2 - 2 * em, last);
    hr_draw_axis_titles(cr, style, body,
                        curves->per_channel ? _("Bandwidth × number of channels (GB/s)")
                                            : _("Bandwidth per socket (GB/s)"),
                        _("Latency (ns)"));

    double x = hr_draw_stress_scale(cr, style, body.x, 3 * em);
    x = hr_draw_family_scale(cr, style, x, 3 * em, first);
    if (hr_family_top(last) != hr_family_top(first))
        x = hr_draw_family_scale(cr, style, x, 3 * em, last);
    g_autofree char *text = caption(curves, dense);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, body.x + body.width, 3 * em, MAX(body.x + body.width - x, 1),
                 HR_TEXT_RIGHT | HR_TEXT_SMALL, text);
}

static void curves_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrCurves *curves = data;
    if (curves->facets->len == 0) {
        hr_draw_message(cr, canvas->style, body_of(canvas),
                        _("The selection holds nothing to show."));
        return;
    }

    gboolean dense = FALSE;
    for (guint i = 0; i < curves->facets->len; i++) {
        View view = view_of(curves, canvas, i);
        dense |= draw_facet(curves, cr, canvas->style, &view);
    }
    draw_labels(curves, cr, canvas, dense);
}

static HrRect curves_area(gconstpointer curves, const HrCanvas *canvas, double x, double y)
{
    return view_at(curves, canvas, x, y).area;
}

/* The dot at a point, as a place in its facet's marks. */
static gboolean find_dot(const View *view, double x, double y, gsize *dot)
{
    if (!view->facet || !hr_rect_holds(view->area, x, y))
        return FALSE;
    const GArray *dots = view->facet->marks.dots;
    *dot = hr_scatter_nearest(&view->x, &view->y, (const HrDot *)dots->data, dots->len, x, y);
    return *dot < dots->len;
}

static HrSpan time_of(const HrCurves *curves, const HrFacet *facet, gsize dot)
{
    HrOrigin origin = g_array_index(facet->marks.origins, HrOrigin, dot);
    const HrSeries *series = facet->rows->pdata[origin.row];
    return curves->windows.length
               ? hr_window_of(&curves->windows, origin)
               : (HrSpan){series->time[origin.index], series->time[origin.index + 1]};
}

static char *curves_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrCurves *curves = data;
    View view = view_at(curves, canvas, x, y);
    gsize dot;
    if (!find_dot(&view, x, y, &dot))
        return NULL;

    HrOrigin origin = g_array_index(view.facet->marks.origins, HrOrigin, dot);
    const HrSeries *series = view.facet->rows->pdata[origin.row];
    if (!curves->windows.length)
        return hr_describe_interval(series, origin.index);

    HrDot shown = g_array_index(view.facet->marks.dots, HrDot, dot);
    HrSpan window = time_of(curves, view.facet, dot);
    g_autofree char *when = hr_describe_time(window.from, window.to);
    g_autofree char *what = hr_windows_describe(&curves->windows);
    return g_strdup_printf(_("%s\n%s\n%s: %.2f GB/s, latency %.1f ns, stress %.2f"),
                           series->row.label, when, what, shown.x / series->row.scale, shown.y,
                           shown.shade);
}

typedef struct {
    float left, right, low, high;
} Bounds;

static gboolean holds(const Bounds *bounds, HrDot dot)
{
    return dot.x >= bounds->left && dot.x <= bounds->right && dot.y >= bounds->low &&
           dot.y <= bounds->high;
}

static gboolean holds_interval(const HrSeries *series, gsize interval, gpointer bounds)
{
    return !hr_is_gap(series, interval) && holds(bounds, hr_interval_dot(series, interval));
}

static GArray *moments_in_box(const HrCurves *curves, const View *view, HrRect box)
{
    Bounds bounds = {hr_axis_value(&view->x, box.x), hr_axis_value(&view->x, box.x + box.width),
                     hr_axis_value(&view->y, box.y + box.height), hr_axis_value(&view->y, box.y)};
    if (!curves->windows.length)
        return hr_series_moments(view->facet->rows, holds_interval, &bounds);

    GArray *moments = hr_spans_new();
    for (guint i = 0; i < view->facet->marks.dots->len; i++) {
        HrSpan window = time_of(curves, view->facet, i);
        if (holds(&bounds, g_array_index(view->facet->marks.dots, HrDot, i)))
            g_array_append_val(moments, window);
    }
    hr_spans_join(moments);
    return moments;
}

/* A box selects its dots' moments, a click those of one dot, and a click elsewhere all again. */
static void curves_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                        HrPick *pick)
{
    const HrCurves *curves = data;
    const HrSelection *selection = curves->query->selection;
    gboolean boxed = gesture->kind == HR_GESTURE_BOX;
    HrRect box = boxed ? hr_gesture_box(gesture) : (HrRect){gesture->x, gesture->y, 0, 0};
    View view = view_at(curves, canvas, box.x + box.width / 2, box.y + box.height / 2);
    if (!view.facet)
        return;

    g_autoptr(GArray) moments = NULL;
    gsize dot;
    if (boxed) {
        moments = moments_in_box(curves, &view, box);
    } else if (find_dot(&view, gesture->x, gesture->y, &dot)) {
        HrSpan time = time_of(curves, view.facet, dot);
        moments = g_array_append_val(g_array_new(FALSE, FALSE, sizeof time), time);
    }

    g_autoptr(GArray) shown = moments ? hr_spans_intersect(moments, curves->spans) : NULL;
    if (shown ? shown->len > 0 : selection->moments != NULL)
        pick->selection = hr_select_moments(selection, g_steal_pointer(&shown));
}

static void curves_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const HrCurves *curves = data;
    if (curves->facets->len > 1)
        *height = style->font_size * MAX(32, 8 + 12 * grid_rows(curves));
}

static const HrOption curves_options[] = {
    {"grid", NULL, N_("Give each socket or channel its own axes")},
    HR_PER_CHANNEL_OPTION,
    {"window", "TIME", N_("Draw one dot for each window of this length"), HR_OPTION_TIME},
    {"statistic", "maximum|mean|median|mode", N_("What a window’s dot shows"), HR_OPTION_CHOICE},
    {NULL},
};

const HrPlotKind hr_curves_plot = {
    .name = "curves",
    .title = N_("Bandwidth–latency curves"),
    .summary = N_("Every interval on the platform’s curves, coloured by stress"),
    .needs = HR_NEED_CURVES,
    .flags = HR_PLOT_ZOOM | HR_PLOT_BOX,
    .options = curves_options,
    .prepare = hr_curves_prepare,
    .free = hr_curves_free,
    .draw = curves_draw,
    .area = curves_area,
    .describe = curves_describe,
    .pick = curves_pick,
    .size = curves_size,
};
