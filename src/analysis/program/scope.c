#include "analysis/program/scope.h"

#include "analysis/program/spans.h"

static void set_spans(HrScope *scope, GArray *spans)
{
    scope->spans = spans;
    scope->duration = hr_spans_length(spans, scope->query->run->recording->end);
    scope->window = spans->len > 0 ? (HrSpan){g_array_index(spans, HrSpan, 0).from,
                                              g_array_index(spans, HrSpan, spans->len - 1).to}
                                   : (HrSpan){0};
}

HrScope *hr_scope_new(const HrQuery *query, GError **error)
{
    const HrProgram *program = hr_program_get(query->run->recording);
    if (!program) {
        hr_fail(error, HR_ERROR_MISSING,
                _("%s does not say what the program did. Record the run with Extrae for that."),
                query->run->trace->name);
        return NULL;
    }
    HrPlacement *placement = hr_placement_new(query, error);
    if (!placement)
        return NULL;

    HrScope *scope = g_new(HrScope, 1);
    *scope = (HrScope){query, program, placement};
    set_spans(scope, hr_selection_spans(query->selection));
    return scope;
}

void hr_scope_restrict(HrScope *scope, HrSpan within)
{
    g_autoptr(GArray) before = scope->spans;
    HrSelection narrow = {within.from, within.to, before};
    set_spans(scope, hr_selection_spans(&narrow));
}

void hr_scope_free(HrScope *scope)
{
    hr_placement_free(scope->placement);
    g_array_unref(scope->spans);
    g_free(scope);
}

HrSlice hr_stretch_slice(gconstpointer items, gsize size, guint32 n, HrSpan window)
{
    if (n == 0)
        return (HrSlice){0};

    /* It takes in an item of no length at the start, and one that the end cuts. */
    const guint64 *ends = &((const HrSpan *)items)->to;
    guint32 first = window.from > 0 ? hr_time_find(ends, size, n, window.from - 1) : 0;
    guint32 last = hr_time_find(ends, size, n, window.to);
    return (HrSlice){first, last < n ? last + 1 : n};
}

gboolean hr_scope_check(const HrScope *scope, GError **error)
{
    return !g_cancellable_set_error_if_cancelled(scope->query->cancellable, error);
}

HrSelection *hr_scope_select(const HrScope *scope, GArray *moments)
{
    if (!hr_scope_check(scope, NULL))
        return NULL;
    hr_spans_join(moments);
    return hr_selection_narrow(scope->query->selection, moments);
}

char *hr_thread_describe(const HrRun *run, guint thread)
{
    guint rank = run->trace->threads[thread].task;
    const HrTask *task = &run->trace->tasks[rank];
    if (task->n_threads == 1)
        return g_strdup_printf(_("rank %u"), rank);
    if (hr_recording_ranks(run->recording) == 1)
        return g_strdup_printf(_("thread %u"), thread - task->first_thread);
    return g_strdup_printf(_("thread %u of rank %u"), thread - task->first_thread, rank);
}
