/* Finds the few threads that only poll for what the others send. Between two polls such a thread
 * may work or sleep, and without a count of cycles no trace tells which. */
#include "analysis/findings/losses.h"

#include "base/units.h"

/* The selected time in a thread's loops. `call` gets the one that ends the longest. */
static double time_in_loops(const HrScope *scope, guint thread, guint32 *call)
{
    HrPollingLoops loops = hr_polling_loops(scope->activity, thread);
    HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
    HrMeter meter;
    HrExposure sum = {0};
    guint64 longest = 0;
    hr_meter_init(&meter, NULL, scope->spans);
    for (const HrSpan *loop; (loop = hr_polling_loops_next(&loops));) {
        guint64 time = hr_meter_add(&meter, loop->from, loop->to, &sum);
        const HrSlice *next = time > longest ? hr_slices_seek(&calls, loop->to) : NULL;
        *call = next ? next->name : *call;
        longest = MAX(longest, time);
    }
    return sum.time;
}

void hr_find_polling(HrLosses *losses)
{
    const HrBudget *budget = losses->budget;
    const HrQuery *query = budget->scope->query;
    guint n = 0;
    guint32 worst = 0, site = HR_NO_SITE;
    double total = 0, most = 0;
    for (guint i = 0; i < budget->cores->len; i++) {
        guint32 thread = hr_budget_core(budget, i), call = HR_NO_SITE;
        double time = time_in_loops(budget->scope, thread, &call);
        if (time <= HR_MOSTLY * (double)budget->threads[thread].spent[HR_SPENT_COMPUTING])
            continue;
        n++;
        total += time;
        worst = time > most ? thread : worst;
        site = time > most ? call : site;
        most = MAX(most, time);
    }
    /* Where most threads poll like that, it is how they go about their work. */
    if (2 * n > budget->cores->len || site == HR_NO_SITE || !hr_loss_is_notable(budget, total))
        return;

    g_auto(HrCulprit) culprit = {0};
    hr_culprit_set(&culprit, hr_groups_at(budget->sites, budget->sites->of_id[site]), HR_BY_SITE,
                   1);
    g_autofree char *who = hr_thread_describe(query->run, worst), *time = hr_format_time(most);
    HrFinding *finding = hr_losses_add(
        losses, "late-sender", total, who, &culprit,
        g_strdup_printf(_("Up to %.0f%% of the time may be lost waiting for messages: %s spends %s "
                          "in a loop that polls with %s. The trace cannot tell whether it works or "
                          "sleeps between polls, so the budget counts that time as computing."),
                        hr_loss_percent(budget, total), who, time, culprit.text));
    finding->meaning = _("A rank that sleeps until a message comes leaves its core idle, though "
                         "it is seldom inside an MPI call.");
    finding->advice = _("If it only sleeps there, give it a share of the work, or let it share a "
                        "core. A trace that counts cycles tells sleep from work.");
    guint rank = query->run->input->threads[worst].rank;
    finding->evidence = hr_selection_of_ranks(query->selection, rank, rank);
}
