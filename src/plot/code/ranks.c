/* The lane of ranks over time, coloured by the code that each was running. */
#include "analysis/code/groups.h"
#include "analysis/scope/scope.h"
#include "base/units.h"
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/plot.h"

typedef enum {
    DOING_COMPUTING, /* where no stress is known */
    DOING_MPI,
    DOING_COLLECTIVE,
    N_DOINGS,
} Doing;

static HrColour colour_of(const HrStyle *style, Doing doing)
{
    static const HrColour colours[2][N_DOINGS] = {
        {HR_RGB(0x9cc3e8), HR_RGB(0x5e5c64), HR_RGB(0x813d9c)},
        {HR_RGB(0x3f6f9f), HR_RGB(0xc0bfbc), HR_RGB(0xc88ad8)},
    };
    return colours[style->dark != FALSE][doing];
}

typedef struct {
    HrScope *scope;
    GArray *always; /* HrSpan: rows are painted outside the selected time too */
    gboolean stressed;
} Ranks;

static guint thread_of(const Ranks *ranks, guint row)
{
    return ranks->scope->placement->selected[row];
}

/* A pixel shows the moment in its middle, so that each activity gets its fair share of them. */
static void paint(gconstpointer data, const HrStyle *style, guint first, guint count,
                  const guint64 *edges, guint n, guint32 *pixels)
{
    const Ranks *ranks = data;
    const HrScope *scope = ranks->scope;
    guint thread = thread_of(ranks, first);
    guint32 plain[N_DOINGS], ramp[HR_RAMP_STEPS] = {0};
    for (guint doing = 0; doing < N_DOINGS; doing++)
        plain[doing] = hr_colour_pixel(colour_of(style, doing));

    HrMeter meter;
    hr_meter_init(&meter, ranks->scope->placement->series[thread], ranks->always);
    HrSlices computing = hr_slices(scope->activity, thread, HR_TRACK_COMPUTING);
    HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
    for (guint i = 0; i < n; i++) {
        guint64 time = edges[i] + (edges[i + 1] - edges[i]) / 2;
        const HrSlice *call = NULL;
        if (hr_slices_find(&computing, time)) {
            double stress = hr_meter_stress(&meter, time);
            guint step = isnan(stress) ? 0 : (guint)(stress * (HR_RAMP_STEPS - 1));
            if (!ramp[step])
                ramp[step] = hr_colour_pixel(hr_stress_colour(style, step / (HR_RAMP_STEPS - 1.0)));
            pixels[i] = isnan(stress) ? plain[DOING_COMPUTING] : ramp[step];
        } else if ((call = hr_slices_find(&calls, time))) {
            gboolean collective = scope->names->sites.at[call->name].collective;
            pixels[i] = plain[collective ? DOING_COLLECTIVE : DOING_MPI];
        }
    }
}

static char *label(gconstpointer data, guint row)
{
    const Ranks *ranks = data;
    return hr_thread_describe(ranks->scope->query->run, thread_of(ranks, row));
}

static void legend(gconstpointer data, HrLegend *legend)
{
    const Ranks *ranks = data;
    if (ranks->stressed)
        hr_legend_scale(legend, hr_stress_colour, _("Computing, at stress"), "0", "1");
    else
        hr_legend_key(legend, colour_of(legend->style, DOING_COMPUTING), _("Computing"));
    if (hr_grouping_available(ranks->scope->query->run, HR_BY_CALL)) {
        hr_legend_key(legend, colour_of(legend->style, DOING_COLLECTIVE), _("Collective"));
        hr_legend_key(legend, colour_of(legend->style, DOING_MPI), _("Other MPI"));
    }
}

/* Says what the thread did at that time, in the terms of one grouping. */
static void add_line(GString *text, const HrScope *scope, HrGrouping grouping, guint thread,
                     guint64 time)
{
    HrSlices slices = hr_slices(scope->activity, thread, hr_groupings[grouping].track);
    const HrSlice *slice = hr_slices_find(&slices, time);
    if (!slice)
        return;
    const HrGroups *groups = hr_groups_get(scope->query->run, grouping);
    const HrGroup *group = &groups->groups[groups->of_id[slice->name]];
    g_autofree char *what = hr_group_describe(group, grouping);
    g_autofree char *length = hr_format_time((double)(slice->end - slice->begin));
    g_string_append_c(text, '\n');
    if (grouping != HR_BY_COMPUTATION)
        g_string_append_printf(text, "%s, %s", what, length);
    else if (hr_place_is_known(group->place))
        g_string_append_printf(text, _("Computing in %s"), what);
    else
        g_string_append(text, _("Computing"));
}

static char *describe(gconstpointer data, guint row, guint64 time)
{
    const Ranks *ranks = data;
    guint thread = thread_of(ranks, row);

    g_autofree char *name = label(ranks, row);
    GString *text = g_string_new(name);

    for (HrGrouping grouping = HR_BY_SITE; grouping <= HR_BY_OPENMP; grouping++)
        add_line(text, ranks->scope, grouping, thread, time);

    HrMeter meter;
    hr_meter_init(&meter, ranks->scope->placement->series[thread], ranks->always);
    double stress = hr_meter_stress(&meter, time);
    if (!isnan(stress)) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Stress %.2f on %s"), stress, meter.series->row.label);
    }
    return g_string_free(text, FALSE);
}

/* Choosing every row that is shown clears the filter on ranks. */
static void select_rows(gconstpointer data, guint first, guint count, HrSelection *selection)
{
    const Ranks *ranks = data;
    g_clear_pointer(&selection->ranks, g_array_unref);
    if (count == ranks->scope->placement->n_selected)
        return;

    GArray *set = selection->ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = first; row < first + count; row++) {
        guint rank = ranks->scope->query->run->input->threads[thread_of(ranks, row)].rank;
        if (set->len == 0 || g_array_index(set, guint, set->len - 1) != rank)
            g_array_append_val(set, rank);
    }
}

static void ranks_free(gpointer data)
{
    Ranks *ranks = data;
    hr_scope_free(ranks->scope);
    g_array_unref(ranks->always);
    g_free(ranks);
}

gboolean hr_timeline_add_ranks(HrTimeline *timeline, GError **error)
{
    const HrQuery *query = hr_timeline_query(timeline);
    if (!hr_grouping_available(query->run, HR_BY_COMPUTATION))
        return TRUE;
    HrScope *scope = hr_scope_new(query, error);
    if (!scope)
        return FALSE;

    g_autoptr(HrSelection) everything = hr_selection_new();
    Ranks *ranks = g_new(Ranks, 1);
    *ranks = (Ranks){scope, hr_selection_spans(everything),
                     hr_query_require(query, HR_NEED_STRESS, NULL)};
    gboolean whole_nodes =
        ranks->stressed && hr_notices_find(scope->placement->notices, "node-figures");
    HrLane lane = {
        .title = whole_nodes ? _("Ranks, with their node’s stress") : _("Ranks"),
        .n_rows = scope->placement->n_selected,
        .data = ranks,
        .free = ranks_free,
        .label = label,
        .paint = paint,
        .legend = legend,
        .describe = describe,
        .select = select_rows,
    };
    hr_timeline_add_lane(timeline, &lane);
    return TRUE;
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrTimeline) timeline = hr_timeline_new(query);
    return hr_timeline_add_ranks(timeline, error) ? g_steal_pointer(&timeline) : NULL;
}

const HrPlotKind hr_ranks_plot = {
    .name = "ranks",
    .title = N_("Ranks over time"),
    .summary = N_("When each rank computed, under what stress, and when it was in MPI"),
    .needs = HR_NEED_COMPUTING,
    .uses = HR_NEED_ACTIVITY,
    .flags = HR_TIMELINE_FLAGS | HR_PLOT_UNREPORTED,
    .prepare = prepare,
    HR_TIMELINE_FUNCTIONS,
};
