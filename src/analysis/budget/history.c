/* Adds the threads' pieces up by step. A piece costs the same however many steps it covers, and the
 * sums are whole numbers, so their order does not matter. */
#include "analysis/budget/history.h"

#include "base/parallel.h"

#define STEPS 4096
#define MOST_BLOCKS 16

struct HrHistory {
    guint64 step;                         /* nanoseconds */
    double before[STEPS + 1][HR_N_SPENT]; /* each step, summed over threads */
};

/* A thread that enters a category adds the rest of that step, and all of every later one. Leaving
 * takes the same away. */
typedef struct {
    guint64 step;
    gint64 rests[STEPS][HR_N_SPENT], entered[STEPS][HR_N_SPENT];
} Changes;

static void add_change(Changes *changes, guint64 time, HrSpent category, gint64 threads)
{
    guint64 step = time / changes->step;
    if (step >= STEPS)
        return;
    changes->rests[step][category] += threads * (gint64)(changes->step - time % changes->step);
    changes->entered[step][category] += threads;
}

static void add_span(Changes *changes, HrSpan span, HrSpent category, gint64 threads)
{
    add_change(changes, span.from, category, threads);
    add_change(changes, span.to, category, -threads);
}

static void add_piece(guint thread, const HrPiece *piece, gpointer changes)
{
    add_span(changes, piece->span, piece->category, 1);
}

typedef struct {
    const HrScope *scope;
    const HrWaits *waits;
    guint n_blocks;
    Changes *changes; /* of each block */
} Job;

static void walk_block(gsize block, gpointer data)
{
    const Job *job = data;
    for (gsize rank = block; rank < job->scope->query->run->input->n_ranks; rank += job->n_blocks)
        hr_pieces_walk(job->scope, job->waits, rank, add_piece, &job->changes[block]);
}

static void add_left_out(const HrScope *scope, Changes *changes)
{
    guint cores = 0;
    for (guint i = 0; i < scope->placement->n_selected; i++)
        cores += hr_thread_is_core(scope->query->run, scope->placement->selected[i]);
    for (HrSpent category = HR_SPENT_START_UP; category < HR_N_SPENT; category++) {
        g_autoptr(GArray) spans = hr_spans_left_out(scope, category);
        for (guint i = 0; i < spans->len; i++)
            add_span(changes, g_array_index(spans, HrSpan, i), category, cores);
    }
}

static HrHistory *add_up(const Job *job)
{
    HrHistory *history = g_atomic_rc_box_new0(HrHistory);
    history->step = job->changes->step;
    gint64 inside[HR_N_SPENT] = {0};
    for (guint step = 0; step < STEPS; step++) {
        for (HrSpent category = 0; category < HR_N_SPENT; category++) {
            double time = (double)inside[category] * (double)history->step;
            for (guint block = 0; block < job->n_blocks; block++) {
                time += (double)job->changes[block].rests[step][category];
                inside[category] += job->changes[block].entered[step][category];
            }
            history->before[step + 1][category] = history->before[step][category] + time;
        }
    }
    return history;
}

static gpointer build(gconstpointer from, guint number, GCancellable *cancellable, GError **error)
{
    const HrScope *scope = from;
    const HrRun *run = scope->query->run;
    Job job = {scope, hr_waits_get(scope->query, error),
               CLAMP(run->input->n_ranks, 1, MOST_BLOCKS)};
    if (!job.waits)
        return NULL;
    g_autofree Changes *changes = job.changes = g_new0(Changes, job.n_blocks);
    for (guint block = 0; block < job.n_blocks; block++)
        changes[block].step = run->recording->end / STEPS + 1;
    hr_parallel_for(job.n_blocks, walk_block, &job);
    add_left_out(scope, changes);
    return hr_query_check(scope->query, error) ? add_up(&job) : NULL;
}

HrHistory *hr_history_get(const HrQuery *query, GError **error)
{
    static const HrCached history = {build, g_atomic_rc_box_release};
    const HrSelection *chosen = query->selection;
    g_autoptr(HrQuery) always = hr_query_copy(query);
    hr_query_select(always, &(HrSelection){.to = HR_TIME_END,
                                           .nodes = chosen->nodes,
                                           .sockets = chosen->sockets,
                                           .ranks = chosen->ranks});
    g_autoptr(HrScope) scope = hr_scope_new_judged(always, error);
    if (!scope)
        return NULL;
    g_autofree char *threads =
        g_base64_encode(scope->placement->is_selected, query->run->input->n_threads);
    return hr_cache_get_variant(query->run->cache, &history,
                                hr_query_get(query, "with-startup") != NULL, threads, scope,
                                query->cancellable, error);
}

void hr_history_unref(HrHistory *history)
{
    g_atomic_rc_box_release(history);
}

static double time_before(const HrHistory *history, double time, HrSpent category)
{
    double place = CLAMP(time / (double)history->step, 0, STEPS);
    guint step = MIN((guint)place, STEPS - 1);
    double first = history->before[step][category];
    return first + (history->before[step + 1][category] - first) * (place - step);
}

void hr_history_shares(const HrHistory *history, double from, double to, double shares[HR_N_SPENT])
{
    double whole = 0;
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        shares[category] =
            fmax(time_before(history, to, category) - time_before(history, from, category), 0);
        whole += shares[category];
    }
    for (HrSpent category = 0; category < HR_N_SPENT && whole > 0; category++)
        shares[category] /= whole;
}
