/* Numbers a grouping's pieces in the source's order, so that ties do not depend on the order of the
 * file's records. Pieces that read alike are one group. */
#include "analysis/code/groups.h"

#include "base/order.h"

/* Each place's rank in the source, and each site's name's in the alphabet. They start at 1. */
typedef struct {
    guint32 *places, *calls;
    guint64 n_places, n_calls; /* more than any of them */
} Ranks;

static int compare_texts(const char *x, const char *y)
{
    return x == y ? 0 : g_strcmp0(x, y);
}

static int compare_places(gconstpointer a, gconstpointer b, gpointer data)
{
    HrPlace *const *places = (HrPlace *const *)((const HrNames *)data)->places->pdata;
    const HrPlace *x = places[*(const guint32 *)a], *y = places[*(const guint32 *)b];
    int order = compare_texts(x->file, y->file);
    order = order ? order : HR_COMPARE(x->line, y->line);
    return order ? order : compare_texts(x->function, y->function);
}

static int compare_calls(gconstpointer a, gconstpointer b, gpointer data)
{
    const HrSite *sites = ((const HrNames *)data)->sites.at;
    return compare_texts(sites[*(const guint32 *)a].name, sites[*(const guint32 *)b].name);
}

static guint32 *rank(const HrNames *names, guint n, GCompareDataFunc compare, guint64 *bound)
{
    g_autofree guint32 *order = g_new(guint32, n);
    guint32 *ranks = g_new(guint32, n), last = 0;
    for (guint i = 0; i < n; i++)
        order[i] = i;
    g_qsort_with_data(order, n, sizeof *order, compare, (gpointer)names);
    for (guint i = 0; i < n; i++)
        ranks[order[i]] = last += i == 0 || compare(&order[i - 1], &order[i], (gpointer)names) != 0;
    *bound = (guint64)last + 2;
    return ranks;
}

static gpointer ranks_new(gconstpointer from, guint number, GCancellable *cancellable,
                          GError **error)
{
    const HrNames *names = from;
    Ranks *ranks = g_new(Ranks, 1);
    ranks->places = rank(names, names->places->len, compare_places, &ranks->n_places);
    ranks->calls = rank(names, names->sites.n, compare_calls, &ranks->n_calls);
    return ranks;
}

static void ranks_free(gpointer data)
{
    Ranks *ranks = data;
    g_free(ranks->places);
    g_free(ranks->calls);
    g_free(ranks);
}

typedef struct {
    const HrNames *names;
    const Ranks *ranks;
    HrGrouping grouping;
} Order;

static guint64 key_of_name(const Order *order, guint32 id)
{
    const Ranks *ranks = order->ranks;
    if (order->grouping != HR_BY_COMPUTATION)
        return order->grouping <= HR_BY_SITE ? ranks->calls[id] : 0;
    const HrComputation *code = &order->names->computations.at[id];
    guint64 from = code->from == HR_NO_SITE ? ranks->n_calls - 1 : ranks->calls[code->from];
    return from * ranks->n_calls + (code->to == HR_NO_SITE ? 0 : ranks->calls[code->to]);
}

/* A computation whose start is unknown stands at its end. */
static guint64 key_of_place(const Order *order, guint32 id)
{
    const HrNames *names = order->names;
    const guint32 *places = order->ranks->places;
    if (order->grouping <= HR_BY_SITE)
        return order->grouping == HR_BY_SITE ? places[names->sites.at[id].place->number] : 0;
    if (order->grouping != HR_BY_COMPUTATION)
        return places[names->regions.at[id].place->number];
    const HrComputation *code = &names->computations.at[id];
    guint64 start = places[code->start->number], end = places[code->end->number];
    return hr_place_is_known(code->start) ? start * order->ranks->n_places + end
                                          : end * order->ranks->n_places;
}

typedef struct __attribute__((packed, aligned(4))) {
    guint64 key;
    guint32 id;
} Piece;

static gpointer list_new(gconstpointer from, guint grouping, GCancellable *cancellable,
                         GError **error)
{
    static const HrCached ranks = {ranks_new, ranks_free};
    const HrRun *run = from;
    const HrNames *names = run->recording->names;
    guint n = hr_grouping_ids(names, grouping);
    Order order = {names, n > 0 ? hr_cache_get(run->cache, &ranks, 0, names, NULL, NULL) : NULL,
                   grouping};

    g_autofree Piece *pieces = g_new(Piece, n);
    for (guint id = 0; id < n; id++)
        pieces[id] = (Piece){key_of_name(&order, id), id};
    hr_sort_by_time(pieces, n, sizeof *pieces);
    for (guint i = 0; i < n; i++)
        pieces[i].key = key_of_place(&order, pieces[i].id);
    hr_sort_by_time(pieces, n, sizeof *pieces);

    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(HrGroupNode));
    guint32 *of_id = g_new(guint32, n);
    HrGroupNode node = {HR_NO_GROUP, grouping == HR_BY_CALL ? HR_ROLE_CALL : HR_ROLE_PIECE};
    for (guint i = 0; i < n; i++) {
        if (i == 0 || pieces[i].key != pieces[i - 1].key ||
            key_of_name(&order, pieces[i].id) != key_of_name(&order, node.of)) {
            node.of = pieces[i].id;
            g_array_append_val(nodes, node);
        }
        of_id[pieces[i].id] = nodes->len - 1;
    }
    return hr_groups_new(names, grouping, of_id, nodes);
}

const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping)
{
    static const HrCached list = {list_new, hr_groups_free};
    return hr_cache_get(run->cache, &list, grouping, run, NULL, NULL);
}
