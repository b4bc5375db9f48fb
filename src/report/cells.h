/* The selected sockets' intervals, reduced to a bounded number of cells that keep exact sums and
 * the extreme intervals. */
#pragma once

#include "analysis/query/query.h"

/* Only floats, since the dashboard gets the cells as one list of them. */
typedef struct {
    float seconds, read_gb, write_gb, latency_sum, stress_sum;
    float limit_seconds; /* saturated or, on curves without a knee, at the cores' limit */
    float peak_latency;
    struct {
        float bandwidth, latency, stress;
    } lowest, highest, most_stressed;
} HrCellData;

/* One socket's memory or, when there are too many, that of the same socket on several nodes. */
typedef struct {
    GPtrArray *series;
    guint n_cells;
    double *edges; /* n_cells + 1 times, or NULL where the cells divide the time equally */
    HrCellData *cells;
} HrCellRow;

typedef struct {
    guint64 from, to;
    gboolean exact; /* every cell is one interval */
    GArray *rows;   /* HrCellRow */
} HrCells;

HrCells *hr_cells_new(const HrQuery *query);
void hr_cells_free(HrCells *cells);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCells, hr_cells_free)
