/* The panel that shows an HrLane: one picture of all its rows, with as many labels as fit. */
#include "plot/blend.h"
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/times.h"

/* In font sizes. */
#define ROW_HEIGHT 1.6
#define TALLEST 20.0
#define LABEL_HEIGHT 1.15
#define WIDEST_GUTTER 13.0

#define SPACED_ROW 7    /* rows this tall get a line between them */
#define PRINT_COLUMNS 2 /* to a unit, on paper */

static HrLines lines_in_view(const HrLane *lane, const HrPanelFrame *frame)
{
    /* A lane whose rows are all labelled has nothing to gain from zooming. */
    gboolean roomy = lane->n_rows * LABEL_HEIGHT * frame->style->font_size <= frame->area.height;
    HrRange range = roomy ? (HrRange){0, 1} : frame->rows;
    guint rows = MAX(round((range.to - range.from) * lane->n_rows), 1);
    guint per_line = ceil(rows / frame->area.height);
    guint64 from = floor(frame->time.from);
    return (HrLines){MIN(round(range.from * lane->n_rows), lane->n_rows - rows),
                     rows,
                     per_line,
                     (rows + per_line - 1) / per_line,
                     {from, MAX(ceil(frame->time.to), from + 1)}};
}

static guint line_at(const HrLines *lines, HrRect area, double y)
{
    return CLAMP((y - area.y) / area.height * lines->n, 0, lines->n - 1);
}

/* Spreads thin lines over more of them, each by the part that it covers. Merely repeating some
 * would show bands wherever those are the lines of one kind. */
static guint32 *spread_lines(const guint32 *pixels, const HrLines *lines, guint height)
{
    guint32 *spread = g_new(guint32, (gsize)lines->columns * height);
    for (guint y = 0; y < height; y++) {
        guint line = (guint64)y * lines->n / height;
        float below = fmax((y + 1) - (line + 1.0) * height / lines->n, 0);
        const guint32 *upper = &pixels[(gsize)line * lines->columns];
        const guint32 *lower = &pixels[(gsize)MIN(line + 1, lines->n - 1) * lines->columns];
        for (guint x = 0; x < lines->columns; x++)
            spread[(gsize)y * lines->columns + x] =
                below == 0 || upper[x] == lower[x]
                    ? upper[x]
                    : hr_tint_pixel(hr_tint_of(upper[x]) * (1 - below) +
                                    hr_tint_of(lower[x]) * below);
    }
    return spread;
}

static void draw_rows(const HrLane *lane, cairo_t *cr, const HrPanelFrame *frame, HrLines *lines)
{
    HrRect area = frame->area;
    double density = hr_pixel_density(cr);
    lines->columns = MIN(area.width * (density == 0 || density > 2 ? PRINT_COLUMNS : 1),
                         lines->window.to - lines->window.from);
    g_autofree guint32 *pixels = g_new0(guint32, (gsize)lines->columns * lines->n);
    lane->paint(lane->data, frame->style, lines, pixels);

    gboolean thin = !lane->peaks && area.height < SPACED_ROW * lines->rows;
    g_autofree guint32 *spread = thin ? spread_lines(pixels, lines, area.height) : NULL;
    hr_draw_pixels(cr, area, thin ? spread : pixels, lines->columns, thin ? area.height : lines->n);
}

static void lane_draw(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame)
{
    const HrLane *lane = data;
    HrRect area = frame->area;
    HrLines lines = lines_in_view(lane, frame);
    draw_rows(lane, cr, frame, &lines);

    double em = frame->style->font_size, pitch = area.height / lines.rows;
    hr_set_colour(cr, frame->style->background);
    for (guint i = 1; pitch >= SPACED_ROW && i < lines.rows; i++) {
        double y = round(area.y + i * pitch) - 1;
        hr_draw_rule(cr, area.x, y, area.x + area.width, y);
    }
    if (lane->overlay)
        lane->overlay(lane->data, cr, frame, &lines);

    guint stride = 1;
    while (stride * pitch < (stride > 1 ? ROW_HEIGHT : LABEL_HEIGHT) * em)
        stride *= 2;
    hr_set_colour(cr, frame->style->muted);
    for (guint i = (stride - lines.first % stride) % stride; i < lines.rows; i += stride) {
        g_autofree char *label = lane->label(lane->data, lines.first + i, frame->narrow);
        hr_draw_text(cr, frame->style, area.x - 0.5 * em, area.y + MAX((i + 0.5) * pitch, 0.3 * em),
                     area.x - 0.7 * em, HR_TEXT_RIGHT | HR_TEXT_SMALL, label);
    }
}

static void lane_legend(gconstpointer data, HrLegend *legend)
{
    const HrLane *lane = data;
    lane->legend(lane->data, legend);
}

static char *lane_describe(gconstpointer data, const HrPanelFrame *frame, double x, double y)
{
    const HrLane *lane = data;
    HrLines lines = lines_in_view(lane, frame);
    guint line = line_at(&lines, frame->area, y);
    guint64 from = hr_time_at(&frame->time, floor(x)), to = hr_time_at(&frame->time, floor(x) + 1);
    return lane->describe(lane->data, hr_lines_row(&lines, line), hr_lines_count(&lines, line),
                          (HrSpan){from, MAX(to, from + 1)});
}

static void lane_select(gconstpointer data, const HrPanelFrame *frame, double top, double bottom,
                        HrSelection *selection)
{
    const HrLane *lane = data;
    HrLines lines = lines_in_view(lane, frame);
    guint first = hr_lines_row(&lines, line_at(&lines, frame->area, top));
    guint end = hr_lines_row(&lines, line_at(&lines, frame->area, bottom) + 1);
    lane->select(lane->data, first, end - first, selection);
}

static void lane_free(gpointer data)
{
    HrLane *lane = data;
    lane->free(lane->data);
    g_free(lane);
}

double hr_gutter_for(const char *label)
{
    HrStyle style = hr_style_default(FALSE);
    return MIN(hr_text_width(&style, HR_TEXT_SMALL, label) / style.font_size + 1.2, WIDEST_GUTTER);
}

/* Labels are alike, and the last tends to be the longest. */
static double gutter_for(const HrLane *lane, gboolean brief)
{
    g_autofree char *first = lane->label(lane->data, 0, brief);
    g_autofree char *last = lane->label(lane->data, lane->n_rows - 1, brief);
    return fmax(hr_gutter_for(first), hr_gutter_for(last));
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
        .gutter = gutter_for(lane, FALSE),
        .brief_gutter = gutter_for(lane, TRUE),
        .data = copy,
        .free = lane_free,
        .draw = lane_draw,
        .legend = lane_legend,
        .describe = lane_describe,
        .select = lane->select ? lane_select : NULL,
    };
    hr_timeline_add_panel(timeline, &panel);
}
