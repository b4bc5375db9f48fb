#include "base/list.h"

gpointer hr_list_grow(gpointer items, guint32 *room, gsize size, double growth)
{
    if (*room == G_MAXUINT32)
        g_error("A list has more than %u items", G_MAXUINT32);
    *room = MIN(*room * growth + 4, G_MAXUINT32);
    return g_realloc_n(items, *room, size);
}
