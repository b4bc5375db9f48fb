/* Paints the heat map from the intervals in view, or from a summary where they are many. */
#include "plot/memory/panels.h"

#include "base/arena.h"
#include "base/parallel.h"
#include "plot/draw.h"
#include "plot/memory/rows.h"
#include "plot/shading.h"

/* A level is 0 where nothing is known, and 1 to 255 along the scale. */
#define TOP_LEVEL 255

/* A frame can go through this many intervals; with more in view it reads the summary. */
#define MOST_INTERVALS 250000

#define SUMMARY_BYTES (16 << 20)
#define FEWEST_CELLS 2048
#define MOST_CELLS 65536
#define WIDEST_CELL 4 /* in pixels; beyond that a slow frame is better than a coarse one */

/* The compiler makes vector code of loops with these fixed lengths. */
#define BLOCK 64
#define SHORT_BLOCK 16

/* Every row's levels in equal cells of time. It serves all selections. */
typedef struct {
    const GPtrArray *rows;
    double top, duration;
    guint cells;
    double cells_per_ns;
    HrArena *arena;
    guint8 *levels;
} Summary;

typedef struct {
    GPtrArray *rows;
    GArray *places; /* guint: each row's place in the summary */
    double top;
    gboolean stress;
    HrShading shading;       /* of stress, or of one row's GB/s */
    double intervals_per_ns; /* of the shown rows together */
    Summary *summary;        /* NULL for a small run */
} Heat;

static inline guint8 level_at(const HrSeries *series, gsize i, float per_gb)
{
    if (hr_is_gap(series, i))
        return 0;
    return series->row.model ? 1 + hr_stress_step(series->stress[i])
                             : 1.5f + MIN(hr_bandwidth_at(series, i) * per_gb, 1) * (TOP_LEVEL - 1);
}

/* Raises each of the n levels, which cover equal times from `from`, to the highest in its time. */
static void raise_levels(const HrSeries *series, double top, guint64 from, double per_ns, guint n,
                         guint8 *restrict levels)
{
    float per_gb = series->row.scale / top;
    gsize i = hr_series_find(series, from);
    double start = MAX((gint64)(series->time[i] - from), 0) * per_ns;
    for (; i < series->n && start < n; i++) {
        double end = MIN((gint64)(series->time[i + 1] - from) * per_ns, n);
        guint8 level = level_at(series, i, per_gb);
        int last = (int)end - ((int)end == end);
        int cell = start;
        for (; cell + SHORT_BLOCK <= last; cell += SHORT_BLOCK)
            for (int k = 0; k < SHORT_BLOCK; k++)
                levels[cell + k] = MAX(levels[cell + k], level);
        for (; cell <= last; cell++)
            levels[cell] = MAX(levels[cell], level);
        start = end;
    }
}

static void summarise_row(gsize row, gpointer data)
{
    const Summary *summary = data;
    raise_levels(summary->rows->pdata[row], summary->top, 0, summary->cells_per_ns, summary->cells,
                 &summary->levels[row * summary->cells]);
}

static gpointer summary_new(gconstpointer from, guint number, GCancellable *cancellable,
                            GError **error)
{
    Summary *summary = g_atomic_rc_box_new(Summary);
    *summary = *(const Summary *)from;
    guint cells = CLAMP(SUMMARY_BYTES / summary->rows->len, FEWEST_CELLS, MOST_CELLS);
    summary->cells = cells / BLOCK * BLOCK;
    summary->cells_per_ns = (double)summary->cells / summary->duration;
    summary->arena = hr_arena_new();
    summary->levels = hr_arena_alloc(summary->arena, (gsize)summary->rows->len * summary->cells);
    hr_parallel_for(summary->rows->len, summarise_row, summary);
    summary->rows = NULL;
    return summary;
}

static void summary_clear(gpointer summary)
{
    hr_arena_free(((Summary *)summary)->arena);
}

static void summary_unref(gpointer summary)
{
    g_atomic_rc_box_release_full(summary, summary_clear);
}

static inline void raise_block(guint8 *restrict levels, const guint8 *restrict more)
{
    for (guint i = 0; i < BLOCK; i++)
        levels[i] = MAX(levels[i], more[i]);
}

static void read_summary(const Heat *heat, guint first, guint count, HrSpan window, guint n,
                         guint8 *levels)
{
    const Summary *summary = heat->summary;
    gsize start = (gsize)MIN(window.from * summary->cells_per_ns, summary->cells) / BLOCK * BLOCK;
    gsize end = MIN(window.to * summary->cells_per_ns + 1, summary->cells);

    g_autofree guint8 *merged = g_malloc0(summary->cells);
    for (guint row = first; row < first + count; row++) {
        gsize place = g_array_index(heat->places, guint, row);
        for (gsize cell = start; cell < end; cell += BLOCK)
            raise_block(&merged[cell], &summary->levels[place * summary->cells + cell]);
    }

    /* Each cell goes to one pixel, and a pixel with no cell of its own repeats the next. */
    double left = window.from * summary->cells_per_ns;
    double step = (window.to - window.from) * summary->cells_per_ns / n;
    gsize cell = left;
    for (guint i = 0; i < n && cell < end; i++) {
        gsize next = i + 1 < n ? MIN((gsize)(left + (i + 1) * step), end) : end;
        guint8 level = merged[cell];
        for (; cell < next; cell++)
            level = MAX(level, merged[cell]);
        levels[i] = level;
    }
}

typedef struct {
    const Heat *heat;
    const HrLines *lines;
    guint32 *pixels;
    guint32 colours[TOP_LEVEL + 1];
} Painting;

static void paint_line(gsize line, gpointer data)
{
    const Painting *job = data;
    const Heat *heat = job->heat;
    HrSpan window = job->lines->window;
    guint first = hr_lines_row(job->lines, line), count = hr_lines_count(job->lines, line);
    guint n = job->lines->columns;
    double length = window.to - window.from;
    g_autofree guint8 *levels = g_malloc0(n);
    if (heat->summary && length * heat->intervals_per_ns > MOST_INTERVALS &&
        length * heat->summary->cells_per_ns * WIDEST_CELL >= n)
        read_summary(heat, first, count, window, n, levels);
    else
        for (guint row = first; row < first + count; row++)
            raise_levels(heat->rows->pdata[row], heat->top, window.from, n / length, n, levels);
    for (guint i = 0; i < n; i++)
        job->pixels[line * n + i] = job->colours[levels[i]];
}

static void heat_paint(gconstpointer data, const HrStyle *style, const HrLines *lines,
                       guint32 *pixels)
{
    const Heat *heat = data;
    double top = heat->top / hr_first_row(heat->rows)->scale;
    Painting job = {heat, lines};
    job.pixels = pixels;
    for (guint step = 0; step < TOP_LEVEL; step++)
        job.colours[step + 1] = hr_colour_pixel(
            hr_shading_colour(&heat->shading, style,
                              heat->stress ? hr_step_stress(step) : top * step / (TOP_LEVEL - 1)));
    hr_parallel_for(lines->n, paint_line, &job);
}

static const HrSeries *series_at(const Heat *heat, guint row)
{
    return heat->rows->pdata[row];
}

static char *heat_label(gconstpointer heat, guint row, gboolean brief)
{
    return g_strdup(series_at(heat, row)->row.label);
}

static void heat_legend(gconstpointer data, HrLegend *legend)
{
    const Heat *heat = data;
    hr_legend_shading(legend, &heat->shading, _("Highest in each pixel"),
                      heat->stress ? "" : " GB/s");
}

/* Describes the interval that gave the pixel its colour. */
static char *heat_describe(gconstpointer data, guint first, guint count, HrSpan span)
{
    const Heat *heat = data;
    const HrSeries *best = NULL;
    gsize best_interval = 0;
    float highest = -1;
    for (guint k = first; k < first + count; k++) {
        const HrSeries *series = series_at(heat, k);
        for (gsize i = hr_series_find(series, span.from);
             i < series->n && series->time[i] < span.to; i++) {
            float value = heat->stress ? series->stress[i] : hr_bandwidth_at(series, i);
            if (hr_is_gap(series, i) || value <= highest)
                continue;
            best = series;
            best_interval = i;
            highest = value;
        }
    }
    const HrRow *row = &series_at(heat, first)->row;
    return best ? hr_describe_interval(best, best_interval)
                : hr_describe_sums(row->label, row, span.from, span.to, &(HrSums){0});
}

static GArray *set_new(guint number)
{
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), number);
}

/* Rows of one socket select it, and others their nodes. Choosing every row clears the filter. */
static void heat_select(gconstpointer data, guint first, guint count, HrSelection *selection)
{
    const Heat *heat = data;
    g_clear_pointer(&selection->nodes, g_array_unref);
    g_clear_pointer(&selection->sockets, g_array_unref);
    if (count == heat->rows->len)
        return;

    const HrRow *top = &series_at(heat, first)->row;
    const HrRow *bottom = &series_at(heat, first + count - 1)->row;
    selection->nodes = set_new(top->node);
    for (guint row = first + 1; row < first + count; row++)
        if (series_at(heat, row)->row.node != series_at(heat, row - 1)->row.node)
            g_array_append_val(selection->nodes, series_at(heat, row)->row.node);
    if (top->node == bottom->node && top->socket == bottom->socket)
        selection->sockets = set_new(top->socket);
}

static void heat_free(gpointer data)
{
    Heat *heat = data;
    g_ptr_array_unref(heat->rows);
    g_array_unref(heat->places);
    g_clear_pointer(&heat->summary, summary_unref);
    g_free(heat);
}

void hr_heat_lane(HrLane *lane, const HrQuery *query, HrRun *run, HrMemoryKind memory, double top)
{
    HrRowKind kind = hr_rows_asked(query);
    g_autoptr(GPtrArray) all = hr_rows_of(run, kind, memory, NULL);
    Heat *heat = g_new(Heat, 1);
    *heat = (Heat){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(guint)), top,
                   run->models[memory] != NULL};
    if (all->len > 0)
        heat->shading =
            heat->stress ? hr_stress_shading(query) : hr_bandwidth_shading(query, memory);

    gsize intervals = 0;
    for (guint i = 0; i < all->len; i++) {
        HrSeries *series = all->pdata[i];
        if (!hr_row_selected(&series->row, query->selection))
            continue;
        g_ptr_array_add(heat->rows, series);
        g_array_append_val(heat->places, i);
        intervals += series->n;
    }
    heat->intervals_per_ns = (double)intervals / MAX(run->recording->end, 1);

    static const HrCached summary = {summary_new, summary_unref};
    g_autofree char *scale = g_strdup_printf("%g", heat->stress ? 0 : top);
    if (intervals > MOST_INTERVALS)
        heat->summary =
            hr_cache_get_variant(run->cache, &summary, kind * HR_CURVED_MEMORIES + memory, scale,
                                 &(Summary){all, top, MAX(run->recording->end, 1)}, NULL, NULL);

    *lane = (HrLane){
        .n_rows = heat->rows->len,
        .data = heat,
        .free = heat_free,
        .label = heat_label,
        .paint = heat_paint,
        .legend = heat_legend,
        .select = heat_select,
        .describe = heat_describe,
        .peaks = TRUE,
    };
}
