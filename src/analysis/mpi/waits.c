/* Matches messages to the calls that received them, and keeps each call's longest wait. */
#include "analysis/mpi/waits.h"

#include "base/order.h"
#include "base/parallel.h"

typedef struct {
    guint64 early;     /* messages that arrived before they were sent */
    guint64 unmatched; /* blocking receives without a message */
} Oddities;

typedef struct {
    const HrRecording *recording;
    gboolean *receives; /* by site: it cannot return without a message */
    HrWait **at_collectives;
    Oddities *oddities;
    HrWaits *waits;
    GCancellable *cancellable;
} Job;

static int compare_calls(gconstpointer a, gconstpointer b)
{
    const HrWait *x = a, *y = b;
    return x->call != y->call ? HR_COMPARE(x->call, y->call) : HR_COMPARE(x->late, y->late);
}

static void add_late_senders(const Job *job, guint thread, GArray *waits)
{
    const HrNames *names = job->recording->names;
    const HrSlices all_calls = hr_slices(job->recording->activity, thread, HR_TRACK_CALLS);
    HrSlices calls = all_calls;
    HrArrivals arrivals = hr_arrivals(job->recording->activity, thread);
    g_autofree guint8 *has_message = g_new0(guint8, hr_slices_left(&calls));
    Oddities oddities = {0};
    for (const HrArrival *arrival; (arrival = hr_arrivals_next(&arrivals));) {
        oddities.early += arrival->received < arrival->sent;
        /* A message that arrives just as a call ends belongs to it. */
        const HrSlice *call = hr_slices_seek(&calls, MAX(arrival->received, 1) - 1);
        if (!call || call->begin > arrival->received)
            continue;
        has_message[hr_slices_index(&calls)] = TRUE;
        if (arrival->sent > call->begin && arrival->sent <= arrival->received &&
            !names->sites.at[call->name].collective)
            g_array_append_vals(
                waits,
                &(HrWait){arrival->sent - call->begin, hr_slices_index(&calls), arrival->sender},
                1);
    }
    calls = all_calls;
    const HrSlice *call;
    for (guint32 i = 0; job->receives[names->sites.n] && (call = hr_slices_next(&calls)); i++)
        oddities.unmatched += !has_message[i] && job->receives[call->name];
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
    const HrActivity *activity = job->recording->activity;
    HrCollectives collectives = hr_collectives(activity, thread);
    if (hr_activity_count(activity, thread, HR_TRACK_CALLS) == 0 ||
        g_cancellable_is_cancelled(job->cancellable))
        return;

    GArray *waits = g_array_new(FALSE, FALSE, sizeof(HrWait));
    add_late_senders(job, thread, waits);
    for (guint32 i = 0; i < hr_collectives_left(&collectives); i++)
        if (job->at_collectives[thread][i].length > 0)
            g_array_append_val(waits, job->at_collectives[thread][i]);
    keep_longest(waits);

    job->waits->threads[thread].n = waits->len;
    job->waits->threads[thread].at = (HrWait *)(gpointer)g_array_free(waits, FALSE);
}

/* One flag for each site, then one that says whether any of them is set. */
static gboolean *find_receives(const HrNames *names)
{
    gboolean *receives = g_new0(gboolean, names->sites.n + 1);
    for (guint i = 0; i < names->sites.n; i++) {
        const char *name = names->sites.at[i].name;
        receives[i] = g_str_equal(name, "MPI_Recv") || g_str_has_prefix(name, "MPI_Sendrecv");
        receives[names->sites.n] |= receives[i];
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

static void waits_free(gpointer data)
{
    HrWaits *waits = data;
    for (guint i = 0; i < waits->n_threads; i++)
        g_free(waits->threads[i].at);
    g_free(waits->threads);
    g_ptr_array_unref(waits->notices);
    g_free(waits);
}

static gpointer waits_new(gconstpointer from, guint number, GCancellable *cancellable,
                          GError **error)
{
    const HrRecording *recording = from;
    guint n = recording->input->n_threads;
    HrWaits *waits = g_new(HrWaits, 1);
    *waits = (HrWaits){n, g_new0(HrThreadWaits, n), hr_notices_new()};

    g_autofree gboolean *receives = find_receives(recording->names);
    g_autofree Oddities *oddities = g_new0(Oddities, n);
    g_autofree HrWait **at_collectives = g_new(HrWait *, n);
    for (guint i = 0; i < n; i++) {
        HrCollectives collectives = hr_collectives(recording->activity, i);
        at_collectives[i] = g_new0(HrWait, hr_collectives_left(&collectives));
    }
    guint64 unmatched = hr_collectives_match(recording, at_collectives);
    hr_parallel_for(n, find_thread_waits,
                    &(Job){recording, receives, at_collectives, oddities, waits, cancellable});

    Oddities total = {0};
    for (guint i = 0; i < n; i++) {
        g_free(at_collectives[i]);
        total.early += oddities[i].early;
        total.unmatched += oddities[i].unmatched;
    }
    add_notices(waits->notices, total, unmatched);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&waits, waits_free);
    return waits;
}

const HrWaits *hr_waits_get(const HrQuery *query, GError **error)
{
    static const HrCached waits = {waits_new, waits_free};
    return hr_cache_get(query->run->cache, &waits, 0, query->run->recording, query->cancellable,
                        error);
}
