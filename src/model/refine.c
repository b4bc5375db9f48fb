/* Finds the counters that read one socket twice, and the channels that hold no memory. */
#include "model/recording.h"

#include "base/order.h"
#include "model/readings.h"
#include "platform/choice.h"
#include "platform/rules.h"
#include "platform/topology.h"

/* A cluster's nodes are set up alike, so only this many are examined. */
#define NODES_COMPARED 4

/* No machine numbers its NUMA nodes in turn over more sockets than this. */
#define SOCKETS_COMPARED 8

typedef enum {
    UNDECIDED,
    ONE_SOCKET,
    TWO_SOCKETS,
} Answer;

typedef struct {
    HrMapping *mapping;
    const HrRecording *recording;
    HrPlatform *const *platforms;
    guint numa_cores;   /* the step between the counters' CPUs */
    GPtrArray *library; /* once it was needed */
} Refiner;

static const HrStream *stream_of(const Refiner *refiner, guint node, const HrCounter *counter)
{
    guint n = 0;
    const HrStream *const *streams =
        hr_readings_find(refiner->recording->readings, node, counter->id, &n);
    return n > 0 ? streams[0] : NULL;
}

static gboolean is_read_through(const HrCounter *counter, int cpu)
{
    return counter->cpu == cpu && (counter->used || counter->duplicate) && !counter->per_core;
}

/* The counters that both CPUs read, one's and then the other's. */
static GPtrArray *pair_counters(const HrMapping *mapping, int low, int high)
{
    GPtrArray *pairs = g_ptr_array_new();
    for (guint i = 0; i < mapping->counters->len; i++) {
        HrCounter *a = hr_mapping_counter(mapping, i);
        for (guint j = 0; is_read_through(a, low) && j < mapping->counters->len; j++) {
            HrCounter *b = hr_mapping_counter(mapping, j);
            if (is_read_through(b, high) && hr_same_but_for_cpu(a->name, b->name)) {
                g_ptr_array_add(pairs, a);
                g_ptr_array_add(pairs, b);
            }
        }
    }
    return pairs;
}

/* Two CPUs are on different sockets if any counter differs, and on one if most agree. CPUs that
 * read no traffic on a common node count nothing twice, and so stay apart. */
static HrLikeness compare_readings(const Refiner *refiner, int low, int high)
{
    g_autoptr(GPtrArray) pairs = pair_counters(refiner->mapping, low, high);
    guint votes[HR_N_LIKENESSES] = {0}, all = 0, nodes = 0;
    for (guint node = 0; node < refiner->recording->input->n_nodes && nodes < NODES_COMPARED;
         node++) {
        guint before = all;
        for (guint i = 0; i < pairs->len; i += 2) {
            const HrStream *a = stream_of(refiner, node, pairs->pdata[i]);
            const HrStream *b = stream_of(refiner, node, pairs->pdata[i + 1]);
            if (!a || !b || a->total == 0 || b->total == 0)
                continue;
            votes[hr_streams_compare(a, b)]++;
            all++;
            if (votes[HR_LIKENESS_DIFFERENT] > 0)
                return HR_LIKENESS_DIFFERENT;
        }
        nodes += all > before;
    }
    if (all == 0)
        return HR_LIKENESS_DIFFERENT;
    if (votes[HR_LIKENESS_DRIFTING] > 0)
        return HR_LIKENESS_DRIFTING;
    return 2 * votes[HR_LIKENESS_SAME] > all ? HR_LIKENESS_SAME : HR_LIKENESS_UNKNOWN;
}

/* A bit for what the platform says of CPUs that far apart. One whose cores cannot be divided into
 * the trace's NUMA nodes is another machine, and says nothing. */
static guint ask_platform(const Refiner *refiner, const HrPlatform *platform, guint distance)
{
    if (!platform || platform->cores == 0 || platform->cores % refiner->numa_cores != 0 ||
        platform->cores / refiner->numa_cores > HR_MAX_CLUSTERS)
        return 0;
    return 1u << (distance < platform->cores ? ONE_SOCKET : TWO_SOCKETS);
}

/* If the user's platform does not settle it, those known for these counters do, if they agree. */
static Answer compare_cores(Refiner *refiner, guint distance)
{
    guint stated = 0, known = 0;
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        stated |= ask_platform(refiner, refiner->platforms[memory], distance);
    if (!stated && !refiner->library)
        refiner->library = hr_library_list(refiner->mapping->notices);

    for (guint memory = 0; !stated && memory < HR_CURVED_MEMORIES; memory++) {
        HrSocketFacts family = {memory, hr_socket_facts(refiner->mapping, memory).family};
        g_autoptr(GPtrArray) related = hr_platforms_narrow(refiner->library, family, NULL);
        for (guint i = 0; i < related->len; i++)
            known |= ask_platform(refiner, related->pdata[i], distance);
    }
    guint said = stated | known;
    return said == 1u << ONE_SOCKET    ? ONE_SOCKET
           : said == 1u << TWO_SOCKETS ? TWO_SOCKETS
                                       : UNDECIDED;
}

static Answer compare_cpus(Refiner *refiner, int low, int high)
{
    HrLikeness likeness = compare_readings(refiner, low, high);
    if (likeness == HR_LIKENESS_SAME || likeness == HR_LIKENESS_DIFFERENT)
        return likeness == HR_LIKENESS_SAME ? ONE_SOCKET : TWO_SOCKETS;
    Answer cores = compare_cores(refiner, high - low);
    if (likeness == HR_LIKENESS_DRIFTING)
        return cores == ONE_SOCKET ? UNDECIDED : TWO_SOCKETS;
    return cores;
}

static gboolean has_duplicates(const HrMapping *mapping)
{
    for (guint i = 0; i < mapping->counters->len; i++)
        if (hr_mapping_counter(mapping, i)->duplicate)
            return TRUE;
    return FALSE;
}

/* Each CPU joins an earlier socket or starts the next. */
static void find_sockets(Refiner *refiner)
{
    HrMapping *mapping = refiner->mapping;
    g_autoptr(GArray) cpus = hr_mapping_cpus(mapping);
    const int *cpu = (const int *)cpus->data;
    g_autofree guint *sockets = g_new(guint, cpus->len);
    g_autofree int *firsts = g_new(int, cpus->len); /* each socket's lowest CPU */
    g_autofree char *doubt = NULL;
    refiner->numa_cores = cpus->len > 1 ? cpu[1] - cpu[0] : 1;

    guint n = 0;
    for (guint i = 0; i < cpus->len; i++) {
        int unsure = -1;
        sockets[i] = n;
        for (guint k = n; k-- > 0 && k + SOCKETS_COMPARED >= n && sockets[i] == n;) {
            Answer answer = compare_cpus(refiner, firsts[k], cpu[i]);
            sockets[i] = answer == ONE_SOCKET ? k : n;
            unsure = answer == UNDECIDED ? firsts[k] : unsure;
        }
        if (sockets[i] < n)
            continue;
        firsts[n++] = cpu[i];
        if (unsure >= 0 && !doubt)
            doubt = g_strdup_printf(
                _("The counters of CPUs %d and %d read alike. They may be two sockets under an "
                  "even load, or one socket that is read twice (sub-NUMA clustering)."),
                unsure, cpu[i]);
    }

    if (n < cpus->len || has_duplicates(mapping))
        hr_mapping_group(mapping, cpus, sockets);
    if (n < cpus->len)
        hr_notices_add(mapping->notices, "sub-numa",
                       ngettext("The counters of %u NUMA nodes read %u socket (sub-NUMA "
                                "clustering), which is counted once.",
                                "The counters of %u NUMA nodes read %u sockets (sub-NUMA "
                                "clustering), which are counted once each.",
                                n),
                       cpus->len, n);
    mapping->doubt = g_steal_pointer(&doubt);
}

static guint64 memory_key(const HrCounter *counter)
{
    return (guint64)counter->socket << 32 | counter->memory;
}

static int compare_memories(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(memory_key(*(HrCounter *const *)a), memory_key(*(HrCounter *const *)b));
}

/* `counters` are those of one memory of one socket. If none has traffic, nothing tells a channel
 * without memory from a counter that does not work, and all stay. */
static void find_dead_channels(const Refiner *refiner, guint node, HrCounter *const *counters,
                               guint n)
{
    guint8 live[HR_MAX_CHANNELS] = {0};
    guint n_live = 0;
    for (guint i = 0; i < n; i++) {
        const HrStream *stream = stream_of(refiner, node, counters[i]);
        if (stream && (stream->total > 0 || counters[i]->wanted)) {
            n_live += !live[counters[i]->channel];
            live[counters[i]->channel] = TRUE;
        }
    }
    /* A single reading shows nothing. */
    for (guint i = 0; n_live > 0 && i < n; i++) {
        const HrStream *stream = stream_of(refiner, node, counters[i]);
        if (stream && stream->n > 1 && !live[counters[i]->channel])
            hr_mapping_set_dead(refiner->mapping, node, counters[i]);
    }
    guint *most = &refiner->mapping->live_channels[counters[0]->memory];
    *most = MAX(*most, n_live);
}

static void find_channels(const Refiner *refiner)
{
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    for (guint i = 0; i < refiner->mapping->counters->len; i++) {
        HrCounter *counter = hr_mapping_counter(refiner->mapping, i);
        if (counter->used && !counter->per_core && counter->memory != HR_MEMORY_LINK &&
            counter->extent == HR_EXTENT_CHANNEL && counter->channel < HR_MAX_CHANNELS)
            g_ptr_array_add(counters, counter);
    }
    g_ptr_array_sort(counters, compare_memories);

    HrCounter **all = (HrCounter **)counters->pdata;
    for (guint first = 0, end = 0; first < counters->len; first = end) {
        while (end < counters->len && memory_key(all[end]) == memory_key(all[first]))
            end++;
        for (guint node = 0; node < refiner->recording->input->n_nodes; node++)
            find_dead_channels(refiner, node, all + first, end - first);
    }
}

void hr_mapping_refine(HrMapping *mapping, const HrRecording *recording,
                       HrPlatform *const platforms[HR_CURVED_MEMORIES])
{
    g_clear_pointer(&mapping->doubt, g_free);
    g_hash_table_remove_all(mapping->dead);
    memset(mapping->live_channels, 0, sizeof mapping->live_channels);

    Refiner refiner = {mapping, recording, platforms};
    if (!mapping->sockets_stated)
        find_sockets(&refiner);
    find_channels(&refiner);
    g_clear_pointer(&refiner.library, g_ptr_array_unref);
}
