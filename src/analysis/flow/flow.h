/* The event flow graphs of a run's ranks. Ranks with the same graph form a group and share it. */
#pragma once

#include "analysis/flow/nest.h"
#include "analysis/program/program.h"

typedef struct HrFlowGroup HrFlowGroup;

/* A call's signature is its site. */
typedef struct {
    guint32 task;
    guint32 thread;      /* the first that makes calls, if any does */
    const HrCall *calls; /* of all its threads, in the order in which they begin, without overlap */
    guint32 n_calls;
    guint32 *path;            /* the edge of the group's graph that leads to each call */
    const HrFlowGroup *group; /* NULL without calls */

    HrCall *merged; /* the memory of `calls`, if several threads make them */
} HrFlowRank;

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
    const HrProgram *program;
    guint8 *traits; /* HrSignatureTraits, by site */
    guint n_ranks;
    HrFlowRank *ranks; /* as in HrTrace.tasks */
    GPtrArray *groups; /* HrFlowGroup; never empty */
    HrNotices *notices;
} HrFlow;

extern const HrArea hr_flow_area;

/* Built on first use and owned by the run. Fails as hr_program_require_calls() does. */
const HrFlow *hr_run_flow(HrRun *run, GError **error);

/* A call, with the computation that leads up to it. */
static inline HrSpan hr_flow_passage(const HrFlowRank *rank, guint32 call)
{
    return (HrSpan){call > 0 ? rank->calls[call - 1].end : 0, rank->calls[call].end};
}

/* The site of any node but HR_FLOW_START. */
static inline const HrSite *hr_flow_site(const HrFlow *flow, const HrFlowGroup *group, guint32 node)
{
    return &flow->program->sites[hr_flow_node(group->graph, node)->signature];
}

/* "comm.cc:436 < main.cc:1158", innermost first; empty if the site is unknown. */
char *hr_flow_callers(const HrSite *site);

/* "MPI_Isend (comm.cc:436 < main.cc:1158)". */
char *hr_flow_describe_node(const HrFlow *flow, const HrFlowGroup *group, guint32 node);

/* A list of HrFlowRank as "0-3,7". */
char *hr_flow_describe_ranks(const GPtrArray *ranks);
