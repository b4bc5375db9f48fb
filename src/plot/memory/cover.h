/* Going through the selected intervals of many rows on all cores. */
#pragma once

#include "analysis/memory/series.h"

/* The work is cut into this many shares, whatever the number of jobs. Keep a result for each. */
#define HR_COVER_SHARES 4

/* A stretch of one row's intervals. */
typedef struct {
    guint share;
    guint row;
    const HrSeries *series;
    gsize first, n;
    const float *seconds; /* how much of each is selected; 0 for a gap */
} HrCovered;

/* Calls `visit` on stretches that together hold every interval that the joined spans touch. Those
 * of one share come in order, from one thread. */
void hr_cover_visit(const GPtrArray *rows, const GArray *spans,
                    void (*visit)(const HrCovered *stretch, gpointer data), gpointer data);
