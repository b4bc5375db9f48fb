/* Keeps the heaviest of many items, in memory for little more than those. */
#pragma once

#include "base/common.h"

typedef struct {
    GArray *items; /* each starts with a guint64 that is the list's own */
    gsize most;    /* 0 keeps all */
    gsize n_offered;
    guint64 bar;
} HrShortlist;

HrShortlist hr_shortlist_new(gsize item_size, gsize most);
void hr_shortlist_clear(HrShortlist *list);

/* Copies the item, unless enough others are known to come before it. */
void hr_shortlist_offer(HrShortlist *list, double weight, gconstpointer item);

/* Leaves `items` by falling weight: ties as they were offered, and NAN last. */
void hr_shortlist_close(HrShortlist *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrShortlist, hr_shortlist_clear)
