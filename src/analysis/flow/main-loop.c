/* Picks the main loop from a rank's flow graph, and keeps the iterations that are whole. */
#include "analysis/flow/main-loop.h"

#include "analysis/flow/phases.h"
#include "analysis/mpi/waits.h"
#include "platform/fields.h"

/* Of the time outside start-up. A loop that takes less does not stand for the run. */
#define LEAST_SHARE 0.2

/* An iteration is whole if no more than this share of it is missing or foreign. */
#define TOLERANCE 0.02

/* Two loops are one if they share this much of the shorter list of marks. It leaves room for
 * another number of neighbours, or a rewritten exchange. */
#define LEAST_SHARED (1 / 3.0)

typedef struct {
    const HrRun *run;
    const HrFlowRank *rank;
    gboolean of_regions;
    GArray *all; /* HrIteration */
} Loop;

static HrIteration *iteration_at(const Loop *loop, guint index)
{
    return &g_array_index(loop->all, HrIteration, index);
}

static double length_of(HrSpan span)
{
    return (double)(span.to - span.from);
}

static guint32 calls_of(const HrIteration *iteration)
{
    return iteration->last - iteration->first + 1;
}

/* The iterations of the rank's longest loop, or NULL if it has none that is long enough. */
static GArray *find_longest(const HrFlowRank *rank, double running)
{
    const HrFlowGroup *group = rank->group;
    guint32 best = 0;
    for (guint32 id = 1; id < group->nest->loops->len; id = hr_nest_loop(group->nest, id)->end)
        best = !best || group->loop_share[id] > group->loop_share[best] ? id : best;
    g_autoptr(GArray) all = best ? hr_flow_iterations(rank, best) : NULL;
    if (!all || all->len == 0)
        return NULL;
    HrSpan span = {g_array_index(all, HrIteration, 0).span.from,
                   g_array_index(all, HrIteration, all->len - 1).span.to};
    return length_of(span) >= LEAST_SHARE * running ? g_steal_pointer(&all) : NULL;
}

static gboolean has_fewest_calls(const Loop *loop, guint index)
{
    for (guint i = 0; i < loop->all->len; i++)
        if (i != index && calls_of(iteration_at(loop, i)) <= calls_of(iteration_at(loop, index)))
            return FALSE;
    return TRUE;
}

/* An iteration starts with the computation before its first call, and the first iteration's cannot
 * be told from the set-up. It is whole if, with all of that or with none, it starts like the
 * second.
 */
static gboolean settle_first(const Loop *loop)
{
    HrIteration *first = iteration_at(loop, 0);
    if (loop->all->len < 2 ||
        (first->first == 0 && (loop->run->input->cut_source || has_fewest_calls(loop, 0))))
        return FALSE;
    HrSlices calls = hr_flow_calls(loop->rank);
    HrPassage own = hr_flow_passage(&calls, first->first);
    HrPassage next = hr_flow_passage(&calls, first[1].first);
    double usual = (double)(next.begin - next.from);
    double excess = fabs((double)(own.begin - own.from) - usual);
    first->span.from = excess < usual ? own.from : own.begin;
    return MIN(excess, usual) <= TOLERANCE * length_of(first[1].span);
}

/* A cutter closes the call that it cuts through, and a program can leave its loop half-way. */
static gboolean is_last_whole(const Loop *loop)
{
    guint index = loop->all->len - 1;
    const HrIteration *last = iteration_at(loop, index);
    if (loop->run->input->cut_source &&
        last->span.to >= hr_activity_extent(loop->run->recording->activity, loop->rank->thread).to)
        return FALSE;
    return index == 0 || last->ending.site == last[-1].ending.site ||
           !has_fewest_calls(loop, index);
}

static gboolean is_traced(const HrLeftOut *out, HrSpan span)
{
    double missing = 0;
    HrSpan part;
    for (guint next = hr_spans_find(out->not_traced, span.from);
         hr_spans_next_part(out->not_traced, span, &next, &part);)
        missing += length_of(part);
    return span.from < span.to && missing <= TOLERANCE * length_of(span);
}

/* How often an iteration makes each MPI call from each function, or enters each region. */
static GStrv find_marks(const Loop *loop, const HrIteration *iteration)
{
    const HrNames *names = loop->run->recording->names;
    g_autofree guint *by_id = g_new0(guint, MAX(names->sites.n, names->regions.n));
    HrSlices calls = hr_flow_calls(loop->rank);
    for (guint32 i = iteration->first; i <= iteration->last; i++)
        by_id[hr_slices_at(&calls, i)->name]++;

    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint id = 0; id < MAX(names->sites.n, names->regions.n); id++) {
        if (by_id[id] == 0)
            continue;
        char *name = loop->of_regions
                         ? g_strjoin(" ", "region", names->regions.at[id].place->function, NULL)
                         : g_strjoin(" ", names->sites.at[id].name,
                                     names->sites.at[id].place->function, NULL);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + by_id[id];
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
    }

    GStrv marks = g_new0(char *, g_hash_table_size(counts) + 1);
    GHashTableIter iter;
    gpointer name, count;
    g_hash_table_iter_init(&iter, counts);
    for (guint i = 0; g_hash_table_iter_next(&iter, &name, &count); i++)
        marks[i] = g_strdup_printf("%u %s", GPOINTER_TO_UINT(count), (const char *)name);
    hr_sort_names(marks);
    return marks;
}

static HrMainLoop *keep_whole(const Loop *loop, const HrLeftOut *out, GError **error)
{
    g_autoptr(GArray) whole = hr_spans_new();
    const HrIteration *plainest = NULL; /* it has none of the calls that are made now and then */
    guint end = loop->all->len - !is_last_whole(loop);
    for (guint i = !settle_first(loop); i < end; i++) {
        const HrIteration *iteration = iteration_at(loop, i);
        if (!is_traced(out, iteration->span))
            continue;
        g_array_append_val(whole, iteration->span);
        plainest = plainest && calls_of(plainest) <= calls_of(iteration) ? plainest : iteration;
    }
    if (!plainest) {
        hr_fail(error, HR_ERROR_MISSING,
                _("%s holds no whole iteration of its main loop. Trace or cut three iterations or "
                  "more."),
                loop->run->input->name);
        return NULL;
    }
    return g_memdup2(&(HrMainLoop){g_steal_pointer(&whole), find_marks(loop, plainest)},
                     sizeof(HrMainLoop));
}

static const char *explain_no_loop(const HrRecording *recording)
{
    if (recording->summarised)
        return _("It was recorded in burst mode, which leaves out the calls that show a loop.");
    if (!(recording->contents & (HR_NEED_CALLS | HR_NEED_OPENMP)))
        return _("Loops are found from MPI calls or OpenMP regions, and it has neither.");
    if (recording->input->cut_source)
        return _("No loop of its MPI calls or OpenMP regions takes a fifth of the time. Cut "
                 "three iterations or more.");
    return _("No loop of its MPI calls or OpenMP regions takes a fifth of the time.");
}

static gpointer build_main_loop(gconstpointer from, guint number, GCancellable *cancellable,
                                GError **error)
{
    const HrQuery *query = from;
    const HrRecording *recording = query->run->recording;
    for (guint regions = 0; regions < 2 && !recording->summarised; regions++) {
        if (!hr_recording_has(recording, regions ? HR_NEED_OPENMP : HR_NEED_CALLS))
            continue;
        const HrFlow *flow = (regions ? hr_flow_of_regions : hr_flow_get)(query, error);
        if (!flow)
            return NULL;
        if (flow->groups->len == 0)
            continue;
        const HrLeftOut *out = hr_left_out_get(query->run);
        double running = (double)out->finishing.from - (double)out->started -
                         (double)hr_spans_length(out->not_traced, out->finishing.from);
        const HrFlowRank *rank = ((const HrFlowGroup *)flow->groups->pdata[0])->ranks->pdata[0];
        g_autoptr(GArray) all = find_longest(rank, running);
        if (all)
            return keep_whole(&(Loop){query->run, rank, regions, all}, out, error);
    }
    hr_fail(error, HR_ERROR_MISSING, _("%s has no main loop. %s"), query->run->input->name,
            explain_no_loop(recording));
    return NULL;
}

static void free_main_loop(gpointer data)
{
    HrMainLoop *loop = data;
    g_array_unref(loop->iterations);
    g_strfreev(loop->marks);
    g_free(loop);
}

const HrMainLoop *hr_main_loop_get(const HrQuery *query, GError **error)
{
    static const HrCached loop = {build_main_loop, free_main_loop};
    return hr_cache_get(query->run->cache, &loop, 0, query, query->cancellable, error);
}

GArray *hr_main_loop_iterations(const HrQuery *query, GError **error)
{
    const HrMainLoop *loop = hr_main_loop_get(query, error);
    if (!loop)
        return NULL;
    g_autoptr(HrSelection) around = hr_selection_around_loop(query->selection);
    g_autoptr(GArray) spans = hr_selection_spans(around);
    g_autoptr(GArray) selected = hr_spans_new();
    for (guint i = 0; i < loop->iterations->len; i++) {
        HrSpan iteration = g_array_index(loop->iterations, HrSpan, i);
        guint at = hr_spans_find(spans, iteration.from);
        if (at < spans->len && g_array_index(spans, HrSpan, at).from <= iteration.from &&
            g_array_index(spans, HrSpan, at).to >= iteration.to)
            g_array_append_val(selected, iteration);
    }
    if (selected->len > 0)
        return g_steal_pointer(&selected);
    hr_fail(error, HR_ERROR_MISSING,
            _("The selected time holds no whole iteration of the main loop of %s."),
            query->run->input->name);
    return NULL;
}

gboolean hr_main_loop_select(HrQuery *query, GError **error)
{
    g_autoptr(HrQuery) plain = hr_query_copy(query);
    g_autoptr(HrSelection) around = hr_selection_around_loop(query->selection);
    g_clear_pointer(&around->moments, g_array_unref);
    hr_query_select(plain, around);
    GArray *iterations = hr_main_loop_iterations(plain, error);
    if (!iterations)
        return FALSE;
    hr_spans_join(iterations);
    g_autoptr(HrSelection) selection = hr_selection_of_loop(around, iterations);
    hr_query_select(query, selection);
    return TRUE;
}

HrQuery *hr_query_side(const HrQuery *query, guint place, GError **error)
{
    g_autoptr(HrQuery) side = hr_query_about(query, place);
    return !hr_selection_is_loop(side->selection) || hr_main_loop_select(side, error)
               ? g_steal_pointer(&side)
               : NULL;
}

/* The length of a mark's count and call, without its function. */
static gsize call_length(const char *mark)
{
    gsize count = strcspn(mark, " ");
    return mark[count] ? count + 1 + strcspn(mark + count + 1, " ") : count;
}

static gboolean names_functions(const char *const *marks)
{
    while (*marks && !(*marks)[call_length(*marks)])
        marks++;
    return *marks != NULL;
}

static GHashTable *mark_set(const char *const *marks, gboolean with_functions)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *marks; marks++)
        g_hash_table_add(set, g_strndup(*marks, (with_functions ? strlen : call_length)(*marks)));
    return set;
}

gboolean hr_main_loops_match(const char *const *a, const char *const *b)
{
    gboolean with_functions = names_functions(a) && names_functions(b);
    g_autoptr(GHashTable) in_a = mark_set(a, with_functions), in_b = mark_set(b, with_functions);
    guint shared = 0;
    GHashTableIter iter;
    gpointer mark;
    for (g_hash_table_iter_init(&iter, in_b); g_hash_table_iter_next(&iter, &mark, NULL);)
        shared += g_hash_table_contains(in_a, mark);
    return shared > 0 &&
           shared >= LEAST_SHARED * MIN(g_hash_table_size(in_a), g_hash_table_size(in_b));
}
