/* Which readings make up each row. */
#pragma once

#include "analysis/memory/readings.h"
#include "analysis/run.h"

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

/* A node's name as it stands in row labels. */
char *hr_rows_node_label(const HrTrace *trace, guint node);
