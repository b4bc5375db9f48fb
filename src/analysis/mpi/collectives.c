/* MPI has every member of a communicator make its collective calls in the same order, so the n-th
 * call of each belongs together. A cut breaks that count, and then time has to line them up. */
#include "analysis/mpi/waits.h"

#include "base/interner.h"
#include "base/order.h"

typedef enum {
    PATTERN_NONE,     /* nobody need wait in the call */
    PATTERN_ALL,      /* everybody waits for the last */
    PATTERN_FROM_ONE, /* everybody waits for the root */
    PATTERN_TO_ONE,   /* the root waits for the last */
} Pattern;

static Pattern pattern_of(const char *name)
{
    static const struct {
        const char *prefix;
        Pattern pattern;
    } patterns[] = {
        {"MPI_All", PATTERN_ALL},
        {"MPI_Barrier", PATTERN_ALL},
        {"MPI_Reduce_scatter", PATTERN_ALL},
        {"MPI_Bcast", PATTERN_FROM_ONE},
        {"MPI_Scatter", PATTERN_FROM_ONE},
        {"MPI_Reduce", PATTERN_TO_ONE},
        {"MPI_Gather", PATTERN_TO_ONE},
    };
    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_str_has_prefix(name, patterns[i].prefix))
            return patterns[i].pattern;
    return PATTERN_NONE;
}

typedef struct {
    guint64 begin, end;
    guint32 thread;
    guint32 collective, call; /* among the thread's */
    guint32 site : 31;
    guint32 root : 1;
} Entry;

/* One rank's calls on a communicator that are not yet matched. */
typedef struct {
    const Entry *next, *end;
} Member;

typedef struct {
    const HrNames *names;
    const Pattern *patterns; /* by site */
    HrWait *const *waits;
    guint64 unmatched;
} Matcher;

static void charge(const Matcher *matcher, const Entry *waiter, const Entry *late)
{
    if (late->begin <= waiter->begin)
        return;

    matcher->waits[waiter->thread][waiter->collective] =
        (HrWait){MIN(late->begin, waiter->end) - waiter->begin, waiter->call, late->thread};
}

static void charge_all(Matcher *matcher, Member *members, guint n, const Entry *last)
{
    Pattern pattern = matcher->patterns[last->site];
    const Entry *root = NULL;
    for (guint i = 0; i < n; i++)
        root = members[i].next->root ? members[i].next : root;

    if (pattern == PATTERN_TO_ONE && root)
        charge(matcher, root, last);
    for (guint i = 0; i < n; i++) {
        const Entry *entry = members[i].next++;
        if (pattern == PATTERN_ALL)
            charge(matcher, entry, last);
        else if (pattern == PATTERN_FROM_ONE && root)
            charge(matcher, entry, root);
    }
}

/* Passes over calls that ended before `last` began, and says whether there were any. When the names
 * agree, a call is only stale if that rank's following one fits better. */
static gboolean drop_stale(Matcher *matcher, Member *members, guint n, const Entry *last,
                           gboolean names_agree)
{
    guint64 before = matcher->unmatched;
    for (Member *member = members; member < members + n; member++) {
        const Entry *entry = member->next;
        gboolean better_follows = entry + 1 < member->end && entry[1].begin <= last->end;
        if (entry->end < last->begin && (better_follows || !names_agree)) {
            member->next++;
            matcher->unmatched++;
        }
    }
    return matcher->unmatched > before;
}

static void drop_earliest(Matcher *matcher, Member *members, guint n)
{
    const Entry *earliest = members[0].next;
    for (guint i = 1; i < n; i++)
        earliest = members[i].next->end < earliest->end ? members[i].next : earliest;

    const HrSite *sites = matcher->names->sites.at;
    for (guint i = 0; i < n; i++) {
        if (sites[members[i].next->site].name == sites[earliest->site].name) {
            members[i].next++;
            matcher->unmatched++;
        }
    }
}

/* While `unsure`, the ranks' calls may be wrongly paired. An operation that every rank must join
 * pairs them again. */
static void match_members(Matcher *matcher, Member *members, guint n, gboolean unsure)
{
    const HrSite *sites = matcher->names->sites.at;
    for (;;) {
        const Entry *last = members[0].next;
        gboolean agree = TRUE;
        for (guint i = 0; i < n; i++) {
            const Entry *entry = members[i].next;
            if (entry == members[i].end)
                return;
            agree &= sites[entry->site].name == sites[last->site].name;
            last = entry->begin > last->begin ? entry : last;
        }
        gboolean joined = matcher->patterns[last->site] == PATTERN_ALL;
        unsure |= !agree;
        if ((!agree || (unsure && joined)) && drop_stale(matcher, members, n, last, agree))
            continue;
        if (agree) {
            charge_all(matcher, members, n, last);
            unsure &= !joined;
        } else {
            drop_earliest(matcher, members, n);
        }
    }
}

/* `entries` are one communicator's, by thread and then time. */
static void match_communicator(Matcher *matcher, const HrInput *input, Entry *entries, gsize n,
                               gboolean named)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Member));
    gboolean uneven = FALSE;
    for (gsize first = 0, end = 0; first < n; first = end) {
        guint rank = input->threads[entries[first].thread].rank;
        while (end < n && input->threads[entries[end].thread].rank == rank)
            end++;
        if (entries[first].thread != entries[end - 1].thread)
            hr_sort_by_time(entries + first, end - first, sizeof *entries);
        g_array_append_vals(list, &(Member){entries + first, entries + end}, 1);
        uneven |= (end - first) * list->len != end;
    }
    /* Calls that name no communicator are taken for one only if every rank made as many. */
    Member *members = (Member *)(gpointer)list->data;
    if (named || !uneven)
        match_members(matcher, members, list->len, uneven || input->cut_source);
    for (guint i = 0; i < list->len; i++)
        matcher->unmatched += members[i].end - members[i].next;
}

static guint32 communicator_of(HrInterner *known, const HrInput *input, guint thread,
                               const HrCollective *collective)
{
    return hr_intern_pair(known, input->threads[thread].program, collective->communicator);
}

/* Where each communicator's entries start when they are laid end to end; then their total. */
static GArray *lay_out(const HrActivity *activity, const HrInput *input, HrInterner *known)
{
    GArray *starts = g_array_new(FALSE, TRUE, sizeof(gsize));
    g_array_set_size(starts, 1);
    for (guint thread = 0; thread < input->n_threads; thread++) {
        HrCollectives all = hr_collectives(activity, thread);
        for (const HrCollective *collective; (collective = hr_collectives_next(&all));) {
            guint32 id = communicator_of(known, input, thread, collective);
            if (id + 1 == starts->len)
                g_array_set_size(starts, id + 2);
            g_array_index(starts, gsize, id + 1)++;
        }
    }
    for (guint id = 1; id < starts->len; id++)
        g_array_index(starts, gsize, id) += g_array_index(starts, gsize, id - 1);
    return starts;
}

guint64 hr_collectives_match(const HrRecording *recording, HrWait *const *waits)
{
    const HrInput *input = recording->input;
    const HrNames *names = recording->names;
    g_auto(HrInterner) known = {0};
    g_autoptr(GArray) layout = lay_out(recording->activity, input, &known);
    const gsize *starts = (const gsize *)(gconstpointer)layout->data;
    g_autofree gsize *filled = g_memdup2(starts, layout->len * sizeof *starts);
    g_autofree Entry *entries = g_new0(Entry, starts[known.n]);
    for (guint thread = 0; thread < input->n_threads; thread++) {
        HrCollectives all = hr_collectives(recording->activity, thread);
        HrSlices calls = hr_slices(recording->activity, thread, HR_TRACK_CALLS);
        const HrCollective *collective;
        for (guint32 i = 0; (collective = hr_collectives_next(&all)); i++) {
            const HrSlice *call = hr_slices_at(&calls, collective->call);
            entries[filled[communicator_of(&known, input, thread, collective)]++] = (Entry){
                call->begin, call->end, thread, i, collective->call, call->name, collective->root};
        }
    }

    g_autofree Pattern *patterns = g_new(Pattern, names->sites.n);
    for (guint i = 0; i < names->sites.n; i++)
        patterns[i] = pattern_of(names->sites.at[i].name);

    Matcher matcher = {names, patterns, waits};
    for (guint32 id = 0; id < known.n; id++)
        match_communicator(&matcher, input, entries + starts[id], starts[id + 1] - starts[id],
                           (guint32)*hr_interner_key(&known, id, 1) != HR_NO_COMMUNICATOR);
    return matcher.unmatched;
}
