/* One object's samples by time and by their offset within it. */
#include "analysis/scope/scope.h"
#include "base/units.h"
#include "plot/draw.h"
#include "plot/objects/shades.h"
#include "plot/scatter.h"
#include "plot/times.h"

/* More than this are thinned evenly, to keep a frame quick. */
#define MOST_DOTS 200000

typedef struct {
    const HrAccess *access;
    guint32 thread;
} Source;

typedef struct {
    const HrQuery *query;
    const HrAccesses *accesses;
    guint32 object;
    char *heading;
    GArray *dots, *sources;
    guint shades;
    double extent, unit; /* of the offsets, and the bytes in one of them */
    const char *title;

    guint64 stride, skip;
    guint64 *lowest; /* per process, of the addresses that are in no block */
} Addresses;

static void collect_run(const HrAccessRun *run, gpointer data)
{
    Addresses *plot = data;
    for (const HrAccess *access = run->begin; access < run->end; access++) {
        if (hr_accesses_context(plot->accesses, access->context)->object != plot->object ||
            plot->skip-- > 0)
            continue;
        plot->skip = plot->stride - 1;
        g_array_append_vals(plot->sources, &(Source){access, run->first_thread + access->thread},
                            1);
        if (access->block == HR_NO_BLOCK)
            plot->lowest[run->task] = MIN(plot->lowest[run->task], access->address);
    }
}

static guint64 offset_of(const Addresses *plot, const Source *source)
{
    const HrAccess *access = source->access;
    return access->address -
           (access->block == HR_NO_BLOCK
                ? plot->lowest[plot->query->run->input->threads[source->thread].rank]
                : hr_accesses_block(plot->accesses, access->block)->address);
}

static void make_dots(Addresses *plot)
{
    static const char *const titles[] = {N_("Offset (bytes)"), N_("Offset (KiB)"),
                                         N_("Offset (MiB)"), N_("Offset (GiB)")};
    const Source *sources = (const Source *)(gpointer)plot->sources->data;
    double highest = HR_CACHE_LINE;
    for (guint i = 0; i < plot->sources->len; i++)
        highest = MAX(highest, offset_of(plot, &sources[i]));
    guint power = MIN((guint)(log2(highest / 4) / 10), G_N_ELEMENTS(titles) - 1);
    plot->title = _(titles[power]);
    plot->unit = ldexp(1, 10 * power);
    plot->extent = highest / plot->unit;

    for (guint i = 0; i < plot->sources->len; i++) {
        const HrAccess *access = sources[i].access;
        guint shade = hr_shade_of(hr_accesses_context(plot->accesses, access->context));
        plot->shades |= 1u << shade;
        HrDot dot = {access->time, offset_of(plot, &sources[i]) / plot->unit,
                     (shade + 0.5) / HR_N_SHADES, 1};
        g_array_append_val(plot->dots, dot);
    }
}

/* Without a choice, the object with most of the latency. */
static gboolean choose_object(Addresses *plot, const HrScope *scope, GError **error)
{
    g_autofree HrAccessTally *tallies = NULL;
    if (!hr_accesses_chosen(scope, &plot->object, error) ||
        !(tallies = hr_accesses_tally_objects(scope, error)))
        return FALSE;
    guint n = scope->accesses->objects->len;
    if (plot->object == HR_ALL_OBJECTS) {
        plot->object = 0;
        for (guint i = 1; i < n; i++)
            if (hr_access_tally_share(&tallies[i], &tallies[n]) >
                hr_access_tally_share(&tallies[plot->object], &tallies[n]))
                plot->object = i;
    }

    const char *name = hr_accesses_object(scope->accesses, plot->object)->name;
    plot->stride = tallies[plot->object].samples / MOST_DOTS + 1;
    plot->heading = plot->stride == 1
                        ? g_strdup(name)
                        : g_strdup_printf(_("%s (one sample in %u; select less time for all)"),
                                          name, (guint)plot->stride);
    return TRUE;
}

static void addresses_free(gpointer data)
{
    Addresses *plot = data;
    g_array_unref(plot->dots);
    g_array_unref(plot->sources);
    g_free(plot->lowest);
    g_free(plot->heading);
    g_free(plot);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, addresses_free)

static gpointer addresses_prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    guint n_ranks = query->run->input->n_ranks;
    g_autoptr(Addresses) plot = g_new(Addresses, 1);
    *plot = (Addresses){query, scope->accesses, .dots = g_array_new(FALSE, FALSE, sizeof(HrDot)),
                        .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
                        .lowest = g_new(guint64, n_ranks)};
    memset(plot->lowest, 0xff, n_ranks * sizeof *plot->lowest);
    if (!choose_object(plot, scope, error) || !hr_accesses_visit(scope, collect_run, plot, error))
        return NULL;
    make_dots(plot);
    return g_steal_pointer(&plot);
}

static HrRect addresses_area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    return hr_draw_object_heading(NULL, canvas, NULL, ((const Addresses *)data)->shades);
}

static HrRect make_axes(const Addresses *plot, const HrCanvas *canvas, HrAxis *x, HrAxis *y)
{
    HrRect area = addresses_area(plot, canvas, 0, 0);
    *x = hr_canvas_x(canvas, HR_AXIS_TIME, 0, hr_plot_duration(plot->query), area);
    *y = hr_canvas_y(canvas, plot->unit == 1 ? HR_AXIS_INTEGER : HR_AXIS_NUMBER,
                     -0.03 * plot->extent, 1.03 * plot->extent, area);
    return area;
}

static HrColour shade_scale(const HrStyle *style, double value)
{
    return hr_shade_colour(style, CLAMP(value * HR_N_SHADES, 0, HR_N_SHADES - 1));
}

static void addresses_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Addresses *plot = data;
    HrAxis x, y;
    HrRect area = make_axes(plot, canvas, &x, &y);
    hr_draw_object_heading(cr, canvas, plot->heading, plot->shades);
    hr_draw_y_axis(cr, canvas->style, &y, area, plot->title);
    hr_draw_x_axis(cr, canvas->style, &x, area, _("Time"));
    if (plot->dots->len == 0)
        hr_draw_message(cr, canvas->style, area, _("The selection has no samples of this object."));
    hr_clip_rect(cr, area);
    hr_draw_scatter(cr, canvas->style, area, &x, &y, shade_scale,
                    (const HrDot *)(gpointer)plot->dots->data, plot->dots->len);
}

static const Source *source_at(const Addresses *plot, const HrCanvas *canvas, double x, double y)
{
    HrAxis across, up;
    if (!hr_rect_holds(make_axes(plot, canvas, &across, &up), x, y))
        return NULL;
    gsize index = hr_scatter_nearest(&across, &up, (const HrDot *)(gpointer)plot->dots->data,
                                     plot->dots->len, x, y);
    return index < plot->dots->len ? &g_array_index(plot->sources, Source, index) : NULL;
}

static char *addresses_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Addresses *plot = data;
    const Source *source = source_at(plot, canvas, x, y);
    if (!source)
        return NULL;
    const HrAccess *access = source->access;
    const HrContext *context = hr_accesses_context(plot->accesses, access->context);
    g_autofree char *time = hr_format_time(access->time);
    g_autofree char *thread = hr_thread_describe(plot->query->run, source->thread);
    g_autofree char *place = hr_place_describe(hr_accesses_place(plot->accesses, context->place));

    GString *text = g_string_new(hr_shade_name(hr_shade_of(context)));
    if (access->cycles > 0)
        g_string_append_printf(text, ngettext(", %u cycle", ", %u cycles", access->cycles),
                               access->cycles);
    g_string_append_printf(text, _("\nAddress 0x%llx at %s, %s"),
                           (unsigned long long)access->address, time, thread);
    if (place)
        g_string_append_printf(text, "\n%s", place);
    return g_string_free(text, FALSE);
}

static void addresses_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                           HrPick *pick)
{
    const Addresses *plot = data;
    const Source *source = source_at(plot, canvas, gesture->x, gesture->y);
    if (source && gesture->kind == HR_GESTURE_DOUBLE_CLICK) {
        const HrContext *context = hr_accesses_context(plot->accesses, source->access->context);
        pick->file = g_strdup(hr_accesses_place(plot->accesses, context->place)->file);
        pick->line = hr_accesses_place(plot->accesses, context->place)->line;
    } else if (!source || gesture->kind == HR_GESTURE_BOX) {
        HrAxis x, y;
        make_axes(plot, canvas, &x, &y);
        pick->selection = hr_select_by_gesture(plot->query->selection, &x, gesture);
    }
}

const HrPlotKind hr_addresses_plot = {
    .name = "addresses",
    .title = N_("Addresses over time"),
    .summary = N_("Where in one object each sample fell, and when"),
    .needs = HR_NEED_ACCESSES,
    .flags = HR_PLOT_TIME | HR_PLOT_ZOOM | HR_PLOT_BOX_X | HR_PLOT_RANGE,
    .options = hr_object_choice_options,
    .prepare = addresses_prepare,
    .free = addresses_free,
    .draw = addresses_draw,
    .area = addresses_area,
    .describe = addresses_describe,
    .pick = addresses_pick,
};
