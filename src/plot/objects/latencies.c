/* Loads by latency, on a logarithmic scale, stacked by what served them. */
#include "plot/axis.h"
#include "plot/draw.h"
#include "plot/objects/shades.h"

#define BARS_PER_OCTAVE 4
#define N_BARS (16 * BARS_PER_OCTAVE)

typedef struct {
    const char *heading;
    guint64 loads[N_BARS][HR_N_LEVELS], total;
    guint first, end; /* the bars in view */
    guint shades;
    double tallest, unloaded;
} Latencies;

typedef struct {
    Latencies *plot;
    const HrAccesses *accesses;
    guint32 object;
} Count;

/* Each octave is cut into equal parts, so that every bar holds whole numbers of cycles. */
static guint bar_of(guint cycles)
{
    guint octave = g_bit_storage(cycles) - 1;
    return octave * BARS_PER_OCTAVE + (cycles * BARS_PER_OCTAVE >> octave) - BARS_PER_OCTAVE;
}

static double bar_start(guint bar)
{
    return ldexp(1 + (double)(bar % BARS_PER_OCTAVE) / BARS_PER_OCTAVE, bar / BARS_PER_OCTAVE);
}

static void count_run(const HrAccessRun *run, gpointer data)
{
    const Count *count = data;
    for (const HrAccess *access = run->begin; access < run->end; access++) {
        const HrContext *context = hr_accesses_context(count->accesses, access->context);
        gboolean wanted = (access->cycles > 0) &
                          (count->object == HR_ALL_OBJECTS || context->object == count->object);
        count->plot->loads[bar_of(MAX(access->cycles, 1))][context->level] += wanted;
    }
}

static guint64 bar_loads(const Latencies *plot, guint bar)
{
    guint64 loads = 0;
    for (HrLevel level = 0; level < HR_N_LEVELS; level++)
        loads += plot->loads[bar][level];
    return loads;
}

static gpointer latencies_prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autofree Latencies *plot = g_new0(Latencies, 1);
    Count count = {plot, scope ? scope->accesses : NULL};
    if (!scope || !hr_accesses_chosen(scope, &count.object, error) ||
        !hr_accesses_visit(scope, count_run, &count, error))
        return NULL;

    plot->heading = count.object == HR_ALL_OBJECTS
                        ? _("All objects")
                        : hr_accesses_object(scope->accesses, count.object)->name;
    plot->unloaded = hr_accesses_unloaded_cycles(scope, 0);
    plot->first = bar_of(4);
    plot->end = bar_of(1024);
    for (guint bar = 0; bar < N_BARS; bar++) {
        for (HrLevel level = 0; level < HR_N_LEVELS; level++)
            plot->shades |= (plot->loads[bar][level] > 0) << (level + 1);
        guint64 loads = bar_loads(plot, bar);
        plot->total += loads;
        plot->tallest = MAX(plot->tallest, loads);
        plot->first = loads > 0 ? MIN(plot->first, bar) : plot->first;
        plot->end = loads > 0 ? MAX(plot->end, bar + 1) : plot->end;
    }
    return g_steal_pointer(&plot);
}

static HrAxis latency_axis(const Latencies *plot, const HrCanvas *canvas, HrRect area)
{
    return hr_canvas_x(canvas, HR_AXIS_LOG, bar_start(plot->first), bar_start(plot->end), area);
}

static void draw_bar(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *x,
                     const HrAxis *y, const guint64 *loads, guint bar)
{
    double left = round(hr_axis_place(x, bar_start(bar))), base = hr_axis_place(y, 0);
    double width = MAX(round(hr_axis_place(x, bar_start(bar + 1))) - left - 1, 1);
    for (HrLevel level = 0; level < HR_N_LEVELS; level++) {
        if (loads[level] == 0)
            continue;
        double height = MAX(hr_axis_place(y, 0) - hr_axis_place(y, loads[level]), 1);
        base -= height;
        hr_fill_within(cr, (HrRect){left + 1, base, width, height}, area,
                       hr_shade_colour(style, level + 1));
    }
}

static void latencies_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Latencies *plot = data;
    const HrStyle *style = canvas->style;
    HrRect area = hr_draw_object_heading(cr, canvas, plot->heading, plot->shades);
    if (plot->total == 0) {
        hr_draw_message(cr, style, area, _("No load with a latency was sampled here."));
        return;
    }
    HrAxis x = latency_axis(plot, canvas, area);
    HrAxis y = hr_canvas_y(canvas, HR_AXIS_INTEGER, 0, hr_axis_ceiling(plot->tallest), area);
    hr_draw_y_axis(cr, style, &y, area, _("Sampled loads"));
    hr_draw_x_axis(cr, style, &x, area, _("Latency (cycles)"));
    for (guint bar = plot->first; bar < plot->end; bar++)
        draw_bar(cr, style, area, &x, &y, plot->loads[bar], bar);

    if (plot->unloaded > x.from && plot->unloaded < x.to) {
        double place = hr_axis_place(&x, plot->unloaded), em = style->font_size;
        hr_set_colour(cr, style->text);
        hr_draw_rule(cr, place, area.y, place, area.y + area.height);
        hr_draw_text(cr, style, place - 0.4 * em, area.y + 0.7 * em, 0,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL, _("Idle DRAM"));
    }
}

static char *latencies_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Latencies *plot = data;
    HrRect area = hr_draw_object_heading(NULL, canvas, NULL, plot->shades);
    if (plot->total == 0 || !hr_rect_holds(area, x, y))
        return NULL;
    HrAxis axis = latency_axis(plot, canvas, area);
    guint bar = bar_of(CLAMP(hr_axis_value(&axis, x), 1, HR_MAX_ACCESS_CYCLES));

    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%.0f to %.0f cycles: %.1f%% of the loads"), bar_start(bar),
                    ceil(bar_start(bar + 1)) - 1, 100.0 * bar_loads(plot, bar) / plot->total);
    for (HrLevel level = 0; level < HR_N_LEVELS; level++)
        if (plot->loads[bar][level] > 0)
            g_string_append_printf(text, "\n%s: %" G_GUINT64_FORMAT, hr_level_name(level),
                                   plot->loads[bar][level]);
    return g_string_free(text, FALSE);
}

const HrPlotKind hr_access_latency_plot = {
    .name = "access-latency",
    .title = N_("Latency of loads"),
    .summary = N_("Sampled loads by their latency and by what served them"),
    .needs = HR_NEED_ACCESSES,
    .flags = HR_PLOT_RANGE,
    .options = hr_object_choice_options,
    .prepare = latencies_prepare,
    .draw = latencies_draw,
    .describe = latencies_describe,
    .free = g_free,
};
