/* The part of the flow graphs that a query asks about: one group, and its selected ranks. */
#pragma once

#include "analysis/flow/flow.h"
#include "analysis/scope/scope.h"

#define HR_OPTION_RANK_GROUP "rank-group"

typedef struct {
    HrScope *scope;
    const HrFlow *flow;
    GPtrArray *selected; /* the selected HrFlowRank, of any group or none */

    /* The group in the option, or else the one with most selected ranks. */
    const HrFlowGroup *group;
    GPtrArray *ranks;       /* its selected HrFlowRank; never empty */
    const HrFlowRank *lead; /* the first of them, whose clock places phases and moments */
} HrFlowFocus;

/* It must not outlive the query. */
HrFlowFocus *hr_flow_focus_new(const HrQuery *query, GError **error);
void hr_flow_focus_free(HrFlowFocus *focus);

/* Adds what a reader of its figures must know. */
void hr_flow_focus_notices(const HrFlowFocus *focus, HrNotices *notices);

/* Parts of the lead rank's time, for a flag by edge. */
typedef enum {
    HR_FLOW_COMPUTATION = 1 << 0, /* along the edge */
    HR_FLOW_CALL = 1 << 1,        /* in the call to which it leads */
} HrFlowPart;

/* The query's selection, with its moments replaced by those parts or by a loop's time. */
HrSelection *hr_flow_select_parts(const HrFlowFocus *focus, const guint8 *parts);
HrSelection *hr_flow_select_loop(const HrFlowFocus *focus, guint32 loop);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFlowFocus, hr_flow_focus_free)
