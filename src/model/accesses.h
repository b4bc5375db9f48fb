/* Sampled memory accesses and the objects they fell on. Nothing changes
 * once the recording is open. */
#pragma once

#include "model/names.h"

#define HR_MAX_PROCESS_THREADS 65536
#define HR_MAX_ACCESS_CYCLES G_MAXUINT16 /* longer latencies count as this */

/* What served a load. */
typedef enum {
    HR_LEVEL_L1,
    HR_LEVEL_FILL_BUFFER,
    HR_LEVEL_L2,
    HR_LEVEL_L3,
    HR_LEVEL_REMOTE_CACHE,
    HR_LEVEL_LOCAL_DRAM,
    HR_LEVEL_REMOTE_DRAM,
    HR_LEVEL_REMOTE, /* another socket, not known to be its cache or its DRAM */
    HR_LEVEL_UNCLASSIFIED,
    HR_N_LEVELS,
} HrLevel;

/* A sample is a load, a store or, like a page fault, neither. */
typedef enum {
    HR_ACCESS_LOAD = 1 << 0,
    HR_ACCESS_STORE = 1 << 1,
    HR_ACCESS_TIMED = 1 << 2,      /* a load with a latency */
    HR_ACCESS_STORE_MISS = 1 << 3, /* a store that missed the L1 */
    HR_ACCESS_LLC_MISS = 1 << 4,
    HR_ACCESS_TLB_MISS = 1 << 5,
    HR_ACCESS_HITM = 1 << 6, /* the line came from another core: modified, or on Arm in any state */
    HR_ACCESS_LOCKED = 1 << 7,
} HrAccessFlags;

typedef enum {
    HR_OBJECT_UNKNOWN, /* a stack, a small allocation, or a whole mapping */
    HR_OBJECT_HEAP,
    HR_OBJECT_STATIC,
} HrObjectKind;

/* A symbol, or all blocks allocated along one call path. */
typedef struct {
    const char *name; /* unique */
    HrObjectKind kind;
    const HrPlace *allocation; /* the innermost frame, or NULL */
    guint64 bytes;             /* the most that one process held at once; 0 if unknown */
    guint64 node_bytes;        /* those peaks added over the node where they are largest */
    guint64 n_blocks;
} HrObject;

/* All that many samples have in common, so that summing them is counting. */
typedef struct {
    guint32 object, place;
    HrLevel level;
    HrAccessFlags flags;
} HrContext;

typedef struct {
    guint64 address, size;
    guint64 born, died; /* HR_TIME_END while it lives */
    guint32 object;
} HrBlock;

/* Block 0 stands for no block, and never dies. */
#define HR_NO_BLOCK 0

typedef struct __attribute__((packed, aligned(4))) {
    guint64 time, address;
    guint32 context, block;
    guint16 cycles;
    guint16 thread; /* within its process */
} HrAccess;

typedef struct {
    HR_LIST(HrAccess) accesses; /* in time order */
} HrProcess;

typedef struct {
    GArray *processes; /* HrProcess, as in HrInput.ranks */
    GArray *objects;   /* HrObject; the first is everything unknown */
    GArray *blocks;    /* HrBlock */
    GArray *contexts;  /* HrContext */
    HrNames *names;    /* the recording's */

    /* If unclassified loads may be from another socket: why, and how to find out. Else NULL. */
    const char *remote_doubt, *remote_advice;
    gboolean has_snoops;    /* HR_ACCESS_HITM is recorded */
    gboolean has_processes; /* otherwise all threads are lumped into one */
    gboolean overflowed;    /* a process has more threads or samples than fit */

    GHashTable *object_ids;
    HrInterner context_ids;
} HrAccesses;

HrAccesses *hr_accesses_new(HrNames *names, guint n_processes);
/* Frees what finds contexts. None may be added afterwards. */
void hr_accesses_close(HrAccesses *accesses);
void hr_accesses_free(HrAccesses *accesses);

/* Each returns the number of an entry, which it adds if there is none. They copy the text. */
guint32 hr_accesses_add_object(HrAccesses *accesses, const char *name, HrObjectKind kind);
guint32 hr_accesses_add_context(HrAccesses *accesses, HrContext context);

/* Room for one more access, valid until the next; NULL if the process cannot take it. */
HrAccess *hr_accesses_append(HrAccesses *accesses, guint process, guint thread);

/* Adds to `*flags`, which say whether it is a load or a store, what a recorder's level, hit or miss
 * and latency mean. Loads from DRAM may be marked as misses; a miss in a cache says only what did
 * not serve the load. */
static inline void hr_access_classify(HrLevel named, gboolean miss, guint64 cycles, HrLevel *level,
                                      HrAccessFlags *flags)
{
    *level = miss && named <= HR_LEVEL_L3 ? HR_LEVEL_UNCLASSIFIED : named;
    if (*flags & HR_ACCESS_STORE && miss)
        *flags |= HR_ACCESS_STORE_MISS;
    if (*flags & HR_ACCESS_LOAD && cycles > 0)
        *flags |= HR_ACCESS_TIMED;
    if (*flags & HR_ACCESS_LOAD && named != HR_LEVEL_UNCLASSIFIED && named + miss > HR_LEVEL_L3)
        *flags |= HR_ACCESS_LLC_MISS;
}

/* Page faults are address samples too, but say nothing of caches or latency. NULL has none. */
gboolean hr_accesses_have_loads_or_stores(const HrAccesses *accesses);

/* Translated. */
const char *hr_level_name(HrLevel level);

static inline HrProcess *hr_accesses_process(const HrAccesses *accesses, guint index)
{
    return &g_array_index(accesses->processes, HrProcess, index);
}

static inline HrObject *hr_accesses_object(const HrAccesses *accesses, guint32 index)
{
    return &g_array_index(accesses->objects, HrObject, index);
}

static inline HrBlock *hr_accesses_block(const HrAccesses *accesses, guint32 index)
{
    return &g_array_index(accesses->blocks, HrBlock, index);
}

static inline const HrContext *hr_accesses_context(const HrAccesses *accesses, guint32 index)
{
    return &g_array_index(accesses->contexts, HrContext, index);
}

static inline const HrPlace *hr_accesses_place(const HrAccesses *accesses, guint32 index)
{
    return accesses->names->places->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrAccesses, hr_accesses_free)
