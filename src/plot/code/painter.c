/* Blends threads' stretches into lines of pixels, and keeps a summary of long runs. */
#include "plot/code/painter.h"

#include "base/parallel.h"
#include "plot/blend.h"
#include "plot/export.h"
#include "plot/memory/rows.h"

/* A frame can go through this many slices and intervals; with more in view it reads the summary. */
#define MOST_SLICES 250000

#define SUMMARY_CELLS (4 << 20)
#define FEWEST_CELLS 512
#define MOST_CELLS 65536
#define WIDEST_CELL 3 /* in pixels; beyond that a slow frame is better than a coarse one */

/* Every task of a rank with many threads has to go through all of them. */
#define MOST_TASKS 16
#define FEW_STRIPS 16

/* Where a line of pixels holds many threads, a second summary has this many lines. So it has more
 * cells, and serves for closer views. */
#define BLENDED_LINES 768
#define FEWEST_BLENDED 4

/* A line of equal cells of time for each of the colouring's threads, or for several together. */
typedef struct {
    guint cells, per_line;
    guint32 pixels[];
} Summary;

struct HrPainter {
    const HrColouring *colouring;
    const HrPlacement *rows;
    guint64 duration;
    double slices_per_ns;  /* of one row */
    Summary *summaries[2]; /* by thread and blended; either may be NULL */
    char *variant;         /* what they were painted with */
};

/* One picture on its way to the workers. */
typedef struct {
    const HrPainter *painter;
    const guint32 *threads; /* of all rows, whether in view or not */
    HrLines lines;
    guint32 *pixels;
    GCancellable *cancellable;
    guint n_tasks;
    guint32 *palette;
    guint32 ramp[HR_RAMP_STEPS]; /* of stress, by its square root */
    const Summary *summary;
} Job;

/* One task's lines. Computing that is shown by its stress is first added up as mere cover, and
 * gets the colours of its memory when the line, or that memory's part in it, ends. */
typedef struct {
    const Job *job;
    guint first_line, first_row, line, row;
    HrBlend blend, cover;
    const HrSeries *series;
    gboolean covered;
    GHashTable *strips; /* by series: the mean colour of its stress in each column */
} Brush;

static guint32 *paint_stress(const Job *job, const HrSeries *series)
{
    HrSpan window = job->lines.window;
    g_auto(HrBlend) blend = hr_blend_new(window, job->lines.columns);
    for (gsize i = series ? hr_series_find(series, window.from) : 0;
         series && i < series->n && series->time[i] < window.to; i++) {
        HrSpan span = {MAX(series->time[i], window.from), MIN(series->time[i + 1], window.to)};
        if (!hr_is_gap(series, i) && !isnan(series->stress[i]))
            hr_blend_add(&blend, span, hr_tint_of(job->ramp[hr_stress_step(series->stress[i])]));
    }
    const HrTint *sums = hr_blend_settle(&blend);
    HrTint unknown = hr_tint_of(job->palette[HR_KEY_COMPUTING]);
    guint32 *strip = g_new(guint32, blend.n);
    for (guint i = 0; i < blend.n; i++)
        strip[i] = hr_tint_pixel(sums[i] + unknown * (1 - sums[i][3] / 255));
    return strip;
}

static void colour_cover(Brush *brush)
{
    if (!brush->covered)
        return;
    guint32 *strip = g_hash_table_lookup(brush->strips, brush->series);
    if (!strip) {
        /* The strips of short series are quickly made again, and would outweigh the series. */
        if (g_hash_table_size(brush->strips) >= FEW_STRIPS &&
            (!brush->series || brush->series->n < brush->blend.n))
            g_hash_table_remove_all(brush->strips);
        strip = paint_stress(brush->job, brush->series);
        g_hash_table_insert(brush->strips, (gpointer)brush->series, strip);
    }
    const HrTint *cover = hr_blend_settle(&brush->cover);
    for (guint i = 0; i < brush->blend.n; i++)
        brush->blend.sums[i] += hr_tint_of(strip[i]) * cover[i];
    hr_blend_reset(&brush->cover);
    brush->covered = FALSE;
}

static void finish_line(Brush *brush)
{
    const HrLines *lines = &brush->job->lines;
    colour_cover(brush);
    const HrTint *sums = hr_blend_settle(&brush->blend);
    float share = 1.0f / (float)hr_lines_count(lines, brush->line);
    guint32 *pixels = &brush->job->pixels[(gsize)brush->line * lines->columns];
    for (guint i = 0; i < lines->columns; i++)
        pixels[i] = hr_tint_pixel(sums[i] * share);
    hr_blend_reset(&brush->blend);
}

static void start_row(Brush *brush, guint row)
{
    const Job *job = brush->job;
    guint line = brush->first_line + row / job->lines.per_line;
    const HrSeries *series = hr_placement_series(
        job->painter->colouring->scope->placement)[job->threads[brush->first_row + row]];
    if (line != brush->line)
        finish_line(brush);
    else if (series != brush->series)
        colour_cover(brush);
    brush->row = row;
    brush->line = line;
    brush->series = series;
}

static void add_stretch(guint row, HrSpan span, guint32 key, gpointer data)
{
    Brush *brush = data;
    if (G_UNLIKELY(row != brush->row))
        start_row(brush, row);
    if (key == HR_KEY_COMPUTING && brush->job->painter->colouring->by == HR_RANKS_STRESS) {
        hr_blend_add(&brush->cover, span, (HrTint){1, 1, 1, 1});
        brush->covered = TRUE;
    } else {
        hr_blend_add(&brush->blend, span, hr_tint_of(brush->job->palette[key]));
    }
}

static void paint_stretches(gsize task, gpointer data)
{
    const Job *job = data;
    const HrLines *lines = &job->lines;
    guint first = task * lines->n / job->n_tasks, end = (task + 1) * lines->n / job->n_tasks;
    g_auto(HrBlend) blend = hr_blend_new(lines->window, lines->columns);
    g_auto(HrBlend) cover = hr_blend_new(lines->window, lines->columns);
    g_autoptr(GHashTable) strips = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Brush brush = {job,   first,           hr_lines_row(lines, first), first, G_MAXUINT, blend,
                   cover, .strips = strips};
    hr_colouring_walk(job->painter->colouring, job->threads + brush.first_row,
                      hr_lines_row(lines, end) - brush.first_row, lines->window, job->cancellable,
                      add_stretch, &brush);
    finish_line(&brush);
}

static inline HrTint sum_cells(const guint32 *cells, gsize from, gsize to)
{
    guint64 outer = 0, inner = 0; /* two channels each */
    for (gsize i = from; i < to; i++) {
        guint64 spread = (cells[i] & 0xffff) | (guint64)(cells[i] >> 16) << 32;
        outer += spread & 0xff000000ff;
        inner += spread >> 8 & 0xff000000ff;
    }
    return (HrTint){(guint32)outer, (guint32)inner, outer >> 32, inner >> 32};
}

/* Each pixel takes the cells whose middles it holds, or else the one under its own middle. */
static void paint_from_summary(gsize line, gpointer data)
{
    const Job *job = data;
    const HrLines *lines = &job->lines;
    const HrPlacement *all = job->painter->colouring->scope->placement;
    guint cells = job->summary->cells, per_line = job->summary->per_line;
    guint n_rows = hr_lines_count(lines, line), count = (n_rows - 1) / per_line + 1;
    g_autofree const guint32 **rows = g_new(const guint32 *, count);
    for (guint k = 0; k < count; k++) {
        guint row = hr_lines_row(lines, line) + (k + 1) * n_rows / count - 1;
        guint place = hr_placement_row(all, job->threads[row]);
        rows[k] = &job->summary->pixels[(gsize)(place / per_line) * cells];
    }

    double per_ns = cells / (double)job->painter->duration;
    double start = (double)lines->window.from * per_ns;
    double step = (double)(lines->window.to - lines->window.from) * per_ns / lines->columns;
    for (guint i = 0; i < lines->columns; i++) {
        gsize from = lrint(start + i * step), to = lrint(start + (i + 1) * step);
        if (from == to)
            to = (from = start + (i + 0.5) * step) + 1;
        HrTint sum = {0};
        for (guint k = 0; k < count; k++)
            sum += sum_cells(rows[k], from, MIN(to, cells));
        job->pixels[line * lines->columns + i] = hr_tint_pixel(sum / (float)((to - from) * count));
    }
}

static Job job_new(const HrPainter *painter, const HrStyle *style)
{
    Job job = {painter, .palette = hr_colouring_palette(painter->colouring, style)};
    for (guint step = 0; painter->colouring->by == HR_RANKS_STRESS && step < HR_RAMP_STEPS; step++)
        job.ramp[step] = hr_colour_pixel(
            hr_shading_colour(&painter->colouring->shading, style, hr_step_stress(step)));
    return job;
}

static void paint_exactly(Job *job)
{
    job->n_tasks = MIN(MIN(hr_jobs(), MOST_TASKS), job->lines.n);
    hr_parallel_for(job->n_tasks, paint_stretches, job);
}

static guint summary_cells(guint n_lines)
{
    return MIN(SUMMARY_CELLS / n_lines, MOST_CELLS);
}

static gpointer summary_new(gconstpointer from, guint per_line, GCancellable *cancellable,
                            GError **error)
{
    Job job = *(const Job *)from;
    const HrPlacement *all = job.painter->colouring->scope->placement;
    guint n = (all->n_selected - 1) / per_line + 1, cells = summary_cells(n);
    Summary *summary = g_atomic_rc_box_alloc0(sizeof *summary + sizeof(guint32) * n * cells);
    *summary = (Summary){cells, per_line};
    job.threads = all->selected;
    job.lines = (HrLines){0, all->n_selected, per_line, n, {0, job.painter->duration}, cells};
    job.pixels = summary->pixels;
    job.cancellable = cancellable;
    paint_exactly(&job);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&summary, g_atomic_rc_box_release);
    return summary;
}

/* All that a summary depends on. The run owns the keys and the series. */
static char *variant_of(const Job *job)
{
    const HrColouring *colouring = job->painter->colouring;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(sum, (gpointer)job->palette, colouring->keys->n * sizeof *job->palette);
    g_checksum_update(sum, (gpointer)job->ramp, sizeof job->ramp);
    if (colouring->by == HR_RANKS_STRESS)
        g_checksum_update(sum, (gpointer)hr_placement_series(colouring->scope->placement),
                          colouring->query->run->input->n_threads * sizeof(gpointer));
    return g_strdup_printf("%p %s", (gpointer)colouring->keys, g_checksum_get_string(sum));
}

static Summary *summary_get(const Job *job, guint per_line, const char *variant,
                            GCancellable *cancellable, GError **error)
{
    static const HrCached summary = {summary_new, g_atomic_rc_box_release};
    return hr_cache_get_variant(job->painter->colouring->query->run->cache, &summary, per_line,
                                variant, job, cancellable, error);
}

/* What painting the selected threads exactly would go through. */
static double count_slices(const HrScope *scope, gboolean stress)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double n = 0;
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        guint32 thread = scope->placement->selected[i];
        const HrSeries *series = stress ? hr_placement_series(scope->placement)[thread] : NULL;
        for (HrTrack track = 0; track < HR_N_TRACKS; track++)
            n += hr_activity_count(scope->activity, thread, track);
        if (series && g_hash_table_add(seen, (gpointer)series))
            n += (double)series->n;
    }
    return n;
}

HrPainter *hr_painter_new(const HrColouring *colouring, const HrScope *scope, GError **error)
{
    double slices = count_slices(scope, colouring->by == HR_RANKS_STRESS);
    HrPainter *painter = g_new(HrPainter, 1);
    *painter = (HrPainter){colouring, scope->placement, MAX(scope->query->run->recording->end, 1)};
    painter->slices_per_ns = slices / (double)painter->duration / MAX(painter->rows->n_selected, 1);
    if (slices <= MOST_SLICES)
        return painter;

    HrStyle style = hr_style_from_query(scope->query);
    Job job = job_new(painter, &style);
    painter->variant = variant_of(&job);
    guint n = colouring->scope->placement->n_selected;
    GCancellable *cancellable = scope->query->cancellable;
    if (summary_cells(n) >= FEWEST_CELLS)
        painter->summaries[0] = summary_get(&job, 1, painter->variant, cancellable, NULL);
    if (n / BLENDED_LINES >= FEWEST_BLENDED && painter->rows->n_selected == n)
        painter->summaries[1] =
            summary_get(&job, n / BLENDED_LINES, painter->variant, cancellable, NULL);
    g_free(job.palette);
    if (!hr_query_check(scope->query, error))
        g_clear_pointer(&painter, hr_painter_free);
    return painter;
}

void hr_painter_free(HrPainter *painter)
{
    for (gsize i = 0; i < G_N_ELEMENTS(painter->summaries); i++)
        g_clear_pointer(&painter->summaries[i], g_atomic_rc_box_release);
    g_free(painter->variant);
    g_free(painter);
}

/* NULL where the lines are to be painted exactly. */
static Summary *summary_for(const HrPainter *painter, const HrLines *lines)
{
    double length = (double)(lines->window.to - lines->window.from);
    Summary *blended = painter->summaries[1];
    Summary *summary =
        blended && blended->per_line <= lines->per_line ? blended : painter->summaries[0];
    return summary && length * painter->slices_per_ns * lines->rows > MOST_SLICES &&
                   length / (double)painter->duration * summary->cells * WIDEST_CELL >=
                       lines->columns
               ? summary
               : NULL;
}

void hr_painter_paint(const HrPainter *painter, const HrStyle *style, const HrLines *lines,
                      guint32 *pixels)
{
    Job job = job_new(painter, style);
    job.threads = painter->rows->selected;
    job.lines = *lines;
    job.pixels = pixels;
    Summary *prepared = summary_for(painter, lines);
    if (prepared) {
        /* The style may have changed since the plot was prepared. */
        g_autofree char *variant = variant_of(&job);
        Summary *summary = g_str_equal(variant, painter->variant)
                               ? g_atomic_rc_box_acquire(prepared)
                               : summary_get(&job, prepared->per_line, variant, NULL, NULL);
        job.summary = summary;
        hr_parallel_for(lines->n, paint_from_summary, &job);
        g_atomic_rc_box_release(summary);
    } else {
        paint_exactly(&job);
    }
    g_free(job.palette);
}
