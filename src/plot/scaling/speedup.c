/* Speed-up against threads: of the whole run, without start-up, and of the main loop. */
#include "plot/scaling/scaling.h"

/* In font sizes. */
#define END_LABEL 2.6
#define DOT 0.32

/* Over a wider range of sizes, the small runs would be one blot on even axes. */
#define WIDEST_EVEN 32
/* Start-up that takes a smaller share of every run gets no line of its own. */
#define NOTABLE_START_UP 0.005

static const char *const titles[HR_N_PARTS] = {N_("Whole run"), N_("Without start-up"),
                                               N_("Main loop")};

typedef struct {
    HrRect area;
    HrAxis x, y;
    gboolean drawn[HR_N_PARTS];
} Frame;

static double speedup(const HrStudy *study, guint index, HrPart part)
{
    return hr_study_figure(study, &study->members[index], part, "speedup");
}

static HrLegend draw_legend(const HrStudy *study, cairo_t *cr, const HrCanvas *canvas,
                            const Frame *frame)
{
    HrLegend legend = hr_legend_for_axes(cr, canvas);
    for (HrPart part = 0; part < HR_N_PARTS; part++)
        if (frame->drawn[part])
            hr_legend_key(&legend, hr_category_colour(canvas->style, part), _(titles[part]));
    hr_legend_key(&legend, canvas->style->muted, study->weak ? _("Ideal, weak") : _("Ideal"));
    return legend;
}

static Frame frame_of(const HrStudy *study, const HrCanvas *canvas)
{
    Frame frame = {.drawn = {study->part != HR_PART_LOOP, FALSE, study->has_loop}};
    double low = 1, high = hr_study_ideal_speedup(study, study->last);
    for (guint i = 0; i < study->n && study->part != HR_PART_LOOP; i++)
        frame.drawn[HR_PART_JUDGED] |=
            fabs(speedup(study, i, HR_PART_JUDGED) / speedup(study, i, HR_PART_WHOLE) - 1) >
            NOTABLE_START_UP;
    for (guint i = 0; i < study->n; i++) {
        for (HrPart part = 0; part < HR_N_PARTS; part++) {
            low = fmin(low, frame.drawn[part] ? speedup(study, i, part) : NAN);
            high = fmax(high, frame.drawn[part] ? speedup(study, i, part) : NAN);
        }
    }
    HrLegend legend = draw_legend(study, NULL, canvas, &frame);
    frame.area = hr_axes_below(canvas, &legend);
    frame.area.width = MAX(frame.area.width - END_LABEL * canvas->style->font_size, 1);
    double fewest = study->first->reduced->threads, most = study->last->reduced->threads;
    gboolean wide = most > WIDEST_EVEN * fewest;
    frame.x = wide ? hr_canvas_x(canvas, HR_AXIS_LOG, fewest / 1.1, most * 1.1, frame.area)
                   : hr_canvas_x(canvas, HR_AXIS_INTEGER, 0, most * 1.02, frame.area);
    frame.y = wide && !study->weak
                  ? hr_canvas_y(canvas, HR_AXIS_LOG, low / 1.1, high * 1.1, frame.area)
                  : hr_canvas_y(canvas, HR_AXIS_NUMBER, 0, hr_axis_ceiling(high), frame.area);
    return frame;
}

static double x_of(const Frame *frame, const HrStudyRun *member)
{
    return hr_axis_place(&frame->x, member->reduced->threads);
}

/* The line goes through the first run of each size, and any others are only dots. */
static void draw_part(const HrStudy *study, cairo_t *cr, const HrStyle *style, const Frame *frame,
                      HrPart part)
{
    HrColour colour = hr_category_colour(style, part);
    cairo_new_path(cr);
    for (guint i = 0, threads = 0; i < study->n; i++) {
        const HrStudyRun *member = &study->members[i];
        if (member->stranger || member->reduced->threads == threads)
            continue;
        threads = member->reduced->threads;
        cairo_line_to(cr, x_of(frame, member), hr_axis_place(&frame->y, speedup(study, i, part)));
    }
    hr_set_colour(cr, colour);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    for (guint i = 0; i < study->n; i++)
        if (!study->members[i].stranger)
            hr_draw_run(cr, style, x_of(frame, &study->members[i]),
                        hr_axis_place(&frame->y, speedup(study, i, part)), DOT * style->font_size,
                        colour);
}

/* The largest run's figures, from the top down, each clear of the one above. */
static void draw_ends(const HrStudy *study, cairo_t *cr, const HrStyle *style, const Frame *frame)
{
    double values[HR_N_PARTS], y = -INFINITY;
    for (HrPart part = 0; part < HR_N_PARTS; part++)
        values[part] = frame->drawn[part] ? speedup(study, study->last - study->members, part) : 0;
    for (guint i = 0; i < HR_N_PARTS; i++) {
        HrPart top = 0;
        for (HrPart part = 0; part < HR_N_PARTS; part++)
            top = values[part] > values[top] ? part : top;
        if (values[top] == 0)
            return;
        if (!hr_rect_holds(frame->area, x_of(frame, study->last),
                           hr_axis_place(&frame->y, values[top]))) {
            values[top] = 0;
            continue;
        }
        y = MAX(y + style->font_size, hr_axis_place(&frame->y, values[top]));
        g_autofree char *text =
            g_strdup_printf("%.*f", hr_speedup_decimals(values[top]), values[top]);
        hr_set_colour(cr, hr_category_colour(style, top));
        hr_draw_text(cr, style, x_of(frame, study->last) + 0.7 * style->font_size, y, 0,
                     HR_TEXT_SMALL | HR_TEXT_BOLD, text);
        values[top] = 0;
    }
}

static void speedup_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrStudy *study = data;
    const HrStyle *style = canvas->style;
    Frame frame = frame_of(study, canvas);
    hr_draw_x_axis(cr, style, &frame.x, frame.area,
                   study->last->reduced->threads > study->last->reduced->ranks ? _("Threads")
                                                                               : _("Ranks"));
    hr_draw_y_axis(cr, style, &frame.y, frame.area, _("Speed-up"));

    double dot = DOT * style->font_size + 1;
    cairo_save(cr);
    hr_clip_rect(cr, (HrRect){frame.area.x - dot, frame.area.y - dot, frame.area.width + 2 * dot,
                              frame.area.height + 2 * dot});
    cairo_save(cr);
    cairo_move_to(cr, x_of(&frame, study->first), hr_axis_place(&frame.y, 1));
    cairo_line_to(cr, x_of(&frame, study->last),
                  hr_axis_place(&frame.y, hr_study_ideal_speedup(study, study->last)));
    cairo_set_dash(cr, (double[]){5, 4}, 2, 0);
    cairo_set_line_width(cr, 1.2);
    hr_set_colour(cr, style->muted);
    cairo_stroke(cr);
    cairo_restore(cr);

    for (HrPart part = 0; part < HR_N_PARTS; part++)
        if (frame.drawn[part])
            draw_part(study, cr, style, &frame, part);
    cairo_restore(cr);
    draw_legend(study, cr, canvas, &frame);
    draw_ends(study, cr, style, &frame);
}

static char *speedup_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrStudy *study = data;
    Frame frame = frame_of(study, canvas);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < study->n && hr_rect_holds(frame.area, x, y); i++) {
        const HrStudyRun *member = &study->members[i];
        if (member->stranger || fabs(x_of(&frame, member) - x) > canvas->style->font_size)
            continue;
        g_string_append_printf(text, "%s%s · %s", text->len ? "\n" : "", member->size,
                               member->name);
        for (HrPart part = 0; part < HR_N_PARTS; part++)
            if (frame.drawn[part])
                g_string_append_printf(text, "\n%s: %.2f", _(titles[part]),
                                       speedup(study, i, part));
    }
    return g_string_free(text, text->len == 0);
}

const HrPlotKind hr_scaling_speedup_plot = {
    .name = "scaling-speedup",
    .title = N_("Speed-up"),
    .summary = N_("The speed-up of several runs against the ideal"),
    .needs = HR_NEED_STUDY,
    .flags = HR_PLOT_RANGE,
    HR_STUDY_FUNCTIONS,
    .draw = speedup_draw,
    .describe = speedup_describe,
};
