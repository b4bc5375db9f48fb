/* Which memory panels a run gives a timeline, with their titles and scales. */
#include "plot/memory/panels.h"
#include "analysis/memory/bands.h"
#include "plot/memory/rows.h"
#include "plot/plot.h"
#include "plot/timeline.h"

#define MOST_SEPARATE_SOCKETS 2

/* One memory of one run, on its way into a timeline. */
typedef struct {
    HrTimeline *timeline;
    HrRun *run;
    HrMemoryKind memory;
    const char *name;
    const HrParties *parties; /* if not NULL, its graphs have a line for each */
} Source;

/* The same for both runs and every selection, so that pictures can be compared. */
static double top_of(const Source *source, HrMetric metric)
{
    return hr_axis_ceiling(
        hr_memory_peak(hr_timeline_query(source->timeline), source->memory, metric));
}

static char *title_of(const Source *source, const char *title)
{
    GString *text = g_string_new(NULL);
    if (source->name)
        g_string_append_printf(text, "%s · ", source->name);
    if (source->memory == HR_MEMORY_HBM)
        g_string_append_printf(text, "%s · ", hr_memory_kind_name(source->memory));
    return g_string_free(g_string_append(text, title), FALSE);
}

static void add_heat(const Source *source)
{
    const HrQuery *query = hr_timeline_query(source->timeline);
    g_autofree char *title =
        title_of(source, source->run->models[source->memory] ? _("Stress") : _("Bandwidth"));
    HrLane lane;
    hr_heat_lane(&lane, query, source->run, source->memory, top_of(source, HR_METRIC_BANDWIDTH));
    lane.title = title;
    hr_timeline_add_lane(source->timeline, &lane);
}

static const char *graph_title(HrPanels kind)
{
    return kind == HR_PANEL_LATENCY ? _("Latency (ns)")
           : kind == HR_PANEL_LINKS ? _("Sent to other sockets (GB/s)")
                                    : _("Bandwidth (GB/s)");
}

static double graph_top(const Source *source, HrPanels kind)
{
    return top_of(source, kind == HR_PANEL_LATENCY ? HR_METRIC_LATENCY : HR_METRIC_BANDWIDTH);
}

static void add_graph(const Source *source, HrTrend *trend, HrPanels kind)
{
    gboolean own = hr_first_row(hr_trend_rows(trend))->from_misses;
    const char *what = own ? _("Reads by cache misses, a lower bound (GB/s)") : graph_title(kind);
    HrPanel panel;
    hr_graph_panel(&panel, kind, trend,
                   own ? hr_axis_ceiling(hr_trend_peak(trend)) : graph_top(source, kind));
    g_autofree char *rows = hr_trend_name(trend);
    g_autofree char *title = g_strdup_printf("%s · %s", what, rows);
    panel.title = title_of(source, title);
    hr_timeline_add_panel(source->timeline, &panel);
}

/* A few sockets get a graph each, unless the timeline has to make room for two runs. */
static void add_bandwidth(const Source *source, HrTrend *trend)
{
    const GPtrArray *rows = hr_trend_rows(trend);
    if (rows->len > MOST_SEPARATE_SOCKETS || source->name) {
        add_graph(source, trend, HR_PANEL_BANDWIDTH);
        return;
    }
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, rows->pdata[i]);
        g_autoptr(HrTrend) own = hr_trend_new(source->run, one);
        add_graph(source, own, HR_PANEL_BANDWIDTH);
    }
}

static void add_graphs(const Source *source, HrPanels panels)
{
    if (source->memory == HR_MEMORY_LINK)
        panels &= HR_PANEL_LINKS;
    else
        panels &= HR_PANEL_BANDWIDTH | (source->run->models[source->memory] ? HR_PANEL_LATENCY : 0);

    for (HrPanels kind = HR_PANEL_BANDWIDTH; source->parties && kind <= HR_PANEL_LINKS;
         kind <<= 1) {
        HrPanel panel;
        if (panels & kind && hr_party_panel(&panel, kind, source->parties, source->memory,
                                            graph_top(source, kind))) {
            panel.title = title_of(source, graph_title(kind));
            hr_timeline_add_panel(source->timeline, &panel);
        }
    }
    if (source->parties)
        return;

    g_autoptr(GPtrArray) rows = hr_rows_of(source->run, HR_ROWS_SOCKETS, source->memory,
                                           hr_timeline_query(source->timeline)->selection);
    g_autoptr(HrTrend) trend = panels ? hr_trend_new(source->run, rows) : NULL;
    if (!trend)
        return;

    if (panels & HR_PANEL_BANDWIDTH)
        add_bandwidth(source, trend);
    if (panels & HR_PANEL_LATENCY)
        add_graph(source, trend, HR_PANEL_LATENCY);
    if (panels & HR_PANEL_LINKS)
        add_graph(source, trend, HR_PANEL_LINKS);
}

gboolean hr_timeline_add_memory(HrTimeline *timeline, HrRun *run, const char *name, HrPanels panels,
                                GError **error)
{
    for (HrMemoryKind memory = 0; panels & HR_PANEL_STRESS && memory < HR_CURVED_MEMORIES; memory++)
        add_heat(&(Source){timeline, run, memory, name});
    for (HrMemoryKind memory = 0; memory <= HR_MEMORY_LINK; memory++)
        add_graphs(&(Source){timeline, run, memory, name}, panels);
    return hr_query_check(hr_timeline_query(timeline), error);
}

/* Coloured by run, it shows the stress of both. It has ranks only for one, so only when asked. */
static gboolean add_lanes(HrTimeline *timeline, const HrParties *parties, HrPanels panels,
                          GError **error)
{
    const HrQuery *query = hr_timeline_query(timeline);
    gboolean both = parties->by == HR_COLOUR_BY_RUN;
    for (guint side = 0; side < (both ? 2 : 1); side++)
        if (!hr_timeline_add_memory(timeline, query->runs[side].run,
                                    both ? parties->at[side].label : NULL, panels & HR_PANEL_STRESS,
                                    error))
            return FALSE;
    if (both && !hr_options_given(query->options, "panels"))
        return TRUE;
    return (!(panels & HR_PANEL_RANKS) || hr_timeline_add_ranks(timeline, error)) &&
           (!(panels & HR_PANEL_ITERATIONS) || hr_timeline_add_iterations(timeline, error));
}

static gpointer timeline_prepare(const HrQuery *query, GError **error)
{
    HrPanels panels = hr_panels_chosen(query);
    g_autoptr(HrTimeline) timeline = hr_timeline_new(query);
    g_autoptr(HrParties) parties =
        hr_panels_require(query, error) ? hr_parties_new(query, HR_NEED_TRAFFIC, error) : NULL;
    if (!parties || !add_lanes(timeline, parties, panels, error))
        return NULL;

    Source source = {timeline, query->run,
                     .parties = parties->by == HR_COLOUR_BY_STRESS ? NULL : parties};
    for (; source.memory <= HR_MEMORY_LINK; source.memory++)
        add_graphs(&source, panels);
    g_autoptr(HrTrend) own = panels & HR_PANEL_BANDWIDTH ? hr_trend_of_own_reads(query) : NULL;
    if (own)
        add_graph(&(Source){timeline, query->run}, own, HR_PANEL_BANDWIDTH);
    return hr_query_check(query, error) ? g_steal_pointer(&timeline) : NULL;
}

const HrPlotKind hr_timeline_plot = {
    .name = "timeline",
    .title = N_("Timeline"),
    .summary = N_("Stress, what each rank did, bandwidth and latency over time"),
    .needs =
        HR_NEED_TRAFFIC | HR_NEED_LINKS | HR_NEED_COMPUTING | HR_NEED_SAMPLES | HR_NEED_ANY_ONE,
    .uses = HR_NEED_ACTIVITY,
    .flags = HR_TIMELINE_FLAGS | HR_PLOT_RANGE_Y,
    .options = hr_timeline_options,
    .prepare = timeline_prepare,
    HR_TIMELINE_FUNCTIONS,
};
