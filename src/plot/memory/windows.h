/* One dot for each window of time, in place of one for each interval. */
#pragma once

#include "analysis/query/query.h"
#include "plot/memory/marks.h"

typedef enum {
    HR_STATISTIC_MAXIMUM, /* the most stressed interval */
    HR_STATISTIC_MEAN,    /* mean bandwidth, latency and stress */
    HR_STATISTIC_MEDIAN,  /* the interval with half the time at a lower bandwidth */
    HR_STATISTIC_MODE,    /* the median of the fiftieth of bandwidths that takes the most time */
} HrStatistic;

/* Window i starts at i times the length. */
typedef struct {
    guint64 length; /* 0 when there are no windows */
    HrStatistic statistic;
} HrWindows;

/* Reads the options "window" and "statistic"; either turns windows on. Windows that would give
 * `n_rows` rows too many dots are made longer. */
HrWindows hr_windows_read(const HrQuery *query, guint n_rows);

/* "The mean of every 20 ms". */
char *hr_windows_describe(const HrWindows *windows);

/* Adds a dot for each window in which the spans touch a row's intervals. */
void hr_marks_add_windows(HrMarks *marks, const GPtrArray *rows, const GArray *spans,
                          const HrWindows *windows);

/* The window that gave a dot. */
HrSpan hr_window_of(const HrWindows *windows, HrOrigin origin);
