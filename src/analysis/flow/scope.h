/* The part of the flow graphs that a query asks about: one group, and its selected ranks. */
#pragma once

#include "analysis/flow/flow.h"
#include "analysis/program/scope.h"

#define HR_OPTION_RANK_GROUP "rank-group"

typedef struct {
    HrScope *base;
    const HrFlow *flow;
    GPtrArray *selected; /* the selected HrFlowRank, of any group or none */

    /* The group in the option, or else the one with most selected ranks. */
    const HrFlowGroup *group;
    GPtrArray *ranks;       /* its selected HrFlowRank; never empty */
    const HrFlowRank *lead; /* the first of them, whose clock places phases and moments */
} HrFlowScope;

/* It must not outlive the query. */
HrFlowScope *hr_flow_scope_new(const HrQuery *query, GError **error);
void hr_flow_scope_free(HrFlowScope *scope);

/* Adds what a reader of its figures must know. */
void hr_flow_scope_notices(const HrFlowScope *scope, HrNotices *notices);

/* Parts of the lead rank's time, for a flag by edge. */
typedef enum {
    HR_FLOW_COMPUTATION = 1 << 0, /* along the edge */
    HR_FLOW_CALL = 1 << 1,        /* in the call to which it leads */
} HrFlowPart;

/* The query's selection, with its moments replaced by those parts or by a loop's time. */
HrSelection *hr_flow_select_parts(const HrFlowScope *scope, const guint8 *parts);
HrSelection *hr_flow_select_loop(const HrFlowScope *scope, guint32 loop);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFlowScope, hr_flow_scope_free)
