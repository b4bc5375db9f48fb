/* Measures each kind of finding by the quantity that its threshold is on, or the nearest one that
 * needs no search for causes. */
#include "analysis/compare/sizes.h"

#include "analysis/findings/balance.h"
#include "analysis/findings/loads.h"
#include "analysis/objects/access-sums.h"

typedef enum {
    SATURATION,
    CORE_LIMIT,
    SOCKETS,
    CHANNELS,
    IMBALANCE,
    LATE_SENDER, /* these three in the order of HrSpent */
    COLLECTIVE_WAIT,
    LATE_RECEIVER,
    SERIAL,
    LOCKS,
    LOST,
    START_UP,
    CONTENTION,
    REMOTE,
    UNCLASSIFIED,
    FALSE_SHARING,
    TRUE_SHARING,
    N_KINDS,
} Kind;

#define SHARE "%", 1, 1, 100

static const HrFigureKind kinds[N_KINDS] = {
    {"bandwidth-saturation", N_("Time saturated, worst socket"), SHARE},
    {"core-limit", N_("Time at that limit, worst socket"), SHARE},
    {"socket-imbalance", N_("Socket imbalance"), SHARE},
    {"channel-imbalance", N_("Channel imbalance"), SHARE},
    {"load-imbalance", N_("Time waiting for others"), SHARE},
    {"late-sender", N_("Time waiting for a late sender"), SHARE},
    {"collective-wait", N_("Time waiting at collective calls"), SHARE},
    {"late-receiver", N_("Time waiting for a late receiver"), SHARE},
    {"serial-code", N_("Time idle during serial code"), SHARE},
    {"lock-contention", N_("Time waiting for locks"), SHARE},
    {"lost-time", N_("Time not computing"), SHARE},
    {"start-up", N_("Time in start-up and shutdown"), SHARE},
    {"bandwidth-contention", N_("Latency of loads from DRAM"), "cycles", 0, 1},
    {"remote-memory", N_("Remote loads, of those from DRAM"), SHARE},
    {"unclassified-loads", N_("Unclassified loads"), SHARE},
    {"false-sharing", N_("Store misses and HITM loads"), SHARE},
    {"true-sharing", N_("Store misses and HITM loads"), SHARE},
};

const HrFigureKind *hr_size_kind(const char *finding)
{
    for (Kind kind = 0; kind < N_KINDS; kind++)
        if (g_str_equal(kinds[kind].name, finding))
            return &kinds[kind];
    return NULL;
}

static void measure_memory(const HrPortionSummary *portion, double *sizes)
{
    sizes[SATURATION] = portion->figures[HR_FIGURE_WORST_SATURATED];
    sizes[SOCKETS] = portion->figures[HR_FIGURE_SOCKET_IMBALANCE];

    g_autoptr(GArray) loads = hr_socket_loads(portion->query);
    for (guint i = 0; i < loads->len && !isnan(sizes[SATURATION]); i++) {
        const HrSums *sums = &g_array_index(loads, HrSocketLoad, i).sums;
        sizes[CORE_LIMIT] = fmax(sizes[CORE_LIMIT], hr_sums_ratio(sums, HR_RATIO_CORE_LIMIT));
    }

    g_autoptr(HrNotices) said_elsewhere = hr_notices_new();
    g_autoptr(GArray) sockets = hr_peers_survey(portion->query, HR_ROWS_CHANNELS, said_elsewhere);
    double gap = 0, most = 0;
    for (guint i = 0; i < sockets->len; i++) {
        const HrPeers *channels = &g_array_index(sockets, HrPeers, i);
        gap += channels->most - channels->least;
        most += channels->most;
    }
    sizes[CHANNELS] = 100 * gap / most;
}

/* As in the findings' own words, shares are of the time that is judged. */
static void measure_time(const HrPortionSummary *portion, double *sizes)
{
    double percent[HR_N_SPENT], judged = 0, waiting = 0;
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        const HrEntry *entry =
            hr_entries_find(portion->parts[HR_SUMMARY_BUDGET], hr_categories[category].name);
        percent[category] = entry ? entry->percent : 0;
        judged += category < HR_SPENT_START_UP ? percent[category] / 100 : 0;
    }
    const HrRecording *recording = portion->query->run->recording;
    if (judged == 0 || recording->shared_cores > 0)
        return;

    for (guint i = 0; i < HR_N_WAITS && hr_recording_has(recording, HR_NEED_CALLS); i++)
        waiting += sizes[LATE_SENDER + i] = percent[HR_SPENT_LATE_SENDER + i] / judged;
    /* Burst mode leaves out the calls, and only the useful times show the waiting. */
    sizes[IMBALANCE] = recording->summarised
                           ? portion->figures[HR_FIGURE_COMMUNICATION_EFFICIENCY] -
                                 portion->figures[HR_FIGURE_PARALLEL_EFFICIENCY]
                           : waiting + percent[HR_SPENT_BARRIER_WAIT] / judged;
    sizes[SERIAL] = percent[HR_SPENT_SERIAL] / judged;
    sizes[LOCKS] = percent[HR_SPENT_LOCK_WAIT] / judged;
    sizes[LOST] = 100 - percent[HR_SPENT_COMPUTING] / judged;
    sizes[START_UP] = percent[HR_SPENT_START_UP];
}

static double percent_of(guint64 part, guint64 whole)
{
    return part == 0 ? 0 : 100 * (double)part / (double)whole;
}

static gboolean measure_accesses(const HrQuery *query, double *sizes, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autofree HrAccessTally *tallies = scope ? hr_accesses_tally_objects(scope, error) : NULL;
    if (!tallies)
        return FALSE;
    const HrAccessTally *all = &tallies[scope->accesses->objects->len];
    if (all->loads == 0)
        return TRUE;
    guint64 local = all->served[HR_LEVEL_LOCAL_DRAM], remote = all->served[HR_LEVEL_REMOTE_DRAM];
    guint64 away = remote + all->served[HR_LEVEL_REMOTE];
    guint64 cycles =
        all->served_cycles[HR_LEVEL_LOCAL_DRAM] + all->served_cycles[HR_LEVEL_REMOTE_DRAM];
    sizes[CONTENTION] = cycles > 0 ? (double)cycles / (double)(local + remote) : NAN;
    sizes[REMOTE] = percent_of(away, away + local);
    sizes[UNCLASSIFIED] = percent_of(all->served[HR_LEVEL_UNCLASSIFIED], all->loads);
    sizes[FALSE_SHARING] = sizes[TRUE_SHARING] =
        percent_of(all->hitm + all->store_misses, all->samples);
    return TRUE;
}

gboolean hr_sizes_measure(const HrPortionSummary *portion, GArray *findings, GError **error)
{
    double sizes[N_KINDS];
    for (Kind kind = 0; kind < N_KINDS; kind++)
        sizes[kind] = NAN;
    measure_memory(portion, sizes);
    measure_time(portion, sizes);
    if (portion->query->run->recording->accesses && !measure_accesses(portion->query, sizes, error))
        return FALSE;

    for (Kind kind = 0; kind < N_KINDS; kind++) {
        HrEntry *reported = (HrEntry *)hr_entries_find(findings, kinds[kind].name);
        HrEntry entry = {kinds[kind].name, .amount = sizes[kind], .percent = NAN, .level = NAN};
        if (reported)
            reported->amount = sizes[kind];
        else if (!isnan(sizes[kind]))
            g_array_append_val(findings, entry);
    }
    return hr_query_check(portion->query, error);
}
