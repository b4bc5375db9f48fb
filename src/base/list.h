/* A growing array for the scan's inner loops, where GArray is too slow and too large. */
#pragma once

#include "base/common.h"

/* Start it zeroed. */
#define HR_LIST(Type)                                                                              \
    struct {                                                                                       \
        Type *at;                                                                                  \
        guint32 n, room;                                                                           \
    }

/* Appends an item, uninitialised, and gives its address. A full list is first made `growth` times
 * longer, or less under a memory limit. */
#define hr_list_push(list, growth)                                                                 \
    (G_UNLIKELY((list).n == (list).room)                                                           \
         ? (void)((list).at = hr_list_grow((list).at, &(list).room, sizeof *(list).at, growth))    \
         : (void)0,                                                                                \
     &(list).at[(list).n++])

/* Frees its items and empties it. */
#define hr_list_clear(list) (g_free((list).at), (list).at = NULL, (list).n = (list).room = 0)

gpointer hr_list_grow(gpointer items, guint32 *room, gsize size, double growth);
