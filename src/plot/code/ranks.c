/* The lane of ranks over time, and the plot that has only that. */
#include "plot/code/arrows.h"
#include "plot/code/notes.h"
#include "plot/code/painter.h"
#include "plot/draw.h"

typedef struct {
    HrScope *scope;
    HrColouring *colouring;
    HrPainter *painter;
    const HrArrows *arrows; /* NULL if no messages are drawn */
} Ranks;

static guint thread_of(const Ranks *ranks, guint row)
{
    return ranks->scope->placement->selected[row];
}

static void paint(gconstpointer data, const HrStyle *style, const HrLines *lines, guint32 *pixels)
{
    hr_painter_paint(((const Ranks *)data)->painter, style, lines, pixels);
}

static void overlay(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame,
                    const HrLines *lines)
{
    const Ranks *ranks = data;
    if (ranks->arrows)
        hr_arrows_draw(ranks->arrows, ranks->scope, cr, frame, lines);
}

/* Briefly, thread 2 of rank 3 is "rank 3.2". */
static char *label(gconstpointer data, guint row, gboolean brief)
{
    const HrRun *run = ((const Ranks *)data)->scope->query->run;
    guint thread = thread_of(data, row), rank = run->input->threads[thread].rank;
    const HrRank *team = &run->input->ranks[rank];
    return brief && team->n_threads > 1 && hr_recording_ranks(run->recording) > 1
               ? g_strdup_printf(_("rank %u.%u"), rank, thread - team->first_thread)
               : hr_thread_describe(run, thread);
}

static void legend(gconstpointer data, HrLegend *legend)
{
    const Ranks *ranks = data;
    hr_colouring_legend(ranks->colouring, legend);
    /* A hint is not worth a line of its own. */
    const char *hint = _("Zoom in for messages");
    if (ranks->arrows && legend->style->interactive &&
        legend->x + hr_text_width(legend->style, HR_TEXT_SMALL, hint) <= legend->right)
        hr_legend_note(legend, hint);
}

static char *describe(gconstpointer data, guint first, guint count, HrSpan span)
{
    const Ranks *ranks = data;
    return hr_ranks_note(ranks->colouring, ranks->scope->placement->selected + first, count, span);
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
    g_clear_pointer(&ranks->painter, hr_painter_free);
    g_clear_pointer(&ranks->colouring, hr_colouring_free);
    g_clear_pointer(&ranks->scope, hr_scope_free);
    g_free(ranks);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranks, ranks_free)

static Ranks *ranks_new(const HrQuery *query, GError **error)
{
    g_autoptr(Ranks) ranks = g_new0(Ranks, 1);
    ranks->scope = hr_scope_new(query, error);
    ranks->colouring = ranks->scope ? hr_colouring_new(query, error) : NULL;
    ranks->painter =
        ranks->colouring ? hr_painter_new(ranks->colouring, ranks->scope, error) : NULL;
    if (!ranks->painter)
        return NULL;
    if (hr_query_get(query, "no-messages") ||
        !hr_recording_has(query->run->recording, HR_NEED_MESSAGES))
        return g_steal_pointer(&ranks);
    ranks->arrows = hr_arrows_get(query, error);
    return ranks->arrows ? g_steal_pointer(&ranks) : NULL;
}

static const char *title_of(const Ranks *ranks)
{
    const HrColouring *colouring = ranks->colouring;
    if (colouring->by == HR_RANKS_STRESS &&
        hr_notices_find(ranks->scope->placement->notices, "node-figures"))
        return _("Ranks, with their node’s stress");
    if (colouring->by == HR_RANKS_FUNCTION && colouring->grouping == HR_BY_LINE)
        return _("Ranks, by sampled function");
    if (colouring->by == HR_RANKS_FUNCTION && colouring->grouping == HR_BY_COMPUTATION)
        return _("Ranks, by the code between MPI calls");
    return hr_recording_ranks(colouring->query->run->recording) > 1 ? _("Ranks") : _("Threads");
}

gboolean hr_timeline_add_ranks(HrTimeline *timeline, GError **error)
{
    const HrQuery *query = hr_timeline_query(timeline);
    if (!hr_query_require(query, HR_NEED_CODE, NULL))
        return TRUE;
    Ranks *ranks = ranks_new(query, error);
    if (!ranks)
        return FALSE;

    HrLane lane = {
        .title = title_of(ranks),
        .n_rows = ranks->scope->placement->n_selected,
        .data = ranks,
        .free = ranks_free,
        .label = label,
        .paint = paint,
        .overlay = overlay,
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
    return hr_timeline_add_ranks(timeline, error) && hr_timeline_add_iterations(timeline, error)
               ? g_steal_pointer(&timeline)
               : NULL;
}

const HrPlotKind hr_ranks_plot = {
    .name = "ranks",
    .title = N_("Ranks over time"),
    .summary = N_("What each rank did over time: by stress, budget, function, MPI call or IPC"),
    .needs = HR_NEED_CODE,
    .uses = HR_NEED_ACTIVITY,
    .flags = HR_TIMELINE_FLAGS | HR_PLOT_UNREPORTED,
    .options = hr_ranks_options,
    .prepare = prepare,
    HR_TIMELINE_FUNCTIONS,
};
