/* A tree of short sorted arrays. With a node for each of a million blocks, a search would miss the
 * cache at nearly every step. */
#include "model/block-index.h"

#include "base/order.h"

#define LEAF_SIZE 128

typedef struct __attribute__((packed, aligned(4))) {
    guint64 last; /* address */
    guint32 block;
} Extent;

/* Never empty. */
typedef struct {
    guint32 n;
    guint64 addresses[LEAF_SIZE];
    Extent extents[LEAF_SIZE];
} Leaf;

struct HrBlockIndex {
    GTree *leaves; /* by the lowest address that each takes */
};

/* Highest first, so that a lower bound is the leaf at or below an address. */
static int compare_addresses(gconstpointer a, gconstpointer b, gpointer data)
{
    return HR_COMPARE((gsize)b, (gsize)a);
}

HrBlockIndex *hr_block_index_new(void)
{
    HrBlockIndex *index = g_new(HrBlockIndex, 1);
    index->leaves = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
    return index;
}

void hr_block_index_free(HrBlockIndex *index)
{
    g_tree_unref(index->leaves);
    g_free(index);
}

static GTreeNode *find_leaf(HrBlockIndex *index, guint64 address)
{
    return g_tree_lower_bound(index->leaves, GSIZE_TO_POINTER(address));
}

/* Counting reads all its cache lines at once, where halving would wait for each in turn. */
static guint32 count_up_to(const Leaf *leaf, guint64 address)
{
    guint32 count = 0;
    for (guint32 i = 0; i < leaf->n; i++)
        count += leaf->addresses[i] <= address;
    return count;
}

/* Moves the entries from one place on, and ends the leaf `to` with them. */
static void move_tail(Leaf *to, guint32 place, const Leaf *from, guint32 first)
{
    guint32 n = from->n - first;
    memmove(to->addresses + place, from->addresses + first, n * sizeof *to->addresses);
    memmove(to->extents + place, from->extents + first, n * sizeof *to->extents);
    to->n = place + n;
}

void hr_block_index_add(HrBlockIndex *index, guint64 address, guint64 size, guint32 block)
{
    GTreeNode *node = find_leaf(index, address);
    Leaf *leaf = node ? g_tree_node_value(node) : g_new0(Leaf, 1);
    if (!node)
        g_tree_insert(index->leaves, NULL, leaf);
    guint32 place = count_up_to(leaf, address);
    move_tail(leaf, place + 1, leaf, place);
    leaf->addresses[place] = address;
    leaf->extents[place] = (Extent){address + size - 1, block};
    if (leaf->n == LEAF_SIZE) {
        Leaf *upper = g_new(Leaf, 1);
        move_tail(upper, 0, leaf, LEAF_SIZE / 2);
        leaf->n = LEAF_SIZE / 2;
        g_tree_insert(index->leaves, GSIZE_TO_POINTER(upper->addresses[0]), upper);
    }
}

void hr_block_index_remove(HrBlockIndex *index, guint64 address)
{
    GTreeNode *node = find_leaf(index, address);
    Leaf *leaf = g_tree_node_value(node);
    guint32 after = count_up_to(leaf, address);
    move_tail(leaf, after - 1, leaf, after);
    if (leaf->n == 0)
        g_tree_remove(index->leaves, g_tree_node_key(node));
}

guint32 hr_block_index_find(HrBlockIndex *index, guint64 first, guint64 last)
{
    for (GTreeNode *node = find_leaf(index, last); node; node = g_tree_node_next(node)) {
        const Leaf *leaf = g_tree_node_value(node);
        guint32 count = count_up_to(leaf, last);
        if (count > 0)
            return leaf->extents[count - 1].last >= first ? leaf->extents[count - 1].block
                                                          : HR_NO_BLOCK;
    }
    return HR_NO_BLOCK;
}
