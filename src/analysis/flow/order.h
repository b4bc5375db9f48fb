/* Branch labels, which keep the order of a sequence in its graph, and replay from them.
 *
 * At a node with several exits, consecutive departures along one edge make a run. A node's runs are
 * numbered from 1. */
#pragma once

#include "analysis/flow/graph.h"

/* The runs first, first + stride, ... last each take the edge `length` times. */
typedef struct {
    guint32 edge;
    guint32 first, last, stride, length;
} HrBranch;

/* The HrBranch of a path from hr_flow_graph_walk(), by edge and then by run. */
GArray *hr_flow_branches(const HrFlowGraph *graph, const guint32 *path, guint32 n_calls);

typedef struct HrReplay HrReplay;

/* Of the graph it uses only the edges' ends and the nodes' signatures and exits. Both arguments
 * must outlive it. */
HrReplay *hr_replay_new(const HrFlowGraph *graph, const GArray *branches);
void hr_replay_free(HrReplay *replay);

/* The next call's signature, or HR_FLOW_NONE where the labels give no way on. It does not stop by
 * itself in a loop without branches: ask for the graph's n_calls. */
guint32 hr_replay_next(HrReplay *replay);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrReplay, hr_replay_free)
