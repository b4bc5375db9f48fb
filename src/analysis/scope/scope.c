/* Makes a scope from a query, and a selection from times within a scope. */
#include "analysis/scope/scope.h"

#include "analysis/query/selection.h"

void hr_scope_set_spans(HrScope *scope, GArray *spans)
{
    g_clear_pointer(&scope->spans, g_array_unref);
    scope->spans = spans;
    scope->duration = hr_spans_length(spans, scope->query->run->recording->end);
    scope->window = spans->len > 0 ? (HrSpan){g_array_index(spans, HrSpan, 0).from,
                                              g_array_index(spans, HrSpan, spans->len - 1).to}
                                   : (HrSpan){0};
}

HrScope *hr_scope_new_timed(const HrQuery *query, HrPlacement *placement)
{
    const HrRecording *recording = query->run->recording;
    if (!placement)
        return NULL;

    HrScope *scope = g_new(HrScope, 1);
    *scope = (HrScope){query,     recording->names, recording->activity, recording->accesses,
                       placement, .time_only = TRUE};
    hr_scope_set_spans(scope, hr_selection_spans(query->selection));
    return scope;
}

gboolean hr_scope_add_memory(HrScope *scope, GError **error)
{
    scope->time_only = FALSE;
    return hr_placement_prepare(scope->placement, scope->query, error);
}

HrScope *hr_scope_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new_timed(query, hr_placement_new(query, error));
    return scope && hr_scope_add_memory(scope, error) ? g_steal_pointer(&scope) : NULL;
}

void hr_scope_free(HrScope *scope)
{
    hr_placement_free(scope->placement);
    g_array_unref(scope->spans);
    g_free(scope);
}

HrSelection *hr_scope_select(const HrScope *scope, GArray *moments)
{
    if (!hr_query_check(scope->query, NULL))
        return NULL;
    hr_spans_join(moments);
    return hr_selection_narrow(scope->query->selection, moments);
}

char *hr_thread_describe(const HrRun *run, guint thread)
{
    guint rank = run->input->threads[thread].rank;
    const HrRank *task = &run->input->ranks[rank];
    if (task->n_threads == 1)
        return g_strdup_printf(_("rank %u"), rank);
    if (hr_recording_ranks(run->recording) == 1)
        return g_strdup_printf(_("thread %u"), thread - task->first_thread);
    return g_strdup_printf(_("thread %u of rank %u"), thread - task->first_thread, rank);
}
