#include "plot/code/plots.h"

#include "analysis/code/groups.h"
#include "analysis/program/scope.h"
#include "base/units.h"
#include "plot/legend.h"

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

/* Moves a cursor on to the first stretch that ends after `time`, and says whether it holds it. */
#define holds(list, cursor, time)                                                                  \
    ((*(cursor) = hr_list_find_near(list, time, *(cursor))) < (list).n &&                          \
     (list).at[*(cursor)].begin <= (time))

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
    const HrProgram *program = ranks->scope->program;
    guint thread = thread_of(ranks, first);
    const HrActivity *activity = &program->threads[thread];
    guint32 plain[N_DOINGS], ramp[HR_RAMP_STEPS] = {0};
    for (guint doing = 0; doing < N_DOINGS; doing++)
        plain[doing] = hr_colour_pixel(colour_of(style, doing));

    HrMeter meter;
    hr_meter_init(&meter, ranks->scope->placement->series[thread], ranks->always);
    guint32 call = 0, burst = 0;
    for (guint i = 0; i < n; i++) {
        guint64 time = edges[i] + (edges[i + 1] - edges[i]) / 2;
        if (holds(activity->bursts, &burst, time)) {
            double stress = hr_meter_stress(&meter, time);
            guint step = isnan(stress) ? 0 : (guint)(stress * (HR_RAMP_STEPS - 1));
            if (!ramp[step])
                ramp[step] = hr_colour_pixel(hr_stress_colour(style, step / (HR_RAMP_STEPS - 1.0)));
            pixels[i] = isnan(stress) ? plain[DOING_COMPUTING] : ramp[step];
        } else if (holds(activity->calls, &call, time)) {
            gboolean collective = program->sites[activity->calls.at[call].site].collective;
            pixels[i] = plain[collective ? DOING_COLLECTIVE : DOING_MPI];
        }
    }
}

static char *label(gconstpointer data, guint row)
{
    const Ranks *ranks = data;
    return hr_thread_describe(ranks->scope->query->run, thread_of(ranks, row));
}

static void legend(gconstpointer data, cairo_t *cr, const HrStyle *style, double x, double y)
{
    const Ranks *ranks = data;
    x = ranks->stressed
            ? hr_draw_scale(cr, style, x, y, hr_stress_colour, _("Computing, at stress"), "0", "1")
            : hr_draw_key(cr, style, x, y, colour_of(style, DOING_COMPUTING), _("Computing"));
    if (ranks->scope->program->n_calls > 0) {
        x = hr_draw_key(cr, style, x, y, colour_of(style, DOING_COLLECTIVE), _("Collective"));
        hr_draw_key(cr, style, x, y, colour_of(style, DOING_MPI), _("Other MPI"));
    }
}

static void add_line(GString *text, const Ranks *ranks, HrGrouping grouping, guint32 id,
                     guint64 length)
{
    const HrGroups *groups = hr_groups_get(ranks->scope->query->run, grouping);
    const HrGroup *group = &groups->groups[groups->of_id[id]];
    g_autofree char *what = hr_group_describe(group, grouping);
    g_autofree char *time = hr_format_time((double)length);
    g_string_append_c(text, '\n');
    if (grouping != HR_BY_COMPUTATION)
        g_string_append_printf(text, "%s, %s", what, time);
    else if (hr_place_is_known(group->place))
        g_string_append_printf(text, _("Computing in %s"), what);
    else
        g_string_append(text, _("Computing"));
}

static char *describe(gconstpointer data, guint row, guint64 time)
{
    const Ranks *ranks = data;
    guint thread = thread_of(ranks, row);
    const HrActivity *activity = &ranks->scope->program->threads[thread];
    g_autofree char *name = label(ranks, row);
    GString *text = g_string_new(name);

    guint32 burst = 0, call = 0;
    if (holds(activity->bursts, &burst, time)) {
        add_line(text, ranks, HR_BY_COMPUTATION, activity->bursts.at[burst].computation, 0);
    } else if (holds(activity->calls, &call, time)) {
        const HrCall *found = &activity->calls.at[call];
        add_line(text, ranks, HR_BY_SITE, found->site, found->end - found->begin);
    }
    for (guint kind = 0; kind < HR_N_REGION_KINDS; kind++) {
        guint32 region = 0;
        if (holds(activity->regions[kind], &region, time)) {
            const HrRegion *found = &activity->regions[kind].at[region];
            add_line(text, ranks, kind == HR_REGION_OPENMP ? HR_BY_OPENMP : HR_BY_FUNCTION,
                     found->place, found->end - found->begin);
        }
    }

    HrMeter meter;
    hr_meter_init(&meter, ranks->scope->placement->series[thread], ranks->always);
    double stress = hr_meter_stress(&meter, time);
    if (!isnan(stress)) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Stress %.2f on %s"), stress, meter.series->row.label);
    }
    return g_string_free(text, FALSE);
}

/* Choosing every row that is shown shows all again. */
static void select_rows(gconstpointer data, guint first, guint count, HrSelection *selection)
{
    const Ranks *ranks = data;
    g_clear_pointer(&selection->ranks, g_array_unref);
    if (count == ranks->scope->placement->n_selected)
        return;

    GArray *set = selection->ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = first; row < first + count; row++) {
        guint rank = ranks->scope->query->run->trace->threads[thread_of(ranks, row)].task;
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

gboolean hr_timeline_add_ranks(HrTimeline *timeline, const HrQuery *query, GError **error)
{
    if (!hr_grouping_available(hr_program_get(query->run->recording), HR_BY_COMPUTATION))
        return TRUE;
    HrScope *scope = hr_scope_new(query, error);
    if (!scope)
        return FALSE;

    g_autoptr(HrSelection) everything = hr_selection_new();
    Ranks *ranks = g_new(Ranks, 1);
    *ranks = (Ranks){scope, hr_selection_spans(everything),
                     hr_run_require_memory(query->run, TRUE, NULL)};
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
    if (!hr_grouping_require(query->run, HR_BY_COMPUTATION, error) ||
        !hr_timeline_add_ranks(timeline, query, error))
        return NULL;
    return g_steal_pointer(&timeline);
}

const HrPlotKind hr_code_plots[] = {
    {
        .name = "ranks",
        .title = N_("Ranks over time"),
        .summary = N_("When each rank computed, under what stress, and when it was in MPI"),
        .flags = HR_TIMELINE_FLAGS | HR_PLOT_UNREPORTED,
        .prepare = prepare,
        HR_TIMELINE_FUNCTIONS,
    },
    {NULL},
};
