/* Turns the budget's pieces and the flow's iterations into marks. Each value holds from its time
 * on, and 0 is none. */
#include "paraver/marks.h"

#include "analysis/budget/pieces.h"
#include "analysis/flow/phases.h"
#include "base/parallel.h"

typedef struct {
    const HrScope *scope;
    const HrWaits *waits;
    const GArray *selected, *left_out[2];
    HrArena *arena;
    HrEventMarks *marks; /* these two by thread */
    HrPacked *packed;
} Job;

static void mark_piece(guint thread, const HrPiece *piece, gpointer data)
{
    HrEventMarks *marks = &((Job *)data)->marks[thread];
    *hr_list_push(*marks, 2) = (HrEventMark){piece->span.from, piece->category + 1};
}

/* Puts them in order. Of those at one time the last added counts, and one that changes nothing
 * goes. */
static void settle(HrEventMarks *marks)
{
    hr_sort_by_time(marks->at, marks->n, sizeof(HrEventMark));
    guint32 kept = 0;
    for (guint32 i = 0; i < marks->n; i++) {
        gboolean overruled = i + 1 < marks->n && marks->at[i + 1].time == marks->at[i].time;
        if (!overruled && marks->at[i].value != (kept > 0 ? marks->at[kept - 1].value : 0))
            marks->at[kept++] = marks->at[i];
    }
    marks->n = kept;
}

static void mark_rank(gsize rank, gpointer data)
{
    Job *job = data;
    const HrRun *run = job->scope->query->run;
    hr_pieces_walk(job->scope, job->waits, rank, mark_piece, job);
    const HrRank *team = &run->input->ranks[rank];
    for (guint thread = team->first_thread; thread < team->first_thread + team->n_threads;
         thread++) {
        if (!job->scope->placement->is_selected[thread] || !hr_thread_is_core(run, thread))
            continue;
        HrEventMarks *marks = &job->marks[thread];
        for (guint kind = 0; kind < G_N_ELEMENTS(job->left_out); kind++)
            for (guint i = 0; i < job->left_out[kind]->len; i++)
                mark_piece(thread,
                           &(HrPiece){g_array_index(job->left_out[kind], HrSpan, i),
                                      HR_SPENT_START_UP + kind},
                           job);
        for (guint i = 0; i < job->selected->len; i++)
            *hr_list_push(*marks, 2) = (HrEventMark){g_array_index(job->selected, HrSpan, i).to, 0};
        settle(marks);
        job->packed[thread] = hr_event_marks_pack(*marks, job->arena);
    }
}

static gboolean feed_budget(HrFeed *feed, const HrScope *scope, GError **error)
{
    const HrQuery *query = scope->query;
    const HrWaits *waits = hr_waits_get(query, error);
    if (!waits)
        return FALSE;
    g_autoptr(GArray) all = hr_selection_spans(query->selection);
    g_autoptr(GArray) selected = hr_spans_within(all, (HrSpan){0, query->run->recording->end});
    g_autoptr(GArray) start_up = hr_spans_left_out(scope, HR_SPENT_START_UP);
    g_autoptr(GArray) not_traced = hr_spans_left_out(scope, HR_SPENT_NOT_TRACED);
    g_autofree HrEventMarks *marks = g_new0(HrEventMarks, query->run->input->n_threads);
    g_autofree HrPacked *packed = g_new0(HrPacked, query->run->input->n_threads);
    hr_parallel_for(
        query->run->input->n_ranks, mark_rank,
        &(Job){scope, waits, selected, {start_up, not_traced}, feed->arena, marks, packed});
    for (guint thread = 0; thread < query->run->input->n_threads; thread++)
        hr_feed_add_marks(feed, HR_EVENT_BUDGET, packed[thread], thread);
    return hr_query_check(query, error);
}

static gboolean feed_iterations(HrFeed *feed, const HrScope *scope, GError **error)
{
    const HrFlow *flow = hr_flow_get(scope->query, error);
    for (guint i = 0; flow && i < flow->n_ranks; i++) {
        const HrFlowRank *rank = &flow->ranks[i];
        if (!rank->group || !scope->placement->is_selected[rank->thread])
            continue;
        g_autoptr(GArray) iterations = hr_flow_iterations(rank, 0);
        HrEventMarks marks = {0};
        for (guint k = 0; k < iterations->len; k++) {
            const HrIteration *iteration = &g_array_index(iterations, HrIteration, k);
            HrSpan span = {MAX(iteration->span.from, feed->window.from),
                           MIN(iteration->span.to, feed->window.to)};
            if (span.from < span.to) {
                *hr_list_push(marks, 2) = (HrEventMark){span.from, iteration->number};
                *hr_list_push(marks, 2) = (HrEventMark){span.to, 0};
            }
        }
        settle(&marks);
        hr_feed_add_marks(feed, HR_EVENT_ITERATION, hr_event_marks_pack(marks, feed->arena),
                          rank->thread);
    }
    return flow != NULL;
}

gboolean hr_event_marks_feed(HrFeed *feed, const HrQuery *query, GError **error)
{
    const HrRecording *recording = query->run->recording;
    if (!hr_recording_has(recording, HR_NEED_COMPUTING))
        return TRUE;
    g_autoptr(HrScope) scope =
        hr_scope_judge(hr_scope_new_timed(query, hr_placement_new_unplaced(query, error)));
    return scope && feed_budget(feed, scope, error) &&
           (!hr_recording_has(recording, HR_NEED_CALLS) || feed_iterations(feed, scope, error));
}

void hr_event_marks_declare(HrResultEvent type, GString *labels)
{
    g_string_append_printf(labels, "EVENT_TYPE\n0   %u    %s\n", type,
                           type == HR_EVENT_BUDGET ? "Time budget category\nVALUES\n0   None"
                                                   : "Iteration of the outermost loop");
    for (HrSpent category = 0; type == HR_EVENT_BUDGET && category < HR_N_SPENT; category++)
        g_string_append_printf(labels, "%u   %s\n", category + 1, hr_categories[category].name);
    g_string_append_c(labels, '\n');
}
