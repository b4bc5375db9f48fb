/* Grows a list that is full. */
#include "base/list.h"

#include "base/resources.h"

/* Under a memory limit: at most a fifth of a list is unused, whatever the caller expects. */
#define FRUGAL_GROWTH 1.25

gpointer hr_list_grow(gpointer items, guint32 *room, gsize size, double growth)
{
    if (*room == G_MAXUINT32)
        g_error("A list has more than %u items", G_MAXUINT32);
    if (hr_memory_limit())
        growth = MIN(growth, FRUGAL_GROWTH);
    *room = MIN(*room * growth + 4, G_MAXUINT32);
    return g_realloc_n(items, *room, size);
}
