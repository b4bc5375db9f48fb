/* The selected sockets' intervals, reduced to a bounded number of cells that keep exact sums and
 * the extreme intervals. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/scope/ledger.h"

/* Only floats, since the dashboard gets the cells as one list of them. */
typedef struct {
    float seconds, read_gb, write_gb, latency_sum, stress_sum;
    float limit_seconds; /* saturated or, on curves without a knee, at the cores' limit */
    float limit_gb, headroom_gb;
    float peak_latency;
    struct {
        float bandwidth, latency, stress;
    } lowest, highest, most_stressed;
} HrCellData;

/* One socket's memory or, when there are too many, that of the same socket on several nodes. */
typedef struct {
    GPtrArray *series;
    guint n_cells;
    double *edges; /* n_cells + 1 times, or NULL where the cells are the steps */
    HrCellData *cells;
} HrCellRow;

typedef struct {
    HrTimeSteps steps; /* without a length where every cell is one interval */
    gboolean grouped;  /* some row has several sockets */
    GArray *rows;      /* HrCellRow */
} HrCells;

HrCells *hr_cells_new(const HrQuery *query, guint most_rows, guint most_cells);
void hr_cells_free(HrCells *cells);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCells, hr_cells_free)
