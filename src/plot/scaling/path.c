/* Each run's busiest socket as a dot on the platform's curves, joined by rising size. */
#include "plot/memory/family.h"
#include "plot/scaling/scaling.h"

/* In font sizes. */
#define DOT 0.5

#define MOST_CURVES 30

typedef struct {
    const HrCurveModel *model; /* the largest run's that has any, or NULL */
    HrRect area;
    HrAxis x, y;
} Frame;

static const HrBusiest *socket_of(const HrStudy *study, guint index)
{
    return &study->members[index].reduced->parts[study->part].busiest;
}

static const HrCurveModel *model_of(const HrStudy *study, guint index)
{
    const HrBusiest *socket = socket_of(study, index);
    return isnan(socket->latency) ? NULL : study->members[index].run->models[socket->memory];
}

/* A run on another platform has no place on these curves. */
static gboolean is_drawn(const HrStudy *study, const Frame *frame, guint index)
{
    const HrCurveModel *model = model_of(study, index);
    return model && frame->model &&
           g_strcmp0(model->platform->name, frame->model->platform->name) == 0;
}

static HrLegend draw_legend(cairo_t *cr, const HrCanvas *canvas, const HrCurveModel *model)
{
    HrLegend legend = hr_legend_for_axes(cr, canvas);
    g_autofree char *platform = hr_platform_describe(model->platform);
    hr_legend_heading(&legend, platform);
    hr_legend_break(&legend);
    hr_legend_stress(&legend);
    hr_legend_family(&legend, model);
    hr_legend_note(&legend, _("Each run’s mean, with its number of threads"));
    return legend;
}

static Frame frame_of(const HrStudy *study, const HrCanvas *canvas)
{
    Frame frame = {NULL, {0, 0, canvas->width, canvas->height}};
    for (guint i = study->n; i-- > 0 && !frame.model;)
        frame.model = model_of(study, i);
    if (!frame.model)
        return frame;
    double bandwidth = hr_platform_peak(frame.model->platform),
           latency = hr_curve_model_worst_latency(frame.model, bandwidth);
    for (guint i = 0; i < study->n; i++)
        bandwidth =
            fmax(bandwidth, is_drawn(study, &frame, i) ? socket_of(study, i)->bandwidth : 0);
    HrLegend legend = draw_legend(NULL, canvas, frame.model);
    frame.area = hr_axes_below(canvas, &legend);
    frame.x = hr_canvas_x(canvas, HR_AXIS_NUMBER, 0, hr_axis_ceiling(bandwidth), frame.area);
    frame.y = hr_canvas_y(canvas, HR_AXIS_NUMBER, 0, hr_axis_ceiling(latency), frame.area);
    return frame;
}

static void place(const HrStudy *study, const Frame *frame, guint index, double *x, double *y)
{
    *x = CLAMP(hr_axis_place(&frame->x, socket_of(study, index)->bandwidth), -HR_FARTHEST,
               HR_FARTHEST);
    *y = CLAMP(hr_axis_place(&frame->y, socket_of(study, index)->latency), -HR_FARTHEST,
               HR_FARTHEST);
}

/* Labels go below their dots, largest run first; one that would cover another is left to hovering.
 */
static void draw_runs(const HrStudy *study, cairo_t *cr, const HrStyle *style, const Frame *frame)
{
    double em = style->font_size, x, y;
    cairo_new_path(cr);
    for (guint i = 0; i < study->n; i++) {
        place(study, frame, i, &x, &y);
        if (is_drawn(study, frame, i))
            cairo_line_to(cr, x, y);
    }
    hr_set_colour(cr, style->text);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);

    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(HrRect));
    for (guint i = study->n; i-- > 0;) {
        if (!is_drawn(study, frame, i))
            continue;
        place(study, frame, i, &x, &y);
        hr_draw_run(cr, style, x, y, DOT * em,
                    hr_stress_colour(style, socket_of(study, i)->stress));
        g_autofree char *label = g_strdup_printf("%u", study->members[i].reduced->threads);
        double width = hr_text_width(style, HR_TEXT_BOLD, label) + em / 2;
        gboolean clear = TRUE;
        for (guint k = 0; k < taken->len; k++) {
            HrRect other = g_array_index(taken, HrRect, k);
            clear &= fabs(other.x - x) > (other.width + width) / 2 || fabs(other.y - y) > em;
        }
        if (!clear)
            continue;
        g_array_append_vals(taken, &(HrRect){x, y, width}, 1);
        hr_set_colour(cr, style->text);
        hr_draw_text(cr, style, x, y + 1.3 * em, 0, HR_TEXT_CENTRE | HR_TEXT_BOLD, label);
    }
}

static void path_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrStudy *study = data;
    const HrStyle *style = canvas->style;
    Frame frame = frame_of(study, canvas);
    if (!frame.model) {
        hr_draw_message(cr, style, frame.area, _("No run has memory readings in this part."));
        return;
    }
    hr_draw_x_axis(cr, style, &frame.x, frame.area, _("Bandwidth of the busiest socket (GB/s)"));
    hr_draw_y_axis(cr, style, &frame.y, frame.area, _("Latency (ns)"));
    hr_draw_family(cr, style, frame.area, &frame.x, &frame.y, frame.model, MOST_CURVES,
                   hr_family_colour);
    cairo_save(cr);
    hr_clip_rect(cr, frame.area);
    draw_runs(study, cr, style, &frame);
    cairo_restore(cr);
    draw_legend(cr, canvas, frame.model);
}

static HrRect path_area(gconstpointer study, const HrCanvas *canvas, double x, double y)
{
    return frame_of(study, canvas).area;
}

static char *path_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrStudy *study = data;
    Frame frame = frame_of(study, canvas);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < study->n; i++) {
        double dot_x, dot_y;
        place(study, &frame, i, &dot_x, &dot_y);
        if (!is_drawn(study, &frame, i) || hypot(dot_x - x, dot_y - y) > canvas->style->font_size)
            continue;
        const HrBusiest *socket = socket_of(study, i);
        g_string_append(text, text->len ? "\n" : "");
        g_string_append_printf(text, _("%s: %.1f GB/s, latency %.1f ns, stress %.2f"),
                               study->members[i].size, socket->bandwidth, socket->latency,
                               socket->stress);
    }
    return g_string_free(text, text->len == 0);
}

const HrPlotKind hr_scaling_curves_plot = {
    .name = "scaling-curves",
    .title = N_("The runs on the curves"),
    .summary = N_("How the busiest socket of several runs moves along the platform’s curves"),
    .needs = HR_NEED_STUDY | HR_NEED_STRESS,
    .flags = HR_PLOT_ZOOM | HR_PLOT_RANGE,
    HR_STUDY_FUNCTIONS,
    .draw = path_draw,
    .area = path_area,
    .describe = path_describe,
};
