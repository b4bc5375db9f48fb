/* A ruler of the iterations of the program's outer loops. */
#include "analysis/flow/phases.h"
#include "base/units.h"
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/times.h"

/* In font sizes. */
#define HEIGHT 1.3
#define LABEL_GAP 0.3

typedef struct {
    const HrNest *nest;
    guint32 rank;
    GArray *all; /* HrIteration */
} Iterations;

static gpointer iterations_new(gconstpointer query, guint number, GCancellable *cancellable,
                               GError **error)
{
    const HrFlow *flow = hr_flow_get(query, error);
    if (!flow)
        return NULL;
    const HrFlowGroup *largest = flow->groups->pdata[0];
    const HrFlowRank *rank = largest->ranks->pdata[0];
    Iterations iterations = {largest->nest, rank->task, hr_flow_iterations(rank, 0)};
    return g_memdup2(&iterations, sizeof iterations);
}

static void iterations_free(gpointer data)
{
    g_array_unref(((Iterations *)data)->all);
    g_free(data);
}

/* The first that ends after that time, or their number. */
static guint find(const GArray *all, guint64 time)
{
    return hr_time_find(&g_array_index(all, HrIteration, 0).span.to, sizeof(HrIteration), all->len,
                        time);
}

/* The last of the block that holds an iteration, where its loop is marked every `stride`. */
static guint block_end(const GArray *all, guint index, guint stride)
{
    const HrIteration *first = &g_array_index(all, HrIteration, index);
    guint low = 0, high = MIN(stride - (first->number - 1) % stride, all->len - index);
    while (low + 1 < high) {
        guint middle = low + (high - low) / 2;
        gboolean same =
            first[middle].loop == first->loop && first[middle].number == first->number + middle;
        *(same ? &low : &high) = middle;
    }
    return index + low;
}

static double width_of(const HrPanelFrame *frame, const HrIteration *iteration)
{
    return hr_axis_place(&frame->time, (double)iteration->span.to) -
           hr_axis_place(&frame->time, (double)iteration->span.from);
}

static void ruler_draw(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame)
{
    const GArray *all = ((const Iterations *)data)->all;
    const HrStyle *style = frame->style;
    HrRect area = frame->area;
    double em = style->font_size;
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, area.x - 0.5 * em, area.y + area.height / 2, area.x - 0.7 * em,
                 HR_TEXT_RIGHT | HR_TEXT_SMALL, _("Iteration"));

    /* Where they are too narrow for their numbers, a block stands for a round number of them. */
    guint64 end = hr_time_at(&frame->time, frame->time.end);
    guint first = find(all, hr_time_at(&frame->time, frame->time.start));
    double reached = area.x;
    for (guint i = first; i < all->len && g_array_index(all, HrIteration, i).span.from < end;) {
        const HrIteration *iteration = &g_array_index(all, HrIteration, i);
        g_autofree char *label = g_strdup_printf("%u", iteration->number);
        double needed = hr_text_width(style, HR_TEXT_SMALL, label) + 2 * LABEL_GAP * em;
        double left =
            round(MAX(hr_axis_place(&frame->time, (double)iteration->span.from), reached));
        guint reach = find(all, hr_time_at(&frame->time, left + needed));
        gboolean before_wide = reach > i && reach < all->len &&
                               width_of(frame, &g_array_index(all, HrIteration, reach)) >= needed;
        guint last =
            before_wide ? reach - 1 : block_end(all, i, hr_round_step(MAX(reach, i) - i + 1));
        double right =
            hr_axis_place(&frame->time, (double)g_array_index(all, HrIteration, last).span.to);
        reached = MIN(MAX(round(right), left + 1), area.x + area.width);

        hr_fill_rect(cr, (HrRect){left, area.y, reached - left, area.height}, style->grid);
        hr_set_colour(cr, style->muted);
        if (hr_axis_place(&frame->time, (double)iteration->span.from) > area.x - 1)
            hr_draw_rule(cr, left, area.y - 0.25 * em, left, area.y + area.height);
        hr_set_colour(cr, style->text);
        if (reached - left >= needed)
            hr_draw_text(cr, style, left + LABEL_GAP * em, area.y + area.height / 2, 0,
                         HR_TEXT_SMALL, label);
        if (reached >= area.x + area.width)
            break;
        i = MAX(last + 1, find(all, hr_time_at(&frame->time, reached - 0.5)));
    }
}

static const HrIteration *iteration_at(const Iterations *iterations, const HrPanelFrame *frame,
                                       double x)
{
    guint64 time = hr_time_at(&frame->time, x);
    guint i = find(iterations->all, time);
    const HrIteration *all = &g_array_index(iterations->all, HrIteration, 0);
    return i < iterations->all->len && all[i].span.from <= time ? &all[i] : NULL;
}

static char *ruler_describe(gconstpointer data, const HrPanelFrame *frame, double x, double y)
{
    const Iterations *iterations = data;
    const HrIteration *iteration = iteration_at(iterations, frame, x);
    if (!iteration)
        return NULL;
    g_autofree char *length = hr_format_time((double)(iteration->span.to - iteration->span.from));
    return g_strdup_printf(_("Iteration %u of loop %s\n%s on rank %u"), iteration->number,
                           hr_nest_loop(iterations->nest, iteration->loop)->number, length,
                           iterations->rank);
}

static HrSpan ruler_click(gconstpointer data, const HrPanelFrame *frame, double x)
{
    const HrIteration *iteration = iteration_at(data, frame, x);
    return iteration ? iteration->span : (HrSpan){0};
}

gboolean hr_timeline_add_iterations(HrTimeline *timeline, GError **error)
{
    static const HrCached cached = {iterations_new, iterations_free};
    const HrQuery *query = hr_timeline_query(timeline);
    if (!hr_recording_has(query->run->recording, HR_NEED_CALLS))
        return TRUE;
    Iterations *iterations =
        hr_cache_get(query->run->cache, &cached, 0, query, query->cancellable, error);
    HrPanel panel = {.height = HEIGHT,
                     .gutter = hr_gutter_for(_("Iteration")),
                     .data = iterations,
                     .draw = ruler_draw,
                     .describe = ruler_describe,
                     .click = ruler_click};
    if (iterations && iterations->all->len > 0)
        hr_timeline_add_panel(timeline, &panel);
    return iterations != NULL;
}
