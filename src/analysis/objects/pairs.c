/* Compares each access with the recent ones to its cache line, a process at a time. */
#include "analysis/objects/pairs.h"

#include "base/parallel.h"

/* How many earlier accesses to a line each one is compared with. */
#define LOOK_BACK 8
#define LARGEST_TABLE 65536
#define BETWEEN_CHECKS 1000000

/* The recent accesses, chained from the latest by the hash of their line. Entries are an access's
 * number plus 1, and 0 ends a chain. */
typedef struct {
    guint32 *latest, *before;
} Chains;

typedef struct {
    const HrAccesses *accesses;
    const HrProcess *process;
    GArray *pairs;
    guint32 mask;
    Chains all, stores;
    guint32 oldest; /* the first access that is still recent */
} Search;

/* The same address in two objects, or a block that came or went in between, is memory reused. */
static gboolean is_reuse(const HrAccesses *accesses, const HrAccess *earlier, const HrAccess *later)
{
    if (earlier->block != later->block &&
        (hr_accesses_block(accesses, earlier->block)->died <= later->time ||
         hr_accesses_block(accesses, later->block)->born > earlier->time))
        return TRUE;
    return earlier->address == later->address &&
           hr_accesses_context(accesses, earlier->context)->object !=
               hr_accesses_context(accesses, later->context)->object;
}

static void pair_up(const Search *search, const Chains *chains, guint32 slot, guint32 index)
{
    const HrAccess *at = search->process->accesses.at, *later = &at[index];
    gboolean paired[2] = {FALSE, FALSE}; /* at another address, and at its own */
    guint32 link = chains->latest[slot];
    for (guint step = 0; link > search->oldest && step < LOOK_BACK; step++) {
        const HrAccess *earlier = &at[link - 1];
        gboolean same = earlier->address == later->address;
        if (!paired[same] && earlier->thread != later->thread &&
            (earlier->address ^ later->address) < HR_CACHE_LINE &&
            !is_reuse(search->accesses, earlier, later)) {
            g_array_append_vals(search->pairs, &(HrAccessPair){link - 1, index}, 1);
            paired[same] = TRUE;
        }
        link = chains->before[link & search->mask];
    }
}

static void remember(const Search *search, const Chains *chains, guint32 slot, guint32 index)
{
    chains->before[(index + 1) & search->mask] = chains->latest[slot];
    chains->latest[slot] = index + 1;
}

typedef struct {
    const HrAccesses *accesses;
    const HrInput *input;
    GCancellable *cancellable;
    GPtrArray *pairs;
} Job;

static void search_process(gsize task, gpointer data)
{
    const Job *job = data;
    const HrProcess *process = hr_accesses_process(job->accesses, task);
    GArray *pairs = job->pairs->pdata[task] = g_array_new(FALSE, FALSE, sizeof(HrAccessPair));
    if (job->input->ranks[task].n_threads < 2 || process->accesses.n < 2)
        return;

    gsize size = MIN((gsize)2 << g_bit_storage(process->accesses.n), LARGEST_TABLE);
    g_autofree guint32 *tables = g_new0(guint32, 4 * size);
    Search search = {job->accesses,
                     process,
                     pairs,
                     size - 1,
                     {tables, tables + size},
                     {tables + 2 * size, tables + 3 * size}};

    for (guint32 i = 0; i < process->accesses.n; i++) {
        if (i % BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(job->cancellable))
            return;
        const HrAccess *access = &process->accesses.at[i];
        while (access->time - process->accesses.at[search.oldest].time >= HR_SHARING_WINDOW ||
               i - search.oldest > search.mask)
            search.oldest++;
        HrAccessFlags flags = hr_accesses_context(job->accesses, access->context)->flags;
        if (!(flags & (HR_ACCESS_LOAD | HR_ACCESS_STORE)))
            continue;
        guint32 slot = (access->address / HR_CACHE_LINE * HR_GOLDEN >> 40) & search.mask;
        pair_up(&search, flags & HR_ACCESS_STORE ? &search.all : &search.stores, slot, i);
        remember(&search, &search.all, slot, i);
        if (flags & HR_ACCESS_STORE)
            remember(&search, &search.stores, slot, i);
    }
}

static gpointer find_pairs(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    const HrRecording *recording = from;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_set_size(pairs, recording->input->n_ranks);
    hr_parallel_for(pairs->len, search_process,
                    &(Job){recording->accesses, recording->input, cancellable, pairs});
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&pairs);
}

const GPtrArray *hr_access_pairs_get(const HrQuery *query, GError **error)
{
    static const HrCached pairs = {find_pairs, (GDestroyNotify)g_ptr_array_unref};
    return hr_cache_get(query->run->cache, &pairs, 0, query->run->recording, query->cancellable,
                        error);
}
