/* MPI has every member of a communicator make its collective calls in the same order, so the n-th
 * call of each belongs together. A cut breaks that count, and then time has to line them up. */
#include "analysis/mpi/links.h"

#include "base/interner.h"
#include "base/order.h"

/* How many calls after a non-blocking one's last member has come are searched for its completion.
 */
#define COMPLETION_REACH 1024
/* A call ends soon after a rank comes if it goes on for under this share of the time that it had
 * waited. */
#define SOON 0.5

typedef struct {
    guint64 begin, end;
    guint32 thread, call;
    guint32 site : 31, root : 1;
} Entry;

/* One rank's calls on a communicator that are not yet matched. */
typedef struct {
    const Entry *next, *end;
} Member;

typedef struct {
    const HrNames *names;
    const HrActivity *activity;
    const guint8 *kinds;
    HrMeetingVisitor visit;
    gpointer data;
    GArray *meeting; /* HrMember */
    GCancellable *cancellable;
    guint64 unmatched;
} Matcher;

/* No trace says which call completes a non-blocking one. It is taken to be the first wait or test
 * that ends after the last member has come. */
static void find_completion(const Matcher *matcher, guint64 last, HrCallLink *link)
{
    HrSlices calls = hr_slices(matcher->activity, link->thread, HR_TRACK_CALLS);
    hr_slices_seek(&calls, MAX(last, link->end));
    const HrSlice *call;
    for (guint i = 0; i < COMPLETION_REACH && (call = hr_slices_next(&calls)); i++) {
        if (matcher->kinds[call->name] == HR_CALL_COMPLETE) {
            *link =
                (HrCallLink){0, call->begin, call->end, link->thread, hr_slices_index(&calls) - 1};
            return;
        }
    }
}

/* In a rooted call, the root's part is certain. A rank may need others too, as in a tree, but only
 * a call that ends soon after another rank comes shows that. */
static void weigh_link(HrMember *member, HrCallKind kind, const Entry *root)
{
    HrCallLink *link = &member->link;
    gboolean needs_root = kind == HR_CALL_FROM_ONE && root->begin <= link->end;
    guint64 certain = needs_root ? MAX(root->begin, member->begin) : member->begin;
    if ((kind == HR_CALL_TO_ONE && member->root) ||
        (link->since > certain &&
         (double)(link->end - link->since) < SOON * (double)(link->since - certain)))
        return;
    link->since = needs_root ? root->begin : member->begin;
    link->late = needs_root ? root->thread : member->thread;
}

/* Which members a call needs depends on the topology and the library's algorithm, and no trace has
 * those. So each member is taken to have needed those that came before it left. */
static void meet(Matcher *matcher, Member *members, guint n, const Entry *last)
{
    HrMember *all = (HrMember *)(gpointer)g_array_set_size(matcher->meeting, n)->data;
    gboolean left_early = FALSE;
    const Entry *root = NULL;
    for (guint i = 0; i < n; i++) {
        const Entry *entry = members[i].next++;
        HrCallLink link = {0, entry->begin, entry->end, entry->thread, entry->call};
        if (matcher->kinds[entry->site] == HR_CALL_STARTED)
            find_completion(matcher, last->begin, &link);
        link.since = last->begin;
        link.late = last->thread;
        link.kind = HR_WAIT_COLLECTIVE;
        all[i] =
            (HrMember){entry->begin, entry->end, entry->thread, entry->call, entry->root, link};
        left_early |= link.end < last->begin;
        root = entry->root ? entry : root;
    }
    if (left_early)
        hr_sort_by_time(all, n, sizeof *all);
    for (HrMember *member = all; left_early && member < all + n; member++) {
        const HrMember *late = &all[hr_time_find(all, sizeof *all, n, member->link.end) - 1];
        member->link.since = late->begin;
        member->link.late = late->thread;
    }
    HrCallKind kind = matcher->kinds[last->site];
    for (guint i = 0; i < n && root && (kind == HR_CALL_FROM_ONE || kind == HR_CALL_TO_ONE); i++)
        weigh_link(&all[i], kind, root);
    matcher->visit(all, n, last->begin, matcher->data);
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
    while (!g_cancellable_is_cancelled(matcher->cancellable)) {
        const Entry *last = members[0].next;
        gboolean agree = TRUE;
        for (guint i = 0; i < n; i++) {
            const Entry *entry = members[i].next;
            if (entry == members[i].end)
                return;
            agree &= sites[entry->site].name == sites[last->site].name;
            last = entry->begin > last->begin ? entry : last;
        }
        gboolean joined = matcher->kinds[last->site] == HR_CALL_ALL;
        unsure |= !agree;
        if ((!agree || (unsure && joined)) && drop_stale(matcher, members, n, last, agree))
            continue;
        if (agree) {
            meet(matcher, members, n, last);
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

/* The calls of each group, which is a program with a communicator or, failing that, with a call's
 * name. */
typedef struct {
    HrInterner keys;
    GPtrArray *entries; /* a GArray for each key */
} Groups;

static void add_entry(Groups *groups, guint32 program, guint32 communicator, const char *name,
                      Entry entry)
{
    const guint64 key[] = {(guint64)program << 32 | communicator, (guintptr)name};
    guint32 id = hr_intern(&groups->keys, key, G_N_ELEMENTS(key));
    if (id == groups->entries->len)
        g_ptr_array_add(groups->entries, g_array_new(FALSE, FALSE, sizeof(Entry)));
    g_array_append_val(groups->entries->pdata[id], entry);
}

static void add_thread(const Matcher *matcher, guint32 program, guint32 thread,
                       gboolean any_unnamed, Groups *groups)
{
    HrCollectives named = hr_collectives(matcher->activity, thread);
    HrSlices calls = hr_slices(matcher->activity, thread, HR_TRACK_CALLS);
    for (const HrCollective *collective; (collective = hr_collectives_next(&named));) {
        const HrSlice *call = hr_slices_at(&calls, collective->call);
        if (matcher->kinds[call->name] < HR_CALL_UNNAMED)
            add_entry(groups, program, collective->communicator, NULL,
                      (Entry){call->begin, call->end, thread, collective->call, call->name,
                              collective->root});
    }
    for (const HrSlice *call; any_unnamed && (call = hr_slices_next(&calls));)
        if (matcher->kinds[call->name] >= HR_CALL_UNNAMED)
            add_entry(
                groups, program, HR_NO_COMMUNICATOR, matcher->names->sites.at[call->name].name,
                (Entry){call->begin, call->end, thread, hr_slices_index(&calls) - 1, call->name});
}

guint64 hr_collectives_link(HrRun *run, GCancellable *cancellable, HrMeetingVisitor visit,
                            gpointer data)
{
    const HrInput *input = run->input;
    g_autoptr(GArray) meeting = g_array_new(FALSE, FALSE, sizeof(HrMember));
    Matcher matcher = {run->recording->names,
                       run->recording->activity,
                       hr_call_kinds(run),
                       visit,
                       data,
                       meeting,
                       cancellable};
    gboolean any_unnamed = FALSE;
    for (guint32 site = 0; site < matcher.names->sites.n; site++)
        any_unnamed |= matcher.kinds[site] >= HR_CALL_UNNAMED;

    Groups groups = {.entries = g_ptr_array_new()};
    for (guint thread = 0; thread < input->n_threads && !g_cancellable_is_cancelled(cancellable);
         thread++)
        add_thread(&matcher, input->threads[thread].program, thread, any_unnamed, &groups);
    for (guint32 id = 0; id < groups.entries->len; id++) {
        g_autoptr(GArray) entries = groups.entries->pdata[id];
        match_communicator(&matcher, input, (Entry *)(gpointer)entries->data, entries->len,
                           (guint32)*hr_interner_key(&groups.keys, id, 2) != HR_NO_COMMUNICATOR);
    }
    hr_interner_clear(&groups.keys);
    g_ptr_array_unref(groups.entries);
    return matcher.unmatched;
}
