/* Groups pairs of accesses into cases of true and false sharing, and lists them. */
#include "analysis/objects/sharing.h"

#include "analysis/objects/pairs.h"
#include "base/order.h"

/* PerfMemPlus's: a case needs more than this many pairs. */
#define CHANCE_PAIRS 2
/* A load that takes longer did not find the line in its own core. */
#define SLOW_CYCLES 50
#define BETWEEN_CHECKS 1000000

/* A case while its pairs are counted. */
typedef struct {
    HrSharing sharing;
    guint64 lead;        /* of its typical line over all others: Boyer and Moore's vote */
    guint64 place_pairs; /* of its place */
} Case;

typedef struct {
    const HrScope *scope;
    HrInterner case_ids, store_ids; /* the second has a case and a place */
    HR_LIST(Case) cases;
    HR_LIST(guint64) stores; /* in pairs, by `store_ids` */
} Count;

static gboolean is_hitm(const HrAccesses *accesses, const HrAccess *access)
{
    return (hr_accesses_context(accesses, access->context)->flags & HR_ACCESS_HITM) != 0;
}

/* A load from somewhere in another socket may have come from a core there. */
static gboolean is_costly(const HrAccesses *accesses, const HrAccess *access)
{
    const HrContext *context = hr_accesses_context(accesses, access->context);
    if (accesses->has_snoops)
        return context->flags & HR_ACCESS_HITM || context->level == HR_LEVEL_REMOTE;
    return context->flags & HR_ACCESS_STORE_MISS || access->cycles > SLOW_CYCLES;
}

/* Untracked memory holds many variables, which only the function that stores tells apart. */
static const char *storing_function(const HrAccesses *accesses, const HrContext *a,
                                    const HrContext *b)
{
    if (hr_accesses_object(accesses, a->object)->kind != HR_OBJECT_UNKNOWN)
        return NULL;
    const char *first = hr_accesses_place(accesses, a->place)->function;
    const char *second = hr_accesses_place(accesses, b->place)->function;
    return b->flags & HR_ACCESS_STORE &&
                   (!(a->flags & HR_ACCESS_STORE) || g_strcmp0(second, first) < 0)
               ? second
               : first;
}

static guint32 find_case(Count *count, const HrAccess *low, const HrAccess *high)
{
    const HrAccesses *accesses = count->scope->accesses;
    const HrContext *a = hr_accesses_context(accesses, low->context);
    const HrContext *b = hr_accesses_context(accesses, high->context);
    guint32 first = a->object, second = b->object;
    gboolean same = low->address == high->address;
    gboolean between = first != second || low->block != high->block;

    const guint64 key[] = {(guint64)MIN(first, second) << 32 | MAX(first, second),
                           2 * between + same, (guintptr)storing_function(accesses, a, b)};
    guint32 id = hr_intern(&count->case_ids, key, G_N_ELEMENTS(key));
    if (G_UNLIKELY(id == count->cases.n))
        *hr_list_push(count->cases, 2) =
            (Case){{same,
                    between,
                    FALSE,
                    {hr_accesses_object(accesses, first), hr_accesses_object(accesses, second)}}};
    return id;
}

/* A case has the place whose stores are in most of its pairs. */
static void count_store(Count *count, guint32 id, const HrAccess *access)
{
    const HrContext *context = hr_accesses_context(count->scope->accesses, access->context);
    if (!(context->flags & HR_ACCESS_STORE))
        return;
    guint32 index = hr_intern_pair(&count->store_ids, id, context->place);
    if (G_UNLIKELY(index == count->stores.n))
        *hr_list_push(count->stores, 2) = 0;
    Case *found = &count->cases.at[id];
    if (++count->stores.at[index] > found->place_pairs) {
        found->place_pairs++;
        found->sharing.place = hr_accesses_place(count->scope->accesses, context->place);
    }
}

static void count_pair(Count *count, guint32 task, const HrAccess *a, const HrAccess *b)
{
    const HrAccesses *accesses = count->scope->accesses;
    guint32 id = a->address < b->address ? find_case(count, a, b) : find_case(count, b, a);
    count_store(count, id, a);
    count_store(count, id, b);

    Case *found = &count->cases.at[id];
    found->sharing.pairs++;
    found->sharing.confirmed |= is_hitm(accesses, a) || is_hitm(accesses, b);
    found->sharing.costly += is_costly(accesses, a) || is_costly(accesses, b);

    guint64 line = a->address / HR_CACHE_LINE * HR_CACHE_LINE;
    if (found->lead == 0) {
        found->sharing.task = task;
        found->sharing.line_address = line;
    }
    found->lead += found->sharing.task == task && found->sharing.line_address == line ? 1 : -1;
}

static gboolean count_process(Count *count, guint32 task, GError **error)
{
    const HrScope *scope = count->scope;
    const HrProcess *process = hr_accesses_process(scope->accesses, task);
    gboolean all = hr_selection_is_all(scope->query->selection);
    const GPtrArray *all_pairs = hr_access_pairs_get(scope->query, error);
    if (!all_pairs)
        return FALSE;
    const GArray *pairs = all_pairs->pdata[task];
    for (guint i = 0; i < pairs->len; i++) {
        if (i % BETWEEN_CHECKS == 0 && !hr_query_check(scope->query, error))
            return FALSE;
        const HrAccessPair *pair = &g_array_index(pairs, HrAccessPair, i);
        const HrAccess *a = &process->accesses.at[pair->earlier];
        const HrAccess *b = &process->accesses.at[pair->later];
        if (all || (hr_accesses_selects(scope, task, a) && hr_accesses_selects(scope, task, b)))
            count_pair(count, task, a, b);
    }
    return TRUE;
}

/* Without process ids, only a HITM shows that two threads meant the same memory. */
static gboolean is_reported(const HrAccesses *accesses, const HrSharing *sharing)
{
    if (sharing->confirmed)
        return sharing->pairs > CHANCE_PAIRS;
    return accesses->has_processes && sharing->costly > CHANCE_PAIRS;
}

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const HrSharing *)b)->pairs, ((const HrSharing *)a)->pairs);
}

static void count_clear(Count *count)
{
    hr_interner_clear(&count->case_ids);
    hr_interner_clear(&count->store_ids);
    hr_list_clear(count->cases);
    hr_list_clear(count->stores);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Count, count_clear)

static gpointer find_cases(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    const HrScope *scope = from;
    g_auto(Count) count = {scope};
    for (guint32 task = 0; task < scope->accesses->processes->len; task++)
        if (!count_process(&count, task, error))
            return NULL;

    GArray *found = g_array_new(FALSE, FALSE, sizeof(HrSharing));
    for (guint i = 0; i < count.cases.n; i++)
        if (is_reported(scope->accesses, &count.cases.at[i].sharing))
            g_array_append_val(found, count.cases.at[i].sharing);
    g_array_sort(found, compare_pairs);
    return found;
}

/* The findings, a table and a plot all ask for the whole run's, so the run keeps those. */
GArray *hr_sharing_find(const HrScope *scope, GError **error)
{
    static const HrCached whole = {find_cases, (GDestroyNotify)g_array_unref};
    const HrQuery *query = scope->query;
    if (!hr_query_check(query, error))
        return NULL;
    if (!hr_selection_is_all(query->selection))
        return find_cases(scope, 0, query->cancellable, error);
    GArray *found = hr_cache_get(query->run->cache, &whole, 0, scope, query->cancellable, error);
    return found ? g_array_ref(found) : NULL;
}

const char *hr_sharing_kind(const HrSharing *sharing)
{
    return sharing->same_address ? "true-sharing" : "false-sharing";
}

char *hr_sharing_subject(const HrSharing *sharing)
{
    if (sharing->objects[0] == sharing->objects[1])
        return g_strdup(sharing->objects[0]->name);
    return g_strdup_printf(_("%s and %s"), sharing->objects[0]->name, sharing->objects[1]->name);
}

const char *hr_sharing_title(const HrSharing *sharing)
{
    if (sharing->same_address)
        return sharing->confirmed ? _("Confirmed true sharing") : _("Suspected true sharing");
    return sharing->confirmed ? _("Confirmed false sharing") : _("Suspected false sharing");
}

static const HrColumn columns[] = {
    {"case", N_("Case"), NULL, HR_COLUMN_TEXT},
    {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"certainty", N_("Certainty"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"title", N_("What"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("In false sharing, threads use different bytes of one cache line; in true sharing, the "
        "same")},
    {"object", N_("Object"), NULL, HR_COLUMN_TEXT},
    {"other_object", N_("Shares with"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("The other object on the line, or the same one where two of its blocks meet")},
    {"function", N_("Function"), NULL, HR_COLUMN_TEXT},
    {"location", N_("Stored at"), NULL, HR_COLUMN_TEXT},
    {"pairs", N_("Pairs"), NULL, HR_COLUMN_INTEGER, 0, 0,
     N_("Sampled accesses that came within 5 ms of another thread’s, one of the two being a "
        "store")},
    {"costly_pairs", N_("Costly"), NULL, HR_COLUMN_INTEGER, 0, 0,
     N_("Pairs with a HITM or, where that is not recorded, a store miss or a slow load")},
};

static void add_row(HrTable *table, const HrSharing *sharing)
{
    g_autofree char *number = g_strdup_printf("%zu", table->n_rows + 1);
    gsize row =
        hr_table_append(table, HR_TEXT(number), HR_TEXT(hr_sharing_kind(sharing)),
                        HR_TEXT(sharing->confirmed ? "confirmed" : "suspected"),
                        HR_TEXT(hr_sharing_title(sharing)), HR_TEXT(sharing->objects[0]->name),
                        HR_TEXT(sharing->between ? sharing->objects[1]->name : NULL),
                        HR_TEXT(sharing->place->function), HR_TEXT(sharing->place->location),
                        HR_INTEGER(sharing->pairs), HR_INTEGER(sharing->costly));
    hr_table_locate(table, row, sharing->place);
}

HrTable *hr_sharing_table(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(GArray) found = scope ? hr_sharing_find(scope, error) : NULL;
    if (!found)
        return NULL;

    HrTable *table = hr_table_new(_("Shared cache lines"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < found->len; i++)
        if (!hr_query_omits_row(query, table))
            add_row(table, &g_array_index(found, HrSharing, i));
    if (!scope->accesses->has_snoops)
        hr_notices_add(table->notices, "no-snoops",
                       _("These samples do not say whether a line came from another core, so "
                         "sharing can only be suspected. perf c2c record can confirm it."));
    return table;
}
