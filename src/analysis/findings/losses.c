/* Gathers the findings about lost time, and adds those on start-up and on what the others leave
 * unexplained. */
#include "analysis/findings/losses.h"

#include "analysis/code/profile.h"
#include "base/units.h"

/* Launching MPI takes a few tenths of a second however well it is done. It is a finding from this
 * long and this share of the run. */
#define LEAST_START_UP (0.5 * HR_SECOND)
#define START_UP_SHARE 0.2

static HrFinding *add_loss(HrLosses *losses, const char *kind, double time, const char *subject,
                           const HrCulprit *culprit, char *text)
{
    HrFinding *finding = hr_findings_add(losses->findings, kind);
    finding->subject = g_strdup(subject);
    finding->text = text;
    finding->seconds = time / losses->budget->cores->len / HR_SECOND;
    if (culprit)
        hr_culprit_locate(culprit, finding);
    return finding;
}

/* The budget beside a finding has shares of all the time, so where that makes a difference the
 * finding gives both. */
HrFinding *hr_losses_add(HrLosses *losses, const char *kind, double time, const char *subject,
                         const HrCulprit *culprit, char *text)
{
    HrFinding *finding = add_loss(losses, kind, time, subject, culprit, text);
    double share = 100 * time / hr_budget_whole(losses->budget);
    if (hr_loss_percent(losses->budget, time) - share >= 1)
        hr_finding_append(
            finding,
            g_strdup_printf(
                _("With start-up and untraced time counted, as in the budget, it is %.0f%%."),
                share));
    return finding;
}

/* Ranks that never meet show their imbalance only by when they reach MPI_Finalize. Returns that
 * time if it is a finding. */
static double find_late_finish(HrLosses *losses, const GArray *start_up, double whole)
{
    const HrBudget *budget = losses->budget;
    const HrQuery *query = budget->scope->query;
    const HrLeftOut *out = hr_left_out_get(query->run);
    g_autoptr(GArray) tail = hr_spans_within(start_up, out->finishing);
    g_autoptr(HrScope) scope = hr_scope_new_timed(query, hr_placement_new(query, NULL));
    double length = (double)hr_spans_length(tail, HR_TIME_END);
    if (!scope || length < HR_NOTABLE_LOSS * whole)
        return 0;
    hr_scope_set_spans(scope, g_array_ref(tail));
    g_autoptr(HrProfile) profile = hr_profile_new(scope, HR_BY_COMPUTATION, NULL, NULL);
    if (!profile)
        return 0;

    /* The code after MPI_Finalize is not the program's work. */
    const HrGroup *longest = NULL;
    double working = 0, most = 0;
    for (guint i = 0; i < profile->groups->n_groups; i++) {
        double time = profile->tallies[i].exposure.time;
        if (time == 0 ||
            g_strcmp0(hr_groups_outline(profile->groups, i).after, "MPI_Finalize") == 0)
            continue;
        working += time;
        longest = time > most ? hr_groups_at(profile->groups, i) : longest;
        most = MAX(most, time);
    }
    /* The last rank of a pipeline finishes late too, but has computed no longer than the others. */
    double before = (double)budget->threads[out->last_thread].spent[HR_SPENT_COMPUTING];
    double idle =
        MIN(length, before + length - budget->spent[HR_SPENT_COMPUTING] / budget->cores->len) -
        working / budget->cores->len;
    if (!longest || idle < HR_NOTABLE_LOSS * whole)
        return 0;

    g_auto(HrCulprit) culprit = {0};
    hr_culprit_set(&culprit, longest, HR_BY_COMPUTATION, 1);
    g_autofree char *last = hr_thread_describe(query->run, out->last_thread),
                    *time = hr_format_time(length);
    HrFinding *finding =
        add_loss(losses, "load-imbalance", idle * budget->cores->len, last, &culprit,
                 g_strdup_printf(_("The ranks finish at different times: %s works on in %s "
                                   "for %s after the first has entered MPI_Finalize."),
                                 last, culprit.text, time));
    hr_pace_advise((HrPace){.work_share = NAN},
                   _("Divide the work in that code more evenly among the ranks. If one does it "
                     "alone, share it out."),
                   finding);
    finding->evidence = hr_selection_narrow(query->selection, tail);
    return length;
}

static void find_start_up(HrLosses *losses)
{
    const HrBudget *budget = losses->budget;
    g_autoptr(GArray) spans = hr_spans_left_out(budget->scope, HR_SPENT_START_UP);
    double length = (double)hr_spans_length(spans, HR_TIME_END),
           whole = length + (double)budget->scope->duration;
    if (length > 0)
        length -= find_late_finish(losses, spans, whole);
    if (length < LEAST_START_UP || length < START_UP_SHARE * whole)
        return;
    g_autofree char *time = hr_format_time(length);
    HrFinding *finding =
        add_loss(losses, "start-up", length * budget->cores->len, "MPI_Init, MPI_Finalize", NULL,
                 g_strdup_printf(_("Start-up and shutdown take %.0f%% of the run, or %s."),
                                 100 * length / whole, time));
    finding->meaning = _("Start-up lasts until the last rank has left MPI_Init, and shutdown from "
                         "when the first enters MPI_Finalize. Neither shrinks with more ranks.");
    finding->advice = _("Judge speed and scaling on a longer run. If real runs are this short, do "
                        "more in each launch.");
    finding->evidence = hr_selection_narrow(budget->scope->query->selection, spans);
}

/* Without the calls, as in burst mode, only the useful times can show that ranks wait. */
static void find_unseen_imbalance(HrLosses *losses)
{
    const HrBudget *budget = losses->budget;
    const HrRun *run = budget->scope->query->run;
    if (!hr_loss_is_notable(budget, budget->spent[HR_SPENT_OTHER]) ||
        hr_recording_ranks(run->recording) < 2)
        return;
    HrPace pace = hr_pace_measure(budget, HR_BY_COMPUTATION, G_MAXUINT32, TRUE);
    double cost = MIN((pace.most - pace.mean) * budget->cores->len, budget->spent[HR_SPENT_OTHER]);
    if (!hr_loss_is_notable(budget, cost) ||
        (hr_recording_has(run->recording, HR_NEED_CALLS) && !run->recording->summarised)) {
        g_free(pace.text);
        return;
    }
    g_autofree char *slowest = hr_thread_describe(run, pace.slowest);
    g_autofree char *most = hr_format_time(pace.most), *mean = hr_format_time(pace.mean);
    HrFinding *finding = add_loss(
        losses, "load-imbalance", cost, slowest, NULL,
        g_strdup_printf(_("Some ranks take longer than others: %s computes for %s against a mean "
                          "of %s. The trace has no MPI calls to tell in which code."),
                        slowest, most, mean));
    hr_pace_advise(pace, _("Divide the work more evenly among the ranks."), finding);
    guint rank = run->input->threads[pace.slowest].rank;
    finding->evidence = hr_selection_of_ranks(budget->scope->query->selection, rank, rank);
    losses->explained[HR_SPENT_OTHER] += cost;
}

static const char *advice_on(HrSpent category)
{
    switch (category) {
    case HR_SPENT_TRANSFER:
        return _("Send fewer and larger messages or less data, or compute while they travel. The "
                 "table “call-sites” lists the calls.");
    case HR_SPENT_IO:
        return _("Read and write less, less often, or in larger blocks.");
    case HR_SPENT_RUNTIME:
        return _("Make parallel regions, chunks and tasks fewer and larger. If it is the tracer’s "
                 "flushes, give it a larger buffer.");
    default:
        return _("Look at these moments on the timeline. The tables “budget” and “waits” list the "
                 "parts.");
    }
}

static void find_rest(HrLosses *losses, gboolean any_found)
{
    const HrBudget *budget = losses->budget;
    HrSpent largest = HR_SPENT_COMPUTING;
    double rest = 0, most = 0, lost = budget->judged - budget->spent[HR_SPENT_COMPUTING];
    for (HrSpent category = HR_SPENT_COMPUTING + 1; category < HR_SPENT_START_UP; category++) {
        double time = budget->spent[category] - losses->explained[category];
        rest += time;
        largest = time > most ? category : largest;
        most = MAX(most, time);
    }
    if (lost < HR_FAIR_LOSS * budget->judged || (any_found && !hr_loss_is_notable(budget, rest)))
        return;

    g_autofree char *title = g_utf8_strdown(_(hr_categories[largest].title), -1),
                    *part = hr_budget_explain(budget, largest);
    g_autofree char *what = !part ? g_strdup(title)
                            : largest == HR_SPENT_OTHER
                                ? g_strdup(part)
                                : g_strdup_printf(_("%s, above all %s"), title, part);
    HrFinding *finding = hr_losses_add(
        losses, "lost-time", rest, hr_categories[largest].name, NULL,
        g_strdup_printf(any_found ? _("Apart from the other findings, %.0f%% of the time is not "
                                      "spent computing, and the largest part, %.0f%%, is %s.")
                                  : _("%.0f%% of the time is not spent computing, and the largest "
                                      "part, %.0f%%, is %s."),
                        hr_loss_percent(budget, rest), hr_loss_percent(budget, most), what));
    const HrGroup *call = hr_budget_longest_call(budget, largest);
    hr_finding_locate(finding, call ? call->place : NULL);
    finding->meaning = _("This time is lost to something other than one late rank or thread.");
    finding->advice = advice_on(largest);
    if (!budget->scope->query->wants_moments)
        return;
    g_autoptr(GArray) moments = hr_budget_moments(
        budget, (int)hr_budget_worst_rank(budget, largest), largest, HR_NO_REGION);
    finding->evidence = hr_selection_narrow(budget->scope->query->selection, moments);
}

gboolean hr_find_losses(const HrQuery *query, GPtrArray *findings, HrNotices *notices, double *lost,
                        GError **error)
{
    *lost = NAN;
    if (!hr_recording_has(query->run->recording, HR_NEED_COMPUTING))
        return TRUE;
    g_autoptr(HrBudget) budget = hr_budget_new(query, error);
    if (!budget)
        return FALSE;
    hr_budget_notices(budget, notices);
    if (budget->cores->len == 0 || query->run->recording->shared_cores > 0)
        return TRUE;

    HrLosses losses = {budget, findings};
    guint before = findings->len;
    if (budget->judged > 0) {
        *lost = 1 - budget->spent[HR_SPENT_COMPUTING] / budget->judged;
        if (!hr_find_waiting(&losses, error))
            return FALSE;
        hr_find_team_losses(&losses);
        find_unseen_imbalance(&losses);
        find_rest(&losses, findings->len > before);
        hr_find_polling(&losses);
    }
    find_start_up(&losses);
    return TRUE;
}
