#include "analysis/flow/scope.h"

#include "analysis/program/spans.h"

static void find_selected(HrFlowScope *scope)
{
    const HrThread *threads = scope->base->query->run->trace->threads;
    for (guint i = 0; i < scope->base->placement->n_selected; i++) {
        guint32 thread = scope->base->placement->selected[i];
        HrFlowRank *rank = &scope->flow->ranks[threads[thread].task];
        if (rank->thread == thread)
            g_ptr_array_add(scope->selected, rank);
    }
}

/* 0 if no selected rank is in any. */
static guint most_selected_group(const HrFlowScope *scope)
{
    guint n = scope->flow->groups->len, best = 0;
    g_autofree guint *counts = g_new0(guint, n + 1);
    for (guint i = 0; i < scope->selected->len; i++) {
        const HrFlowRank *rank = scope->selected->pdata[i];
        if (rank->group)
            counts[rank->group->number]++;
    }
    for (guint number = 1; number <= n; number++) {
        if (counts[number] > counts[best])
            best = number;
    }
    return best;
}

static gboolean choose_group(HrFlowScope *scope, GError **error)
{
    double number = most_selected_group(scope);
    if (number == 0)
        return hr_fail(error, HR_ERROR_MISSING, _("None of the selected ranks makes MPI calls."));

    const GPtrArray *groups = scope->flow->groups;
    if (!hr_query_number(scope->base->query, HR_OPTION_RANK_GROUP, 1, groups->len, &number, error))
        return FALSE;

    scope->group = groups->pdata[(guint)number - 1];
    for (guint i = 0; i < scope->selected->len; i++) {
        if (((const HrFlowRank *)scope->selected->pdata[i])->group == scope->group)
            g_ptr_array_add(scope->ranks, scope->selected->pdata[i]);
    }
    if (scope->ranks->len == 0) {
        return hr_fail(error, HR_ERROR_USAGE,
                       _("None of the selected ranks is in rank group %u. Choose another group, or "
                         "select other ranks."),
                       (guint)number);
    }
    scope->lead = scope->ranks->pdata[0];
    return TRUE;
}

HrFlowScope *hr_flow_scope_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowScope) scope = g_new0(HrFlowScope, 1);
    scope->selected = g_ptr_array_new();
    scope->ranks = g_ptr_array_new();

    scope->flow = hr_run_flow(query->run, error);
    scope->base = scope->flow ? hr_scope_new(query, error) : NULL;
    if (!scope->base)
        return NULL;
    find_selected(scope);
    return choose_group(scope, error) ? g_steal_pointer(&scope) : NULL;
}

void hr_flow_scope_free(HrFlowScope *scope)
{
    g_clear_pointer(&scope->base, hr_scope_free);
    g_ptr_array_unref(scope->selected);
    g_ptr_array_unref(scope->ranks);
    g_free(scope);
}

void hr_flow_scope_notices(const HrFlowScope *scope, HrNotices *notices)
{
    if (scope->flow->groups->len > 1) {
        hr_notices_add(notices, "rank-group",
                       _("The ranks fall into groups with different flow graphs. This is group %u "
                         "of %u."),
                       scope->group->number, scope->flow->groups->len);
    }
    hr_notices_extend(notices, scope->flow->notices);
    hr_notices_extend(notices, scope->base->placement->notices);
}

HrSelection *hr_flow_select_parts(const HrFlowScope *scope, const guint8 *parts)
{
    const HrFlowRank *rank = scope->lead;
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    for (guint32 i = 0; i < rank->n_calls; i++) {
        guint8 part = parts[rank->path[i]];
        if (!part)
            continue;
        HrSpan whole = hr_flow_passage(rank, i);
        hr_spans_append(spans,
                        (HrSpan){part & HR_FLOW_COMPUTATION ? whole.from : rank->calls[i].begin,
                                 part & HR_FLOW_CALL ? whole.to : rank->calls[i].begin});
    }
    return hr_selection_at(scope->base->query->selection, spans);
}

HrSelection *hr_flow_select_loop(const HrFlowScope *scope, guint32 loop)
{
    const HrNest *nest = scope->group->nest;
    g_autofree guint8 *parts = g_new0(guint8, nest->graph->edges->len);
    for (guint32 edge = 0; edge < nest->graph->edges->len; edge++) {
        if (hr_nest_holds(nest, loop, nest->node_loop[hr_flow_edge(nest->graph, edge)->to]))
            parts[edge] |= HR_FLOW_CALL;
        if (hr_nest_holds(nest, loop, hr_nest_owner(nest, edge)))
            parts[edge] |= HR_FLOW_COMPUTATION;
    }
    return hr_flow_select_parts(scope, parts);
}
