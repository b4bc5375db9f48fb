/* Draws and describes a panel of bandwidth, latency or link traffic. */
#include "plot/memory/panels.h"

#include "plot/draw.h"
#include "plot/memory/rows.h"
#include "plot/memory/trend.h"
#include "plot/times.h"

typedef struct {
    const char *label;
    HrBinValue value;
    gsize colour; /* its offset in HrStyle */
} Line;

/* The first line's peak is filled in behind the others. */
typedef struct {
    double height;
    HrBinValue peak;
    Line lines[4];
} Design;

typedef struct {
    const Design *design;
    HrTrend *trend;
    double top;
} Graph;

static float bin_read(const HrBin *bin)
{
    return bin->mean[HR_MEAN_READ];
}

static float bin_write(const HrBin *bin)
{
    return bin->mean[HR_MEAN_WRITE];
}

static float bin_latency(const HrBin *bin)
{
    return bin->mean[HR_MEAN_LATENCY];
}

static float bin_peak_latency(const HrBin *bin)
{
    return bin->peak[HR_PEAK_LATENCY];
}

static const Design bandwidth_design = {
    9,
    hr_bin_peak,
    {
        {N_("Total"), hr_bin_total, offsetof(HrStyle, total)},
        {N_("Read"), bin_read, offsetof(HrStyle, read)},
        {N_("Write"), bin_write, offsetof(HrStyle, write)},
    },
};
/* For counters that do not tell reads from writes. */
static const Design total_design = {
    9, hr_bin_peak, {{N_("Total"), hr_bin_total, offsetof(HrStyle, total)}}};
static const Design misses_design = {
    6, hr_bin_peak, {{N_("At least"), bin_read, offsetof(HrStyle, read)}}};
static const Design latency_design = {
    6, bin_peak_latency, {{N_("Mean"), bin_latency, offsetof(HrStyle, latency)}}};
static const Design link_design = {
    6, hr_bin_peak, {{N_("Mean"), hr_bin_total, offsetof(HrStyle, accent)}}};

static HrColour line_colour(const HrStyle *style, const Line *line)
{
    return G_STRUCT_MEMBER(HrColour, style, line->colour);
}

static HrColour peak_colour(const HrStyle *style, const Design *design)
{
    return hr_colour_mix(style->background, line_colour(style, design->lines), 0.2);
}

static HrAxis draw_axis(cairo_t *cr, const HrPanelFrame *frame, double top)
{
    HrCanvas limited = {.viewport = HR_VIEWPORT_ALL, .y = frame->limits};
    HrAxis axis = hr_canvas_y(&limited, HR_AXIS_NUMBER, 0, top, frame->area);
    hr_draw_y_axis(cr, frame->style, &axis, frame->area, NULL);
    return axis;
}

static void graph_draw(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame)
{
    const Graph *graph = data;
    HrRect area = frame->area;
    HrAxis axis = draw_axis(cr, frame, graph->top);

    g_autofree HrBin *bins =
        hr_trend_bins(graph->trend, frame->time.from, frame->time.to, area.width);
    hr_draw_step_fill(cr, area, &axis, bins, graph->design->peak,
                      peak_colour(frame->style, graph->design));
    for (const Line *line = graph->design->lines; line->label; line++)
        hr_draw_step_line(cr, area, &axis, bins, line->value, line_colour(frame->style, line));
}

static void graph_legend(gconstpointer data, HrLegend *legend)
{
    const HrStyle *style = legend->style;
    const Graph *graph = data;
    for (const Line *line = graph->design->lines; line->label; line++)
        hr_legend_key(legend, line_colour(style, line), _(line->label));
    const GPtrArray *rows = hr_trend_rows(graph->trend);
    hr_legend_key(legend, peak_colour(style, graph->design),
                  rows->len == 1                           ? _("Peak")
                  : hr_first_row(rows)->socket == HR_WHOLE ? _("Peak of any node")
                                                           : _("Peak of any socket"));
}

char *hr_describe_column(const HrTrend *trend, const HrAxis *time, double x)
{
    guint64 from = hr_time_at(time, floor(x)), to = MAX(hr_time_at(time, floor(x) + 1), from + 1);
    g_autofree char *label = hr_trend_name(trend);
    HrSums sums = hr_trend_sums(trend, from, to);
    g_autofree char *means =
        hr_describe_sums(label, hr_first_row(hr_trend_rows(trend)), from, to, &sums);
    if (sums.seconds == 0)
        return g_steal_pointer(&means);
    g_autofree char *peak =
        g_strdup_printf(_("Peak %.2f GB/s"), hr_sums_peak(&sums, HR_METRIC_BANDWIDTH));
    return g_strjoin("\n", means, peak, NULL);
}

static char *graph_describe(gconstpointer data, const HrPanelFrame *frame, double x, double y)
{
    return hr_describe_column(((const Graph *)data)->trend, &frame->time, x);
}

static void graph_free(gpointer data)
{
    hr_trend_unref(((Graph *)data)->trend);
    g_free(data);
}

void hr_graph_panel(HrPanel *panel, HrPanels kind, HrTrend *trend, double top)
{
    const HrRow *row = hr_first_row(hr_trend_rows(trend));
    const Design *design = kind == HR_PANEL_LATENCY ? &latency_design
                           : kind == HR_PANEL_LINKS ? &link_design
                           : row->from_misses       ? &misses_design
                           : row->write_assumed     ? &total_design
                                                    : &bandwidth_design;
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){design, hr_trend_ref(trend), top};
    *panel = (HrPanel){
        .height = design->height,
        .stretches = TRUE,
        .unit = kind,
        .data = graph,
        .free = graph_free,
        .draw = graph_draw,
        .legend = graph_legend,
        .describe = graph_describe,
    };
}

typedef struct {
    HrBinValue value;
    double top;
    guint n;
    HrTrend *trends[HR_N_CATEGORIES]; /* NULL for a party without this memory */
    char *labels[HR_N_CATEGORIES];
} Lines;

static void lines_draw(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame)
{
    const Lines *lines = data;
    HrAxis axis = draw_axis(cr, frame, lines->top);
    for (guint i = 0; i < lines->n; i++) {
        if (!lines->trends[i])
            continue;
        g_autofree HrBin *bins =
            hr_trend_bins(lines->trends[i], frame->time.from, frame->time.to, frame->area.width);
        hr_draw_step_line(cr, frame->area, &axis, bins, lines->value,
                          hr_category_colour(frame->style, i));
    }
}

static void lines_legend(gconstpointer data, HrLegend *legend)
{
    const Lines *lines = data;
    for (guint i = 0; i < lines->n; i++)
        if (lines->trends[i])
            hr_legend_key(legend, hr_category_colour(legend->style, i), lines->labels[i]);
}

static char *lines_describe(gconstpointer data, const HrPanelFrame *frame, double x, double y)
{
    const Lines *lines = data;
    guint64 from = hr_time_at(&frame->time, floor(x));
    guint64 to = MAX(hr_time_at(&frame->time, floor(x) + 1), from + 1);
    g_autofree char *when = hr_describe_time(from, to);
    GString *text = g_string_new(when);
    gboolean latency = lines->value == bin_latency;
    for (guint i = 0; i < lines->n; i++) {
        HrSums sums = lines->trends[i] ? hr_trend_sums(lines->trends[i], from, to) : (HrSums){0};
        if (sums.seconds > 0)
            g_string_append_printf(
                text, latency ? "\n%s: %.1f ns" : "\n%s: %.2f GB/s", lines->labels[i],
                hr_sums_mean(&sums, latency ? HR_METRIC_LATENCY : HR_METRIC_BANDWIDTH));
    }
    return g_string_free(text, FALSE);
}

static void lines_free(gpointer data)
{
    Lines *lines = data;
    for (guint i = 0; i < lines->n; i++) {
        g_clear_pointer(&lines->trends[i], hr_trend_unref);
        g_free(lines->labels[i]);
    }
    g_free(lines);
}

gboolean hr_party_panel(HrPanel *panel, HrPanels kind, const HrParties *parties,
                        HrMemoryKind memory, double top)
{
    gboolean latency = kind == HR_PANEL_LATENCY, any = FALSE;
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){latency ? bin_latency : hr_bin_total, top, parties->n};
    for (guint i = 0; i < parties->n; i++) {
        const HrParty *party = &parties->at[i];
        g_autoptr(GPtrArray) rows = hr_party_rows(party, HR_ROWS_SOCKETS, memory);
        if (rows->len == 0 || (latency && !hr_first_row(rows)->model))
            continue;
        lines->trends[i] = hr_trend_new(party->query->run, rows);
        g_autofree char *mean = rows->len > 1 ? hr_trend_name(lines->trends[i]) : NULL;
        lines->labels[i] = g_strjoin(" · ", party->label, mean, NULL);
        any = TRUE;
    }
    *panel = (HrPanel){
        .height = kind == HR_PANEL_BANDWIDTH ? bandwidth_design.height : latency_design.height,
        .stretches = TRUE,
        .unit = kind,
        .data = lines,
        .free = lines_free,
        .draw = lines_draw,
        .legend = lines_legend,
        .describe = lines_describe,
    };
    if (!any)
        lines_free(lines);
    return any;
}
