/* Which readings make up each row. */
#pragma once

#include "analysis/memory/series.h"
#include "model/readings.h"
#include "model/run.h"

typedef enum {
    HR_ROWS_SOCKETS,  /* by node, socket and memory; no links. A sum of sockets is one row. */
    HR_ROWS_CHANNELS, /* by node, socket, memory and channel */
    HR_ROWS_LINKS,    /* by node and socket */
    /* By node. Bandwidth is the sum of the node's sockets; latency, stress and saturation are those
     * of the most stressed at each moment. */
    HR_ROWS_NODES,
} HrRowKind;

/* "Bandwidth" is a socket's or a channel's. A sum over a node's sockets has this title. */
#define HR_NODE_BANDWIDTH N_("Node bandwidth")

typedef struct {
    const HrCounter *counter;
    const HrStream *stream;
} HrRowInput;

typedef struct {
    HrRow row;
    GArray *inputs; /* HrRowInput, at least one */
    double write_share;
} HrRowPlan;

/* The rows (HrRowPlan) of any kind but HR_ROWS_NODES, in order. Counters and nodes that had to be
 * left out are told in `notices`. They point into the run. */
GPtrArray *hr_rows_plan(const HrRun *run, HrRowKind kind, HrNotices *notices);

/* Whether they are of the same memory of one socket. */
gboolean hr_rows_share_memory(const HrRow *a, const HrRow *b);

/* How many sockets one row of HR_ROWS_SOCKETS stands for: 1, unless it is known to add up more. */
guint hr_rows_sockets(const HrRun *run);

/* A node's name as it stands in row labels. */
char *hr_rows_node_label(const HrInput *input, guint node);
