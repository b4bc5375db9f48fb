/* Follows each selected rank through its graph, summing by node, edge and loop. */
#include "analysis/flow/figures.h"

#include "analysis/scope/digest.h"

typedef struct {
    HrFlowTally computation, call;
    guint64 departures; /* passages after a call that began in the selected time */
} Passages;

static inline void tally(HrMeter *meter, guint64 from, guint64 to, HrFlowTally *sum)
{
    sum->count += from < to ? hr_meter_add(meter, from, to, &sum->exposure) > 0
                            : hr_meter_selects(meter, from);
}

static void sum_rank(const HrScope *scope, const HrFlowRank *rank, HrSummer *summer)
{
    HrMeter meter;
    hr_meter_init(&meter, hr_placement_series(scope->placement)[rank->thread], scope->spans);
    HrSlices calls = hr_flow_calls(rank);
    hr_slices_narrow(&calls, scope->window);
    guint32 first = hr_slices_index(&calls), end = first + hr_slices_left(&calls);
    for (guint32 i = first; i < end && !hr_scope_interrupted(scope, i); i++) {
        HrPassage passage = hr_flow_passage(&calls, i);
        if (!hr_summer_takes(summer, passage.from)) {
            /* The next passage to add starts where this call ends. */
            hr_slices_seek(&calls, summer->current.to - 1);
            i = hr_slices_index(&calls);
            continue;
        }
        hr_summer_reach(summer, passage.end + 1);
        Passages *passages = (Passages *)(gpointer)summer->sums, *sum = &passages[rank->path[i]];
        tally(&meter, passage.from, passage.begin, &sum->computation);
        if (i + 1 < rank->n_calls && hr_meter_selects(&meter, passage.begin))
            passages[rank->path[i + 1]].departures++;
        tally(&meter, passage.begin, passage.end, &sum->call);
    }
}

static void sum_ranks(const HrScope *scope, HrSummer *summer, gconstpointer data)
{
    const HrFlowFocus *focus = data;
    for (guint thread = summer->first; thread < summer->end && hr_query_check(scope->query, NULL);
         thread++) {
        const HrFlowRank *rank =
            &focus->flow->ranks[scope->query->run->input->threads[thread].rank];
        if (rank->thread == thread && rank->group == focus->group &&
            scope->placement->is_selected[thread])
            sum_rank(scope, rank, summer);
    }
}

static void add_sums(gpointer sums, gconstpointer more, gsize bytes)
{
    const Passages *added = more;
    for (Passages *sum = sums; bytes > 0; bytes -= sizeof *sum, sum++, added++) {
        hr_flow_tally_add(&sum->computation, &added->computation);
        hr_flow_tally_add(&sum->call, &added->call);
        sum->departures += added->departures;
    }
}

static void end_iterations(HrFlowFigures *figures, const HrNest *nest, guint32 node, guint32 next,
                           guint64 count)
{
    for (guint32 loop = nest->node_loop[node]; loop; loop = hr_nest_loop(nest, loop)->parent) {
        if (hr_nest_ends_iteration(nest, loop, node, next))
            figures->loops[loop].iterations += count;
    }
}

static void add_passages(HrFlowFigures *figures, const HrNest *nest, guint32 id,
                         const Passages *passages)
{
    const HrFlowEdge *edge = hr_flow_edge(nest->graph, id);
    hr_flow_tally_add(&figures->edges[id], &passages->computation);
    hr_flow_tally_add(&figures->nodes[edge->to], &passages->call);

    guint32 loop = nest->node_loop[edge->to];
    hr_flow_tally_add(&figures->loops[loop].calls, &passages->call);
    hr_exposure_add(&figures->loops[hr_nest_owner(nest, id)].calls.exposure,
                    &passages->computation.exposure, 1);
    for (; loop != nest->edge_loop[id]; loop = hr_nest_loop(nest, loop)->parent)
        figures->loops[loop].entries += passages->call.count;
    end_iterations(figures, nest, edge->from, id, passages->departures);
}

/* No edge leaves a rank's last call, though it can end an iteration. */
static void add_last_calls(HrFlowFigures *figures, const HrFlowFocus *focus)
{
    const HrNest *nest = focus->group->nest;
    g_autofree guint *counts = g_new0(guint, nest->graph->nodes->len);
    HrMeter meter;
    hr_meter_init(&meter, NULL, focus->scope->spans);
    for (guint i = 0; i < focus->ranks->len; i++) {
        const HrFlowRank *rank = focus->ranks->pdata[i];
        HrSlices calls = hr_flow_calls(rank);
        guint32 last = rank->n_calls - 1;
        counts[hr_flow_edge(nest->graph, rank->path[last])->to] +=
            hr_meter_selects(&meter, hr_slices_at(&calls, last)->begin);
    }
    for (guint32 node = 0; node < nest->graph->nodes->len; node++) {
        if (counts[node] > 0)
            end_iterations(figures, nest, node, HR_FLOW_NONE, counts[node]);
    }
}

HrFlowFigures *hr_flow_figures_new(const HrFlowFocus *focus, GError **error)
{
    const HrNest *nest = focus->group->nest;
    gsize n_edges = nest->graph->edges->len;
    static const HrSumKind kind = {HR_DIGESTS, sum_ranks, add_sums};
    /* Only the largest group has enough of the calls. */
    HrSumming summing = {&kind,
                         focus,
                         n_edges * sizeof(Passages),
                         0,
                         focus->group->number == 1 ? 0 : HR_NO_DIGEST,
                         1 << HR_TRACK_CALLS};
    g_autofree Passages *passages = hr_scope_sum(focus->scope, &summing, error);
    if (!passages)
        return NULL;

    HrFlowFigures *figures = g_new(HrFlowFigures, 1);
    *figures =
        (HrFlowFigures){g_new0(HrFlowTally, n_edges), g_new0(HrFlowTally, nest->graph->nodes->len),
                        g_new0(HrLoopTally, nest->loops->len)};
    for (gsize i = 0; i < n_edges; i++)
        add_passages(figures, nest, i, &passages[i]);
    add_last_calls(figures, focus);
    for (guint32 loop = nest->loops->len - 1; loop > 0; loop--) {
        hr_flow_tally_add(&figures->loops[hr_nest_loop(nest, loop)->parent].calls,
                          &figures->loops[loop].calls);
    }
    return figures;
}

void hr_flow_figures_free(HrFlowFigures *figures)
{
    g_free(figures->edges);
    g_free(figures->nodes);
    g_free(figures->loops);
    g_free(figures);
}
