/* Reads a figure's options, and draws what surrounds its plot. */
#include "plot/plate.h"

#include "base/units.h"
#include "plot/draw.h"

#define POINTS_PER_MM (72 / 25.4)
#define POINTS_PER_PIXEL 0.75
#define TEXT_POINTS 8 /* what journals ask for */

#define FEWEST_COLUMNS 200
#define FEWEST_LINES 40
#define MOST_PIXELS 8000
#define FEWEST_MM 10
#define MOST_MM 2000

/* In font sizes. */
#define FOOTNOTE 1.5
#define TITLE_MARGIN 0.6
#define NARROWEST 12
#define LOWEST 3

typedef struct {
    double amount; /* points or pixels */
    gboolean on_page;
} Length;

static gpointer parse_length(const char *text, int fewest, GError **error)
{
    static const struct {
        const char *name;
        double mm;
    } units[] = {{"", 0}, {"px", 0}, {"mm", 1}, {"cm", 10}, {"in", 25.4}, {"pt", 25.4 / 72}};
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *unit = g_strstrip(g_strdup(end));
    for (gsize i = 0; end != text && i < G_N_ELEMENTS(units); i++) {
        double mm = number * units[i].mm;
        gboolean on_page = units[i].mm > 0;
        if (g_ascii_strcasecmp(unit, units[i].name) == 0 &&
            (on_page ? mm >= FEWEST_MM && mm <= MOST_MM
                     : number >= fewest && number <= MOST_PIXELS))
            return g_memdup2(&(Length){on_page ? mm * POINTS_PER_MM : number, on_page},
                             sizeof(Length));
    }
    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” is no size for a picture. Give %d to %d pixels, or %d to %d mm as in 85mm, "
              "8.5cm, 3.3in or 240pt."),
            text, fewest, MOST_PIXELS, FEWEST_MM, MOST_MM);
    return NULL;
}

static gpointer parse_width(const char *text, GError **error)
{
    return parse_length(text, FEWEST_COLUMNS, error);
}

static gpointer parse_height(const char *text, GError **error)
{
    return parse_length(text, FEWEST_LINES, error);
}

/* NAN if it is neither a number nor a time. */
static double parse_limit(char *text, gboolean *timed)
{
    char *end = NULL;
    double number = g_ascii_strtod(g_strstrip(text), &end);
    if (end > text && !*end)
        return number;
    guint64 time = 0;
    *timed = TRUE;
    return hr_parse_time(text, &time, NULL) ? (double)time / HR_SECOND : NAN;
}

gpointer hr_limits_parse(const char *text, GError **error)
{
    const double farthest = 1e9, closest = 1e-9;
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    HrLimits limits = {0};
    if (g_strv_length(ends) == 2) {
        limits.low = parse_limit(ends[0], &limits.timed);
        limits.high = parse_limit(ends[1], &limits.timed);
    }
    if (limits.low >= 0 && limits.high - limits.low >= closest && limits.high <= farthest)
        return g_memdup2(&limits, sizeof limits);
    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” is not a range. Give two rising numbers from 0 up, as in 0:120, or two times, "
              "as in 1s:1.5s."),
            text);
    return NULL;
}

const HrOption hr_plate_options[] = {
    {"width", "SIZE", N_("The width of the picture, in pixels or as in 85mm"), .parse = parse_width,
     g_free},
    {"height", "SIZE", N_("The height of the picture"), .parse = parse_height, g_free},
    {"title", "TEXT", N_("A title above the plot")},
    {"x-range", "LOW:HIGH", N_("The ends of the horizontal axis"), .parse = hr_limits_parse,
     g_free},
    {"y-range", "LOW:HIGH", N_("The ends of the vertical axis"), .parse = hr_limits_parse, g_free},
    {NULL},
};

static PangoLayout *title_layout(const HrPlate *plate)
{
    double room = MAX(plate->canvas.width - 2 * TITLE_MARGIN * plate->style.font_size, 1);
    PangoLayout *layout =
        hr_text_layout(&plate->style, room, HR_TEXT_BOLD | HR_TEXT_WRAP, plate->title);
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    return layout;
}

static double title_height(const HrPlate *plate)
{
    if (!plate->title)
        return 0;
    g_autoptr(HrTextLayout) layout = title_layout(plate);
    int height = 0;
    pango_layout_get_pixel_size(layout, NULL, &height);
    return round(height + TITLE_MARGIN * plate->style.font_size);
}

/* A picture travels without its trace, so it has to say itself that nothing was measured. */
static double footnote_height(const HrPlate *plate)
{
    return hr_query_is_synthetic(plate->plot->query) ? round(FOOTNOTE * plate->style.font_size) : 0;
}

HrPlate hr_plate_plain(const HrPlot *plot, const HrCanvas *canvas)
{
    HrPlate plate = {plot, *canvas->style, *canvas};
    plate.canvas.style = NULL;
    plate.height = canvas->height + footnote_height(&plate);
    return plate;
}

static gboolean read_ranges(HrPlate *plate, GError **error)
{
    const HrPlotKind *kind = plate->plot->kind;
    const HrOptions *options = plate->plot->query->options;
    const HrLimits *x = hr_options_value(options, "x-range");
    const HrLimits *y = hr_options_value(options, "y-range");
    gboolean no_x = x && !(kind->flags & HR_PLOT_RANGE_X);
    if (no_x || (y && !(kind->flags & HR_PLOT_RANGE_Y)))
        return hr_fail(error, HR_ERROR_USAGE, _("The plot “%s” has no axis that --%s could set."),
                       kind->name, no_x ? "x-range" : "y-range");
    if (x && x->timed && !(kind->flags & HR_PLOT_TIME))
        return hr_fail(error, HR_ERROR_USAGE, _("The horizontal axis of “%s” is not time."),
                       kind->name);
    if (x) {
        plate->canvas.x = *x;
        plate->canvas.viewport.x = HR_VIEWPORT_ALL.x;
    }
    if (y) {
        plate->canvas.y = *y;
        plate->canvas.viewport.y = HR_VIEWPORT_ALL.y;
    }
    return TRUE;
}

static double units_of(const HrPlate *plate, const Length *length)
{
    if (plate->points == 0)
        return length->amount;
    return length->amount * (length->on_page ? 1 : POINTS_PER_PIXEL) / plate->points;
}

/* On a page, lines and gaps keep their proportion to the text, whose size is then in points. */
static void read_size(HrPlate *plate)
{
    const HrOptions *options = plate->plot->query->options;
    const Length *width = hr_options_value(options, "width");
    const Length *height = hr_options_value(options, "height");
    if ((width && width->on_page) || (height && height->on_page)) {
        plate->style.font_size = hr_style_default(FALSE).font_size;
        plate->points =
            hr_options_number(options, "font-size", TEXT_POINTS) / plate->style.font_size;
    }
    if (width) {
        plate->canvas.width = units_of(plate, width);
        plate->canvas.height = hr_plot_height(plate->plot, &plate->style, plate->canvas.width);
    }
    double around = title_height(plate) + footnote_height(plate);
    plate->height = height ? units_of(plate, height) : plate->canvas.height + around;
    plate->canvas.height = plate->height - around;
}

gboolean hr_plate_read(HrPlate *plate, const HrPlot *plot, const HrCanvas *canvas, GError **error)
{
    const char *title = hr_options_text(plot->query->options, "title");
    *plate = hr_plate_plain(plot, canvas);
    plate->title = title && *title ? title : NULL;
    read_size(plate);

    double em = plate->points > 0 ? plate->style.font_size : 1;
    if (plate->canvas.width < NARROWEST * em || plate->canvas.height < LOWEST * em)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("That size leaves no room for the plot. Make the picture larger, or its "
                         "text smaller."));
    return read_ranges(plate, error);
}

void hr_plate_draw(const HrPlate *plate, cairo_t *cr)
{
    const HrStyle *style = &plate->style;
    HrCanvas canvas = plate->canvas;
    canvas.style = style;
    double em = style->font_size, footnote = footnote_height(plate);
    hr_set_colour(cr, style->background);
    cairo_paint(cr);
    if (plate->title) {
        g_autoptr(HrTextLayout) layout = title_layout(plate);
        hr_set_colour(cr, style->text);
        cairo_move_to(cr, TITLE_MARGIN * em, TITLE_MARGIN * em);
        pango_cairo_show_layout(cr, layout);
        cairo_new_path(cr);
    }
    hr_set_colour(cr, style->muted);
    if (footnote > 0)
        hr_draw_text(cr, style, canvas.width - em, plate->height - footnote / 2, 0,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL, _("Synthetic data"));

    cairo_save(cr);
    cairo_translate(cr, 0, title_height(plate));
    hr_plot_draw(plate->plot, cr, &canvas);
    cairo_restore(cr);
}
