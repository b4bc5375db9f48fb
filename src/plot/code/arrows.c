/* Finds the messages in view without going through the others, and draws them. */
#include "plot/code/arrows.h"

#include "base/parallel.h"
#include "plot/draw.h"

#define BLOCK 256

/* More arrows than one to this many square font sizes of the panel would hide the rows. */
#define ROOM_PER_ARROW 3
#define ZOOMED_IN 0.5 /* of the run; with more in view, only a handful of messages are drawn */
#define HANDFUL 40
#define LOWEST_ROW 0.25 /* font sizes */
#define HEAD 0.4

struct HrArrows {
    const HrActivity *activity;
    gsize *first;   /* each thread's first block, and then their number */
    HrSpan *blocks; /* in which all of a block's messages were under way */
};

static HrSpan flight_of(const HrArrival *arrival)
{
    return (HrSpan){MIN(arrival->sent, arrival->received), MAX(arrival->sent, arrival->received)};
}

static void index_thread(gsize thread, gpointer data)
{
    const HrArrows *arrows = data;
    HrArrivals arrivals = hr_arrivals(arrows->activity, thread);
    for (gsize i = arrows->first[thread]; i < arrows->first[thread + 1]; i++) {
        HrSpan block = {HR_TIME_END, 0};
        const HrArrival *arrival;
        for (guint k = 0; k < BLOCK && (arrival = hr_arrivals_next(&arrivals)); k++) {
            HrSpan flight = flight_of(arrival);
            block = (HrSpan){MIN(block.from, flight.from), MAX(block.to, flight.to)};
        }
        arrows->blocks[i] = block;
    }
}

static gpointer arrows_new(gconstpointer from, guint number, GCancellable *cancellable,
                           GError **error)
{
    const HrRun *run = from;
    guint n = run->input->n_threads;
    HrArrows *arrows = g_new(HrArrows, 1);
    *arrows = (HrArrows){run->recording->activity, g_new0(gsize, n + (gsize)1)};
    for (guint thread = 0; thread < n; thread++) {
        HrArrivals arrivals = hr_arrivals(arrows->activity, thread);
        arrows->first[thread + 1] =
            arrows->first[thread] + (hr_arrivals_left(&arrivals) + (gsize)BLOCK - 1) / BLOCK;
    }
    arrows->blocks = g_new(HrSpan, arrows->first[n]);
    hr_parallel_for(n, index_thread, arrows);
    return arrows;
}

static void arrows_free(gpointer data)
{
    HrArrows *arrows = data;
    g_free(arrows->first);
    g_free(arrows->blocks);
    g_free(arrows);
}

const HrArrows *hr_arrows_get(const HrQuery *query, GError **error)
{
    static const HrCached arrows = {arrows_new, arrows_free};
    return hr_cache_get(query->run->cache, &arrows, 0, query->run, query->cancellable, error);
}

typedef struct {
    guint64 sent, received;
    guint from_row, to_row;
} Arrow;

static gboolean overlaps(HrSpan span, HrSpan window)
{
    return span.from < window.to && span.to >= window.from;
}

static gboolean is_in_view(const HrLines *lines, guint row)
{
    return row >= lines->first && row < lines->first + lines->rows;
}

/* The messages between selected threads with an end among the rows in view; none if there are more
 * than `most`. */
static GArray *find_arrows(const HrArrows *arrows, const HrPlacement *placement,
                           const HrLines *lines, guint most)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Arrow));
    for (guint row = 0; row < placement->n_selected && found->len <= most; row++) {
        guint32 thread = placement->selected[row];
        for (gsize i = arrows->first[thread]; i < arrows->first[thread + 1] && found->len <= most;
             i++) {
            if (!overlaps(arrows->blocks[i], lines->window))
                continue;
            HrArrivals arrivals = hr_arrivals(arrows->activity, thread);
            gsize first = (i - arrows->first[thread]) * BLOCK;
            for (gsize k = first; k < MIN(first + BLOCK, hr_arrivals_left(&arrivals)); k++) {
                const HrArrival *arrival = hr_arrivals_at(&arrivals, k);
                if (!overlaps(flight_of(arrival), lines->window) ||
                    !placement->is_selected[arrival->sender])
                    continue;
                Arrow arrow = {arrival->sent, arrival->received,
                               hr_placement_row(placement, arrival->sender), row};
                if (is_in_view(lines, row) || is_in_view(lines, arrow.from_row))
                    g_array_append_val(found, arrow);
            }
        }
    }
    return g_array_set_size(found, found->len > most ? 0 : found->len);
}

typedef struct {
    double x, y;
} Point;

/* Deep in a zoom an end lies further off than cairo can count, and moves in along the line. */
static Point within_reach(Point end, Point other)
{
    double x = CLAMP(end.x, -HR_FARTHEST / 100, HR_FARTHEST / 100);
    return x == end.x || end.x == other.x
               ? end
               : (Point){x, end.y + (other.y - end.y) * (x - end.x) / (other.x - end.x)};
}

void hr_arrows_draw(const HrArrows *arrows, const HrScope *scope, cairo_t *cr,
                    const HrPanelFrame *frame, const HrLines *lines)
{
    HrRect area = frame->area;
    double em = frame->style->font_size, pitch = area.height / lines->rows;
    if (pitch < LOWEST_ROW * em)
        return;
    double most = area.width * area.height / (ROOM_PER_ARROW * em * em);
    gboolean zoomed = (double)(lines->window.to - lines->window.from) <=
                      ZOOMED_IN * (double)scope->query->run->recording->end;
    g_autoptr(GArray) found =
        find_arrows(arrows, scope->placement, lines, zoomed ? most : MIN(most, HANDFUL));

    const double spread = 0.4, head = MIN(HEAD * em, pitch), middle = 0.5 - lines->first;
    cairo_save(cr);
    hr_clip_rect(cr, area);
    hr_set_colour_alpha(cr, frame->style->text, 0.8);
    cairo_set_line_width(cr, 0.8);
    for (guint i = 0; i < found->len; i++) {
        const Arrow *arrow = &g_array_index(found, Arrow, i);
        Point tail = {hr_axis_place(&frame->time, (double)arrow->sent),
                      area.y + (arrow->from_row + middle) * pitch};
        Point tip = {hr_axis_place(&frame->time, (double)arrow->received),
                     area.y + (arrow->to_row + middle) * pitch};
        double angle = atan2(tip.y - tail.y, tip.x - tail.x);
        tail = within_reach(tail, tip);
        tip = within_reach(tip, tail);
        cairo_move_to(cr, tail.x, tail.y);
        cairo_line_to(cr, tip.x, tip.y);
        cairo_stroke(cr);
        cairo_move_to(cr, tip.x, tip.y);
        cairo_line_to(cr, tip.x - head * cos(angle - spread), tip.y - head * sin(angle - spread));
        cairo_line_to(cr, tip.x - head * cos(angle + spread), tip.y - head * sin(angle + spread));
        cairo_fill(cr);
    }
    cairo_restore(cr);
}
