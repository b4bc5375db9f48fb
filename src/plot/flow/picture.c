/* Draws boxes, links and frames with cairo, and hit-tests them. */
#include "plot/flow/picture.h"

#include "plot/draw.h"

#define RADIUS 6.0
#define STRIPE 8.0
#define GAP 4.0
#define FADED 0.4   /* what is left of something outside the selection */
#define REACH 7.0   /* how near a link the pointer must be */
#define SEGMENTS 12 /* straight pieces that stand for a curve when it is searched */

typedef struct {
    const HrDiagram *diagram;
    const HrFlowLayout *layout;
    cairo_t *cr;
    HrStyle style;
    HrRect visible;
    gboolean with_text;
} Painter;

/* A box's buttons are counted from its right edge. */
static HrRect box_button(HrRect box, guint place)
{
    return (HrRect){box.x + box.width - (place + 1) * (HR_FLOW_BUTTON + GAP), box.y + GAP,
                    HR_FLOW_BUTTON, HR_FLOW_BUTTON};
}

static HrRect stretch_button(const HrBox *box, HrRect rect)
{
    return box_button(rect, box->kind == HR_BOX_LOOP);
}

static HrRect frame_button(HrRect frame)
{
    return (HrRect){frame.x + GAP, frame.y + GAP, HR_FLOW_BUTTON, HR_FLOW_BUTTON};
}

static gboolean is_visible(const Painter *painter, HrRect rect)
{
    HrRect view = painter->visible;
    return rect.x <= view.x + view.width && rect.x + rect.width >= view.x &&
           rect.y <= view.y + view.height && rect.y + rect.height >= view.y;
}

static gboolean is_selected(const HrCaption *caption)
{
    return caption->tally.count > 0 || caption->tally.exposure.time > 0;
}

static void draw_line(const Painter *painter, HrRect rect, guint line, HrTextFlags flags,
                      HrColour colour, const char *text)
{
    if (!painter->with_text || !is_visible(painter, rect))
        return;
    hr_set_colour(painter->cr, colour);
    hr_draw_text(painter->cr, &painter->style, rect.x, rect.y + (line + 0.5) * HR_FLOW_LINE,
                 rect.width, flags, text);
}

static void draw_panel(const Painter *painter, HrRect rect, double radius, HrColour fill,
                       double edge)
{
    cairo_t *cr = painter->cr;
    hr_round_rect(cr, rect, radius);
    hr_set_colour(cr, fill);
    cairo_fill_preserve(cr);
    hr_set_colour_alpha(cr, painter->style.muted, edge);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void draw_button(const Painter *painter, HrRect rect, gboolean plus)
{
    if (!painter->style.interactive)
        return;
    cairo_t *cr = painter->cr;
    double x = rect.x + rect.width / 2, y = rect.y + rect.height / 2, arm = rect.width / 4;
    draw_panel(painter, rect, RADIUS / 2, painter->style.background, 0.6);
    cairo_move_to(cr, x - arm, y);
    cairo_line_to(cr, x + arm, y);
    if (plus) {
        cairo_move_to(cr, x, y - arm);
        cairo_line_to(cr, x, y + arm);
    }
    hr_set_colour(cr, painter->style.text);
    cairo_set_line_width(cr, 1.4);
    cairo_stroke(cr);
}

static HrColour frame_fill(const Painter *painter, guint32 loop)
{
    guint depth = hr_nest_loop(painter->diagram->focus->group->nest, loop)->depth;
    return hr_colour_mix(painter->style.background, painter->style.accent, depth % 2 ? 0.07 : 0.14);
}

/* Drawn over the links, which may cross it. */
static void draw_frame_title(const Painter *painter, guint32 loop)
{
    const HrCaption *caption = &painter->diagram->frames[loop];
    const HrStyle *style = &painter->style;
    HrRect frame = painter->layout->frames[loop], button = frame_button(frame);
    HrRect text = {button.x + button.width + GAP, button.y, frame.width - button.width - 3 * GAP,
                   HR_FLOW_LINE};
    if (!painter->with_text || !is_visible(painter, text))
        return;

    double title = hr_text_width(style, HR_TEXT_BOLD, caption->title) + 2 * GAP;
    double width = title + hr_text_width(style, HR_TEXT_SMALL, caption->figures);
    hr_fill_rect(painter->cr, (HrRect){text.x, text.y + 2, MIN(width, text.width), text.height - 4},
                 frame_fill(painter, loop));
    draw_button(painter, button, FALSE);
    draw_line(painter, text, 0, HR_TEXT_BOLD, style->text, caption->title);
    text = (HrRect){text.x + title, text.y, MAX(text.width - title, 1), text.height};
    draw_line(painter, text, 0, HR_TEXT_SMALL, style->text, caption->figures);
}

static void draw_stripe(const Painter *painter, HrRect rect, const HrCaption *caption)
{
    cairo_save(painter->cr);
    hr_clip_rect(painter->cr, (HrRect){rect.x, rect.y, STRIPE, rect.height});
    hr_round_rect(painter->cr, rect, RADIUS);
    hr_set_colour(painter->cr,
                  hr_diagram_colour(painter->diagram, &painter->style, &caption->tally));
    cairo_fill(painter->cr);
    cairo_restore(painter->cr);
}

static void draw_box(const Painter *painter, guint32 id)
{
    const HrBox *box = hr_folding_box(painter->diagram->folding, id);
    const HrCaption *caption = &painter->diagram->boxes[id];
    const HrStyle *style = &painter->style;
    HrRect rect = painter->layout->boxes[id];
    HrRect text = {rect.x + HR_FLOW_INSET, rect.y + GAP, rect.width - 1.5 * HR_FLOW_INSET,
                   rect.height};
    if (box->kind == HR_BOX_START) {
        draw_panel(painter, rect, rect.height / 2, style->grid, 0);
        text.x = rect.x + rect.width / 2;
        draw_line(painter, text, 0, HR_TEXT_CENTRE, style->text, caption->title);
        return;
    }

    gboolean selected = is_selected(caption);
    if (box->kind != HR_BOX_CALL) {
        draw_panel(painter, (HrRect){rect.x + 3, rect.y + 3, rect.width, rect.height}, RADIUS,
                   style->background, FADED);
    }
    draw_panel(painter, rect, RADIUS, style->background, selected ? 1 : FADED);
    if (selected)
        draw_stripe(painter, rect, caption);

    draw_line(painter, text, 0, HR_TEXT_BOLD, selected ? style->text : style->muted,
              caption->title);
    draw_line(painter, text, 1, HR_TEXT_SMALL, style->muted, caption->detail);
    draw_line(painter, text, *caption->detail ? 2 : 1, HR_TEXT_SMALL, style->text,
              caption->figures);
    if (painter->with_text && box->kind == HR_BOX_LOOP)
        draw_button(painter, box_button(rect, 0), TRUE);
    if (painter->with_text && box->starts_stretch)
        draw_button(painter, stretch_button(box, rect), box->kind == HR_BOX_STRETCH);
}

static void draw_arrow(cairo_t *cr, const HrRoute *route, double thickness)
{
    const HrFlowPoint *points = route->points, end = points[route->n_points - 1];
    cairo_move_to(cr, points[0].x, points[0].y);
    for (const HrFlowPoint *p = points + 1; p + 2 < points + route->n_points; p += 3)
        cairo_curve_to(cr, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
    cairo_set_line_width(cr, thickness);
    cairo_stroke(cr);

    double angle = atan2(route->tip.y - end.y, route->tip.x - end.x), wing = 3 + thickness * 0.6;
    cairo_move_to(cr, route->tip.x, route->tip.y);
    cairo_line_to(cr, end.x - wing * sin(angle), end.y + wing * cos(angle));
    cairo_line_to(cr, end.x + wing * sin(angle), end.y - wing * cos(angle));
    cairo_fill(cr);
}

static HrRect route_bounds(const HrRoute *route)
{
    HrFlowPoint low = route->tip, high = route->tip;
    for (guint i = 0; i < route->n_points; i++) {
        low = (HrFlowPoint){MIN(low.x, route->points[i].x), MIN(low.y, route->points[i].y)};
        high = (HrFlowPoint){MAX(high.x, route->points[i].x), MAX(high.y, route->points[i].y)};
    }
    return (HrRect){low.x - REACH, low.y - REACH, high.x - low.x + 2 * REACH,
                    high.y - low.y + 2 * REACH};
}

static void draw_link(const Painter *painter, guint32 id)
{
    const HrRoute *route = &painter->layout->routes[id];
    const HrCaption *caption = &painter->diagram->links[id];
    const HrStyle *style = &painter->style;
    double thickness = hr_diagram_thickness(painter->diagram, &caption->tally);

    if (is_visible(painter, route_bounds(route))) {
        /* The outline keeps pale colours visible, and is all there is of a thin link. */
        hr_set_colour_alpha(painter->cr, style->muted, is_selected(caption) ? 1 : FADED);
        draw_arrow(painter->cr, route, thickness < 2 ? 1 : thickness + 1);
        if (thickness >= 2) {
            hr_set_colour(painter->cr, hr_diagram_colour(painter->diagram, style, &caption->tally));
            draw_arrow(painter->cr, route, thickness);
        }
    }
    if (caption->detail) {
        HrRect text = route->label;
        text = (HrRect){text.x + 2 * GAP, text.y, text.width - 2 * GAP, text.height};
        draw_line(painter, text, 0, HR_TEXT_SMALL | HR_TEXT_BOLD, style->text, caption->figures);
        draw_line(painter, text, 1, HR_TEXT_SMALL, style->muted, caption->detail);
    }
}

void hr_flow_picture_draw(const HrFlowPicture *picture, cairo_t *cr, const HrStyle *style,
                          gboolean with_text)
{
    double left = 0, top = 0, right = 0, bottom = 0;
    cairo_clip_extents(cr, &left, &top, &right, &bottom);
    const Painter painter = {picture->diagram,
                             picture->layout,
                             cr,
                             hr_flow_style(style),
                             {left, top, right - left, bottom - top},
                             with_text};
    const HrFolding *folding = picture->diagram->folding;
    guint n_loops = folding->group->nest->loops->len;

    for (guint32 loop = 1; loop < n_loops; loop++) {
        if (folding->open[loop] && is_visible(&painter, picture->layout->frames[loop]))
            draw_panel(&painter, picture->layout->frames[loop], RADIUS, frame_fill(&painter, loop),
                       0.5);
    }
    for (guint32 i = 0; i < folding->links->len; i++)
        draw_link(&painter, i);
    for (guint32 loop = 1; loop < n_loops; loop++) {
        if (folding->open[loop])
            draw_frame_title(&painter, loop);
    }
    for (guint32 i = 0; i < folding->boxes->len; i++) {
        if (is_visible(&painter, picture->layout->boxes[i]))
            draw_box(&painter, i);
    }
}

static HrFlowPoint along_curve(const HrFlowPoint *p, double t)
{
    double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    return (HrFlowPoint){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                         a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}

static gboolean is_near_line(HrFlowPoint from, HrFlowPoint to, HrFlowPoint point)
{
    double dx = to.x - from.x, dy = to.y - from.y, x = point.x - from.x, y = point.y - from.y;
    double along = CLAMP((x * dx + y * dy) / MAX(dx * dx + dy * dy, 1e-9), 0, 1);
    return hypot(x - along * dx, y - along * dy) <= REACH;
}

static gboolean is_on_route(const HrRoute *route, HrFlowPoint point)
{
    if (route->label.width > 0 && hr_rect_holds(route->label, point.x, point.y))
        return TRUE;
    if (!hr_rect_holds(route_bounds(route), point.x, point.y))
        return FALSE;
    for (guint first = 0; first + 3 < route->n_points; first += 3) {
        const HrFlowPoint *curve = &route->points[first];
        for (guint i = 0; i < SEGMENTS; i++) {
            if (is_near_line(along_curve(curve, (double)i / SEGMENTS),
                             along_curve(curve, (i + 1.0) / SEGMENTS), point))
                return TRUE;
        }
    }
    return is_near_line(route->points[route->n_points - 1], route->tip, point);
}

static HrSpot find_in_box(const HrBox *box, guint32 id, HrRect rect, HrFlowPoint point)
{
    if (box->kind == HR_BOX_LOOP && hr_rect_holds(box_button(rect, 0), point.x, point.y))
        return (HrSpot){HR_SPOT_LOOP_BUTTON, box->loop};
    if (box->starts_stretch && hr_rect_holds(stretch_button(box, rect), point.x, point.y))
        return (HrSpot){HR_SPOT_STRETCH_BUTTON, box->node};
    return (HrSpot){HR_SPOT_BOX, id};
}

HrSpot hr_flow_picture_find(const HrFlowPicture *picture, HrFlowPoint point)
{
    const HrFolding *folding = picture->diagram->folding;
    const HrFlowLayout *layout = picture->layout;
    for (guint32 i = 0; i < folding->boxes->len; i++) {
        if (hr_rect_holds(layout->boxes[i], point.x, point.y))
            return find_in_box(hr_folding_box(folding, i), i, layout->boxes[i], point);
    }

    HrSpot frame = {HR_SPOT_NOTHING};
    for (guint32 loop = 1; loop < folding->group->nest->loops->len; loop++) {
        if (!folding->open[loop] || !hr_rect_holds(layout->frames[loop], point.x, point.y))
            continue;
        if (hr_rect_holds(frame_button(layout->frames[loop]), point.x, point.y))
            return (HrSpot){HR_SPOT_LOOP_BUTTON, loop};
        frame = (HrSpot){HR_SPOT_FRAME, loop};
    }
    for (guint32 i = 0; i < folding->links->len; i++) {
        if (is_on_route(&layout->routes[i], point))
            return (HrSpot){HR_SPOT_LINK, i};
    }
    return frame;
}
