#include "analysis/mpi/waits.h"

#include "base/order.h"
#include "base/parallel.h"

typedef struct {
    guint64 early;     /* messages that arrived before they were sent */
    guint64 unmatched; /* blocking receives without a message */
} Oddities;

typedef struct {
    const HrProgram *program;
    gboolean *receives; /* by site: it cannot return without a message */
    HrWait **at_collectives;
    Oddities *oddities;
    HrWaits *waits;
} Job;

/* The call in which a message arrived, or the number of calls. Messages come nearly in order, so
 * the search widens from the last answer. */
static guint32 enclosing_call(const HrActivity *activity, guint64 time, guint32 near)
{
    guint32 n = activity->calls.n;
    guint32 call = time > 0 ? hr_list_find_near(activity->calls, time - 1, near) : 0;
    return call < n && activity->calls.at[call].begin <= time ? call : n;
}

static int compare_calls(gconstpointer a, gconstpointer b)
{
    const HrWait *x = a, *y = b;
    return x->call != y->call ? HR_COMPARE(x->call, y->call) : HR_COMPARE(x->late, y->late);
}

static void add_late_senders(const Job *job, guint thread, GArray *waits)
{
    const HrActivity *activity = &job->program->threads[thread];
    g_autofree guint8 *has_message = g_new0(guint8, activity->calls.n + 1);
    Oddities oddities = {0};
    guint32 near = 0;
    for (guint32 i = 0; i < activity->arrivals.n; i++) {
        const HrArrival *arrival = &activity->arrivals.at[i];
        guint32 number = enclosing_call(activity, arrival->received, near);
        oddities.early += arrival->received < arrival->sent;
        if (number == activity->calls.n)
            continue;

        const HrCall *call = &activity->calls.at[near = number];
        has_message[number] = TRUE;
        if (arrival->sent > call->begin && arrival->sent <= arrival->received &&
            !job->program->sites[call->site].collective)
            g_array_append_vals(waits,
                                &(HrWait){arrival->sent - call->begin, number, arrival->sender}, 1);
    }
    gboolean any_receive = job->receives[job->program->n_sites];
    for (guint32 i = 0; any_receive && i < activity->calls.n; i++)
        oddities.unmatched += !has_message[i] && job->receives[activity->calls.at[i].site];
    job->oddities[thread] = oddities;
}

/* A call that completes several messages waits for the last of them. */
static void keep_longest(GArray *waits)
{
    g_array_sort(waits, compare_calls);
    HrWait *all = (HrWait *)(gpointer)waits->data;
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        if (kept == 0 || all[kept - 1].call != all[i].call)
            all[kept++] = all[i];
        else if (all[i].length > all[kept - 1].length)
            all[kept - 1] = all[i];
    }
    g_array_set_size(waits, kept);
}

static void find_thread_waits(gsize thread, gpointer data)
{
    const Job *job = data;
    const HrActivity *activity = &job->program->threads[thread];
    if (activity->calls.n == 0)
        return;

    GArray *waits = g_array_new(FALSE, FALSE, sizeof(HrWait));
    add_late_senders(job, thread, waits);
    for (guint32 i = 0; i < activity->collectives.n; i++)
        if (job->at_collectives[thread][i].length > 0)
            g_array_append_val(waits, job->at_collectives[thread][i]);
    keep_longest(waits);

    job->waits->threads[thread].n = waits->len;
    job->waits->threads[thread].at = (HrWait *)(gpointer)g_array_free(waits, FALSE);
}

/* By site, and after those whether any is. */
static gboolean *find_receives(const HrProgram *program)
{
    gboolean *receives = g_new0(gboolean, program->n_sites + 1);
    for (guint i = 0; i < program->n_sites; i++) {
        const char *name = program->sites[i].name;
        receives[i] = g_str_equal(name, "MPI_Recv") || g_str_has_prefix(name, "MPI_Sendrecv");
        receives[program->n_sites] |= receives[i];
    }
    return receives;
}

static void add_notices(HrNotices *notices, Oddities oddities, gulong collectives)
{
    gulong early = oddities.early, receives = oddities.unmatched;
    if (early > 0)
        hr_notices_add(notices, "early-messages",
                       ngettext("%lu message arrives before it is sent, so the nodes’ clocks "
                                "differ. It is left out, and other waits are only approximate.",
                                "%lu messages arrive before they are sent, so the nodes’ clocks "
                                "differ. They are left out, and other waits are only approximate.",
                                early),
                       early);
    if (receives > 0)
        hr_notices_add(notices, "unmatched-receives",
                       ngettext("%lu receive has no message in the trace, as when its source is "
                                "MPI_PROC_NULL. No waiting is counted for it.",
                                "%lu receives have no message in the trace, as when their source "
                                "is MPI_PROC_NULL. No waiting is counted for them.",
                                receives),
                       receives);
    if (collectives > 0)
        hr_notices_add(notices, "unmatched-collectives",
                       ngettext("%lu collective call could not be matched with the other ranks’, "
                                "so no waiting is counted for it.",
                                "%lu collective calls could not be matched with the other ranks’, "
                                "so no waiting is counted for them.",
                                collectives),
                       collectives);
}

static gpointer waits_new(HrRun *run, gpointer data)
{
    const HrProgram *program = hr_program_get(run->recording);
    guint n = program->n_threads;
    HrWaits *waits = g_new(HrWaits, 1);
    *waits = (HrWaits){n, g_new0(HrThreadWaits, n), hr_notices_new()};

    g_autofree gboolean *receives = find_receives(program);
    g_autofree Oddities *oddities = g_new0(Oddities, n);
    g_autofree HrWait **at_collectives = g_new(HrWait *, n);
    for (guint i = 0; i < n; i++)
        at_collectives[i] = g_new0(HrWait, program->threads[i].collectives.n);
    guint64 unmatched = hr_collectives_match(program, run->trace, at_collectives);
    hr_parallel_for(n, find_thread_waits,
                    &(Job){program, receives, at_collectives, oddities, waits});

    Oddities total = {0};
    for (guint i = 0; i < n; i++) {
        g_free(at_collectives[i]);
        total.early += oddities[i].early;
        total.unmatched += oddities[i].unmatched;
    }
    add_notices(waits->notices, total, unmatched);
    return waits;
}

static void waits_free(gpointer data)
{
    HrWaits *waits = data;
    for (guint i = 0; i < waits->n_threads; i++)
        g_free(waits->threads[i].at);
    g_free(waits->threads);
    g_ptr_array_unref(waits->notices);
    g_free(waits);
}

const HrWaits *hr_waits_get(HrRun *run)
{
    return hr_run_cached(run, "mpi-waits", waits_new, NULL, waits_free);
}
