/* Walks a thread's calls, computing and pauses together. Where it is idle, its team tells why. */
#include "analysis/budget/pieces.h"

/* Handing out a chunk or a task takes microseconds. A thread that is in the runtime for this long
 * is waiting. */
#define LONGEST_SCHEDULING 1000000

const HrCategory hr_categories[] = {
    {"computing", N_("Computing")},
    {"late-sender", N_("Waiting for a late sender")},
    {"collective-wait", N_("Waiting at collective calls")},
    {"late-receiver", N_("Waiting for a late receiver")},
    {"transfer", N_("Communicating")},
    {"io", N_("Input and output")},
    {"barrier-wait", N_("Waiting for other threads")},
    {"lock-wait", N_("Waiting for locks")},
    {"serial", N_("Idle during serial code")},
    {"runtime", N_("Forking, scheduling and tracing")},
    {"other", N_("Other")},
    {"start-up", N_("Start-up and shutdown")},
    {"not-traced", N_("Not traced")},
};

/* What a master's idle threads are put down to, outside parallel regions. */
typedef struct {
    HrPiece piece;
    guint64 since; /* when that work of the master's began, whether selected or not */
} Alone;

typedef struct {
    const HrScope *scope;
    const guint8 *kinds;
    HrPieceVisitor visit;
    gpointer data;
    gboolean has_regions;

    /* Of a rank with several cores; otherwise `busy` is NULL. */
    GArray *busy;  /* HrSpan: some thread computes */
    GArray *alone; /* Alone */
    guint master;

    guint thread;
    gboolean shown; /* it is selected */
    HrSlices computing, calls, pauses, regions;
    HrSlices masters_regions;
    const HrThreadWaits *waits;
    guint32 next_wait, next_alone, next_busy;
    guint64 computed_until;
} Walker;

gboolean hr_thread_is_core(const HrRun *run, guint thread)
{
    HrSpan extent = hr_activity_extent(run->recording->activity, thread);
    return extent.from <= extent.to && !run->input->threads[thread].is_stream;
}

/* While the master is in MPI, its idle threads share that call's category. */
static void note_master(Walker *walker, HrPiece piece)
{
    gboolean works = piece.site == HR_NO_SITE &&
                     (piece.category == HR_SPENT_COMPUTING || piece.category == HR_SPENT_IO);
    if (piece.site != HR_NO_SITE || piece.pause == HR_PAUSE_TRACER ||
        piece.category == HR_SPENT_OTHER)
        g_array_append_vals(walker->alone, &(Alone){piece}, 1);
    if (!works)
        return;
    guint64 since =
        hr_slices_peek(piece.category == HR_SPENT_IO ? &walker->pauses : &walker->computing)->begin;
    piece.category = HR_SPENT_SERIAL;
    for (guint64 end = piece.span.to; piece.span.from < end;) {
        const HrSlice *region = hr_slices_seek(&walker->regions, piece.span.from);
        piece.span.to = region ? CLAMP(region->begin, piece.span.from, end) : end;
        if (piece.span.from < piece.span.to)
            g_array_append_vals(walker->alone, &(Alone){piece, since}, 1);
        piece.span.from = region ? region->end : end;
    }
}

static inline void emit(Walker *walker, HrSpan span, HrSpent category, guint32 site, HrPause pause)
{
    HrPiece piece = {span, category, site, pause};
    if (walker->busy && walker->thread == walker->master)
        note_master(walker, piece);
    if (walker->shown)
        walker->visit(walker->thread, &piece, walker->data);
}

static inline void emit_call(Walker *walker, HrSpan span, const HrSlice *call)
{
    const HrThreadWaits *waits = walker->waits;
    guint32 index = hr_slices_index(&walker->calls);
    for (; walker->next_wait < waits->n && waits->at[walker->next_wait].call <= index;
         walker->next_wait++) {
        HrWait wait = waits->at[walker->next_wait];
        if (wait.until > span.from)
            emit(walker, (HrSpan){span.from, MIN(wait.until, span.to)},
                 HR_SPENT_LATE_SENDER + wait.kind, call->name, HR_N_PAUSES);
        if (wait.until >= span.to)
            return;
        span.from = MAX(span.from, wait.until);
    }
    emit(walker, span, hr_spent_in_call(walker->kinds[call->name]), call->name, HR_N_PAUSES);
}

/* Whether the thread is on its way into a region: the master is forking it, or has been in it since
 * this one last computed. */
static gboolean is_waking(Walker *walker, guint64 time, HrPause pause)
{
    const HrSlice *next = hr_slices_seek(&walker->regions, time);
    if (!next || next->begin <= time)
        return FALSE;
    if (walker->thread == walker->master)
        return pause == HR_PAUSE_RUNTIME && hr_slices_peek(&walker->pauses)->end == next->begin;
    const HrSlice *open = hr_slices_seek(&walker->masters_regions, time);
    return open && open->name == next->name && open->begin >= walker->computed_until &&
           next->begin < open->end && open->begin <= time;
}

/* A thread waits for its team while another computes. When none does, or until it is woken for a
 * region that others have begun, the runtime is at work. Returns where that changes. */
static guint64 emit_in_team(Walker *walker, HrSpan span, HrPause pause)
{
    const GArray *busy = walker->busy;
    const HrSpan *all = (const HrSpan *)(gpointer)busy->data;
    guint32 i = walker->next_busy = busy->len ? hr_time_find_near(&all->to, sizeof *all, busy->len,
                                                                  span.from, walker->next_busy)
                                              : 0;
    gboolean others = i < busy->len && all[i].from <= span.from;
    gboolean waking = others && is_waking(walker, span.from, pause);
    if (i < busy->len)
        span.to = MIN(span.to, others ? all[i].to : all[i].from);
    HrSpent quiet =
        walker->has_regions || pause == HR_PAUSE_RUNTIME ? HR_SPENT_RUNTIME : HR_SPENT_OTHER;
    emit(walker, span, others && !waking ? HR_SPENT_BARRIER_WAIT : quiet, HR_NO_SITE, pause);
    return span.to;
}

static void emit_idle(Walker *walker, HrSpan span, HrPause pause)
{
    const GArray *alone = walker->alone;
    const Alone *all = (const Alone *)(gpointer)alone->data;
    while (span.from < span.to) {
        const HrPiece *master = NULL;
        if (walker->thread != walker->master && alone->len > 0) {
            walker->next_alone = hr_time_find_near(&all->piece.span.to, sizeof *all, alone->len,
                                                   span.from, walker->next_alone);
            master = walker->next_alone < alone->len ? &all[walker->next_alone].piece : NULL;
        }
        if (!master || master->span.from > span.from) {
            span.from = emit_in_team(
                walker, (HrSpan){span.from, master ? MIN(span.to, master->span.from) : span.to},
                pause);
            continue;
        }
        /* Without regions, code is taken for parallel if this thread had a part in it. */
        gboolean shared = master->category == HR_SPENT_SERIAL && !walker->has_regions &&
                          walker->computed_until > all[walker->next_alone].since;
        HrSpan part = {span.from, MIN(span.to, master->span.to)};
        emit(walker, part, shared ? HR_SPENT_BARRIER_WAIT : master->category, master->site,
             master->pause);
        span.from = part.to;
    }
}

static gboolean is_brief(Walker *walker)
{
    const HrSlice *pause = hr_slices_peek(&walker->pauses);
    return pause->end - pause->begin < LONGEST_SCHEDULING;
}

static void emit_pause(Walker *walker, HrSpan span, HrPause pause)
{
    const HrInput *input = walker->scope->query->run->input;
    const HrRank *rank = &input->ranks[input->threads[walker->thread].rank];
    gboolean has_streams = input->threads[rank->first_thread + rank->n_threads - 1].is_stream;
    gboolean in_region = walker->busy && hr_slices_find(&walker->regions, span.from);
    HrSpent category = HR_SPENT_OTHER;
    if (pause == HR_PAUSE_IO || pause == HR_PAUSE_LOCK)
        category = pause == HR_PAUSE_IO ? HR_SPENT_IO : HR_SPENT_LOCK_WAIT;
    else if (pause == HR_PAUSE_TRACER ||
             (pause == HR_PAUSE_RUNTIME && (!walker->busy || (in_region && is_brief(walker)))))
        category = HR_SPENT_RUNTIME;
    else if (pause == HR_PAUSE_SYNCHRONISING && walker->busy && (in_region || !has_streams))
        category = HR_SPENT_BARRIER_WAIT;
    else if (pause != HR_PAUSE_SYNCHRONISING && pause != HR_PAUSE_OTHER && walker->busy) {
        emit_idle(walker, span, pause);
        return;
    }
    emit(walker, span, category, HR_NO_SITE, pause);
}

/* The first slice that ends after `time`, which is the next one or the one after as a rule. */
static inline const HrSlice *reach(HrSlices *slices, guint64 time)
{
    const HrSlice *slice;
    while ((slice = hr_slices_peek(slices)) && slice->end <= time)
        hr_slices_next(slices);
    return slice;
}

static void walk_span(Walker *walker, HrSpan span)
{
    hr_slices_seek(&walker->calls, span.from);
    hr_slices_seek(&walker->pauses, span.from);
    hr_slices_seek(&walker->computing, span.from);
    guint32 n_before = hr_slices_index(&walker->computing);
    walker->computed_until = n_before > 0 ? hr_slices_at(&walker->computing, n_before - 1)->end : 0;
    walker->next_wait = hr_waits_after(walker->waits, span.from, walker->next_wait);
    for (guint32 step = 0; span.from < span.to && !hr_scope_interrupted(walker->scope, step);
         step++) {
        const HrSlice *call = reach(&walker->calls, span.from),
                      *slice = reach(&walker->computing, span.from);
        HrSpan part = {span.from, call ? MIN(span.to, call->begin) : span.to};
        if (call && call->begin <= span.from) {
            part.to = MIN(span.to, call->end);
            emit_call(walker, part, call);
        } else if (slice && slice->begin <= span.from) {
            walker->computed_until = part.to = MIN(part.to, slice->end);
            emit(walker, part, HR_SPENT_COMPUTING, HR_NO_SITE, HR_N_PAUSES);
        } else {
            const HrSlice *pause = reach(&walker->pauses, span.from);
            gboolean paused = pause && pause->begin <= span.from;
            part.to = slice ? MIN(part.to, slice->begin) : part.to;
            part.to = pause ? MIN(part.to, paused ? pause->end : pause->begin) : part.to;
            emit_pause(walker, part, paused ? pause->name : HR_N_PAUSES);
        }
        span.from = part.to;
    }
}

typedef struct {
    const HrScope *scope;
    const HrRank *rank;
} Team;

/* When a member computes in or across the scope's times, unless it is a stream. */
static GArray *computing_of(guint member, gconstpointer data)
{
    const HrScope *scope = ((const Team *)data)->scope;
    guint thread = ((const Team *)data)->rank->first_thread + member;
    GArray *own = hr_spans_new();
    if (scope->query->run->input->threads[thread].is_stream)
        return own;
    HrSlices slices = hr_slices(scope->activity, thread, HR_TRACK_COMPUTING);
    const HrSlice *slice = hr_slices_peek(&slices);
    for (guint i = 0; i < scope->spans->len && slice; i++) {
        HrSpan span = g_array_index(scope->spans, HrSpan, i);
        if (slice->end <= span.from)
            hr_slices_seek(&slices, span.from);
        for (; (slice = hr_slices_peek(&slices)) && slice->begin < span.to; hr_slices_next(&slices))
            hr_spans_append(own, (HrSpan){slice->begin, slice->end});
    }
    return own;
}

/* When any of the rank's cores computes; NULL unless it has several. */
static GArray *find_busy(const HrScope *scope, const HrRank *rank)
{
    const HrRun *run = scope->query->run;
    guint n_cores = 0;
    for (guint i = 0; i < rank->n_threads && rank->n_threads > 1; i++)
        n_cores += hr_thread_is_core(run, rank->first_thread + i);
    if (n_cores < 2 || run->recording->shared_cores > 0)
        return NULL;

    return hr_spans_unite_all(rank->n_threads, computing_of, &(Team){scope, rank});
}

void hr_pieces_walk(const HrScope *scope, const HrWaits *waits, guint rank, HrPieceVisitor visit,
                    gpointer data)
{
    HrRun *run = scope->query->run;
    const HrRank *team = &run->input->ranks[rank];
    const guint8 *selected = scope->placement->is_selected;
    if (!memchr(selected + team->first_thread, TRUE, team->n_threads))
        return;

    g_autoptr(GArray) busy = find_busy(scope, team);
    g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(Alone));
    const guint8 *kinds = hr_call_kinds(run);
    for (guint thread = team->first_thread; thread < team->first_thread + team->n_threads;
         thread++) {
        Walker walker = {scope,
                         kinds,
                         visit,
                         data,
                         hr_recording_has(run->recording, HR_NEED_OPENMP),
                         busy,
                         alone,
                         team->first_thread,
                         thread,
                         selected[thread],
                         hr_slices(scope->activity, thread, HR_TRACK_COMPUTING),
                         hr_slices(scope->activity, thread, HR_TRACK_CALLS),
                         hr_slices(scope->activity, thread, HR_TRACK_PAUSES),
                         hr_slices(scope->activity, thread, HR_TRACK_OPENMP),
                         hr_slices(scope->activity, team->first_thread, HR_TRACK_OPENMP),
                         &waits->threads[thread]};
        if (!hr_thread_is_core(run, thread) || (!walker.shown && thread != walker.master))
            continue;
        for (guint i = 0; i < scope->spans->len && hr_query_check(scope->query, NULL); i++)
            walk_span(&walker, g_array_index(scope->spans, HrSpan, i));
    }
}

GArray *hr_spans_left_out(const HrScope *scope, HrSpent category)
{
    const HrQuery *query = scope->query;
    g_autoptr(GArray) selected = hr_selection_spans(query->selection);
    g_autoptr(GArray) within = hr_spans_within(selected, (HrSpan){0, query->run->recording->end});
    g_autoptr(GArray) unjudged = hr_spans_subtract(within, scope->spans);
    const GArray *not_traced = hr_left_out_get(query->run)->not_traced;
    return (category == HR_SPENT_NOT_TRACED ? hr_spans_intersect : hr_spans_subtract)(unjudged,
                                                                                      not_traced);
}
