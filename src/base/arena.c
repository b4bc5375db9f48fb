/* Hands out memory from slabs that are mapped as they are needed. */
#include "base/arena.h"

#include "base/resources.h"

#include <sys/mman.h>

#define ALIGNMENT 64
#define FIRST_SLAB ((gsize)1 << 20)
#define LEAST_TRIMMED ((gsize)64 << 10) /* a multiple of every size of page */
#define HUGE_PAGE ((gsize)2 << 20)
#define LARGEST_SLAB ((gsize)64 << 20)

typedef struct {
    char *start;
    gsize size;
} Slab;

struct HrArena {
    GMutex lock;
    GArray *slabs;
    char *next;
    gsize left, total;
};

HrArena *hr_arena_new(void)
{
    HrArena *arena = g_new0(HrArena, 1);
    g_mutex_init(&arena->lock);
    arena->slabs = g_array_new(FALSE, FALSE, sizeof(Slab));
    return arena;
}

void hr_arena_free(HrArena *arena)
{
    for (guint i = 0; i < arena->slabs->len; i++) {
        const Slab *slab = &g_array_index(arena->slabs, Slab, i);
        munmap(slab->start, slab->size);
    }
    g_array_unref(arena->slabs);
    g_mutex_clear(&arena->lock);
    g_free(arena);
}

/* Slabs grow with the arena, so a small trace never touches a huge page. They grow fast, to save
 * system calls, unless a memory limit counts their unused part. */
static void add_slab(HrArena *arena, gsize needed)
{
    gsize ahead = hr_memory_limit() ? arena->total / 4 : arena->total * 4;
    gsize size = MAX(needed, CLAMP(ahead, FIRST_SLAB, LARGEST_SLAB));
    if (size > FIRST_SLAB)
        size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;

    Slab slab = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                 size};
    if (slab.start == MAP_FAILED)
        hr_out_of_memory();
    if (size > FIRST_SLAB)
        madvise(slab.start, size, MADV_HUGEPAGE);

    g_array_append_val(arena->slabs, slab);
    arena->next = slab.start;
    arena->left = size;
    arena->total += size;
}

gpointer hr_arena_alloc(HrArena *arena, gsize size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    g_mutex_lock(&arena->lock);
    if (size > arena->left)
        add_slab(arena, size);
    char *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    g_mutex_unlock(&arena->lock);
    return memory;
}

void hr_arena_trim(gpointer memory, gsize used, gsize size)
{
    gsize first = used + -((guintptr)memory + used) % LEAST_TRIMMED;
    if (first + LEAST_TRIMMED <= size)
        madvise((char *)memory + first, (size - first) / LEAST_TRIMMED * LEAST_TRIMMED,
                MADV_DONTNEED);
}
