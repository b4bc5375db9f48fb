/* Builds a graph from a sequence of calls, and gives it a form in which graphs can be compared. */
#include "analysis/flow/graph.h"

#include "base/order.h"

/* Most nodes are left the same way every time, which spares the hash table. */
static inline guint32 find_exit(const HrFlowGraph *graph, guint32 node, guint32 signature)
{
    guint32 usual = hr_flow_node(graph, node)->last_exit;
    if (usual != HR_FLOW_NONE &&
        hr_flow_node(graph, hr_flow_edge(graph, usual)->to)->signature == signature)
        return usual;
    return hr_interner_find_pair(&graph->exits, node, signature);
}

static guint32 add_node(HrFlowGraph *graph, guint32 signature, guint32 context)
{
    HrFlowNode node = {signature, context, HR_FLOW_NONE, 0};
    g_array_append_val(graph->nodes, node);
    return graph->nodes->len - 1;
}

static guint32 add_exit(HrFlowGraph *graph, HrInterner *known, guint32 signature, guint8 traits)
{
    HrFlowNode *from = hr_flow_node(graph, graph->last);
    from->n_exits++;

    guint32 context = traits & HR_SIGNATURE_UNPLACED ? from->context : signature;
    /* Node 0 is the start, and stands for no call. */
    HrFlowEdge edge = {graph->last, hr_intern_pair(known, signature, context) + 1, 0};
    if (edge.to == graph->nodes->len)
        add_node(graph, signature, context);
    hr_intern_pair(&graph->exits, edge.from, signature);
    g_array_append_val(graph->edges, edge);
    return graph->edges->len - 1;
}

HrFlowGraph *hr_flow_graph_new(const guint32 *signatures, guint32 n_calls, const guint8 *traits)
{
    HrFlowGraph *graph = g_new0(HrFlowGraph, 1);
    graph->nodes = g_array_new(FALSE, FALSE, sizeof(HrFlowNode));
    graph->edges = g_array_new(FALSE, FALSE, sizeof(HrFlowEdge));

    graph->n_calls = n_calls;
    graph->last = add_node(graph, HR_FLOW_NONE, HR_FLOW_NONE);

    g_auto(HrInterner) known = {0};
    for (guint32 i = 0; i < n_calls; i++) {
        guint32 edge = find_exit(graph, graph->last, signatures[i]);
        if (edge == HR_FLOW_NONE)
            edge = add_exit(graph, &known, signatures[i], traits[signatures[i]]);
        hr_flow_node(graph, graph->last)->last_exit = edge;
        hr_flow_edge(graph, edge)->count++;
        graph->last = hr_flow_edge(graph, edge)->to;
    }
    return graph;
}

void hr_flow_graph_free(HrFlowGraph *graph)
{
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    hr_interner_clear(&graph->exits);
    g_free(graph);
}

/* Signatures, which all ranks share. */
typedef struct __attribute__((packed, aligned(4))) {
    guint64 from; /* with its context */
    guint32 to;
} ShapeEdge;

GBytes *hr_flow_graph_shape(const HrFlowGraph *graph)
{
    guint n = graph->edges->len;
    ShapeEdge *shape = g_new(ShapeEdge, MAX(n, 1));
    for (guint i = 0; i < n; i++)
        shape[i] = (ShapeEdge){hr_flow_node(graph, hr_flow_edge(graph, i)->to)->signature, i};
    hr_sort_by_time(shape, n, sizeof *shape);
    for (guint i = 0; i < n; i++) {
        const HrFlowNode *from = hr_flow_node(graph, hr_flow_edge(graph, shape[i].to)->from);
        shape[i] = (ShapeEdge){(guint64)(from->signature + 1) << 32 | from->context, shape[i].from};
    }
    hr_sort_by_time(shape, n, sizeof *shape);
    return g_bytes_new_take(shape, n * sizeof *shape);
}

void hr_flow_graph_walk(const HrFlowGraph *graph, const guint32 *signatures, guint32 n_calls,
                        guint32 *path)
{
    guint32 node = HR_FLOW_START;
    for (guint32 i = 0; i < n_calls; i++) {
        path[i] = find_exit(graph, node, signatures[i]);
        node = hr_flow_edge(graph, path[i])->to;
    }
}
