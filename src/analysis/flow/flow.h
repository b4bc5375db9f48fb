/* The event flow graphs of a run's ranks. Ranks with the same graph form a group and share it. */
#pragma once

#include "analysis/flow/nest.h"
#include "analysis/scope/scope.h"

typedef struct HrFlowGroup HrFlowGroup;

/* A call's signature is its site. */
typedef struct {
    guint32 task;
    guint32 thread; /* the first that makes calls, if any does */
    guint32 n_calls;
    guint32 *path;            /* the edge of the group's graph that leads to each call */
    const HrFlowGroup *group; /* NULL without calls */

    const HrActivity *activity; /* the run's */
    HrActivity *merged;         /* its calls, if several threads make them */
} HrFlowRank;

/* Those of all its threads, in the order in which they begin, without overlap. */
static inline HrSlices hr_flow_calls(const HrFlowRank *rank)
{
    return rank->merged ? hr_slices(rank->merged, 0, HR_TRACK_CALLS)
                        : hr_slices(rank->activity, rank->thread, HR_TRACK_CALLS);
}

struct HrFlowGroup {
    guint number;     /* from 1, the largest first */
    GPtrArray *ranks; /* HrFlowRank, rising */
    HrFlowGraph *graph;
    HrNest *nest;

    /* By edge, node and loop: shares of the time from the first rank's first call to its last. They
     * do not depend on the selection. */
    double *edge_share, *node_share, *loop_share;
};

typedef struct {
    const HrNames *names;
    guint8 *traits; /* HrSignatureTraits, by site */
    guint n_ranks;
    HrFlowRank *ranks; /* as in HrInput.ranks */
    GPtrArray *groups; /* HrFlowGroup; never empty */
    HrNotices *notices;
} HrFlow;

/* Built on first use and owned by the run, which must have calls. Fails only when cancelled. */
const HrFlow *hr_flow_get(const HrQuery *query, GError **error);

/* The same with each rank's outermost parallel regions in the place of its calls, so a signature is
 * a region. It may have no groups. */
const HrFlow *hr_flow_of_regions(const HrQuery *query, GError **error);

/* A call, with the computation that leads up to it. */
typedef struct {
    guint64 from, begin, end; /* the computation's start, and the call's two ends */
    guint32 site;
} HrPassage;

/* `calls` is a copy of a rank's cursor. */
static inline HrPassage hr_flow_passage(HrSlices *calls, guint32 index)
{
    guint64 from = index > 0 ? hr_slices_at(calls, index - 1)->end : 0;
    const HrSlice *call = hr_slices_at(calls, index);
    return (HrPassage){from, call->begin, call->end, call->name};
}

/* The site of any node but HR_FLOW_START. */
static inline const HrSite *hr_flow_site(const HrFlow *flow, const HrFlowGroup *group, guint32 node)
{
    return &flow->names->sites.at[hr_flow_node(group->graph, node)->signature];
}

/* "comm.cc:436 < main.cc:1158", innermost first; empty if the site is unknown. */
char *hr_flow_callers(const HrSite *site);

/* "MPI_Isend (comm.cc:436 < main.cc:1158)". */
char *hr_flow_describe_node(const HrFlow *flow, const HrFlowGroup *group, guint32 node);

/* A list of HrFlowRank as "0-3,7". */
char *hr_flow_describe_ranks(const GPtrArray *ranks);
