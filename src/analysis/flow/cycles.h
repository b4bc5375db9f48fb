/* The strongly connected components of part of a graph: the sets of nodes that reach each other. */
#pragma once

#include "analysis/flow/graph.h"

typedef struct HrCycles HrCycles;

HrCycles *hr_cycles_new(const HrFlowGraph *graph);
void hr_cycles_free(HrCycles *cycles);

/* Numbers the components of the graph that has only these edges (guint32), in time proportional to
 * their number. The result is by node, holds for the nodes that they touch, and lasts until the
 * next call. A component's number is one of its nodes. */
const guint32 *hr_cycles_find(HrCycles *cycles, const GArray *edges);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCycles, hr_cycles_free)
