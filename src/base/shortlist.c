/* Gathers items, and now and then sorts them and drops the lightest. */
#include "base/shortlist.h"

#include "base/order.h"

/* Sorting a few more than are kept would cost a sort for nearly every item. */
#define SLACK 1024

HrShortlist hr_shortlist_new(gsize item_size, gsize most)
{
    return (HrShortlist){g_array_new(FALSE, FALSE, item_size), most, .bar = G_MAXUINT64};
}

void hr_shortlist_clear(HrShortlist *list)
{
    g_array_unref(list->items);
}

/* Rises as the weight falls. The bits of a double rise with its size. */
static guint64 rank_of(double weight)
{
    guint64 bits;
    weight = isnan(weight) ? -INFINITY : weight == 0 ? 0 : weight;
    memcpy(&bits, &weight, sizeof bits);
    return weight < 0 ? bits : G_MAXINT64 - bits;
}

static char *last_item(GArray *items)
{
    return items->data + (gsize)(items->len - 1) * g_array_get_element_size(items);
}

void hr_shortlist_offer(HrShortlist *list, double weight, gconstpointer item)
{
    guint64 rank = rank_of(weight);
    list->n_offered++;
    if (rank >= list->bar)
        return;
    memcpy(last_item(g_array_append_vals(list->items, item, 1)), &rank, sizeof rank);
    if (list->most > 0 && list->items->len == 2 * list->most + SLACK)
        hr_shortlist_close(list);
}

void hr_shortlist_close(HrShortlist *list)
{
    GArray *items = list->items;
    hr_sort_by_time(items->data, items->len, g_array_get_element_size(items));
    if (list->most > 0 && items->len >= list->most)
        list->bar = hr_read_time(last_item(g_array_set_size(items, list->most)));
}
