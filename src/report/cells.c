/* Groups sockets into rows and their intervals into cells, for the dashboard. */
#include "report/cells.h"

#include "analysis/sums/grids.h"
#include "base/parallel.h"
#include "plot/memory/rows.h"
#include "plot/memory/windows.h"

#define MOST_CELLS_PER_ROW 5000

static void row_clear(gpointer data)
{
    HrCellRow *row = data;
    g_ptr_array_unref(row->series);
    g_free(row->edges);
    g_free(row->cells);
}

void hr_cells_free(HrCells *cells)
{
    g_array_unref(cells->rows);
    g_free(cells);
}

/* Each row takes up to `group` sockets that have the same number and memory. */
static void make_rows(HrCells *cells, const GPtrArray *sockets, guint group)
{
    g_autoptr(GHashTable) filling = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < sockets->len; i++) {
        HrSeries *series = sockets->pdata[i];
        gpointer key =
            GUINT_TO_POINTER(series->row.socket * HR_CURVED_MEMORIES + series->row.memory);
        GPtrArray *members = g_hash_table_lookup(filling, key);
        if (!members || members->len == group) {
            members = g_ptr_array_new();
            g_hash_table_insert(filling, key, members);
            g_array_append_vals(cells->rows, &(HrCellRow){members}, 1);
        }
        g_ptr_array_add(members, series);
    }
}

static void note_extremes(HrCellData *cell, const HrSeries *series, HrSpan part)
{
    for (gsize i = hr_series_find(series, part.from); i < series->n && series->time[i] < part.to;
         i++) {
        if (hr_is_gap(series, i))
            continue;
        typeof(cell->lowest) point = {hr_bandwidth_at(series, i), series->latency[i],
                                      series->stress[i]};
        gboolean first = cell->highest.bandwidth < 0;
        if (first || point.bandwidth < cell->lowest.bandwidth)
            cell->lowest = point;
        if (first || point.stress > cell->most_stressed.stress)
            cell->most_stressed = point;
        if (first || point.bandwidth > cell->highest.bandwidth)
            cell->highest = point;
    }
}

static HrCellData cell_of(const GPtrArray *members, const GArray *spans, HrSpan time)
{
    HrCellData cell = {.highest.bandwidth = -1};
    HrSums sums = {0};
    HrSpan part;
    for (guint i = 0; i < members->len; i++) {
        for (guint next = hr_spans_find(spans, time.from);
             hr_spans_next_part(spans, time, &next, &part);) {
            hr_series_sum(members->pdata[i], part.from, part.to, &sums);
            note_extremes(&cell, members->pdata[i], part);
        }
    }
    cell.seconds = sums.seconds;
    cell.read_gb = sums.integral[HR_METRIC_READ];
    cell.write_gb = sums.integral[HR_METRIC_WRITE];
    cell.latency_sum = sums.integral[HR_METRIC_LATENCY];
    cell.stress_sum = sums.integral[HR_METRIC_STRESS];
    cell.limit_seconds = sums.saturated_seconds + sums.core_limit_seconds;
    cell.limit_gb = sums.limit_gb;
    cell.headroom_gb = sums.headroom_gb;
    cell.peak_latency = sums.max[HR_METRIC_LATENCY];
    return cell;
}

typedef struct {
    HrCells *cells;
    const GArray *spans;
} Job;

static void take_intervals(HrSpan time, HrCellRow *row)
{
    const HrSeries *series = row->series->pdata[0];
    gsize first = hr_series_find(series, time.from);
    row->n_cells = MIN(hr_series_find(series, time.to) + 1, series->n) - first;
    row->edges = g_new(double, row->n_cells + 1);
    for (guint i = 0; i <= row->n_cells; i++)
        row->edges[i] = CLAMP(series->time[first + i], time.from, time.to);
}

static guint64 edge_of(const HrCells *cells, const HrCellRow *row, guint i)
{
    return cells->steps.length > 0 ? hr_steps_edge(&cells->steps, i) : (guint64)row->edges[i];
}

static void fill_row(gsize index, gpointer data)
{
    const Job *job = data;
    const HrCells *cells = job->cells;
    HrCellRow *row = &g_array_index(cells->rows, HrCellRow, index);
    if (cells->steps.length > 0)
        row->n_cells = hr_steps_count(&cells->steps);
    else
        take_intervals(cells->steps.time, row);

    row->cells = g_new(HrCellData, row->n_cells);
    for (guint i = 0; i < row->n_cells; i++)
        row->cells[i] = cell_of(row->series, job->spans,
                                (HrSpan){edge_of(cells, row, i), edge_of(cells, row, i + 1)});
}

HrCells *hr_cells_new(const HrQuery *query, guint most_rows, guint most_cells)
{
    const HrSelection *selection = query->selection;
    HrSpan time = hr_query_time(query);
    g_autoptr(GPtrArray) sockets = hr_query_series(query, HR_ROWS_SOCKETS);
    gsize intervals = 0;
    for (guint i = 0; i < sockets->len; i++)
        intervals += hr_series_find(sockets->pdata[i], time.to) -
                     hr_series_find(sockets->pdata[i], time.from) + 1;

    guint group = (sockets->len + most_rows - 1) / most_rows;
    HrCells *cells = g_new(HrCells, 1);
    *cells = (HrCells){{time}, group > 1, g_array_new(FALSE, FALSE, sizeof(HrCellRow))};
    g_array_set_clear_func(cells->rows, row_clear);
    make_rows(cells, sockets, group);
    if (cells->grouped || intervals > most_cells || selection->moments)
        cells->steps =
            hr_steps_fit(time, 1, MIN(most_cells / MAX(cells->rows->len, 1), MOST_CELLS_PER_ROW));

    g_autoptr(GArray) spans = hr_selection_spans(selection);
    hr_parallel_for(cells->rows->len, fill_row, &(Job){cells, spans});
    return cells;
}
