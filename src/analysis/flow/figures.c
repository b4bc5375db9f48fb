#include "analysis/flow/figures.h"

#include "base/parallel.h"

/* Ranks are summed in a fixed number of blocks, so that rounding does not depend on the jobs. */
#define BLOCKS 16

typedef struct {
    HrFlowTally computation, call;
    guint64 departures; /* passages after a call that began in the selected time */
} Passages;

typedef struct {
    const HrFlowScope *scope;
    guint n_blocks;
    Passages *passages; /* by block, then by edge */
} Job;

static inline void tally(HrMeter *meter, guint64 from, guint64 to, HrFlowTally *sum)
{
    sum->count += from < to ? hr_meter_add(meter, from, to, &sum->exposure) > 0
                            : hr_meter_selects(meter, from);
}

static void sum_rank(const HrFlowScope *scope, const HrFlowRank *rank, Passages *passages)
{
    HrMeter meter;
    hr_meter_init(&meter, scope->base->placement->series[rank->thread], scope->base->spans);
    HrSlice slice =
        hr_stretch_slice(rank->calls, sizeof(HrCall), rank->n_calls, scope->base->window);

    for (guint32 i = slice.first; i < slice.end && !hr_scope_interrupted(scope->base, i); i++) {
        HrSpan span = hr_flow_passage(rank, i);
        Passages *sum = &passages[rank->path[i]];
        tally(&meter, span.from, rank->calls[i].begin, &sum->computation);
        if (i + 1 < rank->n_calls && hr_meter_selects(&meter, rank->calls[i].begin))
            passages[rank->path[i + 1]].departures++;
        tally(&meter, rank->calls[i].begin, span.to, &sum->call);
    }
}

static void sum_block(gsize block, gpointer data)
{
    const Job *job = data;
    const HrFlowScope *scope = job->scope;
    Passages *passages = job->passages + block * scope->group->graph->edges->len;
    for (guint i = block; i < scope->ranks->len; i += job->n_blocks) {
        if (hr_scope_check(scope->base, NULL))
            sum_rank(scope, scope->ranks->pdata[i], passages);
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
static void add_last_calls(HrFlowFigures *figures, const HrFlowScope *scope)
{
    const HrNest *nest = scope->group->nest;
    g_autofree guint *counts = g_new0(guint, nest->graph->nodes->len);
    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->base->spans);
    for (guint i = 0; i < scope->ranks->len; i++) {
        const HrFlowRank *rank = scope->ranks->pdata[i];
        guint32 last = rank->n_calls - 1;
        counts[hr_flow_edge(nest->graph, rank->path[last])->to] +=
            hr_meter_selects(&meter, rank->calls[last].begin);
    }
    for (guint32 node = 0; node < nest->graph->nodes->len; node++) {
        if (counts[node] > 0)
            end_iterations(figures, nest, node, HR_FLOW_NONE, counts[node]);
    }
}

HrFlowFigures *hr_flow_figures_new(const HrFlowScope *scope, GError **error)
{
    const HrNest *nest = scope->group->nest;
    gsize n_edges = nest->graph->edges->len;
    guint n_blocks = MIN(scope->ranks->len, BLOCKS);
    g_autofree Passages *passages = g_new0(Passages, n_blocks * n_edges);
    hr_parallel_for(n_blocks, sum_block, &(Job){scope, n_blocks, passages});
    if (!hr_scope_check(scope->base, error))
        return NULL;

    HrFlowFigures *figures = g_new(HrFlowFigures, 1);
    *figures =
        (HrFlowFigures){g_new0(HrFlowTally, n_edges), g_new0(HrFlowTally, nest->graph->nodes->len),
                        g_new0(HrLoopTally, nest->loops->len)};
    for (gsize i = 0; i < n_blocks * n_edges; i++)
        add_passages(figures, nest, i % n_edges, &passages[i]);
    add_last_calls(figures, scope);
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
