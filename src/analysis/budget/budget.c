/* Sums the threads' pieces, on all cores. The sums are whole numbers, so their order does not
 * matter. */
#include "analysis/budget/budget.h"

#include "base/parallel.h"

/* Each block of ranks has sums of its own for every site and region. */
#define MOST_BLOCKS 32

/* Finds the region that a piece is charged to. */
typedef struct {
    const HrBudget *budget;
    guint thread; /* whose regions the cursor is on, plus 1 */
    HrSlices regions;
} Charger;

/* Serial code goes with the master's next region, and a wait with the thread's own latest. */
static guint32 region_of(Charger *charger, guint thread, const HrPiece *piece)
{
    const HrBudget *budget = charger->budget;
    const HrInput *input = budget->scope->query->run->input;
    gboolean serial = piece->category == HR_SPENT_SERIAL;
    thread = serial ? input->ranks[input->threads[thread].rank].first_thread : thread;
    if (charger->thread != thread + 1)
        *charger = (Charger){budget, thread + 1,
                             hr_slices(budget->scope->activity, thread,
                                       hr_groupings[budget->region_grouping].track)};
    const HrSlice *region = hr_slices_seek(&charger->regions, piece->span.from);
    guint32 index = hr_slices_index(&charger->regions);
    if (!serial && (!region || region->begin > piece->span.from))
        region = index > 0 ? hr_slices_at(&charger->regions, index - 1) : NULL;
    return region ? budget->regions->of_id[region->name] : budget->regions->n_groups;
}

typedef struct {
    HrBudget *budget;
    guint n_blocks;
    GMutex lock;
} Job;

typedef struct {
    Charger charger;
    guint64 (*by_region)[HR_N_CHARGES], *by_site;
    guint64 by_pause[HR_N_SPENT][HR_N_PAUSES + 1];
} Block;

static void add_piece(guint thread, const HrPiece *piece, gpointer data)
{
    Block *block = data;
    const HrBudget *budget = block->charger.budget;
    HrSpent category = piece->category;
    guint64 time = piece->span.to - piece->span.from;
    HrThreadBudget *own = &budget->threads[thread];
    own->spent[category] += time;
    if (piece->site != HR_NO_SITE) {
        own->in_calls += time;
        if (category >= HR_SPENT_TRANSFER)
            block->by_site[budget->sites->of_id[piece->site]] += time;
    } else if (category >= HR_SPENT_BARRIER_WAIT && category <= HR_SPENT_SERIAL) {
        block->by_region[region_of(&block->charger, thread, piece)]
                        [category - HR_SPENT_BARRIER_WAIT] += time;
    } else {
        block->by_pause[category][piece->pause] += time;
    }
}

static void add_all(guint64 *sums, const guint64 *more, gsize n)
{
    for (gsize i = 0; i < n; i++)
        sums[i] += more[i];
}

static void sum_block(gsize index, gpointer data)
{
    Job *job = data;
    HrBudget *budget = job->budget;
    gsize n_ranks = budget->scope->query->run->input->n_ranks,
          n_charges = (budget->regions->n_groups + (gsize)1) * HR_N_CHARGES;
    g_autofree guint64 *by_region = g_new0(guint64, n_charges);
    g_autofree guint64 *by_site = g_new0(guint64, budget->sites->n_groups);
    Block block = {{budget}, (gpointer)by_region, by_site};
    for (gsize rank = index * n_ranks / job->n_blocks; rank < (index + 1) * n_ranks / job->n_blocks;
         rank++)
        hr_pieces_walk(budget->scope, budget->waits, rank, add_piece, &block);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    add_all((gpointer)budget->by_region, by_region, n_charges);
    add_all(budget->by_site, by_site, budget->sites->n_groups);
    for (HrSpent category = 0; category < HR_N_SPENT; category++)
        add_all(budget->by_pause[category], block.by_pause[category], HR_N_PAUSES + 1);
}

static void add_up(HrBudget *budget)
{
    const HrScope *scope = budget->scope;
    g_autoptr(GArray) start_up = hr_spans_left_out(scope, HR_SPENT_START_UP);
    g_autoptr(GArray) not_traced = hr_spans_left_out(scope, HR_SPENT_NOT_TRACED);
    guint64 left_out[] = {hr_spans_length(start_up, HR_TIME_END),
                          hr_spans_length(not_traced, HR_TIME_END)};
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        guint32 thread = scope->placement->selected[i];
        if (!hr_thread_is_core(scope->query->run, thread))
            continue;
        g_array_append_val(budget->cores, thread);
        memcpy(&budget->threads[thread].spent[HR_SPENT_START_UP], left_out, sizeof left_out);
        for (HrSpent category = 0; category < HR_N_SPENT; category++)
            budget->spent[category] += (double)budget->threads[thread].spent[category];
    }
    budget->judged = (double)scope->duration * budget->cores->len;
}

HrBudget *hr_budget_new(const HrQuery *query, GError **error)
{
    HrRun *run = query->run;
    const HrWaits *waits = hr_waits_get(query, error);
    HrScope *scope = waits ? hr_scope_new_judged(query, error) : NULL;
    if (!scope)
        return NULL;

    g_autoptr(HrBudget) budget = g_new(HrBudget, 1);
    *budget = (HrBudget){scope, waits, g_array_new(FALSE, FALSE, sizeof(guint32)),
                         g_new0(HrThreadBudget, run->input->n_threads)};
    budget->region_grouping =
        hr_grouping_available(run, HR_BY_OPENMP) ? HR_BY_OPENMP : HR_BY_FUNCTION;
    budget->regions = hr_groups_get(run, budget->region_grouping);
    budget->sites = hr_groups_get(run, HR_BY_SITE);
    budget->by_region = g_malloc0_n(budget->regions->n_groups + 1, sizeof *budget->by_region);
    budget->by_site = g_new0(guint64, budget->sites->n_groups);

    Job job = {budget, MIN(run->input->n_ranks, MOST_BLOCKS)};
    g_mutex_init(&job.lock);
    hr_parallel_for(job.n_blocks, sum_block, &job);
    g_mutex_clear(&job.lock);
    add_up(budget);
    return hr_query_check(query, error) ? g_steal_pointer(&budget) : NULL;
}

void hr_budget_free(HrBudget *budget)
{
    hr_scope_free(budget->scope);
    g_array_unref(budget->cores);
    g_free(budget->threads);
    g_free(budget->by_region);
    g_free(budget->by_site);
    g_free(budget);
}

double hr_budget_outside_mpi(const HrBudget *budget, guint thread)
{
    const HrThreadBudget *own = &budget->threads[thread];
    return fmax((double)budget->scope->duration - (double)own->in_calls -
                    (double)own->spent[HR_SPENT_OTHER],
                (double)own->spent[HR_SPENT_COMPUTING]);
}

typedef struct {
    Charger charger;
    HrSpent category;
    guint32 region;
    guint thread;
    GArray *latest, *moments; /* of that thread and perhaps others, and of those before */
} Gatherer;

/* A team's threads mostly have the same moments, so they are united as they come. */
static void unite_latest(Gatherer *gatherer)
{
    g_autoptr(GArray) before = gatherer->moments;
    hr_spans_join(gatherer->latest);
    gatherer->moments = hr_spans_unite(before, gatherer->latest);
    g_array_set_size(gatherer->latest, 0);
}

static void add_moment(guint thread, const HrPiece *piece, gpointer data)
{
    Gatherer *gatherer = data;
    if (piece->category != gatherer->category ||
        (gatherer->region != HR_NO_REGION &&
         region_of(&gatherer->charger, thread, piece) != gatherer->region))
        return;
    if (thread != gatherer->thread && gatherer->latest->len >= gatherer->moments->len)
        unite_latest(gatherer);
    gatherer->thread = thread;
    hr_spans_append(gatherer->latest, piece->span);
}

GArray *hr_budget_moments(const HrBudget *budget, int rank, HrSpent category, guint32 region)
{
    const HrScope *scope = budget->scope;
    if (category >= HR_SPENT_START_UP)
        return hr_spans_left_out(scope, category);
    g_autoptr(GArray) latest = hr_spans_new();
    Gatherer gatherer = {{budget}, category, region, 0, latest, hr_spans_new()};
    guint end = rank == HR_WHOLE ? scope->query->run->input->n_ranks : (guint)rank + 1;
    for (guint i = MAX(rank, 0); i < end; i++)
        hr_pieces_walk(scope, budget->waits, i, add_moment, &gatherer);
    unite_latest(&gatherer);
    return gatherer.moments;
}

guint hr_budget_worst_rank(const HrBudget *budget, HrSpent category)
{
    guint32 worst = hr_budget_core(budget, 0);
    for (guint i = 1; i < budget->cores->len; i++)
        if (budget->threads[hr_budget_core(budget, i)].spent[category] >
            budget->threads[worst].spent[category])
            worst = hr_budget_core(budget, i);
    return budget->scope->query->run->input->threads[worst].rank;
}
