/* Arranges the groups of a grouping under their functions, and those over their callers. */
#include "analysis/code/groups.h"

/* Recursion would otherwise give every depth its own long branch. */
#define MOST_CALLERS 8

typedef struct {
    const HrGroups *pieces;
    HrGrouping grouping;
    HrShape shape;
    GArray *nodes;       /* HrGroupNode */
    HrInterner node_ids; /* a node's parent, and what tells it from that one's other children */
    HrInterner functions;
} Tree;

typedef struct {
    guint n;
    const HrPlace *places[MOST_CALLERS]; /* the innermost first */
} Callers;

static guint32 find_node(Tree *tree, guint32 identity, HrGroupNode node)
{
    guint32 number = hr_intern_pair(&tree->node_ids, node.parent,
                                    2 * identity + (node.role <= HR_ROLE_UNLISTED));
    if (number == tree->nodes->len)
        g_array_append_val(tree->nodes, node);
    return number;
}

static Callers frames_from(const HrSite *site, guint first)
{
    Callers callers = {0};
    for (guint i = first; i < site->n_frames; i++)
        callers.places[callers.n++] = site->frames[i];
    return callers;
}

/* Code that passes from one function to another has no callers that are known to be its own. */
static Callers computation_callers(const HrNames *names, const HrComputation *computation)
{
    if (computation->from == HR_NO_SITE ||
        computation->start->function != computation->end->function)
        return (Callers){0};
    const HrSite *site = &names->sites.at[computation->from];
    guint own = 0;
    while (own < site->n_frames && site->frames[own] != computation->start)
        own++;
    return frames_from(site, own + 1);
}

static Callers callers_of(const HrNames *names, HrGrouping grouping, guint id)
{
    if (grouping <= HR_BY_SITE)
        return frames_from(&names->sites.at[id], grouping == HR_BY_SITE);
    if (grouping == HR_BY_COMPUTATION)
        return computation_callers(names, &names->computations.at[id]);

    Callers callers = {0};
    while (callers.n < MOST_CALLERS && (id = names->regions.at[id].parent) != HR_NO_REGION)
        callers.places[callers.n++] = names->regions.at[id].place;
    return callers;
}

static guint32 add_branch(Tree *tree, guint id)
{
    /* A call is its own function, and the places that make it are its pieces. */
    gboolean is_call = tree->grouping == HR_BY_CALL, with_callers = tree->shape == HR_SHAPE_CALLERS;
    guint32 piece = tree->pieces->of_id[id];
    HrGroup outline = hr_groups_outline(tree->pieces, piece);
    guint32 function = hr_group_function(is_call ? &(HrGroup){.function = outline.name} : &outline,
                                         &tree->functions);
    if (function == HR_NO_GROUP)
        return find_node(tree, piece, (HrGroupNode){HR_NO_GROUP, HR_ROLE_PIECE, id});
    guint32 node = find_node(
        tree, function, (HrGroupNode){HR_NO_GROUP, is_call ? HR_ROLE_CALL : HR_ROLE_FUNCTION, id});

    Callers callers = callers_of(tree->pieces->names, tree->grouping, id);
    for (guint i = 0; i < MIN(callers.n, with_callers ? MOST_CALLERS : is_call); i++) {
        guint32 place = callers.places[i]->number;
        node = find_node(tree, place, (HrGroupNode){node, HR_ROLE_CALLER, place});
    }
    return find_node(
        tree, piece,
        (HrGroupNode){node, is_call || with_callers ? HR_ROLE_UNLISTED : HR_ROLE_PIECE, id});
}

static gpointer tree_new(gconstpointer from, guint number, GCancellable *cancellable,
                         GError **error)
{
    HrGrouping grouping = number % HR_N_GROUPINGS;
    Tree tree = {hr_groups_get((HrRun *)from, grouping == HR_BY_CALL ? HR_BY_SITE : grouping),
                 grouping, number / HR_N_GROUPINGS, g_array_new(FALSE, FALSE, sizeof(HrGroupNode))};
    guint32 *of_id = g_new(guint32, tree.pieces->n_ids);
    for (guint id = 0; id < tree.pieces->n_ids; id++)
        of_id[id] = add_branch(&tree, id);
    hr_interner_clear(&tree.node_ids);
    hr_interner_clear(&tree.functions);
    HrGroups *groups = hr_groups_new(tree.pieces->names, grouping, of_id, tree.nodes);
    groups->shape = tree.shape;
    return groups;
}

const HrGroups *hr_groups_shaped(HrRun *run, HrGrouping grouping, HrShape shape)
{
    static const HrCached trees = {tree_new, hr_groups_free};
    return shape == HR_SHAPE_LIST
               ? hr_groups_get(run, grouping)
               : hr_cache_get(run->cache, &trees, shape * HR_N_GROUPINGS + grouping, run, NULL,
                              NULL);
}

guint32 *hr_groups_mark(const HrGroups *groups, guint32 group)
{
    guint32 *marks = g_new(guint32, groups->n_ids);
    for (guint id = 0; id < groups->n_ids; id++) {
        guint32 node = groups->of_id[id];
        while (node != group && node != HR_NO_GROUP)
            node = groups->nodes[node].parent;
        marks[id] = node == group;
    }
    return marks;
}
