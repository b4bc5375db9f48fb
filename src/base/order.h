/* Sorting and searching by time. */
#pragma once

#include "base/common.h"

#include <string.h>

/* What a comparison function returns for two numbers of any type. Swap them for falling order. */
#define HR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A guint64 that need not be aligned. */
static inline guint64 hr_read_time(gconstpointer place)
{
    guint64 time;
    memcpy(&time, place, sizeof time);
    return time;
}

/* Sorts items that start with a time. Those with equal times keep their order. */
void hr_sort_by_time(gpointer items, guint32 n, gsize size);

/* Of `n` rising times that lie `stride` bytes apart, the first that is after `time`; or `n`. */
static inline guint32 hr_time_find(gconstpointer times, gsize stride, guint32 n, guint64 time)
{
    guint32 low = 0, high = n;
    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (hr_read_time((const char *)times + middle * stride) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The same, in the logarithm of the answer's distance from `near`. */
static inline guint32 hr_time_find_near(gconstpointer times, gsize stride, guint32 n, guint64 time,
                                        guint32 near)
{
    const char *bytes = times;
    guint32 low = MIN(near, n), high = low;
    for (guint64 step = 2; low > 0 && hr_read_time(bytes + (low - 1) * stride) > time; step *= 4)
        low -= MIN(low, step);
    for (guint64 step = 2; high < n && hr_read_time(bytes + high * stride) <= time; step *= 4)
        high += MIN(n - high, step);
    return low == high ? low : low + hr_time_find(bytes + low * stride, stride, high - low, time);
}
