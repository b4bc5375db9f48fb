/* Chooses the group that a query is about, and turns parts of its graph into selections. */
#include "analysis/flow/focus.h"

#include "analysis/query/selection.h"

static void find_selected(HrFlowFocus *focus)
{
    const HrThread *threads = focus->scope->query->run->input->threads;
    for (guint i = 0; i < focus->scope->placement->n_selected; i++) {
        guint32 thread = focus->scope->placement->selected[i];
        HrFlowRank *rank = &focus->flow->ranks[threads[thread].rank];
        if (rank->thread == thread)
            g_ptr_array_add(focus->selected, rank);
    }
}

/* 0 if no selected rank is in any. */
static guint most_selected_group(const HrFlowFocus *focus)
{
    guint n = focus->flow->groups->len, best = 0;
    g_autofree guint *counts = g_new0(guint, n + 1);
    for (guint i = 0; i < focus->selected->len; i++) {
        const HrFlowRank *rank = focus->selected->pdata[i];
        if (rank->group)
            counts[rank->group->number]++;
    }
    for (guint number = 1; number <= n; number++) {
        if (counts[number] > counts[best])
            best = number;
    }
    return best;
}

static gboolean choose_group(HrFlowFocus *focus, GError **error)
{
    double number = most_selected_group(focus);
    if (number == 0)
        return hr_fail(error, HR_ERROR_MISSING, _("None of the selected ranks makes MPI calls."));

    const GPtrArray *groups = focus->flow->groups;
    number = hr_options_number(focus->scope->query->options, HR_OPTION_RANK_GROUP, number);
    if (number > groups->len)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("--%s takes a number from %.15g to %.15g, not “%s”."),
                       HR_OPTION_RANK_GROUP, 1.0, (double)groups->len,
                       hr_query_get(focus->scope->query, HR_OPTION_RANK_GROUP));

    focus->group = groups->pdata[(guint)number - 1];
    for (guint i = 0; i < focus->selected->len; i++) {
        if (((const HrFlowRank *)focus->selected->pdata[i])->group == focus->group)
            g_ptr_array_add(focus->ranks, focus->selected->pdata[i]);
    }
    if (focus->ranks->len == 0) {
        return hr_fail(error, HR_ERROR_USAGE,
                       _("None of the selected ranks is in rank group %u. Choose another group, or "
                         "select other ranks."),
                       (guint)number);
    }
    focus->lead = focus->ranks->pdata[0];
    return TRUE;
}

HrFlowFocus *hr_flow_focus_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = g_new0(HrFlowFocus, 1);
    focus->selected = g_ptr_array_new();
    focus->ranks = g_ptr_array_new();

    focus->flow = hr_query_require(query, HR_NEED_CALLS, error) ? hr_flow_get(query, error) : NULL;
    focus->scope = focus->flow ? hr_scope_new(query, error) : NULL;
    if (!focus->scope)
        return NULL;
    find_selected(focus);
    return choose_group(focus, error) ? g_steal_pointer(&focus) : NULL;
}

void hr_flow_focus_free(HrFlowFocus *focus)
{
    g_clear_pointer(&focus->scope, hr_scope_free);
    g_ptr_array_unref(focus->selected);
    g_ptr_array_unref(focus->ranks);
    g_free(focus);
}

void hr_flow_focus_notices(const HrFlowFocus *focus, HrNotices *notices)
{
    if (focus->flow->groups->len > 1) {
        hr_notices_add(notices, "rank-group",
                       _("The ranks fall into groups with different flow graphs. This is group %u "
                         "of %u."),
                       focus->group->number, focus->flow->groups->len);
    }
    hr_notices_extend(notices, focus->flow->notices);
    hr_notices_extend(notices, focus->scope->placement->notices);
}

HrSelection *hr_flow_select_parts(const HrFlowFocus *focus, const guint8 *parts)
{
    const HrFlowRank *rank = focus->lead;
    HrSlices calls = hr_flow_calls(rank);
    GArray *spans = hr_spans_new();
    for (guint32 i = 0; i < rank->n_calls; i++) {
        guint8 part = parts[rank->path[i]];
        if (!part)
            continue;
        HrPassage whole = hr_flow_passage(&calls, i);
        hr_spans_append(spans, (HrSpan){part & HR_FLOW_COMPUTATION ? whole.from : whole.begin,
                                        part & HR_FLOW_CALL ? whole.end : whole.begin});
    }
    return hr_selection_at(focus->scope->query->selection, spans);
}

HrSelection *hr_flow_select_loop(const HrFlowFocus *focus, guint32 loop)
{
    const HrNest *nest = focus->group->nest;
    g_autofree guint8 *parts = g_new0(guint8, nest->graph->edges->len);
    for (guint32 edge = 0; edge < nest->graph->edges->len; edge++) {
        if (hr_nest_holds(nest, loop, nest->node_loop[hr_flow_edge(nest->graph, edge)->to]))
            parts[edge] |= HR_FLOW_CALL;
        if (hr_nest_holds(nest, loop, hr_nest_owner(nest, edge)))
            parts[edge] |= HR_FLOW_COMPUTATION;
    }
    return hr_flow_select_parts(focus, parts);
}
