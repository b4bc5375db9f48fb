/* The thin picture of the whole run on which time is selected. */
#include "analysis/memory/bands.h"
#include "plot/budget/columns.h"
#include "plot/draw.h"
#include "plot/memory/panels.h"
#include "plot/memory/rows.h"
#include "plot/memory/trend.h"
#include "plot/plot.h"
#include "plot/shading.h"
#include "plot/times.h"

#define STRESS_HEIGHT 6
#define GRIP_REACH 5

enum {
    HANDLE_FROM = 1,
    HANDLE_TO
};

typedef struct {
    const HrQuery *query;
    GArray *spans;
    HrTrend *trends[HR_CURVED_MEMORIES]; /* NULL where the run has no such memory */
    double top;
    HrShading shading;
    HrHistory *history; /* shown for want of memory counters; or NULL */
} Strip;

static gpointer strip_prepare(const HrQuery *query, GError **error)
{
    gboolean budget = !hr_query_require(query, HR_NEED_TRAFFIC, NULL) &&
                      hr_query_require(query, HR_NEED_COMPUTING, NULL);
    HrHistory *history = budget ? hr_history_get(query, error) : NULL;
    if (budget && !history)
        return NULL;

    Strip *strip = g_new(Strip, 1);
    *strip = (Strip){query, hr_selection_spans(query->selection), .top = 1e-9, .history = history};
    strip->shading = hr_stress_shading(query);
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        g_autoptr(GPtrArray) rows =
            hr_rows_of(query->run, HR_ROWS_SOCKETS, memory, query->selection);
        strip->trends[memory] = hr_trend_new(query->run, rows);
        strip->top = fmax(strip->top, hr_memory_peak(query, memory, HR_METRIC_BANDWIDTH));
    }
    return strip;
}

static void strip_free(gpointer data)
{
    Strip *strip = data;
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        g_clear_pointer(&strip->trends[memory], hr_trend_unref);
    g_clear_pointer(&strip->history, hr_history_unref);
    g_array_unref(strip->spans);
    g_free(strip);
}

static HrRect strip_area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    double em = canvas->style->font_size, side = round(1.2 * em), top = 5;
    return (HrRect){side, top, MAX(round(canvas->width) - 2 * side, 1),
                    MAX(round(canvas->height - top - 1.65 * em), 2 * STRESS_HEIGHT)};
}

static HrAxis strip_axis(const Strip *strip, const HrCanvas *canvas)
{
    return hr_axis_x(HR_AXIS_TIME, 0, hr_plot_duration(strip->query),
                     strip_area(strip, canvas, 0, 0), (HrRange){0, 1});
}

static void draw_tracks(const Strip *strip, cairo_t *cr, const HrStyle *style, HrRect area)
{
    guint n = area.width;
    HrRect below = {area.x, area.y + STRESS_HEIGHT + 1, n, area.height - STRESS_HEIGHT - 1};
    HrAxis axis = hr_axis_y(HR_AXIS_NUMBER, 0, strip->top, below, (HrRange){0, 1});
    g_autofree guint32 *pixels = g_new0(guint32, n);
    g_autofree float *highest = g_new0(float, n);

    for (HrMemoryKind memory = HR_CURVED_MEMORIES; memory-- > 0;) {
        if (!strip->trends[memory])
            continue;
        g_autofree HrBin *bins =
            hr_trend_bins(strip->trends[memory], 0, hr_plot_duration(strip->query), n);
        HrColour colour = memory == HR_MEMORY_DDR ? style->muted : style->latency;
        hr_draw_step_fill(cr, below, &axis, bins, hr_bin_peak,
                          hr_colour_mix(style->background, colour, 0.3));
        hr_draw_step_fill(cr, below, &axis, bins, hr_bin_total,
                          hr_colour_mix(style->background, colour, 0.75));
        for (guint i = 0; i < n; i++) {
            if (bins[i].peak[HR_PEAK_STRESS] < highest[i])
                continue;
            highest[i] = bins[i].peak[HR_PEAK_STRESS];
            pixels[i] = hr_colour_pixel(hr_shading_colour(&strip->shading, style, highest[i]));
        }
    }
    hr_draw_pixels(cr, (HrRect){area.x, area.y, n, STRESS_HEIGHT}, pixels, n, 1);
}

/* Where a handle is, or NAN while all time is selected. */
static double handle_x(const Strip *strip, const HrAxis *axis, guint handle)
{
    const HrSelection *selection = strip->query->selection;
    if (selection->from == 0 && selection->to == HR_TIME_END)
        return NAN;
    guint64 time = handle == HANDLE_FROM ? selection->from : selection->to;
    return round(MIN(hr_axis_place(axis, time), axis->end));
}

static void strip_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Strip *strip = data;
    HrRect area = strip_area(strip, canvas, 0, 0);
    HrAxis axis = strip_axis(strip, canvas);
    hr_draw_x_axis(cr, canvas->style, &axis, area, NULL);
    if (strip->history)
        hr_draw_budget_columns(cr, canvas->style, area, &axis, strip->history);
    else
        draw_tracks(strip, cr, canvas->style, area);
    hr_draw_times(cr, canvas->style, area, &axis, strip->spans, hr_plot_duration(strip->query));

    for (guint handle = HANDLE_FROM; handle <= HANDLE_TO; handle++) {
        double x = handle_x(strip, &axis, handle);
        if (!isnan(x))
            hr_draw_handle(cr, canvas->style, canvas->style->accent, x, area);
    }
}

static char *strip_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Strip *strip = data;
    HrAxis axis = strip_axis(strip, canvas);
    if (x < axis.start || x >= axis.end)
        return NULL;
    if (strip->history)
        return hr_describe_budget_column(strip->history, &axis, x);
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (strip->trends[memory])
            return hr_describe_column(strip->trends[memory], &axis, x);
    return hr_format_moment(hr_time_at(&axis, x), axis.to / (axis.end - axis.start));
}

static guint strip_handle(gconstpointer strip, const HrCanvas *canvas, double x, double y)
{
    HrAxis axis = strip_axis(strip, canvas);
    double from = handle_x(strip, &axis, HANDLE_FROM), to = handle_x(strip, &axis, HANDLE_TO);
    guint nearer = x < (from + to) / 2 ? HANDLE_FROM : HANDLE_TO;
    return fabs(x - (nearer == HANDLE_FROM ? from : to)) <= GRIP_REACH ? nearer : 0;
}

static void strip_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                       HrPick *pick)
{
    const Strip *strip = data;
    const HrSelection *selection = strip->query->selection;
    HrAxis axis = strip_axis(strip, canvas);
    guint64 time = hr_time_at(&axis, gesture->x);
    if (gesture->kind != HR_GESTURE_HANDLE) {
        pick->selection = hr_select_by_gesture(selection, &axis, gesture);
    } else if (gesture->handle == HANDLE_FROM ? time < selection->to : time > selection->from) {
        pick->selection = hr_selection_copy(selection);
        *(gesture->handle == HANDLE_FROM ? &pick->selection->from : &pick->selection->to) = time;
    }
}

static void strip_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    *height = round(4.8 * style->font_size);
}

const HrPlotKind hr_strip_plot = {
    .name = "strip",
    .title = N_("Time strip"),
    .summary = N_("Stress and bandwidth, or else the time budget, over the whole run"),
    .uses = HR_NEED_ACTIVITY,
    .flags = HR_PLOT_TIME | HR_PLOT_BOX_X | HR_PLOT_UNREPORTED,
    .prepare = strip_prepare,
    .free = strip_free,
    .draw = strip_draw,
    .area = strip_area,
    .describe = strip_describe,
    .handle = strip_handle,
    .pick = strip_pick,
    .size = strip_size,
};
