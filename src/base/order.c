/* Sorts by time: few items by merging, and many by their digits. */
#include "base/order.h"

/* Below this many, counting 2,048 digits in each pass costs more than comparing. */
#define FEW_ITEMS 1024
#define DIGIT_BITS 11

static int compare_times(gconstpointer a, gconstpointer b, gpointer data)
{
    return HR_COMPARE(hr_read_time(a), hr_read_time(b));
}

static void sort_by_digit(const char *from, char *to, guint32 n, gsize size, guint shift)
{
    const guint mask = (1 << DIGIT_BITS) - 1;
    guint32 places[(1 << DIGIT_BITS) + 1] = {0};
    for (const char *item = from; item < from + n * size; item += size)
        places[(hr_read_time(item) >> shift & mask) + 1]++;
    for (guint digit = 1; digit <= mask; digit++)
        places[digit] += places[digit - 1];
    for (const char *item = from; item < from + n * size; item += size)
        memcpy(to + places[hr_read_time(item) >> shift & mask]++ * size, item, size);
}

void hr_sort_by_time(gpointer items, guint32 n, gsize size)
{
    guint64 latest = 0;
    gboolean sorted = TRUE;
    for (guint32 i = 0; i < n; i++) {
        guint64 time = hr_read_time((const char *)items + i * size);
        sorted &= time >= latest;
        latest = MAX(latest, time);
    }
    if (sorted)
        return;
    if (n < FEW_ITEMS) {
        g_qsort_with_data(items, n, size, compare_times, NULL);
        return;
    }

    g_autofree char *spare = g_malloc_n(n, size);
    char *sides[] = {items, spare};
    guint pass = 0;
    for (; pass * DIGIT_BITS < g_bit_storage(latest); pass++)
        sort_by_digit(sides[pass % 2], sides[1 - pass % 2], n, size, pass * DIGIT_BITS);
    if (pass % 2 == 1)
        memcpy(items, spare, n * size);
}
