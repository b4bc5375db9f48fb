/* The cause of a wait is what the late thread did for longer than the waiting one since the two
 * last met. What was itself a wait passes its share of the cost back, so waits are taken from the
 * latest to the earliest. */
#include "analysis/budget/causes.h"

/* With more waits than this, so many are sampled by their length. A share is then known to about a
 * per cent. */
#define MOST_SAMPLES 8192
/* How far back a meeting is looked for, in waits, and how far the two threads are compared, in
 * slices. */
#define MEETING_REACH 64
#define PROFILE_REACH 512
/* So many threads tell which code is entered most often. */
#define MOST_ASKED 1024
/* A part of a wait's cost that is under this share of a sample is not followed; the others get it.
 */
#define LEAST_PART (1.0 / 16)

/* A wait that has yet to be explained. */
typedef struct {
    guint64 until;
    guint32 thread, index;
    double cost;
} Open;

/* The time of the late thread and of the waiting one on one thing. */
typedef struct {
    double time[2];
    gboolean touched;
} Pair;

typedef struct {
    const HrBudget *budget;
    const HrActivity *activity;
    const guint32 *code_of; /* by computation */
    GTree *open;
    double least;
    guint64 start; /* of the run proper */

    guint32 first_key[HR_DELAY_PAUSE + 1]; /* a key stands for a kind of delay and its `which` */
    Pair *pairs;                           /* by key */
    HR_LIST(guint32) touched;
    HrCause *causes; /* by key */
    HrLeaders late, waiters, sites;
} Tracer;

static int compare_open(gconstpointer a, gconstpointer b, gpointer data)
{
    const Open *x = a, *y = b;
    return x->until != y->until ? HR_COMPARE(y->until, x->until) : HR_COMPARE(x->thread, y->thread);
}

static void charge_wait(Tracer *tracer, guint32 thread, guint32 index, double cost)
{
    Open key = {tracer->budget->waits->threads[thread].at[index].until, thread, index, cost};
    Open *open = g_tree_lookup(tracer->open, &key);
    if (open) {
        open->cost += cost;
        return;
    }
    open = g_memdup2(&key, sizeof key);
    g_tree_insert(tracer->open, open, open);
}

/* Samples lie a step apart along all the selected waits laid end to end, with a jitter that breaks
 * the loops' rhythm. */
static void sample_waits(Tracer *tracer, double total)
{
    const HrBudget *budget = tracer->budget;
    gsize n_waits = 0;
    for (guint i = 0; i < budget->cores->len; i++)
        n_waits += budget->waits->threads[hr_budget_core(budget, i)].n;
    double step = total / MOST_SAMPLES, along = 0, next = step / 2;
    tracer->least = LEAST_PART * step;

    for (guint i = 0, taken = 0;
         i < budget->cores->len && hr_query_check(budget->scope->query, NULL); i++) {
        guint32 thread = hr_budget_core(budget, i);
        const HrThreadWaits *waits = &budget->waits->threads[thread];
        HrSlices calls = hr_slices(tracer->activity, thread, HR_TRACK_CALLS);
        HrMeter meter;
        HrExposure unused = {0};
        hr_meter_init(&meter, NULL, budget->scope->spans);
        HrSpan window = budget->scope->window;
        guint32 end = MIN(hr_waits_after(waits, window.to, waits->n) + 1, waits->n);
        for (guint32 k = hr_waits_after(waits, window.from, 0); k < end; k++) {
            const HrWaitSheaf *sheaf = k % HR_SHEAF == 0 && waits->n - k >= HR_SHEAF
                                           ? &waits->sheaves[k / HR_SHEAF]
                                           : NULL;
            if (sheaf && n_waits > MOST_SAMPLES && along + (double)sheaf->waited <= next &&
                hr_meter_selects(&meter, sheaf->span.from) && sheaf->span.to <= meter.to) {
                along += (double)sheaf->waited;
                k += HR_SHEAF - 1;
                continue;
            }
            HrSpan span = hr_wait_span(waits, k, &calls);
            double time = (double)hr_meter_add(&meter, span.from, span.to, &unused), cost = 0;
            for (along += time; next < along; cost += step) {
                taken++;
                next = (taken + ldexp((double)(taken * HR_GOLDEN), -64)) * step;
            }
            cost = n_waits <= MOST_SAMPLES ? time : cost;
            if (cost > 0)
                charge_wait(tracer, thread, k, cost);
        }
    }
}

/* Two threads are in step where one's wait for the other ends, or where both wait at one collective
 * call. Before such a call, the late thread's waits for messages do not count: they are part of why
 * it is late. */
static guint64 last_met(const Tracer *tracer, const Open *open, const HrWait *wait)
{
    const guint32 threads[] = {wait->late, open->thread};
    const HrThreadWaits *lists[] = {&tracer->budget->waits->threads[threads[0]],
                                    &tracer->budget->waits->threads[threads[1]]};
    guint32 n[] = {hr_waits_after(lists[0], wait->until - 1, 0), open->index};
    guint64 time = 0;
    for (guint step = 0; step < MEETING_REACH && (n[0] > 0 || n[1] > 0); step++) {
        HrWait both[] = {n[0] > 0 ? lists[0]->at[n[0] - 1] : (HrWait){0},
                         n[1] > 0 ? lists[1]->at[n[1] - 1] : (HrWait){0}};
        guint side = both[1].until > both[0].until;
        time = both[side].until;
        gboolean together = both[0].until == both[1].until && both[0].late == both[1].late;
        if ((both[side].late == threads[!side] || together) &&
            (side == 1 || wait->kind != HR_WAIT_COLLECTIVE ||
             both[side].kind == HR_WAIT_COLLECTIVE))
            return time;
        n[side]--;
    }
    return n[0] > 0 || n[1] > 0 ? time : 0;
}

static guint64 reach_back(const Tracer *tracer, guint32 thread, guint64 time)
{
    return hr_activity_look_back(tracer->activity, thread, HR_TRACK_CALLS, time, PROFILE_REACH);
}

static void add_time(Tracer *tracer, HrDelayKind kind, guint32 which, guint side, double time)
{
    guint32 key = tracer->first_key[kind] + which;
    if (!tracer->pairs[key].touched)
        *hr_list_push(tracer->touched, 2) = key;
    tracer->pairs[key].touched = TRUE;
    tracer->pairs[key].time[side] += time;
}

static double overlap(guint64 from, guint64 to, HrSpan within)
{
    return MIN(to, within.to) > MAX(from, within.from)
               ? (double)(MIN(to, within.to) - MAX(from, within.from))
               : 0;
}

/* Other pauses, such as a master's wait for its team, count with the code that they lie in. */
static void profile_code(Tracer *tracer, guint32 thread, guint side, HrSpan within)
{
    HrSlices slices = hr_slices(tracer->activity, thread, HR_TRACK_COMPUTING);
    HrSlices pauses = hr_slices_within(tracer->activity, thread, HR_TRACK_PAUSES, within);
    for (const HrSlice *pause; (pause = hr_slices_next(&pauses));) {
        double time = overlap(pause->begin, pause->end, within);
        const HrSlice *next = hr_slices_seek(&slices, pause->begin);
        if (pause->name == HR_PAUSE_IO || pause->name == HR_PAUSE_TRACER)
            add_time(tracer, HR_DELAY_PAUSE, pause->name, side, time);
        else if (next && pause->name != HR_PAUSE_NOT_TRACED)
            add_time(tracer, HR_DELAY_CODE, tracer->code_of[next->name], side, time);
    }
    hr_slices_narrow(&slices, within);
    for (const HrSlice *slice; (slice = hr_slices_next(&slices));)
        add_time(tracer, HR_DELAY_CODE, tracer->code_of[slice->name], side,
                 overlap(slice->begin, slice->end, within));
}

/* Returns the time that the thread waited. */
static double profile(Tracer *tracer, guint32 thread, guint side, HrSpan within)
{
    const guint32 *site_of = tracer->budget->sites->of_id;
    const HrThreadWaits *waits = &tracer->budget->waits->threads[thread];
    HrSlices calls = hr_slices_within(tracer->activity, thread, HR_TRACK_CALLS, within);
    profile_code(tracer, thread, side, within);
    for (const HrSlice *call; (call = hr_slices_next(&calls));)
        add_time(tracer, HR_DELAY_CALL, site_of[call->name], side,
                 overlap(call->begin, call->end, within));

    double waited = 0;
    for (guint32 i = hr_waits_after(waits, within.from, 0);
         i < waits->n && waits->at[i].until <= within.to; i++) {
        HrSpan span = hr_wait_span(waits, i, &calls);
        double time = overlap(span.from, span.to, within);
        add_time(tracer, HR_DELAY_CALL, site_of[hr_slices_at(&calls, waits->at[i].call)->name],
                 side, -time);
        waited += time;
    }
    return waited;
}

/* Passes a cost on to the late thread's own waits, by their lengths. Returns what it could not. */
static double pass_back(Tracer *tracer, guint32 thread, HrSpan within, double cost, double waited)
{
    const HrThreadWaits *waits = &tracer->budget->waits->threads[thread];
    HrSlices calls = hr_slices(tracer->activity, thread, HR_TRACK_CALLS);
    guint32 longest = G_MAXUINT32;
    double most = 0, left = cost;
    for (guint32 i = hr_waits_after(waits, within.from, 0);
         i < waits->n && waits->at[i].until < within.to; i++) {
        HrSpan span = hr_wait_span(waits, i, &calls);
        double part = cost * overlap(span.from, span.to, within) / waited;
        longest = part > most ? i : longest;
        most = MAX(most, part);
        if (part >= tracer->least) {
            charge_wait(tracer, thread, i, part);
            left -= part;
        }
    }
    if (longest == G_MAXUINT32 || cost < tracer->least)
        return left;
    charge_wait(tracer, thread, longest, left);
    return 0;
}

/* The stretch in which two threads were compared, how long the late one waited in it, and how much
 * longer that is than the other. Their other times are in the tracer's pairs. */
typedef struct {
    HrSpan within;
    double waited, longer;
} Comparison;

static Comparison compare_threads(Tracer *tracer, const Open *open)
{
    const HrThreadWaits *waits = &tracer->budget->waits->threads[open->thread];
    const HrWait *wait = &waits->at[open->index];
    HrSlices calls = hr_slices(tracer->activity, open->thread, HR_TRACK_CALLS);
    HrSpan span = hr_wait_span(waits, open->index, &calls);
    guint64 limits[] = {last_met(tracer, open, wait), reach_back(tracer, wait->late, span.to),
                        reach_back(tracer, open->thread, span.from),
                        tracer->start < span.to ? tracer->start : 0};
    HrSpan within = {MAX(MAX(limits[0], limits[1]), MAX(limits[2], limits[3])), span.to};

    double waited = profile(tracer, wait->late, 0, within);
    double own =
        profile(tracer, open->thread, 1, (HrSpan){within.from, MAX(span.from, within.from)});
    return (Comparison){within, waited, fmax(waited - own, 0)};
}

static void explain(Tracer *tracer, const Open *open)
{
    const HrWait *wait = &tracer->budget->waits->threads[open->thread].at[open->index];
    HrSlices calls = hr_slices(tracer->activity, open->thread, HR_TRACK_CALLS);
    Comparison both = compare_threads(tracer, open);
    double longer = both.longer, delays = 0;
    for (guint32 i = 0; i < tracer->touched.n; i++)
        delays += fmax(tracer->pairs[tracer->touched.at[i]].time[0] -
                           tracer->pairs[tracer->touched.at[i]].time[1],
                       0);
    double passed = longer > 0 ? open->cost * longer / (longer + delays) : 0;
    double own = open->cost - passed +
                 (passed > 0 ? pass_back(tracer, wait->late, both.within, passed, both.waited) : 0);

    guint32 site = tracer->budget->sites->of_id[hr_slices_at(&calls, wait->call)->name];
    for (guint32 i = 0; i < tracer->touched.n; i++) {
        guint32 key = tracer->touched.at[i];
        Pair pair = tracer->pairs[key];
        tracer->pairs[key] = (Pair){0};
        if (pair.time[0] <= pair.time[1])
            continue;
        HrCause *cause = &tracer->causes[key];
        double cost = own * (pair.time[0] - pair.time[1]) / delays;
        cause->cost += cost;
        cause->by_wait[wait->kind] += cost;
        cause->shared += pair.time[1] > 0 ? cost : 0;
        hr_leaders_add(&tracer->late, key, wait->late, cost, &cause->late);
        hr_leaders_add(&tracer->waiters, key, open->thread, cost, &cause->waiter);
        hr_leaders_add(&tracer->sites, key, site, cost, &cause->site);
    }
    tracer->touched.n = 0;
}

static int compare_costs(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const HrCause *)b)->cost, ((const HrCause *)a)->cost);
}

/* Scales the causes to the budget's waiting, which includes that of the callers' idle threads. */
static GArray *list_causes(const Tracer *tracer, guint32 n_keys, double total)
{
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(HrCause));
    double sum = 0;
    for (guint32 key = 0; key < n_keys; key++)
        sum += tracer->causes[key].cost;
    for (guint32 key = 0, kind = 0; key < n_keys; key++) {
        while (kind < HR_DELAY_PAUSE && key >= tracer->first_key[kind + 1])
            kind++;
        HrCause cause = tracer->causes[key];
        if (cause.cost <= 0)
            continue;
        double *times[] = {&cause.cost,       &cause.shared,    &cause.late.sum,
                           &cause.waiter.sum, &cause.site.sum,  &cause.by_wait[0],
                           &cause.by_wait[1], &cause.by_wait[2]};
        for (guint i = 0; i < G_N_ELEMENTS(times); i++)
            *times[i] *= total / sum;
        cause.kind = kind;
        cause.which = key - tracer->first_key[kind];
        g_array_append_val(causes, cause);
    }
    g_array_sort(causes, compare_costs);
    return causes;
}

/* Code that leads to one call site is one cause, whichever call came before, as in a loop's first
 * pass and its others. The group that is entered most often, early on, stands for all. */
static guint32 *gather_code(const HrBudget *budget, const HrGroups *groups)
{
    const HrNames *names = budget->scope->names;
    guint32 none = budget->sites->n_groups, *code_of = g_new(guint32, names->computations.n);
    g_autofree guint64 *entries = g_new0(guint64, groups->n_groups);
    for (guint i = 0; i < budget->cores->len; i += budget->cores->len / MOST_ASKED + 1) {
        HrSlices slices =
            hr_scope_slices(budget->scope, hr_budget_core(budget, i), HR_TRACK_COMPUTING);
        const HrSlice *slice;
        for (guint k = 0; k < PROFILE_REACH && (slice = hr_slices_next(&slices)); k++)
            entries[groups->of_id[slice->name]] += slice->first;
    }

    g_autofree guint32 *best = g_new0(guint32, none + 1); /* by the site that ends it, plus 1 */
    for (guint pass = 0; pass < 2; pass++) {
        for (guint32 id = 0; id < names->computations.n; id++) {
            guint32 to = names->computations.at[id].to, group = groups->of_id[id];
            guint32 *chosen = &best[to == HR_NO_SITE ? none : budget->sites->of_id[to]];
            if (*chosen == 0 || entries[group] > entries[*chosen - 1] ||
                (entries[group] == entries[*chosen - 1] && group < *chosen))
                *chosen = group + 1;
            const HrPlace *own = names->computations.at[id].end;
            const HrPlace *other = names->computations.at[groups->nodes[*chosen - 1].of].end;
            code_of[id] = own == other && hr_place_is_known(own) ? *chosen - 1 : group;
        }
    }
    return code_of;
}

static double waiting_of(const HrThreadBudget *thread)
{
    return (double)(thread->spent[HR_SPENT_LATE_SENDER] + thread->spent[HR_SPENT_COLLECTIVE_WAIT] +
                    thread->spent[HR_SPENT_LATE_RECEIVER]);
}

static Tracer tracer_new(const HrBudget *budget, const guint32 *code_of)
{
    const HrQuery *query = budget->scope->query;
    guint32 n_code = hr_groups_get(query->run, HR_BY_COMPUTATION)->n_groups;
    Tracer tracer = {budget, budget->scope->activity, code_of,
                     .first_key = {0, n_code, n_code + budget->sites->n_groups}};
    tracer.start = hr_query_get(query, "with-startup") ? 0 : hr_left_out_get(query->run)->started;
    tracer.pairs = g_new0(Pair, tracer.first_key[HR_DELAY_PAUSE] + HR_N_PAUSES);
    return tracer;
}

static void tracer_clear(Tracer *tracer)
{
    g_free(tracer->pairs);
    hr_list_clear(tracer->touched);
    hr_leaders_clear(&tracer->late);
    hr_leaders_clear(&tracer->waiters);
    hr_leaders_clear(&tracer->sites);
}

HrDelay hr_wait_delay(const HrScope *scope, const HrWaits *waits, guint32 thread, guint32 index)
{
    HrRun *run = scope->query->run;
    const guint32 both[] = {waits->threads[thread].at[index].late, thread};
    g_autoptr(GArray) cores =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof thread), both, 2);
    HrBudget budget = {(HrScope *)scope, waits, cores, .sites = hr_groups_get(run, HR_BY_SITE)};
    g_autofree guint32 *code_of = gather_code(&budget, hr_groups_get(run, HR_BY_COMPUTATION));
    Tracer tracer = tracer_new(&budget, code_of);
    HrDelay delay = {.waited = compare_threads(&tracer, &(Open){0, thread, index}).longer};
    for (guint32 i = 0; i < tracer.touched.n; i++) {
        guint32 key = tracer.touched.at[i];
        HrDelayKind kind =
            (key >= tracer.first_key[HR_DELAY_CALL]) + (key >= tracer.first_key[HR_DELAY_PAUSE]);
        double longer = tracer.pairs[key].time[0] - tracer.pairs[key].time[1];
        if (longer > delay.longer)
            delay = (HrDelay){kind, key - tracer.first_key[kind], longer, delay.waited,
                              tracer.pairs[key].time[1] > 0};
    }
    tracer_clear(&tracer);
    return delay;
}

char *hr_delay_describe(HrRun *run, HrDelayKind kind, guint32 which)
{
    if (kind == HR_DELAY_PAUSE)
        return g_strdup(which == HR_PAUSE_IO ? _("input and output")
                                             : _("the tracer’s own flushes"));
    HrGrouping grouping = kind == HR_DELAY_CALL ? HR_BY_SITE : HR_BY_COMPUTATION;
    return hr_group_describe(hr_groups_at(hr_groups_get(run, grouping), which), grouping);
}

GArray *hr_causes_find(const HrBudget *budget, GError **error)
{
    const HrQuery *query = budget->scope->query;
    const HrGroups *computations = hr_groups_get(query->run, HR_BY_COMPUTATION);
    g_autofree guint32 *code_of = gather_code(budget, computations);
    Tracer tracer = tracer_new(budget, code_of);
    guint32 n_keys = tracer.first_key[HR_DELAY_PAUSE] + HR_N_PAUSES;
    g_autoptr(GTree) open = g_tree_new_full(compare_open, NULL, NULL, g_free);
    g_autofree HrCause *all = g_new0(HrCause, n_keys);
    tracer.open = open;
    tracer.causes = all;

    double total = 0, callers = 0;
    for (guint i = 0; i < budget->cores->len; i++) {
        guint32 thread = hr_budget_core(budget, i);
        total += waiting_of(&budget->threads[thread]);
        callers += budget->waits->threads[thread].n > 0 ? waiting_of(&budget->threads[thread]) : 0;
    }
    if (callers > 0)
        sample_waits(&tracer, callers);
    for (GTreeNode *first; (first = g_tree_node_first(open)) && hr_query_check(query, NULL);) {
        Open latest = *(const Open *)g_tree_node_value(first);
        g_tree_remove(open, &latest);
        explain(&tracer, &latest);
    }

    tracer_clear(&tracer);
    return hr_query_check(query, error) ? list_causes(&tracer, n_keys, total) : NULL;
}
