/* The panel that shows an HrLane: one picture of all its rows, with as many labels as fit. */
#include "base/parallel.h"
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/times.h"

/* In font sizes. */
#define ROW_HEIGHT 1.6
#define TALLEST 20.0
#define LABEL_HEIGHT 1.15
#define WIDEST_GUTTER 13.0

#define SPACED_ROW 7 /* rows this tall get a line between them */
#define LINES_PER_TASK 16

/* The rows in view, and the lines of pixels that they share. */
typedef struct {
    guint first, count, lines;
} Rows;

static Rows rows_in_view(const HrLane *lane, const HrPanelFrame *frame)
{
    /* A lane whose rows are all labelled has nothing to gain from zooming. */
    gboolean roomy = lane->n_rows * LABEL_HEIGHT * frame->style->font_size <= frame->area.height;
    HrRange range = roomy ? (HrRange){0, 1} : frame->rows;
    guint count = MAX(round((range.to - range.from) * lane->n_rows), 1);
    guint first = MIN(round(range.from * lane->n_rows), lane->n_rows - count);
    return (Rows){first, count, MIN(count, frame->area.height)};
}

static guint first_row_of(Rows rows, guint line)
{
    return rows.first + (guint64)line * rows.count / rows.lines;
}

static guint line_at(Rows rows, HrRect area, double y)
{
    return CLAMP((y - area.y) / area.height * rows.lines, 0, rows.lines - 1);
}

typedef struct {
    const HrLane *lane;
    const HrStyle *style;
    Rows rows;
    guint columns;
    guint64 *edges;
    guint32 *pixels;
} Painting;

static void paint_lines(gsize task, gpointer data)
{
    const Painting *job = data;
    guint end = MIN((task + 1) * LINES_PER_TASK, job->rows.lines);
    for (guint line = task * LINES_PER_TASK; line < end; line++) {
        guint first = first_row_of(job->rows, line);
        job->lane->paint(job->lane->data, job->style, first,
                         first_row_of(job->rows, line + 1) - first, job->edges, job->columns,
                         &job->pixels[(gsize)line * job->columns]);
    }
}

static void draw_rows(const HrLane *lane, cairo_t *cr, const HrPanelFrame *frame, Rows rows)
{
    guint64 from = floor(frame->time.from), length = MAX(ceil(frame->time.to) - from, 1);
    guint columns = MIN(frame->area.width, length);
    g_autofree guint64 *edges = g_new(guint64, columns + 1);
    for (guint i = 0; i <= columns; i++)
        edges[i] = from + (guint64)((double)length * i / columns);

    g_autofree guint32 *pixels = g_new0(guint32, (gsize)columns * rows.lines);
    Painting job = {lane, frame->style, rows, columns, edges, pixels};
    hr_parallel_for((rows.lines + LINES_PER_TASK - 1) / LINES_PER_TASK, paint_lines, &job);
    hr_draw_pixels(cr, frame->area, pixels, columns, rows.lines);
}

static void lane_draw(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame)
{
    const HrLane *lane = data;
    HrRect area = frame->area;
    Rows rows = rows_in_view(lane, frame);
    draw_rows(lane, cr, frame, rows);

    double em = frame->style->font_size, pitch = area.height / rows.count;
    hr_set_colour(cr, frame->style->background);
    for (guint i = 1; pitch >= SPACED_ROW && i < rows.count; i++) {
        double y = round(area.y + i * pitch) - 1;
        hr_draw_rule(cr, area.x, y, area.x + area.width, y);
    }

    guint stride = 1;
    while (stride * pitch < (stride > 1 ? ROW_HEIGHT : LABEL_HEIGHT) * em)
        stride *= 2;
    hr_set_colour(cr, frame->style->muted);
    for (guint i = (stride - rows.first % stride) % stride; i < rows.count; i += stride) {
        g_autofree char *label = lane->label(lane->data, rows.first + i);
        hr_draw_text(cr, frame->style, area.x - 0.5 * em, area.y + (i + 0.5) * pitch,
                     area.x - 0.7 * em, HR_TEXT_RIGHT | HR_TEXT_SMALL, label);
    }
}

static void lane_legend(gconstpointer data, HrLegend *legend)
{
    const HrLane *lane = data;
    if (lane->legend)
        lane->legend(lane->data, legend);
}

static char *lane_describe(gconstpointer data, const HrPanelFrame *frame, double x, double y)
{
    const HrLane *lane = data;
    Rows rows = rows_in_view(lane, frame);
    guint line = line_at(rows, frame->area, y), row = first_row_of(rows, line);
    if (lane->explain)
        return lane->explain(lane->data, row, first_row_of(rows, line + 1) - row,
                             hr_time_at(&frame->time, floor(x)),
                             hr_time_at(&frame->time, floor(x) + 1));
    return lane->describe ? lane->describe(lane->data, row, hr_time_at(&frame->time, x))
                          : lane->label(lane->data, row);
}

static void lane_select(gconstpointer data, const HrPanelFrame *frame, double top, double bottom,
                        HrSelection *selection)
{
    const HrLane *lane = data;
    Rows rows = rows_in_view(lane, frame);
    guint first = first_row_of(rows, line_at(rows, frame->area, top));
    guint end = first_row_of(rows, line_at(rows, frame->area, bottom) + 1);
    lane->select(lane->data, first, end - first, selection);
}

static void lane_free(gpointer data)
{
    HrLane *lane = data;
    if (lane->free)
        lane->free(lane->data);
    g_free(lane);
}

/* Labels are alike, and the last tends to be the longest. */
static double gutter_for(const HrLane *lane)
{
    HrStyle style = hr_style_default(FALSE);
    g_autofree char *first = lane->label(lane->data, 0);
    g_autofree char *last = lane->label(lane->data, lane->n_rows - 1);
    double width = MAX(hr_text_width(&style, HR_TEXT_SMALL, first),
                       hr_text_width(&style, HR_TEXT_SMALL, last));
    return MIN(width / style.font_size + 1.2, WIDEST_GUTTER);
}

void hr_timeline_add_lane(HrTimeline *timeline, const HrLane *lane)
{
    HrLane *copy = g_memdup2(lane, sizeof *lane);
    if (lane->n_rows == 0) {
        lane_free(copy);
        return;
    }

    HrPanel panel = {
        .title = g_strdup(lane->title),
        .height = MIN(lane->n_rows * ROW_HEIGHT, TALLEST),
        .stretches = lane->n_rows * ROW_HEIGHT > TALLEST,
        .gutter = gutter_for(lane),
        .data = copy,
        .free = lane_free,
        .draw = lane_draw,
        .legend = lane_legend,
        .describe = lane_describe,
        .select = lane->select ? lane_select : NULL,
    };
    hr_timeline_add_panel(timeline, &panel);
}
