/* Memory for large columns, freed all at once. It comes in huge pages where the system has them,
 * since faulting in small ones costs as much as parsing the trace. */
#pragma once

#include "base/common.h"

typedef struct HrArena HrArena;

HrArena *hr_arena_new(void);
void hr_arena_free(HrArena *arena);

/* Zeroed, and aligned to 64 bytes. Safe from any thread. */
gpointer hr_arena_alloc(HrArena *arena, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE(2);

#define hr_arena_array(arena, Type, n) ((Type *)hr_arena_alloc(arena, sizeof(Type) * (gsize)(n)))

/* Gives back the end of an allocation that was never written, for which huge pages would take
 * memory all the same. */
void hr_arena_trim(gpointer memory, gsize used, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrArena, hr_arena_free)
