/* The loops of an event flow graph, and how they nest. */
#pragma once

#include "analysis/flow/graph.h"

/* Cycles deeper than this are left as branches of the loop that holds them. */
#define HR_MAX_LOOP_DEPTH 32

/* Loop 0 is the whole sequence. Each loop is followed by those inside it. */
typedef struct {
    guint32 parent;
    guint32 end;    /* the first loop after those inside it */
    guint32 depth;  /* 1 for an outermost loop */
    guint32 header; /* the node with which an iteration starts */
    char *number;   /* "2.1" is the first loop inside the second */
} HrLoop;

typedef struct {
    const HrFlowGraph *graph;
    GArray *loops;      /* HrLoop */
    guint32 *node_loop; /* the innermost loop of each node */
    guint32 *edge_loop; /* and of each edge, which enters or leaves any deeper loop at its ends */
    guint8 *repeats;    /* whether an edge goes back to its loop's header for another iteration */
} HrNest;

static inline const HrLoop *hr_nest_loop(const HrNest *nest, guint32 loop)
{
    return &g_array_index(nest->loops, HrLoop, loop);
}

/* Whether `inner` is that loop or lies inside it. */
static inline gboolean hr_nest_holds(const HrNest *nest, guint32 loop, guint32 inner)
{
    return inner >= loop && inner < hr_nest_loop(nest, loop)->end;
}

/* The graph must outlive the nest. `times` (or NULL) is the time spent along each edge, which tells
 * a step with an occasional ending from a loop that starts with an inner loop. */
HrNest *hr_nest_new(const HrFlowGraph *graph, const guint8 *traits, const double *times);
void hr_nest_free(HrNest *nest);

/* The innermost loop that the time along an edge counts towards. A loop lasts from its first call
 * to its last, or from the start of a trace that was cut inside it. */
guint32 hr_nest_owner(const HrNest *nest, guint32 edge);

/* The loop with that number, or HR_FLOW_NONE. */
guint32 hr_nest_find(const HrNest *nest, const char *number);

/* Whether an iteration of the loop ends with the call at `node`, when `next` is the edge taken from
 * there. At the end of a sequence `next` is HR_FLOW_NONE, and an unfinished iteration does not
 * count. */
gboolean hr_nest_ends_iteration(const HrNest *nest, guint32 loop, guint32 node, guint32 next);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrNest, hr_nest_free)
