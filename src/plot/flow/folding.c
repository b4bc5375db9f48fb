/* Folds loops and minor stretches of a graph until its picture is small enough to read. */
#include "plot/flow/folding.h"

#include "base/interner.h"
#include "base/order.h"

/* Shares of the time: what a stretch may hide, and the loops that "auto" tries to unfold. */
#define MINOR_SHARE 0.02
#define AUTO_SHARE 0.05
#define AUTO_BOXES 20

#define SEVERAL (HR_FLOW_NONE - 1)

/* A call in an unfolded loop, or a folded loop. It is known by its first node. */
typedef struct {
    guint32 loop; /* 0 for a call */
    guint32 parent;
    guint32 before, after; /* its only neighbour, HR_FLOW_NONE or SEVERAL */
    double exit_share;
    gboolean repeats; /* an edge from it starts another iteration */
    guint32 box;
} Item;

typedef struct {
    HrFolding *folding;
    guint32 *item_of; /* by node */
    Item *items;      /* by node, where that is an item's first */
} Pass;

static void find_items(const Pass *pass)
{
    const HrNest *nest = pass->folding->group->nest;
    g_autofree guint32 *folded = g_new0(guint32, nest->loops->len);
    g_autofree guint32 *first = g_new0(guint32, nest->loops->len);
    for (guint32 loop = 1; loop < nest->loops->len; loop++) {
        guint32 outer = folded[hr_nest_loop(nest, loop)->parent];
        folded[loop] = outer ? outer : pass->folding->open[loop] ? 0 : loop;
    }
    for (guint32 node = 0; node < nest->graph->nodes->len; node++) {
        guint32 loop = folded[nest->node_loop[node]];
        if (loop && !first[loop])
            first[loop] = node;
        pass->item_of[node] = loop ? first[loop] : node;
        pass->items[node] =
            (Item){loop, loop ? hr_nest_loop(nest, loop)->parent : nest->node_loop[node],
                   HR_FLOW_NONE, HR_FLOW_NONE, .box = HR_FLOW_NONE};
    }
}

static void meet(guint32 *neighbour, guint32 item)
{
    *neighbour = *neighbour == HR_FLOW_NONE || *neighbour == item ? item : SEVERAL;
}

static void find_neighbours(const Pass *pass)
{
    const HrFlowGroup *group = pass->folding->group;
    for (guint32 id = 0; id < group->graph->edges->len; id++) {
        if (!pass->folding->open[group->nest->edge_loop[id]])
            continue;
        const HrFlowEdge *edge = hr_flow_edge(group->graph, id);
        guint32 from = pass->item_of[edge->from], to = pass->item_of[edge->to];
        meet(&pass->items[from].after, to);
        meet(&pass->items[to].before, from);
        pass->items[from].exit_share += group->edge_share[id];
        pass->items[from].repeats |= group->nest->repeats[id];
    }
}

static gboolean is_minor(const Pass *pass, guint32 item)
{
    const HrFlowGroup *group = pass->folding->group;
    guint32 loop = pass->items[item].loop;
    return item != HR_FLOW_START &&
           (loop ? group->loop_share[loop] : group->node_share[item]) < MINOR_SHARE;
}

/* Whether the item and the one after it belong to one stretch. */
static gboolean runs_on(const Pass *pass, guint32 id)
{
    const Item *item = id < SEVERAL ? &pass->items[id] : NULL;
    return item && item->after < SEVERAL && pass->items[item->after].before == id &&
           pass->items[item->after].parent == item->parent && !item->repeats &&
           item->exit_share < MINOR_SHARE && is_minor(pass, id) && is_minor(pass, item->after);
}

static void add_stretch(const Pass *pass, guint32 first)
{
    GArray *boxes = pass->folding->boxes;
    gboolean several = runs_on(pass, first), folded = several && !pass->folding->spread[first];
    for (guint32 id = first;; id = pass->items[id].after) {
        Item *item = &pass->items[id];
        HrBoxKind kind = folded                ? HR_BOX_STRETCH
                         : item->loop          ? HR_BOX_LOOP
                         : id == HR_FLOW_START ? HR_BOX_START
                                               : HR_BOX_CALL;
        HrBox box = {kind, id, item->loop, item->parent, .starts_stretch = several && id == first};
        if (id == first || !folded)
            g_array_append_val(boxes, box);
        item->box = boxes->len - 1;
        if (!runs_on(pass, id))
            return;
    }
}

static void add_links(HrFolding *folding)
{
    const HrFlowGroup *group = folding->group;
    g_auto(HrInterner) known = {0};
    for (guint32 id = 0; id < group->graph->edges->len; id++) {
        const HrFlowEdge *edge = hr_flow_edge(group->graph, id);
        HrLink link = {folding->node_box[edge->from], folding->node_box[edge->to], id};
        folding->edge_link[id] = HR_FLOW_NONE;
        if (!folding->open[group->nest->edge_loop[id]] ||
            (link.from == link.to && !group->nest->repeats[id]))
            continue;

        folding->edge_link[id] = hr_intern_pair(&known, link.from, link.to);
        if (folding->edge_link[id] == folding->links->len)
            g_array_append_val(folding->links, link);
        HrLink *joined = hr_folding_link(folding, folding->edge_link[id]);
        joined->share += group->edge_share[id];
        if (group->edge_share[id] > group->edge_share[joined->edge])
            joined->edge = id;
    }
}

static void fold(HrFolding *folding)
{
    guint n_nodes = folding->group->graph->nodes->len;
    g_autofree guint32 *item_of = g_new0(guint32, n_nodes);
    g_autofree Item *items = g_new0(Item, n_nodes);
    Pass pass = {folding, item_of, items};
    find_items(&pass);
    find_neighbours(&pass);

    g_array_set_size(folding->boxes, 0);
    g_array_set_size(folding->links, 0);
    for (guint32 node = 0; node < n_nodes; node++) {
        if (item_of[node] == node && !runs_on(&pass, items[node].before))
            add_stretch(&pass, node);
    }
    for (guint32 node = 0; node < n_nodes; node++) {
        folding->node_box[node] = items[item_of[node]].box;
        hr_folding_box(folding, folding->node_box[node])->n_nodes++;
    }
    add_links(folding);
}

static int compare_shares(gconstpointer a, gconstpointer b, gpointer shares)
{
    return HR_COMPARE(((double *)shares)[*(const guint32 *)b],
                      ((double *)shares)[*(const guint32 *)a]);
}

static void unfold_longest(HrFolding *folding)
{
    const HrFlowGroup *group = folding->group;
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 loop = 1; loop < group->nest->loops->len; loop++) {
        if (group->loop_share[loop] >= AUTO_SHARE)
            g_array_append_val(loops, loop);
    }
    g_array_sort_with_data(loops, compare_shares, group->loop_share);

    for (guint i = 0; i < loops->len; i++) {
        guint32 loop = g_array_index(loops, guint32, i);
        if (!folding->open[hr_nest_loop(group->nest, loop)->parent])
            continue;
        folding->open[loop] = TRUE;
        fold(folding);
        /* The main loop is worth a larger picture. */
        folding->open[loop] = folding->boxes->len <= (i == 0 ? 2 * AUTO_BOXES : AUTO_BOXES);
    }
}

gpointer hr_unfold_parse(const char *text, GError **error)
{
    if (g_regex_match_simple("^(auto|none|loops|all|([, ]|s[0-9]++|[0-9.]++)*+)$", text, 0, 0))
        return g_strsplit_set(text, ", ", -1);
    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” does not say what to unfold. Give auto, none, loops, all, or loops by number, "
              "as in 2,2.1."),
            text);
    return NULL;
}

static void unfold_one(HrFolding *folding, const char *word)
{
    const HrNest *nest = folding->group->nest;
    guint n_nodes = nest->graph->nodes->len;
    guint64 node = 0;
    if (g_str_equal(word, "auto")) {
        unfold_longest(folding);
    } else if (g_str_equal(word, "all") || g_str_equal(word, "loops")) {
        memset(folding->open, TRUE, nest->loops->len);
        memset(folding->spread, g_str_equal(word, "all"), n_nodes);
    } else if (*word == 's' &&
               g_ascii_string_to_unsigned(word + 1, 10, 0, n_nodes - 1, &node, NULL)) {
        folding->spread[node] = TRUE;
    } else {
        guint32 loop = hr_nest_find(nest, word);
        for (; loop != HR_FLOW_NONE && loop > 0; loop = hr_nest_loop(nest, loop)->parent)
            folding->open[loop] = TRUE;
    }
}

HrFolding *hr_folding_new(const HrFlowGroup *group, const char *const *unfold)
{
    guint n_loops = group->nest->loops->len, n_nodes = group->graph->nodes->len;
    HrFolding *folding = g_new(HrFolding, 1);
    *folding = (HrFolding){group,
                           g_new0(guint8, n_loops),
                           g_new0(guint8, n_nodes),
                           g_array_new(FALSE, FALSE, sizeof(HrBox)),
                           g_array_new(FALSE, FALSE, sizeof(HrLink)),
                           g_new(guint32, n_nodes),
                           g_new(guint32, group->graph->edges->len)};
    folding->open[0] = TRUE;

    for (; *unfold; unfold++)
        unfold_one(folding, *unfold);
    fold(folding);
    return folding;
}

void hr_folding_free(HrFolding *folding)
{
    g_free(folding->open);
    g_free(folding->spread);
    g_array_unref(folding->boxes);
    g_array_unref(folding->links);
    g_free(folding->node_box);
    g_free(folding->edge_link);
    g_free(folding);
}

static char *toggle(const HrFolding *folding, guint32 toggled_loop, guint32 toggled_node)
{
    const HrNest *nest = folding->group->nest;
    GString *list = g_string_new(NULL);
    for (guint32 loop = 1; loop < nest->loops->len; loop++) {
        gboolean toggled = toggled_loop && hr_nest_holds(nest, toggled_loop, loop);
        if (toggled ? loop == toggled_loop && !folding->open[loop] : folding->open[loop])
            g_string_append_printf(list, "%s,", hr_nest_loop(nest, loop)->number);
    }
    for (guint i = 0; i < folding->boxes->len; i++) {
        const HrBox *box = hr_folding_box(folding, i);
        if (box->starts_stretch && folding->spread[box->node] != (box->node == toggled_node))
            g_string_append_printf(list, "s%u,", box->node);
    }
    return g_string_free(
        list->len ? g_string_truncate(list, list->len - 1) : g_string_append(list, "none"), FALSE);
}

char *hr_folding_toggle_loop(const HrFolding *folding, guint32 loop)
{
    return toggle(folding, loop, HR_FLOW_NONE);
}

char *hr_folding_toggle_stretch(const HrFolding *folding, guint32 node)
{
    return toggle(folding, 0, node);
}
