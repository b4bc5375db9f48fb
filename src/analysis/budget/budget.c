/* Sums the threads' pieces, on all cores. The sums are whole numbers, so their order does not
 * matter. */
#include "analysis/budget/budget.h"

#include "analysis/scope/digest.h"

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

/* The sums are these, then those by region and by site, and then each thread's. */
typedef guint64 ByPause[HR_N_SPENT][HR_N_PAUSES + 1];

static gsize sites_offset(const HrBudget *budget)
{
    return sizeof(ByPause) + (budget->regions->n_groups + (gsize)1) * sizeof *budget->by_region;
}

static gsize threads_offset(const HrBudget *budget)
{
    return sites_offset(budget) + budget->sites->n_groups * sizeof *budget->by_site;
}

/* Points a budget at its sums. */
static void lay_out(HrBudget *budget, guint8 *sums)
{
    budget->by_pause = (gpointer)sums;
    budget->by_region = (gpointer)(sums + sizeof(ByPause));
    budget->by_site = (gpointer)(sums + sites_offset(budget));
    budget->threads = (gpointer)(sums + threads_offset(budget));
}

typedef struct {
    HrBudget budget; /* of the part's threads in the current step */
    Charger charger;
    HrSummer *summer;
} Adder;

static void add_piece(guint thread, const HrPiece *piece, gpointer data)
{
    Adder *adder = data;
    HrBudget *budget = &adder->budget;
    hr_summer_takes(adder->summer, piece->span.from);
    if (G_UNLIKELY(adder->summer->sums != (gpointer)budget->by_pause))
        lay_out(budget, adder->summer->sums);

    HrSpent category = piece->category;
    guint64 time = piece->span.to - piece->span.from;
    HrThreadBudget *own = &budget->threads[thread - adder->summer->first];
    own->spent[category] += time;
    if (piece->site != HR_NO_SITE) {
        own->in_calls += time;
        if (category >= HR_SPENT_TRANSFER)
            budget->by_site[budget->sites->of_id[piece->site]] += time;
    } else if (category >= HR_SPENT_BARRIER_WAIT && category <= HR_SPENT_SERIAL) {
        budget->by_region[region_of(&adder->charger, thread, piece)]
                         [category - HR_SPENT_BARRIER_WAIT] += time;
    } else {
        budget->by_pause[category][piece->pause] += time;
    }
}

static void walk_part(const HrScope *scope, HrSummer *summer, gconstpointer budget)
{
    const HrInput *input = scope->query->run->input;
    g_autoptr(GArray) within =
        hr_spans_within(scope->spans, (HrSpan){0, scope->query->run->recording->end});
    g_autoptr(GArray) spans = hr_summer_spans(summer, within);
    HrScope rest = *scope;
    rest.spans = spans;
    Adder adder = {*(const HrBudget *)budget, {budget}, summer};
    for (guint thread = summer->first; thread < summer->end && spans->len > 0; thread++)
        if (input->ranks[input->threads[thread].rank].first_thread == thread)
            hr_pieces_walk(&rest, adder.budget.waits, input->threads[thread].rank, add_piece,
                           &adder);
}

static void add_sums(gpointer sums, gconstpointer more, gsize bytes)
{
    for (gsize i = 0; i < bytes / sizeof(guint64); i++)
        ((guint64 *)sums)[i] += ((const guint64 *)more)[i];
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
    *budget = (HrBudget){scope, waits, g_array_new(FALSE, FALSE, sizeof(guint32))};
    budget->region_grouping =
        hr_grouping_available(run, HR_BY_OPENMP) ? HR_BY_OPENMP : HR_BY_FUNCTION;
    budget->regions = hr_groups_get(run, budget->region_grouping);
    budget->sites = hr_groups_get(run, HR_BY_SITE);

    static const HrSumKind kind = {HR_DIGESTS, walk_part, add_sums, .whole_ranks = TRUE};
    HrSumming summing = {&kind,
                         budget,
                         threads_offset(budget),
                         sizeof(HrThreadBudget),
                         0,
                         1 << HR_TRACK_COMPUTING | 1 << HR_TRACK_CALLS | 1 << HR_TRACK_PAUSES};
    guint8 *sums = hr_scope_sum(scope, &summing, error);
    if (!sums)
        return NULL;
    lay_out(budget, sums);
    add_up(budget);
    return g_steal_pointer(&budget);
}

void hr_budget_free(HrBudget *budget)
{
    hr_scope_free(budget->scope);
    g_array_unref(budget->cores);
    g_free(budget->by_pause); /* with all its other sums */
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
