/* Charges all of a budget to code, under keys by which runs of one program can be matched. */
#include "analysis/scaling/reduced.h"

#include "analysis/findings/losses.h"

/* Code with a smaller share of the time goes with the rest of its category, which bounds what is
 * kept of a run. */
#define LEAST_SHARE 2e-4

typedef struct {
    const HrBudget *budget;
    GHashTable *expenses;
    double rest[HR_N_SPENT];
} Ledger;

static void expense_free(gpointer data)
{
    HrExpense *expense = data;
    g_free(expense->code);
    g_free(expense->file);
    g_free(expense);
}

static gboolean is_worth_keeping(const Ledger *ledger, double time)
{
    return time > 0 && time >= LEAST_SHARE * ledger->budget->judged;
}

/* The first culprit under a name stands for all. */
static void charge(Ledger *ledger, HrSpent category, const char *name, const HrCulprit *culprit,
                   double time)
{
    g_autofree char *key = g_strdup_printf("%d %s", category, name);
    HrExpense *expense = g_hash_table_lookup(ledger->expenses, key);
    if (!expense) {
        expense = g_new(HrExpense, 1);
        *expense =
            (HrExpense){category, g_strdup(culprit->text),
                        g_strdup(culprit->place ? culprit->place->file : NULL), culprit->line};
        g_hash_table_insert(ledger->expenses, g_steal_pointer(&key), expense);
    }
    expense->time += time;
    ledger->rest[category] -= time;
}

static void charge_text(Ledger *ledger, HrSpent category, const char *text, double time)
{
    if (is_worth_keeping(ledger, time))
        charge(ledger, category, text, &(HrCulprit){(char *)text}, time);
}

static void charge_group(Ledger *ledger, HrSpent category, const HrGroup *group,
                         HrGrouping grouping, double time)
{
    if (!is_worth_keeping(ledger, time) ||
        (grouping == HR_BY_COMPUTATION && !group->after && !group->before))
        return;
    g_auto(HrCulprit) culprit = {0};
    hr_culprit_set(&culprit, group, grouping, 1);
    /* Samples scatter over a function's lines. */
    if (grouping == HR_BY_LINE || category == HR_SPENT_SERIAL) {
        g_autofree char *text = culprit.text;
        culprit.text = grouping == HR_BY_LINE
                           ? g_strdup(group->name)
                           : g_strdup_printf(_("the code before the parallel region %s"), text);
    }
    charge(ledger, category, culprit.text, &culprit, time);
}

/* Functions and samples also cover the time in MPI, so only their useful time is taken. */
static void tally_useful(const HrBudget *budget, HrGrouping grouping, HrTally *tallies)
{
    const HrScope *scope = budget->scope;
    const HrGroups *groups = hr_groups_get(scope->query->run, grouping);
    for (guint i = 0; i < budget->cores->len && hr_query_check(scope->query, NULL); i++) {
        guint thread = hr_budget_core(budget, i);
        g_autoptr(GArray) computing = hr_spans_new();
        HrSlices slices = hr_scope_slices(scope, thread, HR_TRACK_COMPUTING);
        for (const HrSlice *slice; (slice = hr_slices_next(&slices));)
            hr_spans_append(computing, (HrSpan){slice->begin, slice->end});
        g_autoptr(GArray) useful = hr_spans_intersect(computing, scope->spans);
        HrMeter meter;
        hr_meter_init(&meter, NULL, useful);
        hr_profile_thread(scope, grouping, thread, &meter, groups->of_id, tallies);
    }
}

static void charge_computing(Ledger *ledger, const HrProfile *computations)
{
    HrRun *run = ledger->budget->scope->query->run;
    HrGrouping grouping = hr_grouping_finest(run);
    const HrGroups *groups = hr_groups_get(run, grouping);
    g_autofree HrTally *finer =
        grouping == HR_BY_COMPUTATION ? NULL : g_new0(HrTally, groups->n_groups);
    if (finer)
        tally_useful(ledger->budget, grouping, finer);
    for (guint i = 0; i < groups->n_groups; i++) {
        double time = (finer ? finer : computations->tallies)[i].exposure.time;
        if (is_worth_keeping(ledger, time))
            charge_group(ledger, HR_SPENT_COMPUTING, hr_groups_at(groups, i), grouping, time);
    }
}

static gboolean charge_waiting(Ledger *ledger, GError **error)
{
    const HrBudget *budget = ledger->budget;
    if (!is_worth_keeping(ledger, ledger->rest[HR_SPENT_WAITING]))
        return TRUE;
    g_autoptr(GArray) causes = hr_causes_find(budget, error);
    for (guint i = 0; causes && i < causes->len; i++) {
        const HrCause *cause = &g_array_index(causes, HrCause, i);
        if (!is_worth_keeping(ledger, cause->cost))
            break;
        /* A closer look takes a pass over two threads, so only the dearest gets one. */
        g_auto(HrCulprit) plain = {0}, close = {0};
        hr_culprit_of_cause(budget, cause, FALSE, &plain);
        hr_culprit_of_cause(budget, cause, i == 0, &close);
        charge(ledger, HR_SPENT_WAITING, plain.text, &close, cause->cost);
    }
    return causes != NULL;
}

static void charge_calls(Ledger *ledger)
{
    const HrBudget *budget = ledger->budget;
    const guint8 *kinds = hr_call_kinds(budget->scope->query->run);
    g_autofree guint8 *seen = g_new0(guint8, budget->sites->n_groups);
    for (guint32 site = 0; site < budget->scope->names->sites.n; site++) {
        guint32 group = budget->sites->of_id[site];
        if (!seen[group])
            charge_group(ledger, hr_spent_in_call(kinds[site]), hr_groups_at(budget->sites, group),
                         HR_BY_SITE, (double)budget->by_site[group]);
        seen[group] = TRUE;
    }
}

static void charge_teams(Ledger *ledger)
{
    const HrBudget *budget = ledger->budget;
    guint n = budget->regions->n_groups;
    for (guint i = 0; i < n; i++)
        for (HrCharge kind = 0; kind < HR_N_CHARGES; kind++)
            charge_group(ledger, HR_SPENT_BARRIER_WAIT + kind, hr_groups_at(budget->regions, i),
                         budget->region_grouping, (double)budget->by_region[i][kind]);
    if (budget->region_grouping == HR_BY_OPENMP)
        charge_text(ledger, HR_SPENT_SERIAL, _("the code after the last parallel region"),
                    (double)budget->by_region[n][HR_CHARGE_SERIAL]);
    charge_text(ledger, HR_SPENT_RUNTIME, _("the tracer’s own flushes"),
                (double)budget->by_pause[HR_SPENT_RUNTIME][HR_PAUSE_TRACER]);
}

/* Ranks that never meet show their imbalance only by when they reach MPI_Finalize. */
static void charge_start_up(Ledger *ledger)
{
    const HrBudget *budget = ledger->budget;
    const HrLeftOut *out = hr_left_out_get(budget->scope->query->run);
    g_autoptr(GArray) spans = hr_spans_left_out(budget->scope, HR_SPENT_START_UP);
    double cores = budget->cores->len;
    double init = cores * (double)hr_spans_length(spans, MIN(out->started, out->finishing.from));
    double late = cores * (double)(hr_spans_length(spans, out->finishing.to) -
                                   hr_spans_length(spans, out->finishing.from));
    ledger->rest[HR_SPENT_START_UP] -= late;
    ledger->rest[HR_SPENT_WAITING] += late;
    charge_text(ledger, HR_SPENT_WAITING, _("the code before MPI_Finalize"), late);
    charge_text(ledger, HR_SPENT_START_UP, "MPI_Init", init);
    charge_text(ledger, HR_SPENT_START_UP, "MPI_Finalize", ledger->rest[HR_SPENT_START_UP]);
}

GHashTable *hr_expenses_new(const HrBudget *budget, const HrProfile *computations, GError **error)
{
    g_autoptr(GHashTable) expenses =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, expense_free);
    Ledger ledger = {budget, expenses};
    for (HrSpent category = 0; category < HR_SPENT_NOT_TRACED; category++) {
        gboolean waiting = category >= HR_SPENT_LATE_SENDER && category < HR_SPENT_TRANSFER;
        ledger.rest[waiting ? HR_SPENT_WAITING : category] += budget->spent[category];
    }
    if (!charge_waiting(&ledger, error))
        return NULL;
    charge_computing(&ledger, computations);
    charge_calls(&ledger);
    charge_teams(&ledger);
    charge_start_up(&ledger);
    for (HrSpent category = 0; category < HR_N_SPENT; category++)
        if (ledger.rest[category] != 0)
            charge(&ledger, category, "", &(HrCulprit){0}, ledger.rest[category]);
    return hr_query_check(budget->scope->query, error) ? g_steal_pointer(&expenses) : NULL;
}
