/* The dots of the curve plot: bandwidth of a whole socket, latency, and stress as the shade. */
#pragma once

#include "analysis/memory/series.h"
#include "plot/scatter.h"

/* Where a dot comes from. */
typedef struct {
    guint32 row;
    guint32 index; /* of an interval or a window */
} HrOrigin;

typedef struct {
    GArray *dots;    /* HrDot */
    GArray *origins; /* HrOrigin, one for each dot */
    guint64 count;   /* of the intervals or windows that they stand for */
} HrMarks;

void hr_marks_init(HrMarks *marks);
void hr_marks_clear(HrMarks *marks);
void hr_marks_add(HrMarks *marks, HrDot dot, HrOrigin origin);
void hr_marks_extend(HrMarks *marks, const HrMarks *more);

static inline HrDot hr_interval_dot(const HrSeries *series, gsize i)
{
    return (HrDot){(series->read[i] + series->write[i]) * series->row.scale, series->latency[i],
                   series->stress[i], 1};
}

/* Adds the intervals of rows of one model that the spans touch. With more than `most` of them, each
 * curve is cut into narrow ranges of bandwidth up to `top`, and a range's lowest and highest
 * interval stand for all in it. */
void hr_marks_add_intervals(HrMarks *marks, const GPtrArray *rows, const GArray *spans, double top,
                            guint most);
