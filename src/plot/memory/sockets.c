/* Each socket's bandwidth and the headroom that it has left, as bars, worst first. */
#include "analysis/findings/findings.h"
#include "analysis/findings/loads.h"
#include "plot/axis.h"
#include "plot/draw.h"

/* In font sizes. */
#define MARGIN 0.9
#define LEGEND 1.9
#define AXIS 1.9
#define GAP 0.7
#define FIGURE 5.6    /* the width of a column of figures */
#define LEAST_BARS 10 /* narrower bars take the room of the first columns */
#define LEAST_ROW 1.45
#define USUAL_ROW 2.2
#define THICKEST_BAR 3

/* A picture of its natural size names this many sockets. */
#define USUAL_NAMED 16
/* Sockets that have no room for a name share this part of the height, as thin bars. */
#define CROWD_SHARE 0.3

/* The columns at the right. The last that is shown orders the sockets. */
typedef enum {
    FIGURE_USED,
    FIGURE_HEADROOM,
    FIGURE_LIMITED
} Figure;

typedef struct {
    const HrQuery *query;
    GArray *loads;
    double top; /* GB/s */
    Figure last;
} Sockets;

typedef struct {
    HrRect area; /* of all bars */
    HrAxis axis;
    guint n_named;
    double row;   /* the height of a named socket */
    HrRect crowd; /* of the others; no height if there are none */
    Figure first; /* that there is room for */
} Layout;

static const HrSocketLoad *load_at(const Sockets *sockets, guint index)
{
    return &g_array_index(sockets->loads, HrSocketLoad, index);
}

/* With counters that miss traffic, what seems to be left may well be in use. */
static gboolean has_headroom(const HrSocketLoad *load)
{
    return load->series->row.model && !load->series->row.one_way && !load->silent;
}

/* In GB/s: what was used, that with the headroom, and the peak. */
typedef struct {
    double used, limit, peak;
    gboolean often; /* at its limit */
} Bar;

static Bar bar_of(const HrSocketLoad *load)
{
    const HrSums *sums = &load->sums;
    double used = hr_sums_mean(sums, HR_METRIC_BANDWIDTH);
    return (Bar){used, used + (has_headroom(load) ? hr_sums_ratio(sums, HR_RATIO_FREE) : 0),
                 hr_sums_peak(sums, HR_METRIC_BANDWIDTH), hr_is_often(hr_share_at_limit(sums))};
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(GArray) loads = hr_socket_loads(query);
    if (!hr_query_check(query, error))
        return NULL;
    Sockets *sockets = g_new(Sockets, 1);
    *sockets = (Sockets){query, g_array_ref(loads)};
    for (guint i = 0; i < loads->len; i++) {
        Bar bar = bar_of(load_at(sockets, i));
        sockets->top = fmax(sockets->top, fmax(bar.limit, bar.peak));
        if (has_headroom(load_at(sockets, i)))
            sockets->last = MAX(sockets->last, bar.often ? FIGURE_LIMITED : FIGURE_HEADROOM);
    }
    sockets->top = hr_axis_ceiling(sockets->top);
    return sockets;
}

static void sockets_free(gpointer data)
{
    g_array_unref(((Sockets *)data)->loads);
    g_free(data);
}

static char *crowd_label(guint n)
{
    return g_strdup_printf(ngettext("%u more", "%u more", n), n);
}

static Layout lay_out(const Sockets *sockets, const HrCanvas *canvas)
{
    const HrStyle *style = canvas->style;
    double em = style->font_size, height = MAX(canvas->height - (LEGEND + AXIS) * em, 1);
    guint n = sockets->loads->len;
    Layout layout = {.n_named = n, .row = floor(height / MAX(n, 1))};
    if (layout.row < floor(LEAST_ROW * em)) {
        layout.row = floor(LEAST_ROW * em);
        layout.n_named = (1 - CROWD_SHARE) * height / layout.row;
    }

    double names = layout.n_named < n ? 5 * em : 0;
    for (guint i = 0; i < layout.n_named; i++)
        names = MAX(names, hr_text_width(style, 0, load_at(sockets, i)->series->row.label));
    double left = round(MIN(names + 1, canvas->width / 3) + (MARGIN + GAP) * em);
    double room = canvas->width - left - (MARGIN + (sockets->last + 1) * FIGURE) * em;
    for (; room < LEAST_BARS * em && layout.first < sockets->last; layout.first++)
        room += FIGURE * em;
    double named = layout.n_named * layout.row;
    layout.area = (HrRect){left, round(LEGEND * em), MAX(round(room), 1),
                           layout.n_named < n ? floor(height) : named};
    layout.crowd =
        (HrRect){left, layout.area.y + named, layout.area.width, layout.area.height - named};
    layout.axis = hr_axis_x(HR_AXIS_NUMBER, 0, sockets->top, layout.area, (HrRange){0, 1});
    return layout;
}

static HrColour used_colour(const HrStyle *style, gboolean often)
{
    return often ? hr_stress_colour(style, 1) : style->accent;
}

static HrColour headroom_colour(const HrStyle *style)
{
    return hr_colour_mix(style->background, style->muted, style->dark ? 0.3 : 0.22);
}

static void draw_bar(cairo_t *cr, const HrStyle *style, const HrAxis *axis, Bar bar, double y,
                     double height)
{
    double x = axis->start;
    hr_fill_rect(cr, (HrRect){x, y, round(hr_axis_place(axis, bar.limit) - x), height},
                 headroom_colour(style));
    hr_fill_rect(cr, (HrRect){x, y, ceil(hr_axis_place(axis, bar.used) - x), height},
                 used_colour(style, bar.often));
    hr_fill_rect(cr, (HrRect){round(hr_axis_place(axis, bar.peak)) - 1, y, 2, height}, style->text);
}

static double figure_right(const Sockets *sockets, const HrCanvas *canvas, Figure figure)
{
    return canvas->width - (MARGIN + (sockets->last - figure) * FIGURE) * canvas->style->font_size;
}

/* Without a share of writes, the percentages are those of the worst case. */
static char *format_figure(const HrSocketLoad *load, Figure figure)
{
    gboolean bound = load->series->row.write_unknown;
    double used = bar_of(load).used;
    if (figure == FIGURE_USED)
        return g_strdup_printf("%.*f", used < 1 ? 2 : 1, used);
    if (!has_headroom(load))
        return g_strdup("–");
    return figure == FIGURE_HEADROOM
               ? g_strdup_printf("%s%.0f%%", bound ? "≥ " : "", hr_headroom_percent(&load->sums))
               : g_strdup_printf("%s%.0f%%", bound ? "≤ " : "",
                                 100 * hr_share_at_limit(&load->sums));
}

static void draw_figures(const Sockets *sockets, cairo_t *cr, const HrCanvas *canvas,
                         const Layout *layout, const HrSocketLoad *load, double y)
{
    const HrStyle *style = canvas->style;
    for (Figure figure = layout->first; figure <= sockets->last; figure++) {
        g_autofree char *text = format_figure(load, figure);
        hr_set_colour(cr,
                      figure == FIGURE_LIMITED && bar_of(load).often ? style->alert : style->text);
        hr_draw_text(cr, style, figure_right(sockets, canvas, figure), y, 0,
                     HR_TEXT_RIGHT | (figure == FIGURE_USED ? 0 : HR_TEXT_BOLD), text);
    }
}

/* Of the sockets on one line of the crowd, the first is the worst. */
static guint crowd_index(const Sockets *sockets, const Layout *layout, double line)
{
    guint n = sockets->loads->len - layout->n_named;
    return layout->n_named + MIN((guint)(floor(line) * n / layout->crowd.height), n - 1);
}

/* A line shows the worst of its sockets, with the highest peak of any. */
static void draw_crowd(const Sockets *sockets, cairo_t *cr, const HrStyle *style,
                       const Layout *layout)
{
    HrRect crowd = layout->crowd;
    guint n = sockets->loads->len;
    for (guint line = 0; line < crowd.height; line++) {
        guint first = crowd_index(sockets, layout, line),
              end = line + 1 < crowd.height ? crowd_index(sockets, layout, line + 1) : n;
        Bar bar = bar_of(load_at(sockets, first));
        for (guint i = first + 1; i < end; i++)
            bar.peak = MAX(bar.peak, bar_of(load_at(sockets, i)).peak);
        draw_bar(cr, style, &layout->axis, bar, crowd.y + line, 1);
    }
    g_autofree char *label = crowd_label(n - layout->n_named);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, MARGIN * style->font_size, crowd.y + crowd.height / 2, 0, 0, label);
}

/* The key's colour of use is that of the worst socket. */
static void draw_legend(const Sockets *sockets, cairo_t *cr, const HrCanvas *canvas,
                        const Layout *layout)
{
    const HrStyle *style = canvas->style;
    const HrRow *worst = &load_at(sockets, 0)->series->row;
    double em = style->font_size, y = LEGEND * em / 2;
    double x = hr_draw_key(cr, style, MARGIN * em, y,
                           used_colour(style, bar_of(load_at(sockets, 0)).often),
                           worst->socket == HR_WHOLE ? _("Used by the node") : _("Used"));
    if (sockets->last >= FIGURE_HEADROOM)
        x = hr_draw_key(cr, style, x, y, headroom_colour(style), _("Headroom"));
    hr_fill_rect(cr, (HrRect){round(x), y - 0.5 * em, 2, em}, style->text);
    x += 0.6 * em + hr_draw_text(cr, style, x + 0.6 * em, y, 0, HR_TEXT_SMALL, _("Peak"));

    /* Where the key leaves no room for the headings, they go beside the axis. */
    if (x > figure_right(sockets, canvas, layout->first) -
                (layout->first == FIGURE_USED ? 3 : FIGURE) * em)
        y = layout->area.y + layout->area.height + em;
    const char *limited = worst->model && !worst->model->has_knee ? _("At limit") : _("Saturated");
    hr_set_colour(cr, style->muted);
    for (Figure figure = layout->first; figure <= sockets->last; figure++)
        hr_draw_text(cr, style, figure_right(sockets, canvas, figure), y, FIGURE * em - 2,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL,
                     figure == FIGURE_USED       ? "GB/s"
                     : figure == FIGURE_HEADROOM ? _("Headroom")
                                                 : limited);
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Sockets *sockets = data;
    const HrStyle *style = canvas->style;
    double em = style->font_size;
    if (sockets->loads->len == 0) {
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));
        return;
    }

    Layout layout = lay_out(sockets, canvas);
    draw_legend(sockets, cr, canvas, &layout);
    hr_draw_x_axis(cr, style, &layout.axis, layout.area, NULL);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, MARGIN * em, layout.area.y + layout.area.height + em, 0, HR_TEXT_SMALL,
                 "GB/s");
    for (guint i = 0; i < layout.n_named; i++) {
        const HrSocketLoad *load = load_at(sockets, i);
        double y = layout.area.y + (i + 0.5) * layout.row,
               height = round(MIN(0.62 * layout.row, THICKEST_BAR * em));
        draw_bar(cr, style, &layout.axis, bar_of(load), round(y - height / 2), height);
        draw_figures(sockets, cr, canvas, &layout, load, y);
        hr_set_colour(cr, style->text);
        hr_draw_text(cr, style, MARGIN * em, y, layout.area.x - (MARGIN + GAP) * em, 0,
                     load->series->row.label);
    }
    if (layout.crowd.height > 0)
        draw_crowd(sockets, cr, style, &layout);
}

static HrRect area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    return lay_out(data, canvas).area;
}

/* The socket at that height, or NULL. */
static const HrSocketLoad *find_load(const Sockets *sockets, const HrCanvas *canvas, double y)
{
    Layout layout = lay_out(sockets, canvas);
    if (y < layout.area.y || y >= layout.area.y + layout.area.height)
        return NULL;
    return load_at(sockets, y < layout.crowd.y ? (guint)((y - layout.area.y) / layout.row)
                                               : crowd_index(sockets, &layout, y - layout.crowd.y));
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrSocketLoad *load = find_load(data, canvas, y);
    if (!load)
        return NULL;
    const HrRow *row = &load->series->row;
    Bar bar = bar_of(load);
    GString *text = g_string_new(row->label);
    g_string_append_printf(g_string_append_c(text, '\n'),
                           row->socket == HR_WHOLE ? _("Node bandwidth %.2f GB/s, peak %.2f GB/s")
                                                   : _("Bandwidth %.2f GB/s, peak %.2f GB/s"),
                           bar.used, bar.peak);
    if (has_headroom(load)) {
        g_string_append_printf(g_string_append_c(text, '\n'),
                               row->write_unknown
                                   ? _("Headroom left: at least %.2f GB/s, or %.1f%%")
                                   : _("Headroom left: %.2f GB/s, or %.1f%%"),
                               bar.limit - bar.used, hr_headroom_percent(&load->sums));
        g_string_append_printf(g_string_append_c(text, '\n'),
                               !row->model->has_knee
                                   ? _("At the cores’ limit for %.1f%% of the time")
                               : row->write_unknown ? _("Saturated for up to %.1f%% of the time")
                                                    : _("Saturated for %.1f%% of the time"),
                               100 * hr_share_at_limit(&load->sums));
    }
    return g_string_free(text, FALSE);
}

/* A click selects a socket, and a click on the only one selected selects them all again. */
static void pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture, HrPick *pick)
{
    const Sockets *sockets = data;
    const HrSelection *selection = sockets->query->selection;
    const HrSocketLoad *load = find_load(sockets, canvas, gesture->y);
    if (!load || gesture->kind != HR_GESTURE_CLICK)
        return;
    const HrRow *row = &load->series->row;
    for (guint i = 0; i < sockets->loads->len; i++) {
        const HrRow *other = &load_at(sockets, i)->series->row;
        if (other->node != row->node || other->socket != row->socket) {
            pick->selection = hr_selection_of_memory(selection, row->node, row->socket);
            return;
        }
    }
    if (selection->nodes || selection->sockets) {
        pick->selection = hr_selection_copy(selection);
        g_clear_pointer(&pick->selection->nodes, g_array_unref);
        g_clear_pointer(&pick->selection->sockets, g_array_unref);
    }
}

static void size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    guint n = ((const Sockets *)data)->loads->len;
    double rows = n <= USUAL_NAMED ? MIN(MAX(n, 1) * USUAL_ROW, USUAL_NAMED * LEAST_ROW)
                                   : USUAL_NAMED * LEAST_ROW / (1 - CROWD_SHARE);
    *height = ceil((LEGEND + AXIS + rows) * style->font_size);
}

const HrPlotKind hr_sockets_plot = {
    .name = "sockets",
    .title = N_("Bandwidth and headroom"),
    .summary = N_("Each socket’s mean bandwidth, its peak and its headroom, worst first"),
    .needs = HR_NEED_TRAFFIC,
    .prepare = prepare,
    .free = sockets_free,
    .draw = draw,
    .area = area,
    .describe = describe,
    .pick = pick,
    .size = size,
};
