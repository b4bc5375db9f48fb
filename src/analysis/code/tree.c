/* Arranges the groups of a grouping under their functions, and those over their callers. */
#include "analysis/code/groups.h"

/* Recursion would otherwise give every depth its own long branch. */
#define MOST_CALLERS 8

typedef struct {
    HrNames *names;
    GArray *nodes; /* HrGroup */
    GHashTable *tops;
    HrInterner child_ids;
    GArray *children; /* guint32, by `child_ids` */
} Tree;

typedef struct {
    guint n;
    const HrPlace *places[MOST_CALLERS]; /* the innermost first */
} Callers;

static guint32 add_node(Tree *tree, guint32 parent, HrGroup node)
{
    node.name = g_strdup(node.name);
    node.function = g_strdup(node.function);
    node.location = g_strdup(node.location);
    node.parent = parent;
    g_array_append_val(tree->nodes, node);
    return tree->nodes->len - 1;
}

static guint32 find_top(Tree *tree, char *name, char *function)
{
    gpointer number;
    if (!g_hash_table_lookup_extended(tree->tops, name, NULL, &number)) {
        number = GUINT_TO_POINTER(add_node(tree, HR_NO_GROUP, (HrGroup){name, function}));
        g_hash_table_insert(tree->tops, name, number);
    }
    return GPOINTER_TO_UINT(number);
}

/* `identity` tells it from the parent's other children. */
static guint32 find_child(Tree *tree, guint32 parent, guint64 identity, HrGroup node)
{
    const guint64 key[] = {parent, identity};
    guint32 id = hr_intern(&tree->child_ids, key, G_N_ELEMENTS(key));
    if (id == tree->children->len) {
        guint32 number = add_node(tree, parent, node);
        g_array_append_val(tree->children, number);
    }
    return g_array_index(tree->children, guint32, id);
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

static guint32 add_branch(Tree *tree, HrGrouping grouping, HrShape shape, guint id, HrGroup piece,
                          guint32 piece_number)
{
    /* A call is its own function, and the places that make it are its pieces. */
    gboolean is_call = grouping == HR_BY_CALL;
    if (!is_call && !piece.function)
        return find_child(tree, HR_NO_GROUP, piece_number, piece);
    guint32 node =
        is_call ? find_top(tree, piece.name, NULL) : find_top(tree, piece.function, piece.function);

    Callers callers = callers_of(tree->names, grouping, id);
    for (guint i = 0; i < MIN(callers.n, shape == HR_SHAPE_CALLERS ? MOST_CALLERS : is_call); i++) {
        const HrPlace *place = callers.places[i];
        char *name = place->function ? (char *)place->function : _("Unknown code");
        node = find_child(tree, node, (guint64)1 << 32 | place->number,
                          (HrGroup){name, (char *)place->function, (char *)place->location, place});
    }
    piece.unlisted = is_call || shape == HR_SHAPE_CALLERS;
    return find_child(tree, node, piece_number, piece);
}

static gpointer tree_new(gconstpointer from, guint number, GCancellable *cancellable,
                         GError **error)
{
    HrRun *run = (HrRun *)from;
    HrGrouping grouping = number % HR_N_GROUPINGS;
    const HrGroups *pieces = hr_groups_get(run, grouping == HR_BY_CALL ? HR_BY_SITE : grouping);
    g_autoptr(GHashTable) tops = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(guint32));
    Tree tree = {run->recording->names, g_array_new(FALSE, FALSE, sizeof(HrGroup)), tops,
                 .children = children};

    HrGroups *groups = g_new(HrGroups, 1);
    groups->n_ids = pieces->n_ids;
    groups->of_id = g_new(guint32, pieces->n_ids);
    for (guint id = 0; id < pieces->n_ids; id++)
        groups->of_id[id] = add_branch(&tree, grouping, number / HR_N_GROUPINGS, id,
                                       pieces->groups[pieces->of_id[id]], pieces->of_id[id]);
    groups->n_groups = tree.nodes->len;
    groups->groups = (HrGroup *)(gpointer)g_array_free(tree.nodes, FALSE);
    hr_interner_clear(&tree.child_ids);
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
            node = groups->groups[node].parent;
        marks[id] = node == group;
    }
    return marks;
}
