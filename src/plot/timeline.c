/* Shares out the height among panels, and passes drawing and picking on to them. */
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/times.h"

/* In font sizes. */
#define HEADING 2.3
#define AXIS 2.0
#define RIGHT_MARGIN 1.6
#define LEAST_GUTTER 4.0

/* A panel that does not stretch stays near the height it asked for, so that all its rows keep their
 * labels, unless that would take too much of the room. */
#define MOST_GROWTH 1.4
#define LEAST_SIZE 0.85
#define MOST_RIGID_SHARE 0.4

struct HrTimeline {
    const HrQuery *query;
    GArray *spans;
    GArray *panels;
};

static void panel_clear(gpointer data)
{
    HrPanel *panel = data;
    g_free(panel->title);
    panel->free(panel->data);
}

HrTimeline *hr_timeline_new(const HrQuery *query)
{
    HrTimeline *timeline = g_new(HrTimeline, 1);
    timeline->query = query;
    timeline->spans = hr_selection_spans(query->selection);
    timeline->panels = g_array_new(FALSE, FALSE, sizeof(HrPanel));
    g_array_set_clear_func(timeline->panels, panel_clear);
    return timeline;
}

void hr_timeline_free(gpointer data)
{
    HrTimeline *timeline = data;
    g_array_unref(timeline->spans);
    g_array_unref(timeline->panels);
    g_free(timeline);
}

const HrQuery *hr_timeline_query(const HrTimeline *timeline)
{
    return timeline->query;
}

void hr_timeline_add_panel(HrTimeline *timeline, const HrPanel *panel)
{
    g_array_append_vals(timeline->panels, panel, 1);
}

static const HrPanel *panel_at(const HrTimeline *timeline, guint index)
{
    return &g_array_index(timeline->panels, HrPanel, index);
}

static double wanted_height(const HrTimeline *timeline, gboolean stretching)
{
    double height = 0;
    for (guint i = 0; i < timeline->panels->len; i++)
        if (panel_at(timeline, i)->stretches == stretching)
            height += panel_at(timeline, i)->height;
    return height;
}

static double furniture_height(const HrTimeline *timeline)
{
    return timeline->panels->len * HEADING + AXIS;
}

static HrPanelFrame frame_of(const HrTimeline *timeline, const HrCanvas *canvas, guint index)
{
    double em = canvas->style->font_size;
    double room = MAX(canvas->height / em - furniture_height(timeline), 0);
    double rigid = wanted_height(timeline, FALSE), elastic = wanted_height(timeline, TRUE);
    double rigid_scale = fmax(fmin(room / (rigid + elastic), MOST_GROWTH),
                              fmin(LEAST_SIZE, MOST_RIGID_SHARE * room / rigid));

    double gutter = LEAST_GUTTER, top = 0, height = 0;
    for (guint i = 0; i < timeline->panels->len; i++) {
        const HrPanel *panel = panel_at(timeline, i);
        gutter = MAX(gutter, panel->gutter);
        if (i > index)
            continue;
        top += height + HEADING;
        height = panel->height *
                 (panel->stretches ? (room - rigid * rigid_scale) / elastic : rigid_scale);
    }

    double left = round(MIN(gutter * em, canvas->width / 4));
    HrRect area = {left, round(top * em), MAX(round(canvas->width - left - RIGHT_MARGIN * em), 1),
                   MAX(round(height * em), 1)};
    HrAxis time =
        hr_axis_x(HR_AXIS_TIME, 0, hr_plot_duration(timeline->query), area, canvas->viewport.x);
    return (HrPanelFrame){canvas->style, area, time, canvas->viewport.y};
}

/* The panel whose heading or area is at that height; the timeline has at least one. */
static const HrPanel *find_panel(const HrTimeline *timeline, const HrCanvas *canvas, double y,
                                 HrPanelFrame *frame)
{
    for (guint i = 0;; i++) {
        *frame = frame_of(timeline, canvas, i);
        if (y <= frame->area.y + frame->area.height || i + 1 == timeline->panels->len)
            return panel_at(timeline, i);
    }
}

static void draw_heading(const HrPanel *panel, cairo_t *cr, const HrPanelFrame *frame)
{
    double em = frame->style->font_size, x = frame->area.x, y = frame->area.y - em;
    hr_set_colour(cr, frame->style->text);
    x += hr_draw_text(cr, frame->style, x, y, frame->area.width, HR_TEXT_BOLD | HR_TEXT_SMALL,
                      panel->title);
    panel->legend(panel->data, cr, frame->style, x + 1.5 * em, y);
}

void hr_timeline_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrTimeline *timeline = data;
    if (timeline->panels->len == 0)
        hr_draw_message(cr, canvas->style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));

    for (guint i = 0; i < timeline->panels->len; i++) {
        const HrPanel *panel = panel_at(timeline, i);
        HrPanelFrame frame = frame_of(timeline, canvas, i);
        draw_heading(panel, cr, &frame);
        if (i + 1 < timeline->panels->len)
            hr_draw_x_grid(cr, canvas->style, &frame.time, frame.area);
        else
            hr_draw_x_axis(cr, canvas->style, &frame.time, frame.area, NULL);
        panel->draw(panel->data, cr, &frame);
        hr_draw_times(cr, canvas->style, frame.area, &frame.time, timeline->spans,
                      hr_plot_duration(timeline->query));
    }
}

HrRect hr_timeline_area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrTimeline *timeline = data;
    HrPanelFrame frame = {.area = {0, 0, canvas->width, canvas->height}};
    if (timeline->panels->len > 0)
        find_panel(timeline, canvas, y, &frame);
    return frame.area;
}

char *hr_timeline_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrTimeline *timeline = data;
    if (timeline->panels->len == 0)
        return NULL;

    HrPanelFrame frame;
    const HrPanel *panel = find_panel(timeline, canvas, y, &frame);
    return hr_rect_holds(frame.area, x, y) ? panel->describe(panel->data, &frame, x, y) : NULL;
}

void hr_timeline_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                      HrPick *pick)
{
    const HrTimeline *timeline = data;
    if (timeline->panels->len == 0)
        return;

    HrRect box = gesture->kind == HR_GESTURE_BOX ? hr_gesture_box(gesture)
                                                 : (HrRect){gesture->x, gesture->y, 0, 0};
    HrPanelFrame frame;
    const HrPanel *panel = find_panel(timeline, canvas, box.y + box.height / 2, &frame);
    if (box.x + box.width >= frame.area.x) {
        pick->selection = hr_select_by_gesture(timeline->query->selection, &frame.time, gesture);
    } else if (panel->select && box.y + box.height >= frame.area.y &&
               box.y <= frame.area.y + frame.area.height) {
        pick->selection = hr_selection_copy(timeline->query->selection);
        panel->select(panel->data, &frame, box.y, box.y + box.height, pick->selection);
    }
}

void hr_timeline_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const HrTimeline *timeline = data;
    *height = round(style->font_size * (furniture_height(timeline) + wanted_height(timeline, TRUE) +
                                        wanted_height(timeline, FALSE)));
}
