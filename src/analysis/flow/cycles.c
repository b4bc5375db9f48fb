/* Finds the cycles in part of a flow graph. */
#include "analysis/flow/graph.h"

/* Tarjan's algorithm, without recursion since a path can be as long as the graph. */

typedef struct {
    guint32 first, pending; /* its exits that are still to follow, in `targets` */
    guint32 caller;         /* the node from which the search reached it */
    guint32 below;          /* on the stack of nodes that await a component */
    guint32 order;          /* when it was reached, from 1 */
    guint32 low;            /* the earliest node on that stack that it reaches */
} Visit;

struct HrCycles {
    const HrFlowGraph *graph;
    Visit *visits;
    guint32 *component;
    guint32 *targets; /* of the edges, each node's together */
    guint32 top, clock;
};

HrCycles *hr_cycles_new(const HrFlowGraph *graph)
{
    HrCycles *cycles = g_new0(HrCycles, 1);
    cycles->graph = graph;
    cycles->visits = g_new(Visit, graph->nodes->len);
    cycles->component = g_new(guint32, graph->nodes->len);
    cycles->targets = g_new(guint32, graph->edges->len);
    return cycles;
}

void hr_cycles_free(HrCycles *cycles)
{
    g_free(cycles->visits);
    g_free(cycles->component);
    g_free(cycles->targets);
    g_free(cycles);
}

static guint32 enter(HrCycles *cycles, guint32 node, guint32 caller)
{
    Visit *visit = &cycles->visits[node];
    visit->caller = caller;
    visit->below = cycles->top;
    visit->order = visit->low = ++cycles->clock;
    return cycles->top = node;
}

static guint32 leave(HrCycles *cycles, guint32 node)
{
    const Visit *visit = &cycles->visits[node];
    if (visit->low < visit->order) {
        Visit *caller = &cycles->visits[visit->caller];
        caller->low = MIN(caller->low, visit->low);
    } else {
        for (; cycles->top != visit->below; cycles->top = cycles->visits[cycles->top].below)
            cycles->component[cycles->top] = node;
    }
    return visit->caller;
}

static void search(HrCycles *cycles, guint32 root)
{
    for (guint32 node = enter(cycles, root, HR_FLOW_NONE); node != HR_FLOW_NONE;) {
        Visit *visit = &cycles->visits[node];
        if (visit->pending == 0) {
            node = leave(cycles, node);
            continue;
        }
        guint32 next = cycles->targets[visit->first + --visit->pending];
        if (cycles->visits[next].order == 0)
            node = enter(cycles, next, node);
        else if (cycles->component[next] == HR_FLOW_NONE)
            visit->low = MIN(visit->low, cycles->visits[next].order);
    }
}

const guint32 *hr_cycles_find(HrCycles *cycles, const GArray *edges)
{
    const guint32 *list = (const guint32 *)(gconstpointer)edges->data;
    for (guint i = 0; i < edges->len; i++) {
        const HrFlowEdge *edge = hr_flow_edge(cycles->graph, list[i]);
        cycles->visits[edge->from] = cycles->visits[edge->to] = (Visit){.first = HR_FLOW_NONE};
        cycles->component[edge->from] = cycles->component[edge->to] = HR_FLOW_NONE;
    }
    for (guint i = 0; i < edges->len; i++)
        cycles->visits[hr_flow_edge(cycles->graph, list[i])->from].pending++;
    for (guint i = 0, taken = 0; i < edges->len; i++) {
        const HrFlowEdge *edge = hr_flow_edge(cycles->graph, list[i]);
        Visit *from = &cycles->visits[edge->from];
        if (from->first == HR_FLOW_NONE) {
            guint32 n_exits = from->pending;
            *from = (Visit){.first = taken};
            taken += n_exits;
        }
        cycles->targets[from->first + from->pending++] = edge->to;
    }

    cycles->top = HR_FLOW_NONE;
    cycles->clock = 0;
    for (guint i = 0; i < edges->len; i++) {
        guint32 from = hr_flow_edge(cycles->graph, list[i])->from;
        if (cycles->visits[from].order == 0)
            search(cycles, from);
    }
    return cycles->component;
}
