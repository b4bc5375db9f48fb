/* Keeps each process's live blocks in address order, and each object's peak size. */
#include "model/heap.h"

#include "model/block-index.h"

#define RECENT 16
#define RECENT_SHIFT 20

typedef struct {
    HrBlockIndex *live;     /* or NULL */
    guint64 low, high;      /* all blocks so far lie between these */
    guint32 recent[RECENT]; /* by address, the blocks last found */
} Heap;

/* How much one process holds of one object. */
typedef struct {
    guint64 now, peak;
} Holding;

struct HrHeaps {
    HrAccesses *accesses;
    Heap *heaps;
    HrInterner holding_ids; /* process << 32 | object */
    GArray *holdings;
};

HrHeaps *hr_heaps_new(HrAccesses *accesses)
{
    HrHeaps *heaps = g_new(HrHeaps, 1);
    *heaps = (HrHeaps){.accesses = accesses,
                       .heaps = g_new0(Heap, accesses->processes->len),
                       .holdings = g_array_new(FALSE, TRUE, sizeof(Holding))};
    return heaps;
}

void hr_heaps_free(HrHeaps *heaps)
{
    for (guint i = 0; i < heaps->accesses->processes->len; i++)
        g_clear_pointer(&heaps->heaps[i].live, hr_block_index_free);
    g_free(heaps->heaps);
    hr_interner_clear(&heaps->holding_ids);
    g_array_unref(heaps->holdings);
    g_free(heaps);
}

static guint32 block_within(const Heap *heap, guint64 first, guint64 last)
{
    return heap->live ? hr_block_index_find(heap->live, first, last) : HR_NO_BLOCK;
}

static Holding *holding(HrHeaps *heaps, guint process, guint32 object)
{
    guint32 id = hr_intern_pair(&heaps->holding_ids, process, object);
    g_array_set_size(heaps->holdings, heaps->holding_ids.n);
    return &g_array_index(heaps->holdings, Holding, id);
}

void hr_heaps_release(HrHeaps *heaps, guint process, guint64 address, guint64 time)
{
    Heap *heap = &heaps->heaps[process];
    guint32 index = block_within(heap, address, address);
    HrBlock *block = hr_accesses_block(heaps->accesses, index);
    if (index == HR_NO_BLOCK || block->address != address)
        return;
    block->died = time;
    holding(heaps, process, block->object)->now -= block->size;
    hr_block_index_remove(heap->live, address);
}

void hr_heaps_allocate(HrHeaps *heaps, guint process, HrBlock block)
{
    Heap *heap = &heaps->heaps[process];
    block.size = MIN(block.size, G_MAXUINT64 - block.address);
    if (block.size == 0)
        return;
    for (guint32 old; (old = block_within(heap, block.address, block.address + block.size - 1));)
        hr_heaps_release(heaps, process, hr_accesses_block(heaps->accesses, old)->address,
                         block.born);

    if (!heap->live)
        *heap = (Heap){hr_block_index_new(), block.address};
    heap->low = MIN(heap->low, block.address);
    heap->high = MAX(heap->high, block.address + block.size);
    hr_block_index_add(heap->live, block.address, block.size, heaps->accesses->blocks->len);
    g_array_append_val(heaps->accesses->blocks, block);

    Holding *held = holding(heaps, process, block.object);
    held->now += block.size;
    held->peak = MAX(held->peak, held->now);
    hr_accesses_object(heaps->accesses, block.object)->n_blocks++;
}

static gboolean holds(const HrHeaps *heaps, guint32 index, guint64 address)
{
    const HrBlock *block = hr_accesses_block(heaps->accesses, index);
    return address - block->address < block->size && block->died == HR_TIME_END;
}

guint32 hr_heaps_find(HrHeaps *heaps, guint process, guint64 address)
{
    Heap *heap = &heaps->heaps[process];
    if (address < heap->low || address >= heap->high)
        return HR_NO_BLOCK;

    guint32 *recent = &heap->recent[(address >> RECENT_SHIFT) % RECENT];
    if (holds(heaps, *recent, address))
        return *recent;
    guint32 index = block_within(heap, address, address);
    if (index != HR_NO_BLOCK)
        __builtin_prefetch(hr_accesses_block(heaps->accesses, *recent = index));
    return index;
}

void hr_heaps_measure(const HrHeaps *heaps, const HrInput *input)
{
    g_auto(HrInterner) ids = {0}; /* node << 32 | object */
    g_autofree guint64 *sums = g_new0(guint64, heaps->holdings->len);
    for (guint i = 0; i < heaps->holdings->len; i++) {
        guint64 key = *hr_interner_key(&heaps->holding_ids, i, 1);
        guint64 peak = g_array_index(heaps->holdings, Holding, i).peak;
        guint64 node = input->ranks[key >> 32].node;
        guint64 *sum = &sums[hr_intern_pair(&ids, node, (guint32)key)];
        *sum += peak;

        HrObject *object = hr_accesses_object(heaps->accesses, (guint32)key);
        object->bytes = MAX(object->bytes, peak);
        object->node_bytes = MAX(object->node_bytes, *sum);
    }
}
