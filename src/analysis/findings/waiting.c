/* Turns the causes of waiting in MPI into findings. Code that all run, and some for longer, is an
 * imbalance; any other cause is named after the wait that it first leads to. */
#include "analysis/findings/losses.h"

#include "base/units.h"

/* A cause is one rank's if that rank has this share of it. */
#define ONE_RANKS_SHARE 0.75
/* Smaller causes than this share of a finding are not counted as further places. */
#define MINOR_CAUSE 0.05

#define IMBALANCE HR_N_WAITS /* after the kinds of wait */

/* The causes of one finding. */
typedef struct {
    const HrCause *first; /* the dearest */
    double cost;
    guint n;
} Bundle;

/* The time that ranks would be idle if they only met at the end: each one's shortfall from the
 * longest. */
static double standing_imbalance(const HrBudget *budget)
{
    const HrThread *threads = budget->scope->query->run->input->threads;
    double most = 0, sum = 0, own = 0;
    for (guint i = 0; i < budget->cores->len; i++) {
        guint32 thread = hr_budget_core(budget, i);
        if (i == 0 || threads[hr_budget_core(budget, i - 1)].rank != threads[thread].rank)
            own = hr_budget_outside_mpi(budget, thread);
        most = MAX(most, own);
        sum += own;
    }
    return most * budget->cores->len - sum;
}

static gboolean is_one_ranks(const HrCause *cause)
{
    return cause->late.sum >= ONE_RANKS_SHARE * cause->cost;
}

static gboolean is_shared_code(const HrCause *cause)
{
    return cause->kind == HR_DELAY_CODE && cause->shared > HR_MOSTLY * cause->cost;
}

static HrWaitKind first_wait(const HrCause *cause)
{
    HrWaitKind kind = 0;
    for (guint i = 1; i < HR_N_WAITS; i++)
        kind = cause->by_wait[i] > cause->by_wait[kind] ? i : kind;
    return kind;
}

static guint sort_cause(const HrCause *cause, gboolean standing)
{
    return is_shared_code(cause) && (standing || is_one_ranks(cause)) ? IMBALANCE
                                                                      : first_wait(cause);
}

static GArray *times_in(const HrScope *scope, guint thread, const HrGroups *groups, guint32 group)
{
    g_autoptr(GArray) spans = hr_spans_new();
    HrSlices slices = hr_scope_slices(scope, thread, HR_TRACK_COMPUTING);
    for (const HrSlice *slice; (slice = hr_slices_next(&slices));)
        if (groups->of_id[slice->name] == group)
            hr_spans_append(spans, (HrSpan){slice->begin, slice->end});
    return hr_spans_intersect(spans, scope->spans);
}

void hr_culprit_of_cause(const HrBudget *budget, const HrCause *cause, gboolean closely,
                         HrCulprit *culprit)
{
    if (cause->kind == HR_DELAY_CALL) {
        hr_culprit_set(culprit, hr_groups_at(budget->sites, cause->which), HR_BY_SITE, 1);
    } else if (cause->kind == HR_DELAY_PAUSE) {
        culprit->text = hr_delay_describe(budget->scope->query->run, cause->kind, cause->which);
    } else {
        const HrGroups *groups = hr_groups_get(budget->scope->query->run, HR_BY_COMPUTATION);
        hr_culprit_set(culprit, hr_groups_at(groups, cause->which), HR_BY_COMPUTATION, 1);
        if (!closely)
            return;
        const guint threads[] = {cause->late.part, cause->waiter.part};
        g_autoptr(GArray) late = times_in(budget->scope, threads[0], groups, cause->which);
        g_autoptr(GArray) waiter = is_one_ranks(cause)
                                       ? times_in(budget->scope, threads[1], groups, cause->which)
                                       : hr_spans_new();
        hr_culprit_narrow(budget->scope, threads, (GArray *[]){late, waiter}, culprit);
    }
}

static char *describe_rank(const HrRun *run, guint thread)
{
    return g_strdup_printf(_("rank %u"), run->input->threads[thread].rank);
}

/* The waiting that the causes lead to, and how many they are. */
static void add_symptoms(const HrBudget *budget, const Bundle *bundle, HrFinding *finding)
{
    const HrCause *cause = bundle->first;
    const HrQuery *query = budget->scope->query;
    g_autofree char *time = hr_format_time(cause->cost);
    const HrGroup *call = hr_groups_at(budget->sites, cause->site.part);
    g_autofree char *site = hr_group_describe(call, HR_BY_SITE);
    finding->site = g_strdup(call->location ? call->location : call->name);
    hr_finding_append(
        finding,
        g_strdup_printf(_("That causes %s of waiting, summed over threads, first of all at %s."),
                        time, site));
    guint more = bundle->n - 1;
    if (more > 0)
        hr_finding_append(finding, g_strdup_printf(ngettext("%u other place adds to it.",
                                                            "%u other places add to it.", more),
                                                   more));

    if (!query->wants_moments)
        return;
    guint rank = query->run->input->threads[cause->waiter.part].rank;
    g_autoptr(GArray) moments = hr_budget_moments(
        budget, (int)rank, HR_SPENT_LATE_SENDER + first_wait(cause), HR_NO_REGION);
    finding->evidence = hr_selection_narrow(query->selection, moments);
}

static void add_imbalance(HrLosses *losses, const Bundle *bundle, gboolean standing,
                          const HrCulprit *culprit)
{
    const HrBudget *budget = losses->budget;
    const HrRun *run = budget->scope->query->run;
    HrPace pace = hr_pace_measure(budget, HR_BY_COMPUTATION,
                                  standing ? G_MAXUINT32 : bundle->first->which, TRUE);
    g_autofree char *late = describe_rank(run, bundle->first->late.part);
    HrFinding *finding =
        hr_losses_add(losses, "load-imbalance", bundle->cost, late, culprit,
                      g_strdup_printf(_("Ranks wait for %.0f%% of their time because some take "
                                        "longer than others, above all %s in %s."),
                                      hr_loss_percent(budget, bundle->cost), late, culprit->text));
    add_symptoms(budget, bundle, finding);
    hr_pace_advise(pace,
                   _("Divide the work in that code more evenly among the ranks. If one does it "
                     "alone, share it out."),
                   finding);
}

static void add_waiting(HrLosses *losses, HrWaitKind kind, const Bundle *bundle,
                        const HrCulprit *culprit)
{
    static const struct {
        const char *text, *meaning, *advice;
    } words[] = {
        [HR_WAIT_SENDER] =
            {N_("Ranks wait for %.0f%% of their time for messages that are sent late, above all "
                "while %s is in %s."),
             N_("A late sender starts to send after the receiver has begun to wait, so the "
                "receiver stands idle however fast the network is."),
             N_("Send as soon as the data is ready, shorten or share out the code before the send, "
                "or give the receiver work to do before it waits.")},
        [HR_WAIT_COLLECTIVE] =
            {N_("Ranks wait for %.0f%% of their time at collective calls, above all while %s is in "
                "%s."),
             N_("A collective call involves every rank of a group, so those that arrive early "
                "stand idle until those that they need have come."),
             N_("Even out that code in each step, meet less often, or start the call in its "
                "non-blocking form and compute before waiting for it.")},
        [HR_WAIT_RECEIVER] = {N_("Ranks wait for %.0f%% of their time to send messages that are "
                                 "received late, above all while %s is in %s."),
                              N_("A large or synchronous message cannot leave until its receive is "
                                 "posted, so the sender stands idle."),
                              N_("Post the receive with MPI_Irecv before that code, or send with "
                                 "MPI_Isend and compute before waiting for it.")},
    };
    const HrBudget *budget = losses->budget;
    const HrCause *cause = bundle->first;
    gboolean in_turn = !is_one_ranks(cause) && (is_shared_code(cause) || cause->late.n_parts > 2);
    g_autofree char *late = in_turn ? g_strdup(_("one rank after another"))
                                    : describe_rank(budget->scope->query->run, cause->late.part);
    HrFinding *finding =
        hr_losses_add(losses, hr_wait_kind_name(kind), bundle->cost, culprit->text, culprit,
                      g_strdup_printf(_(words[kind].text), hr_loss_percent(budget, bundle->cost),
                                      late, culprit->text));
    if (in_turn && is_shared_code(cause))
        hr_finding_append(finding,
                          g_strdup(_("Their work is even over the run, but not in each step.")));
    add_symptoms(budget, bundle, finding);
    finding->meaning = _(words[kind].meaning);
    finding->advice = cause->kind != HR_DELAY_PAUSE ? _(words[kind].advice)
                      : cause->which == HR_PAUSE_IO
                          ? _("Read and write less often, or from all ranks at once with MPI-IO.")
                          : _("This is the cost of tracing, not of the program. Give the tracer a "
                              "larger buffer, or trace less.");
}

gboolean hr_find_waiting(HrLosses *losses, GError **error)
{
    const HrBudget *budget = losses->budget;
    const double *waited = &budget->spent[HR_SPENT_LATE_SENDER];
    double total = waited[0] + waited[1] + waited[2], shared = 0;
    if (!hr_loss_is_notable(budget, total))
        return TRUE;
    g_autoptr(GArray) causes = hr_causes_find(budget, error);
    if (!causes)
        return FALSE;

    const HrCause *all = (const HrCause *)(gpointer)causes->data;
    for (guint i = 0; i < causes->len; i++)
        shared += is_shared_code(&all[i]) ? all[i].cost : 0;
    gboolean standing = standing_imbalance(budget) >= HR_MOSTLY * shared;
    Bundle bundles[IMBALANCE + 1] = {0};
    for (guint i = 0; i < causes->len; i++) {
        Bundle *bundle = &bundles[sort_cause(&all[i], standing)];
        bundle->first = bundle->first ? bundle->first : &all[i];
        bundle->cost += all[i].cost;
        bundle->n += all[i].cost >= MINOR_CAUSE * bundle->cost;
    }

    for (guint kind = IMBALANCE + 1; kind-- > 0;) {
        const Bundle *bundle = &bundles[kind];
        if (!bundle->first || !hr_loss_is_notable(budget, bundle->cost))
            continue;
        g_auto(HrCulprit) culprit = {0};
        hr_culprit_of_cause(budget, bundle->first, TRUE, &culprit);
        if (kind == IMBALANCE)
            add_imbalance(losses, bundle, standing, &culprit);
        else
            add_waiting(losses, kind, bundle, &culprit);
        for (guint i = 0; i < HR_N_WAITS; i++)
            losses->explained[HR_SPENT_LATE_SENDER + i] += waited[i] * bundle->cost / total;
    }
    return TRUE;
}
