/* The event flow graph of one sequence of calls. A call is known by its signature: a number that
 * stands for an MPI function at a call site. */
#pragma once

#include "base/interner.h"

#define HR_FLOW_NONE G_MAXUINT32

/* Node 0 is where the sequence starts, and edge 0 leads from there to the first call. So every
 * call is one passage along an edge. */
#define HR_FLOW_START 0

typedef enum {
    HR_SIGNATURE_COLLECTIVE = 1 << 0,
    /* Its call site is unknown. It gets a node for each placed call that it follows, since a single
     * node would tie unrelated parts of the program into one loop. */
    HR_SIGNATURE_UNPLACED = 1 << 1,
} HrSignatureTraits;

typedef struct {
    guint32 signature;
    guint32 context;   /* the signature of the latest placed call, this one included */
    guint32 last_exit; /* the edge by which it was last left */
    guint32 n_exits;
} HrFlowNode;

typedef struct {
    guint32 from, to;
    guint32 count;
} HrFlowEdge;

/* Nodes and edges are numbered in the order in which they first occur. */
typedef struct {
    GArray *nodes; /* HrFlowNode */
    GArray *edges; /* HrFlowEdge */
    guint32 n_calls;
    guint32 last; /* the node at which the sequence ends */

    HrInterner exits; /* numbers the edges by their node and the next signature */
} HrFlowGraph;

static inline HrFlowNode *hr_flow_node(const HrFlowGraph *graph, guint32 node)
{
    return &g_array_index(graph->nodes, HrFlowNode, node);
}

static inline HrFlowEdge *hr_flow_edge(const HrFlowGraph *graph, guint32 edge)
{
    return &g_array_index(graph->edges, HrFlowEdge, edge);
}

/* `traits` holds the HrSignatureTraits of every signature. */
HrFlowGraph *hr_flow_graph_new(const guint32 *signatures, guint32 n_calls, const guint8 *traits);
void hr_flow_graph_free(HrFlowGraph *graph);

/* Equal for graphs with the same nodes and edges, whatever their order and counts. */
GBytes *hr_flow_graph_shape(const HrFlowGraph *graph);

/* Gives the edge that leads to each call of a sequence whose graph has this one's shape. `path` may
 * be `signatures` itself. */
void hr_flow_graph_walk(const HrFlowGraph *graph, const guint32 *signatures, guint32 n_calls,
                        guint32 *path);

/* The strongly connected components of part of a graph: the sets of nodes that reach each other. */
typedef struct HrCycles HrCycles;

HrCycles *hr_cycles_new(const HrFlowGraph *graph);
void hr_cycles_free(HrCycles *cycles);

/* Numbers the components of the graph that has only these edges (guint32), in time proportional to
 * their number. The result is by node, holds for the nodes that they touch, and lasts until the
 * next call. A component's number is one of its nodes. */
const guint32 *hr_cycles_find(HrCycles *cycles, const GArray *edges);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFlowGraph, hr_flow_graph_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCycles, hr_cycles_free)
