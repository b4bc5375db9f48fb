/* Every interval as a dot on the platform's bandwidth-latency curves. */
#include "plot/memory/curves.h"

#include "analysis/query/selection.h"
#include "plot/draw.h"
#include "plot/memory/family.h"
#include "plot/memory/rows.h"
#include "plot/plot.h"
#include "plot/times.h"

/* In font sizes. */
#define TOP_MARGIN 0.5
#define FACET_TITLE 1.7
#define NARROWEST_FACET 11

/* How many curves a frame can stroke, if each crosses the whole canvas. */
#define MOST_CURVES 60
#define FEWEST_CURVES 6
#define FAINT_CURVES 0.45 /* where two platforms' have their runs' colours */

typedef struct {
    const HrFacet *facet;
    HrRect area;
    HrAxis x, y;
    gboolean leftmost, lowest;
} View;

static guint grid_columns(const HrCurves *curves, const HrStyle *style, double width)
{
    /* Up to three facets go in one row; more make a square. */
    guint n = curves->facets->len, columns = n <= 3 ? n : ceil(sqrt(n));
    return MAX(MIN(columns, floor(width / style->font_size / NARROWEST_FACET)), 1);
}

static guint grid_rows(const HrCurves *curves, guint columns)
{
    return (curves->facets->len + columns - 1) / columns;
}

static gboolean has_titles(const HrCurves *curves)
{
    return curves->grid || curves->facets->len > 1;
}

static const HrCurveModel *model_of(const HrCurves *curves, gboolean last)
{
    return g_array_index(curves->facets, HrFacet, last ? curves->facets->len - 1 : 0).model;
}

/* Where room is short the credit goes, and "modelled" or "measured" stays. */
static void add_platform(HrLegend *legend, const HrCurveModel *model)
{
    HrPlatform uncredited = {.name = model->platform->name, .measured = model->platform->measured};
    g_autofree char *full = hr_platform_describe(model->platform);
    g_autofree char *brief = hr_platform_describe(&uncredited);
    double width = hr_text_width(legend->style, HR_TEXT_SMALL | HR_TEXT_BOLD, full);
    hr_legend_heading(legend, width <= legend->right - legend->left ? full : brief);
}

static void add_caption(HrLegend *legend, const HrCurves *curves)
{
    guint64 count = 0;
    gboolean dense = FALSE;
    for (guint i = 0; i < curves->facets->len; i++) {
        count += g_array_index(curves->facets, HrFacet, i).marks.count;
        dense |= g_array_index(curves->facets, HrFacet, i).marks.count > HR_MOST_DOTS;
    }

    g_autofree char *dots =
        curves->windows.length
            ? hr_windows_describe(&curves->windows)
            : g_strdup_printf(ngettext("%lu interval", "%lu intervals", count), (gulong)count);
    g_autoptr(GString) text = g_string_new(dots);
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
    hr_legend_note(legend, text->str);
}

/* Returns the room that it leaves for the facets. With a NULL cairo_t it only measures. */
static HrRect draw_header(const HrCurves *curves, cairo_t *cr, const HrCanvas *canvas)
{
    HrRect whole = {0, 0, canvas->width, canvas->height};
    if (curves->facets->len == 0)
        return whole;
    const HrCurveModel *first = model_of(curves, FALSE), *last = model_of(curves, TRUE);
    HrLegend legend = hr_legend_begin(cr, canvas, hr_axes_area(canvas->style, whole).x,
                                      TOP_MARGIN * canvas->style->font_size);
    add_platform(&legend, first);
    if (first != last)
        add_platform(&legend, last);
    const HrCurveModel *other = g_array_index(curves->facets, HrFacet, 0).other;
    if (other)
        add_platform(&legend, other);
    hr_legend_break(&legend);
    if (curves->parties->by == HR_COLOUR_BY_STRESS)
        hr_legend_stress(&legend);
    for (guint i = 0; i < curves->parties->n && curves->parties->at[i].label; i++)
        hr_legend_key(&legend, hr_category_colour(canvas->style, i), curves->parties->at[i].label);
    if (!other)
        hr_legend_family(&legend, first);
    if (!other && hr_family_top(last) != hr_family_top(first))
        hr_legend_family(&legend, last);
    add_caption(&legend, curves);
    return hr_axes_below(canvas, &legend);
}

static View view_of(const HrCurves *curves, const HrCanvas *canvas, HrRect body, guint index)
{
    double em = canvas->style->font_size;
    gboolean shared = model_of(curves, FALSE) == model_of(curves, TRUE); /* the axes' labels */
    guint columns = grid_columns(curves, canvas->style, canvas->width), column = index % columns,
          row = index / columns;
    double gap_x = (shared ? 2 : 4) * em, gap_y = (shared ? 0.4 : 1.8) * em;
    double title = has_titles(curves) ? FACET_TITLE * em : 0;
    double width = (body.width + gap_x) / columns,
           height = (body.height + gap_y) / grid_rows(curves, columns);

    View view = {
        .facet = &g_array_index(curves->facets, HrFacet, index),
        .area = {round(body.x + column * width), round(body.y + row * height + title),
                 MAX(round(width - gap_x), 1), MAX(round(height - gap_y - title), 1)},
        .leftmost = column == 0 || !shared,
        .lowest = index + columns >= curves->facets->len || !shared,
    };
    view.x = hr_canvas_x(canvas, HR_AXIS_NUMBER, 0, view.facet->top_bandwidth, view.area);
    view.y = hr_canvas_y(canvas, HR_AXIS_NUMBER, 0, view.facet->top_latency, view.area);
    return view;
}

/* Its facet is NULL if there is none. */
static View view_at(const HrCurves *curves, const HrCanvas *canvas, double x, double y)
{
    HrRect body = draw_header(curves, NULL, canvas);
    View nearest = {.area = body};
    double least = INFINITY;
    for (guint i = 0; i < curves->facets->len; i++) {
        View view = view_of(curves, canvas, body, i);
        double distance = hypot(x - CLAMP(x, view.area.x, view.area.x + view.area.width),
                                y - CLAMP(y, view.area.y, view.area.y + view.area.height));
        if (distance < least) {
            least = distance;
            nearest = view;
        }
    }
    return nearest;
}

/* Scales for a style whose accent is a party's colour. */
static HrColour party_colour(const HrStyle *style, double value)
{
    return style->accent;
}

static HrColour faint_party_colour(const HrStyle *style, double value)
{
    return hr_colour_mix(style->background, style->accent, FAINT_CURVES);
}

static void draw_data(const HrCurves *curves, cairo_t *cr, const HrStyle *style, const View *view)
{
    const HrFacet *facet = view->facet;
    guint most = MAX(MOST_CURVES / curves->facets->len, FEWEST_CURVES);
    HrStyle tinted = *style;
    if (!facet->other)
        hr_draw_family(cr, style, view->area, &view->x, &view->y, facet->model, most,
                       hr_family_colour);
    for (guint side = 0; facet->other && side < 2; side++) {
        tinted.accent = hr_category_colour(style, side);
        hr_draw_family(cr, &tinted, view->area, &view->x, &view->y,
                       side ? facet->other : facet->model, FEWEST_CURVES, faint_party_colour);
    }
    for (guint i = 0, first = 0; i < curves->parties->n; first = facet->ends[i++]) {
        tinted.accent = hr_category_colour(style, i);
        if (first < facet->ends[i])
            hr_draw_scatter(
                cr, &tinted, view->area, &view->x, &view->y,
                curves->parties->by == HR_COLOUR_BY_STRESS ? hr_stress_colour : party_colour,
                &g_array_index(facet->marks.dots, HrDot, first), facet->ends[i] - first);
    }
}

static void draw_facet(const HrCurves *curves, cairo_t *cr, const HrStyle *style, const View *view)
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
    draw_data(curves, cr, style, view);
}

static void curves_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrCurves *curves = data;
    HrRect body = draw_header(curves, cr, canvas);
    if (curves->facets->len == 0) {
        hr_draw_message(cr, canvas->style, body, _("The selection holds nothing to show."));
        return;
    }
    for (guint i = 0; i < curves->facets->len; i++) {
        View view = view_of(curves, canvas, body, i);
        draw_facet(curves, cr, canvas->style, &view);
    }
    hr_draw_axis_titles(cr, canvas->style, body,
                        curves->per_channel ? _("Bandwidth × number of channels (GB/s)")
                                            : _("Bandwidth per socket (GB/s)"),
                        _("Latency (ns)"));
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

/* The second run's moments would mean nothing in the first. */
static gboolean is_own(const HrFacet *facet, gsize dot)
{
    return g_array_index(facet->marks.origins, HrOrigin, dot).row < facet->n_own;
}

static GArray *moments_in_box(const HrCurves *curves, const View *view, HrRect box)
{
    Bounds bounds = {hr_axis_value(&view->x, box.x), hr_axis_value(&view->x, box.x + box.width),
                     hr_axis_value(&view->y, box.y + box.height), hr_axis_value(&view->y, box.y)};
    g_autoptr(GPtrArray) own = g_ptr_array_copy(view->facet->rows, NULL, NULL);
    g_ptr_array_set_size(own, view->facet->n_own);
    if (!curves->windows.length)
        return hr_series_moments(own, holds_interval, &bounds);

    GArray *moments = hr_spans_new();
    for (guint i = 0; i < view->facet->marks.dots->len; i++) {
        HrSpan window = time_of(curves, view->facet, i);
        if (is_own(view->facet, i) &&
            holds(&bounds, g_array_index(view->facet->marks.dots, HrDot, i)))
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
    } else if (find_dot(&view, gesture->x, gesture->y, &dot) && is_own(view.facet, dot)) {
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
        *height =
            style->font_size * MAX(MIN(32, *height / style->font_size),
                                   8 + 12 * grid_rows(curves, grid_columns(curves, style, *width)));
}

static const HrOption curves_options[] = {
    {"grid", NULL, N_("Give each socket or channel its own axes")},
    HR_PER_CHANNEL_OPTION,
    HR_COLOUR_BY_OPTION,
    {"window", "TIME", N_("Draw one dot for each window of this length"), HR_OPTION_TIME},
    {"statistic", "maximum|mean|median|mode", N_("What a window’s dot shows"), HR_OPTION_CHOICE},
    {NULL},
};

const HrPlotKind hr_curves_plot = {
    .name = "curves",
    .title = N_("Bandwidth–latency curves"),
    .summary = N_("Every interval on the platform’s curves, coloured by stress"),
    .needs = HR_NEED_CURVES,
    .flags = HR_PLOT_ZOOM | HR_PLOT_BOX | HR_PLOT_RANGE,
    .options = curves_options,
    .prepare = hr_curves_prepare,
    .free = hr_curves_free,
    .draw = curves_draw,
    .area = curves_area,
    .describe = curves_describe,
    .pick = curves_pick,
    .size = curves_size,
};
