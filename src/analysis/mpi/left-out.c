/* Finds a run's start-up, and the times at which not all of it was traced. */
#include "analysis/mpi/waits.h"

/* MPI_Init and MPI_Finalize are among a thread's first and last calls, after such as
 * MPI_Initialized. */
#define END_CALLS 8

/* After the last record, a shorter share of the run than this is the tracer closing its files. */
#define LEAST_BLANK 0.01

static void find_ends(HrRun *run, guint thread, HrLeftOut *out)
{
    const guint8 *kinds = hr_call_kinds(run);
    HrSlices calls = hr_slices(run->recording->activity, thread, HR_TRACK_CALLS);
    guint32 n = hr_slices_left(&calls);
    for (guint32 i = 0; i < MIN(n, END_CALLS); i++) {
        const HrSlice *call = hr_slices_at(&calls, i);
        if (kinds[call->name] == HR_CALL_INIT)
            out->started = MAX(out->started, call->end);
        call = hr_slices_at(&calls, n - 1 - i);
        if (kinds[call->name] != HR_CALL_FINALIZE)
            continue;
        out->last_thread = call->begin > out->finishing.to ? thread : out->last_thread;
        out->finishing =
            (HrSpan){MIN(out->finishing.from, call->begin), MAX(out->finishing.to, call->begin)};
    }
}

/* A cutter keeps or drops whole states, so a rank can seem idle at either end of a cut when it was
 * not. */
static void add_ragged_ends(const HrRun *run, GArray *spans)
{
    HrSpan common = {0, run->recording->end};
    for (const HrRank *rank = run->input->ranks; rank < run->input->ranks + run->input->n_ranks;
         rank++) {
        HrSpan traced = {HR_TIME_END, 0};
        for (guint i = 0; i < rank->n_threads; i++) {
            HrSpan extent = hr_activity_extent(run->recording->activity, rank->first_thread + i);
            traced = (HrSpan){MIN(traced.from, extent.from), MAX(traced.to, extent.to)};
        }
        if (traced.from < traced.to)
            common = (HrSpan){MAX(common.from, traced.from), MIN(common.to, traced.to)};
    }
    if (common.from < common.to)
        g_array_append_vals(spans, (HrSpan[]){{0, common.from}, {common.to, run->recording->end}},
                            2);
}

static gpointer left_out_new(gconstpointer from, guint number, GCancellable *cancellable,
                             GError **error)
{
    HrRun *run = (HrRun *)from;
    HrLeftOut out = {hr_spans_new(), 0, {run->recording->end, 0}};
    guint64 last = 0, end = run->recording->end;
    for (guint thread = 0; thread < run->input->n_threads; thread++) {
        find_ends(run, thread, &out);
        last = MAX(last, hr_activity_extent(run->recording->activity, thread).to);
        HrSlices pauses = hr_slices(run->recording->activity, thread, HR_TRACK_PAUSES);
        for (const HrSlice *pause; (pause = hr_slices_next(&pauses));) {
            last = MAX(last, pause->end);
            if (pause->name == HR_PAUSE_NOT_TRACED && !run->input->threads[thread].is_stream)
                hr_spans_append(out.not_traced, (HrSpan){pause->begin, pause->end});
        }
    }
    if ((double)last < (1 - LEAST_BLANK) * (double)end)
        hr_spans_append(out.not_traced, (HrSpan){last, end});
    out.finishing.to = MAX(out.finishing.from, out.finishing.to);
    if (run->input->cut_source)
        add_ragged_ends(run, out.not_traced);
    hr_spans_join(out.not_traced);
    return g_memdup2(&out, sizeof out);
}

static void left_out_free(gpointer data)
{
    g_array_unref(((HrLeftOut *)data)->not_traced);
    g_free(data);
}

const HrLeftOut *hr_left_out_get(HrRun *run)
{
    static const HrCached left_out = {left_out_new, left_out_free};
    return hr_cache_get(run->cache, &left_out, 0, run, NULL, NULL);
}

HrScope *hr_scope_judge(HrScope *scope)
{
    if (!scope)
        return NULL;
    const HrQuery *query = scope->query;
    const HrLeftOut *out = hr_left_out_get(query->run);
    HrSpan run = hr_query_get(query, "with-startup") ? (HrSpan){0, query->run->recording->end}
                                                     : (HrSpan){out->started, out->finishing.from};
    g_autoptr(GArray) running = hr_spans_within(scope->spans, run);
    hr_scope_set_spans(scope, hr_spans_subtract(running, out->not_traced));
    return scope;
}
