/* A stable sort of items that start with a time. */
#include "base/order.h"

static int compare_times(gconstpointer a, gconstpointer b, gpointer data)
{
    return HR_COMPARE(hr_read_time(a), hr_read_time(b));
}

void hr_sort_by_time(gpointer items, guint32 n, gsize size)
{
    g_qsort_with_data(items, n, size, compare_times, NULL);
}
