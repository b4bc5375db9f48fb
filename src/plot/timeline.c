/* Shares out the height among panels, and passes drawing and picking on to them. */
#include "plot/draw.h"
#include "plot/panel.h"
#include "plot/times.h"

/* In font sizes. */
#define ABOVE_HEADING 0.6
#define BELOW_HEADING 0.3
#define BETWEEN_PANELS 0.25 /* where the lower has no heading */
#define AXIS 2.0
#define RIGHT_MARGIN 1.6
#define LEAST_GUTTER 4.0

#define MOST_GUTTER_SHARE 0.28

/* A panel that does not stretch keeps nearly the height it asked for, so that all its rows keep
 * their labels, unless that would take too much of the room. One without a heading keeps exactly
 * that. */
#define MOST_GROWTH 3
#define LEAST_SIZE 0.85
#define MOST_RIGID_SHARE 0.46

/* Of their usual height, for the panels of a narrow picture. */
#define NARROW_SIZE 0.7

struct HrTimeline {
    const HrQuery *query;
    GArray *spans;
    GArray *panels;
};

static void panel_clear(gpointer data)
{
    HrPanel *panel = data;
    g_free(panel->title);
    if (panel->free)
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
        if (panel_at(timeline, i)->title && panel_at(timeline, i)->stretches == stretching)
            height += panel_at(timeline, i)->height;
    return height;
}

static double gutter_of(const HrTimeline *timeline, const HrCanvas *canvas)
{
    double gutter = LEAST_GUTTER;
    for (guint i = 0; i < timeline->panels->len; i++) {
        const HrPanel *panel = panel_at(timeline, i);
        gboolean brief = panel->brief_gutter > 0 && hr_canvas_is_narrow(canvas);
        gutter = MAX(gutter, brief ? panel->brief_gutter : panel->gutter);
    }
    return round(MIN(gutter * canvas->style->font_size, canvas->width * MOST_GUTTER_SHARE));
}

/* Returns its height. With a NULL cairo_t it only measures. */
static double draw_heading(const HrPanel *panel, cairo_t *cr, const HrCanvas *canvas, double left,
                           double top)
{
    double em = canvas->style->font_size;
    if (!panel->title)
        return BETWEEN_PANELS * em;
    HrLegend legend = hr_legend_begin(cr, canvas, left, top + ABOVE_HEADING * em);
    hr_legend_heading(&legend, panel->title);
    if (legend.x > canvas->width / 2 && hr_canvas_is_narrow(canvas))
        hr_legend_break(&legend);
    panel->legend(panel->data, &legend);
    return hr_legend_bottom(&legend) + BELOW_HEADING * em - top;
}

/* The height of all that does not grow. `headings`, if not NULL, gets that of each heading. */
static double furniture_height(const HrTimeline *timeline, const HrCanvas *canvas, double *headings)
{
    double left = gutter_of(timeline, canvas), height = AXIS * canvas->style->font_size;
    for (guint i = 0; i < timeline->panels->len; i++) {
        double own = draw_heading(panel_at(timeline, i), NULL, canvas, left, 0);
        if (headings)
            headings[i] = own;
        height += own + (panel_at(timeline, i)->title
                             ? 0
                             : panel_at(timeline, i)->height * canvas->style->font_size);
    }
    return height;
}

/* A frame for each panel. */
static HrPanelFrame *lay_out(const HrTimeline *timeline, const HrCanvas *canvas)
{
    guint n = timeline->panels->len, unit = 0;
    g_autofree double *headings = g_new0(double, n);
    double em = canvas->style->font_size, left = gutter_of(timeline, canvas), top = 0;
    double room = MAX(canvas->height - furniture_height(timeline, canvas, headings), 0) / em;
    double rigid = wanted_height(timeline, FALSE), elastic = wanted_height(timeline, TRUE);
    double rigid_scale = fmax(fmin(room / (rigid + elastic), MOST_GROWTH),
                              fmin(LEAST_SIZE, MOST_RIGID_SHARE * room / rigid));

    HrPanelFrame *frames = g_new0(HrPanelFrame, n);
    for (guint i = 0; i < n; i++) {
        const HrPanel *panel = panel_at(timeline, i);
        double height = panel->height * em *
                        (!panel->title      ? 1
                         : panel->stretches ? (room - rigid * rigid_scale) / elastic
                                            : rigid_scale);
        top += headings[i];
        HrRect area = {left, round(top), MAX(round(canvas->width - left - RIGHT_MARGIN * em), 1),
                       MAX(round(height), 1)};
        unit = unit ? unit : panel->unit;
        frames[i] = (HrPanelFrame){
            canvas->style,
            area,
            hr_canvas_x(canvas, HR_AXIS_TIME, 0, hr_plot_duration(timeline->query), area),
            canvas->viewport.y,
            panel->unit == unit ? canvas->y : (HrLimits){0},
            hr_canvas_is_narrow(canvas)};
        top += height;
    }
    return frames;
}

/* The panel whose heading or area is at that height; the timeline has at least one. */
static const HrPanel *find_panel(const HrTimeline *timeline, const HrCanvas *canvas, double y,
                                 HrPanelFrame *frame)
{
    g_autofree HrPanelFrame *frames = lay_out(timeline, canvas);
    guint i = 0;
    while (i + 1 < timeline->panels->len && y > frames[i].area.y + frames[i].area.height)
        i++;
    *frame = frames[i];
    return panel_at(timeline, i);
}

void hr_timeline_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrTimeline *timeline = data;
    if (timeline->panels->len == 0)
        hr_draw_message(cr, canvas->style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));

    g_autofree HrPanelFrame *frames = lay_out(timeline, canvas);
    for (guint i = 0; i < timeline->panels->len; i++) {
        const HrPanel *panel = panel_at(timeline, i);
        const HrPanelFrame *frame = &frames[i];
        draw_heading(panel, cr, canvas, frame->area.x,
                     i > 0 ? frame[-1].area.y + frame[-1].area.height : 0);
        if (i + 1 < timeline->panels->len)
            hr_draw_x_grid(cr, canvas->style, &frame->time, frame->area);
        else
            hr_draw_x_axis(cr, canvas->style, &frame->time, frame->area, NULL);
        panel->draw(panel->data, cr, frame);
        hr_draw_times(cr, canvas->style, frame->area, &frame->time, timeline->spans,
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
    HrSpan span = {0};
    if (gesture->kind == HR_GESTURE_CLICK && panel->click &&
        hr_rect_holds(frame.area, box.x, box.y))
        span = panel->click(panel->data, &frame, box.x);
    if (span.from < span.to) {
        pick->selection = hr_select_between(timeline->query->selection, span.from, span.to);
    } else if (box.x + box.width >= frame.area.x) {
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
    if (timeline->panels->len == 0)
        return;
    HrCanvas canvas = {*width, 0, style};
    double size = hr_canvas_is_narrow(&canvas) ? NARROW_SIZE : 1;
    double panels = size * wanted_height(timeline, TRUE) +
                    MAX(size, LEAST_SIZE) * wanted_height(timeline, FALSE);
    *height = round(furniture_height(timeline, &canvas, NULL) + panels * style->font_size);
}
