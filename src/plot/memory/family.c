/* Strokes a platform's curves, and draws their legend. */
#include "plot/memory/family.h"

#include "plot/draw.h"

HrColour hr_family_colour(const HrStyle *style, double place)
{
    static const HrColour ends[][2] = {
        {HR_RGB(0xc9d3e6), HR_RGB(0x4a4f7d)},
        {HR_RGB(0x4a5370), HR_RGB(0xc3c8f0)},
    };
    return hr_colour_mix(ends[style->dark][0], ends[style->dark][1], place);
}

double hr_family_top(const HrCurveModel *model)
{
    return model->curves[0].read_percent >= 50 ? 50 : 100;
}

double hr_family_place(const HrCurveModel *model, guint curve)
{
    return (100 - model->curves[curve].read_percent) / hr_family_top(model);
}

static double near(double place)
{
    return CLAMP(place, -HR_FARTHEST, HR_FARTHEST);
}

/* Only the part within the axis's bandwidths. */
static void trace_line(cairo_t *cr, const HrAxis *x, const HrAxis *y,
                       const HrCurveModelCurve *curve)
{
    gboolean joined = FALSE;
    for (guint i = 0; i + 1 < curve->n_points; i++) {
        HrPoint a = curve->line[i], b = curve->line[i + 1];
        if (b.bandwidth < x->from || a.bandwidth > x->to) {
            joined = FALSE;
            continue;
        }
        HrPoint rise = {b.bandwidth - a.bandwidth, b.latency - a.latency};
        if (a.bandwidth < x->from)
            a = (HrPoint){x->from,
                          a.latency + rise.latency * (x->from - a.bandwidth) / rise.bandwidth};
        if (b.bandwidth > x->to)
            b = (HrPoint){x->to, b.latency - rise.latency * (b.bandwidth - x->to) / rise.bandwidth};
        if (!joined)
            cairo_move_to(cr, hr_axis_place(x, a.bandwidth), near(hr_axis_place(y, a.latency)));
        cairo_line_to(cr, hr_axis_place(x, b.bandwidth), near(hr_axis_place(y, b.latency)));
        joined = TRUE;
    }
}

void hr_draw_family(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *bandwidth,
                    const HrAxis *latency, const HrCurveModel *model, guint most, HrScale scale)
{
    guint n = MIN(model->n_curves, most);
    cairo_save(cr);
    hr_clip_rect(cr, area);
    cairo_set_line_width(cr, 1.1);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    for (guint i = n; i-- > 0;) {
        guint curve = n > 1 ? i * (model->n_curves - 1) / (n - 1) : 0;
        hr_set_colour(cr, scale(style, hr_family_place(model, curve)));
        trace_line(cr, bandwidth, latency, &model->curves[curve]);
        cairo_stroke(cr);
    }
    cairo_restore(cr);
}

void hr_legend_family(HrLegend *legend, const HrCurveModel *model)
{
    g_autofree char *top = g_strdup_printf("%.0f%%", hr_family_top(model));
    hr_legend_scale(legend, hr_family_colour, _("Writes"), "0%", top);
}

void hr_draw_family_alone(cairo_t *cr, const HrStyle *style, HrRect outer,
                          const HrCurveModel *model)
{
    hr_fill_rect(cr, outer, style->background);
    if (!model) {
        hr_draw_message(cr, style, outer, _("Waiting for the first undisturbed points…"));
        return;
    }
    double peak = hr_platform_peak(model->platform), legend = 2.5 * style->font_size;
    HrRect area = hr_axes_area(
        style, (HrRect){outer.x, outer.y + legend, outer.width, outer.height - legend});
    HrViewport all = HR_VIEWPORT_ALL;
    HrAxis x = hr_axis_x(HR_AXIS_NUMBER, 0, hr_axis_ceiling(peak), area, all.x);
    HrAxis y = hr_axis_y(HR_AXIS_NUMBER, 0,
                         hr_axis_ceiling(hr_curve_model_worst_latency(model, peak)), area, all.y);
    hr_draw_x_axis(cr, style, &x, area, _("Bandwidth per socket (GB/s)"));
    hr_draw_y_axis(cr, style, &y, area, _("Latency (ns)"));
    hr_draw_family(cr, style, area, &x, &y, model, model->n_curves, hr_family_colour);
    HrLegend keys = hr_legend_begin(cr, &(HrCanvas){outer.x + outer.width, outer.height, style},
                                    area.x, outer.y + legend / 4);
    hr_legend_family(&keys, model);
}
