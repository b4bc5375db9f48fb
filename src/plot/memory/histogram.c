/* Time by bandwidth, with the limits of the bands as handles. */
#include "plot/memory/histogram.h"

#include "base/units.h"
#include "plot/draw.h"
#include "plot/memory/rows.h"
#include "plot/plot.h"
#include "plot/times.h"

/* In font sizes. */
#define TOP_MARGIN 0.6
#define CHART_HEIGHT 22
#define WIDER_TICKS 1.0 /* times carry their unit */

#define GRIP_REACH 6

typedef struct {
    const HrChart *chart;
    HrRect outer, area;
    HrAxis x, y;
} View;

static guint chart_at(const HrHistogram *histogram, const HrCanvas *canvas, double y)
{
    return CLAMP(y / canvas->height * histogram->n_charts, 0, MAX(histogram->n_charts, 1) - 1);
}

/* Where a band starts; for HR_N_BANDS, where the last ends. */
static double band_x(const View *view, HrBand band)
{
    const double starts[] = {0, view->chart->limits.medium, view->chart->limits.high, view->x.to};
    return round(CLAMP(hr_axis_place(&view->x, starts[band]), view->x.start, view->x.end));
}

static HrColour band_colour(const HrStyle *style, HrBand band)
{
    return hr_stress_colour(style, band / 2.0);
}

static double chart_seconds(const HrChart *chart)
{
    double seconds = 0;
    for (guint bar = 0; bar < chart->n_bars; bar++)
        seconds += hr_bar_seconds(chart->selected[bar]);
    return seconds;
}

static double percent_of(const HrChart *chart, double seconds)
{
    return seconds > 0 ? 100 * seconds / chart_seconds(chart) : 0;
}

/* Any time at all gets a visible sliver. Returns the new top. */
static double draw_block(cairo_t *cr, const View *view, guint bar, double base, double seconds,
                         HrColour colour)
{
    if (seconds <= 0)
        return base;
    double left = round(hr_axis_place(&view->x, bar * view->chart->step));
    double right = round(hr_axis_place(&view->x, (bar + 1) * view->chart->step));
    double height =
        MAX(hr_axis_place(&view->y, 0) - hr_axis_place(&view->y, seconds * HR_SECOND), 1);
    hr_fill_within(cr, (HrRect){left + 1, base - height, MAX(right - left - 1, 1), height},
                   view->area, colour);
    return base - height;
}

static void draw_bars(cairo_t *cr, const HrStyle *style, const View *view)
{
    for (guint bar = 0; bar < view->chart->n_bars; bar++) {
        double base = hr_axis_place(&view->y, 0);
        draw_block(cr, view, bar, base, hr_bar_seconds(view->chart->around[bar]),
                   hr_colour_mix(style->background, style->muted, 0.3));
        for (HrBand band = 0; band < HR_N_BANDS; band++)
            base = draw_block(cr, view, bar, base, view->chart->selected[bar][band],
                              band_colour(style, band));
    }
}

/* Returns where it ends. With a NULL cairo_t it only measures. */
static double draw_heading(cairo_t *cr, const HrCanvas *canvas, const HrChart *chart, HrRect outer)
{
    const HrStyle *style = canvas->style;
    HrLegend legend = hr_legend_begin(cr, canvas, hr_axes_area(style, outer).x,
                                      outer.y + TOP_MARGIN * style->font_size);
    hr_legend_heading(
        &legend, chart->memory == HR_MEMORY_LINK ? _("Links") : hr_memory_kind_name(chart->memory));
    for (HrBand band = 0; band < HR_N_BANDS; band++) {
        gboolean saturated = band == HR_BAND_HIGH && chart->limits.saturation;
        g_autofree char *label =
            g_strdup_printf(!saturated                 ? "%s %.1f%%"
                            : chart->limits.core_limit ? _("%s (cores’ limit) %.1f%%")
                                                       : _("%s (saturated) %.1f%%"),
                            hr_band_name(band), percent_of(chart, hr_band_seconds(chart, band)));
        hr_legend_key(&legend, band_colour(style, band), label);
    }
    return hr_legend_bottom(&legend);
}

static View view_of(const HrHistogram *histogram, const HrCanvas *canvas, guint index)
{
    const HrChart *chart = &histogram->charts[index];
    double height = canvas->height / histogram->n_charts;
    double left = WIDER_TICKS * canvas->style->font_size;
    HrRect outer = {left, index * height, canvas->width - left, height};
    double top = draw_heading(NULL, canvas, chart, outer);
    HrRect area =
        hr_axes_area(canvas->style, (HrRect){left, top, outer.width, outer.y + height - top});
    return (View){
        chart, outer, area,
        hr_canvas_x(canvas, HR_AXIS_NUMBER, 0, chart->n_bars * chart->step, area),
        hr_canvas_y(canvas, HR_AXIS_TIME, 0, hr_axis_ceiling(chart->tallest * HR_SECOND), area)};
}

static void draw_limits(cairo_t *cr, const HrStyle *style, const View *view)
{
    double em = style->font_size;
    for (HrBand band = HR_BAND_MEDIUM; band <= HR_BAND_HIGH; band++) {
        gboolean high = band == HR_BAND_HIGH;
        double x = band_x(view, band),
               limit = high ? view->chart->limits.high : view->chart->limits.medium;
        if (!style->interactive && (limit < view->x.from || limit > view->x.to))
            continue;
        g_autofree char *label = g_strdup_printf("%.3g", limit);
        hr_draw_handle(cr, style, style->muted, x, view->area);
        hr_draw_text(cr, style, x + (high ? 0.3 : -0.3) * em, view->area.y + 0.7 * em, 0,
                     HR_TEXT_SMALL | (high ? 0 : HR_TEXT_RIGHT), label);
    }
}

static void draw_chart(cairo_t *cr, const HrStyle *style, const View *view)
{
    for (HrBand band = 0; band < HR_N_BANDS; band++) {
        HrRect zone = {band_x(view, band), view->area.y,
                       band_x(view, band + 1) - band_x(view, band), view->area.height};
        hr_fill_rect(cr, zone, hr_colour_mix(style->background, band_colour(style, band), 0.06));
    }
    gboolean nodes =
        view->chart->rows->len > 0 && hr_first_row(view->chart->rows)->socket == HR_WHOLE;
    hr_draw_y_axis(cr, style, &view->y, view->area, NULL);
    hr_draw_x_axis(cr, style, &view->x, view->area,
                   view->chart->memory == HR_MEMORY_LINK
                       ? _("Sent to other sockets, per socket (GB/s)")
                   : nodes ? _("Bandwidth per node (GB/s)")
                           : _("Bandwidth per socket (GB/s)"));
    HrRect titled = view->area;
    titled.x -= WIDER_TICKS * style->font_size;
    hr_draw_axis_titles(cr, style, titled, NULL, nodes ? _("Time per node") : _("Time per socket"));
    draw_bars(cr, style, view);
    draw_limits(cr, style, view);
}

static void histogram_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrHistogram *histogram = data;
    if (histogram->n_charts == 0)
        hr_draw_message(cr, canvas->style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));
    for (guint i = 0; i < histogram->n_charts; i++) {
        View view = view_of(histogram, canvas, i);
        draw_chart(cr, canvas->style, &view);
        draw_heading(cr, canvas, view.chart, view.outer);
    }
}

static HrRect histogram_area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrHistogram *histogram = data;
    return histogram->n_charts > 0 ? view_of(histogram, canvas, chart_at(histogram, canvas, y)).area
                                   : (HrRect){0, 0, canvas->width, canvas->height};
}

static char *histogram_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrHistogram *histogram = data;
    if (histogram->n_charts == 0)
        return NULL;
    View view = view_of(histogram, canvas, chart_at(histogram, canvas, y));
    if (!hr_rect_holds(view.area, x, y))
        return NULL;

    const HrChart *chart = view.chart;
    guint bar = MIN(hr_axis_value(&view.x, x) / chart->step, chart->n_bars - 1);
    double seconds = hr_bar_seconds(chart->selected[bar]);
    g_autofree char *time = hr_format_time(seconds * HR_SECOND);
    return g_strdup_printf(_("%g to %g GB/s\n%s, %.1f%% of the time"), bar * chart->step,
                           (bar + 1) * chart->step, time, percent_of(chart, seconds));
}

/* A handle is numbered by its chart and by the band that it starts. */
static guint histogram_handle(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrHistogram *histogram = data;
    if (histogram->n_charts == 0)
        return 0;
    guint index = chart_at(histogram, canvas, y);
    View view = view_of(histogram, canvas, index);
    double middle = (band_x(&view, HR_BAND_MEDIUM) + band_x(&view, HR_BAND_HIGH)) / 2;
    HrBand band = x < middle ? HR_BAND_MEDIUM : HR_BAND_HIGH;
    gboolean near = fabs(x - band_x(&view, band)) <= GRIP_REACH;
    return near && hr_rect_holds(view.area, view.area.x, y) ? index * HR_N_BANDS + band : 0;
}

static char *dragged_limits(const View *view, HrBand band, double x)
{
    const HrBandLimits *limits = &view->chart->limits;
    double grain = view->chart->step / 10;
    double value =
        round(hr_axis_value(&view->x, CLAMP(x, view->x.start, view->x.end)) / grain) * grain;
    if (band == HR_BAND_HIGH)
        return g_strdup_printf("%g,%g", limits->medium, MAX(value, limits->medium));
    if (limits->saturation)
        return g_strdup_printf("%g", MIN(value, floor(limits->high / grain - 1e-6) * grain));
    return g_strdup_printf("%g,%g", MIN(value, limits->high), limits->high);
}

static gboolean is_between(const HrSeries *series, gsize interval, gpointer data)
{
    const HrRange *range = data;
    float bandwidth = hr_bandwidth_at(series, interval);
    return !hr_is_gap(series, interval) && bandwidth >= range->from && bandwidth < range->to;
}

static GArray *picked_moments(const HrHistogram *histogram, const View *view,
                              const HrGesture *gesture)
{
    if (gesture->kind == HR_GESTURE_BOX) {
        HrRect box = hr_gesture_box(gesture);
        HrRange range = {hr_axis_value(&view->x, box.x),
                         hr_axis_value(&view->x, box.x + box.width)};
        return hr_series_moments(view->chart->rows, is_between, &range);
    }
    HrBand band = HR_BAND_HIGH;
    while (band > HR_BAND_LOW && gesture->x < band_x(view, band))
        band--;
    return hr_band_moments(&histogram->bands, view->chart->rows, band);
}

static gboolean same_spans(const GArray *a, const GArray *b)
{
    return a && a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(HrSpan)) == 0;
}

/* Picking the selected band again, or an empty one, selects all moments. A double click on a handle
 * restores the limits. */
static void histogram_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                           HrPick *pick)
{
    const HrHistogram *histogram = data;
    gboolean dragged = gesture->kind == HR_GESTURE_HANDLE;
    guint index = dragged ? gesture->handle / HR_N_BANDS : chart_at(histogram, canvas, gesture->y);
    if (index >= histogram->n_charts)
        return;

    View view = view_of(histogram, canvas, index);
    gboolean on_handle = histogram_handle(data, canvas, gesture->x, gesture->y);
    if (dragged || (gesture->kind == HR_GESTURE_DOUBLE_CLICK && on_handle)) {
        pick->option = hr_band_options[view.chart->memory].name;
        pick->value =
            dragged ? dragged_limits(&view, gesture->handle % HR_N_BANDS, gesture->x) : NULL;
    } else if (gesture->kind == HR_GESTURE_BOX ||
               (gesture->kind == HR_GESTURE_CLICK && !on_handle)) {
        const HrSelection *selection = histogram->query->selection;
        g_autoptr(GArray) moments = picked_moments(histogram, &view, gesture);
        gboolean all = moments->len == 0 || same_spans(selection->moments, moments);
        pick->selection = hr_select_moments(selection, all ? NULL : g_steal_pointer(&moments));
    }
}

static void histogram_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    *height = style->font_size * CHART_HEIGHT * MAX(((const HrHistogram *)data)->n_charts, 1);
}

const HrPlotKind hr_histogram_plot = {
    .name = "histogram",
    .title = N_("Bandwidth histogram"),
    .summary = N_("Time by bandwidth, in Low, Medium and High bands"),
    .needs = HR_NEED_TRAFFIC | HR_NEED_LINKS | HR_NEED_ANY_ONE,
    .flags = HR_PLOT_BOX_X | HR_PLOT_RANGE,
    .options = hr_band_options,
    .prepare = hr_histogram_prepare,
    .free = hr_histogram_free,
    .draw = histogram_draw,
    .area = histogram_area,
    .describe = histogram_describe,
    .handle = histogram_handle,
    .pick = histogram_pick,
    .size = histogram_size,
};
