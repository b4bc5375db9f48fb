/* The series that the memory plots show, and what they say about them. */
#pragma once

#include "analysis/scope/needs.h"

/* The series of one memory, or of the links, on the selection's nodes and sockets; on all of them
 * if `selection` is NULL. */
GPtrArray *hr_rows_of(HrRun *run, HrRowKind kind, HrMemoryKind memory,
                      const HrSelection *selection);

/* About how many of their intervals touch from..to. */
gsize hr_rows_intervals(const GPtrArray *rows, guint64 from, guint64 to);

/* "At 1.25 s, for 2 ms". */
char *hr_describe_time(guint64 from, guint64 to);

/* Lines that name a time and one or more rows like `row`, and give the means. */
char *hr_describe_sums(const char *label, const HrRow *row, guint64 from, guint64 to,
                       const HrSums *sums);
char *hr_describe_interval(const HrSeries *series, gsize interval);

/* Rows of one memory are alike in all but their place. */
static inline const HrRow *hr_first_row(const GPtrArray *rows)
{
    return &((const HrSeries *)rows->pdata[0])->row;
}

static inline float hr_bandwidth_at(const HrSeries *series, gsize interval)
{
    return series->read[interval] + series->write[interval];
}

static inline gboolean hr_is_gap(const HrSeries *series, gsize interval)
{
    return series->flags[interval] & HR_INTERVAL_GAP;
}
