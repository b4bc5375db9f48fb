/* Maps values to places, chooses ticks, and draws axes and grids. */
#include "plot/axis.h"

#include "plot/draw.h"

#define MAX_TICKS 64
#define HOUR 3600e9
#define MOST_SECONDS 7200 /* that an axis covers; a longer one counts hours */

/* The room between ticks, in font sizes. A short axis crowds them rather than have too few. */
#define X_SPACING 6.5
#define Y_SPACING 2.6
#define LEAST_Y_SPACING 1.2
#define LABEL_GAP 0.7
#define ENOUGH_X_TICKS 4
#define ENOUGH_Y_TICKS 3

typedef struct {
    guint n;
    double values[MAX_TICKS];
    double step; /* 0 on a logarithmic axis */
    gboolean hours;
} Ticks;

static double blend(HrAxisKind kind, double from, double to, double share)
{
    return kind == HR_AXIS_LOG ? from * pow(to / from, share) : from + share * (to - from);
}

HrAxis hr_axis_x(HrAxisKind kind, double low, double high, HrRect area, HrRange range)
{
    return (HrAxis){kind, blend(kind, low, high, range.from), blend(kind, low, high, range.to),
                    area.x, area.x + area.width};
}

HrAxis hr_axis_y(HrAxisKind kind, double low, double high, HrRect area, HrRange range)
{
    return (HrAxis){kind, blend(kind, low, high, 1 - range.to),
                    blend(kind, low, high, 1 - range.from), area.y + area.height, area.y};
}

static void apply_limits(HrLimits limits, HrAxisKind kind, double *low, double *high)
{
    if (limits.high <= limits.low)
        return;
    double unit = kind == HR_AXIS_TIME ? HR_SECOND : 1;
    *high = limits.high * unit;
    /* A logarithmic axis cannot start at 0. */
    *low = kind == HR_AXIS_LOG && limits.low == 0 ? MIN(*low, *high / 10) : limits.low * unit;
}

HrAxis hr_canvas_x(const HrCanvas *canvas, HrAxisKind kind, double low, double high, HrRect area)
{
    apply_limits(canvas->x, kind, &low, &high);
    return hr_axis_x(kind, low, high, area, canvas->viewport.x);
}

HrAxis hr_canvas_y(const HrCanvas *canvas, HrAxisKind kind, double low, double high, HrRect area)
{
    apply_limits(canvas->y, kind, &low, &high);
    return hr_axis_y(kind, low, high, area, canvas->viewport.y);
}

double hr_axis_place(const HrAxis *axis, double value)
{
    if (axis->from == axis->to)
        return axis->start;
    double share = axis->kind == HR_AXIS_LOG ? log(value / axis->from) / log(axis->to / axis->from)
                                             : (value - axis->from) / (axis->to - axis->from);
    return axis->start + share * (axis->end - axis->start);
}

double hr_axis_value(const HrAxis *axis, double place)
{
    return blend(axis->kind, axis->from, axis->to,
                 (place - axis->start) / (axis->end - axis->start));
}

double hr_round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double hr_axis_ceiling(double value)
{
    if (!(value > 0) || isinf(value))
        return 1;
    /* At least 2% of room above the value, rounded up in steps of about a twentieth of it. */
    double step = hr_round_step(value / 20);
    return ceil(value * 1.02 / step) * step;
}

HrRect hr_axes_area(const HrStyle *style, HrRect outer)
{
    double em = style->font_size;
    double left = 5 * em, top = 0.6 * em, right = 1.6 * em, bottom = 3.3 * em;
    return (HrRect){round(outer.x + left), round(outer.y + top),
                    MAX(round(outer.width - left - right), 1),
                    MAX(round(outer.height - top - bottom), 1)};
}

HrRect hr_axes_below(const HrCanvas *canvas, const HrLegend *legend)
{
    double top = hr_legend_bottom(legend);
    return hr_axes_area(canvas->style, (HrRect){0, top, canvas->width, canvas->height - top});
}

static Ticks even_ticks(double low, double high, double wanted, gboolean whole)
{
    Ticks ticks = {.step = MAX(hr_round_step((high - low) / wanted), whole ? 1 : 0)};
    double first = ceil(low / ticks.step - 1e-9);
    while (ticks.n < MAX_TICKS && (first + ticks.n) * ticks.step <= high + ticks.step * 1e-9) {
        ticks.values[ticks.n] = (first + ticks.n) * ticks.step + 0.0; /* -0 + 0 is 0 */
        ticks.n++;
    }
    return ticks;
}

static Ticks log_ticks(double low, double high, double wanted)
{
    static const double multiples[] = {1, 2, 5};
    double decades = log10(high / low);
    guint per_decade = 3 * decades <= wanted ? 3 : 1;
    int stride = ceil(decades / wanted);

    Ticks ticks = {0};
    for (int power = floor(log10(low)); power <= log10(high); power += stride) {
        for (guint i = 0; i < per_decade && ticks.n < MAX_TICKS; i++) {
            double value = multiples[i] * pow(10, power);
            if (value >= low && value <= high)
                ticks.values[ticks.n++] = value;
        }
    }
    return ticks;
}

static Ticks axis_ticks(const HrAxis *axis, double wanted)
{
    double low = MIN(axis->from, axis->to), high = MAX(axis->from, axis->to);
    if (!(high > low) || !isfinite(high - low))
        return (Ticks){0};

    wanted = CLAMP(wanted, 1, MAX_TICKS - 1);
    if (axis->kind == HR_AXIS_LOG && low > 0 && high / low >= 10)
        return log_ticks(low, high, wanted);
    if (axis->kind == HR_AXIS_TIME && high - low > MOST_SECONDS * 1e9) {
        Ticks ticks = even_ticks(low / HOUR, high / HOUR, wanted, FALSE);
        for (guint i = 0; i < ticks.n; i++)
            ticks.values[i] *= HOUR;
        ticks.step *= HOUR;
        ticks.hours = TRUE;
        return ticks;
    }
    return even_ticks(low, high, wanted,
                      axis->kind == HR_AXIS_INTEGER || axis->kind == HR_AXIS_TIME);
}

typedef struct {
    double size;
    const char *suffix;
} Unit;

static Unit unit_for(HrAxisKind kind, double highest)
{
    static const Unit times[] = {{1e9, " s"}, {1e6, " ms"}, {1e3, " µs"}, {1, " ns"}};
    static const Unit numbers[] = {{1e9, "G"}, {1e6, "M"}, {1e3, "k"}, {1, ""}};
    gboolean time = kind == HR_AXIS_TIME;
    const Unit *unit = time ? times : numbers;
    while (unit->size > 1 && highest < unit->size * (time ? 1 : 10))
        unit++;
    return *unit;
}

static char *tick_label(const HrAxis *axis, const Ticks *ticks, double value)
{
    if (ticks->step == 0) {
        Unit unit = unit_for(axis->kind, value);
        return g_strdup_printf("%g%s", value / unit.size, unit.suffix);
    }
    if (value == 0)
        return g_strdup("0");

    Unit unit = ticks->hours ? (Unit){HOUR, " h"}
                             : unit_for(axis->kind, MAX(fabs(axis->from), fabs(axis->to)));
    int decimals = MAX(ceil(-log10(ticks->step / unit.size) - 1e-9), 0);
    return g_strdup_printf("%.*f%s", decimals, value / unit.size, unit.suffix);
}

/* Whether the labels keep clear of each other. The last is as long as any. */
static gboolean labels_fit(const HrAxis *axis, const HrStyle *style, const Ticks *ticks,
                           gboolean level)
{
    if (ticks->n < 2)
        return TRUE;
    const double *last = &ticks->values[ticks->n - 1];
    double room = fabs(hr_axis_place(axis, last[0]) - hr_axis_place(axis, last[-1]));
    if (!level)
        return room >= LEAST_Y_SPACING * style->font_size;
    g_autofree char *label = tick_label(axis, ticks, *last);
    return room >= hr_text_width(style, HR_TEXT_SMALL, label) + LABEL_GAP * style->font_size;
}

static Ticks fitted_ticks(const HrAxis *axis, const HrStyle *style, gboolean level)
{
    const double change = 1.4;
    double wanted =
        MAX(fabs(axis->end - axis->start) / (level ? X_SPACING : Y_SPACING) / style->font_size, 1);
    Ticks ticks = axis_ticks(axis, wanted);
    while (wanted > 1 && !labels_fit(axis, style, &ticks, level))
        ticks = axis_ticks(axis, wanted /= change);
    while (ticks.n < (level ? ENOUGH_X_TICKS : ENOUGH_Y_TICKS) && wanted < MAX_TICKS) {
        Ticks more = axis_ticks(axis, wanted *= change);
        if (!labels_fit(axis, style, &more, level))
            break;
        ticks = more;
    }
    return ticks;
}

void hr_draw_x_grid(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area)
{
    Ticks ticks = fitted_ticks(axis, style, TRUE);
    hr_set_colour(cr, style->grid);
    for (guint i = 0; i < ticks.n; i++) {
        double x = hr_axis_place(axis, ticks.values[i]);
        hr_draw_rule(cr, x, area.y, x, area.y + area.height);
    }
}

void hr_draw_x_axis(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area,
                    const char *title)
{
    double em = style->font_size, bottom = area.y + area.height;
    hr_draw_x_grid(cr, style, axis, area);

    Ticks ticks = fitted_ticks(axis, style, TRUE);
    hr_set_colour(cr, style->muted);
    hr_draw_rule(cr, area.x, bottom, area.x + area.width, bottom);
    for (guint i = 0; i < ticks.n; i++) {
        double x = hr_axis_place(axis, ticks.values[i]);
        g_autofree char *label = tick_label(axis, &ticks, ticks.values[i]);
        hr_draw_rule(cr, x, bottom, x, bottom + 0.3 * em);

        /* A label at either end moves inwards rather than leave the margin. */
        double overhang = MAX(hr_text_width(style, HR_TEXT_SMALL, label) / 2 - em, 0);
        x = CLAMP(x, area.x + overhang, area.x + area.width - overhang);
        hr_draw_text(cr, style, x, bottom + em, 0, HR_TEXT_CENTRE | HR_TEXT_SMALL, label);
    }
    hr_draw_axis_titles(cr, style, area, title, NULL);
}

void hr_draw_y_grid(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area)
{
    Ticks ticks = fitted_ticks(axis, style, FALSE);
    hr_set_colour(cr, style->grid);
    for (guint i = 0; i < ticks.n; i++) {
        double y = hr_axis_place(axis, ticks.values[i]);
        if (y < area.y + area.height - 1)
            hr_draw_rule(cr, area.x, y, area.x + area.width, y);
    }
}

void hr_draw_y_axis(cairo_t *cr, const HrStyle *style, const HrAxis *axis, HrRect area,
                    const char *title)
{
    hr_draw_y_grid(cr, style, axis, area);

    Ticks ticks = fitted_ticks(axis, style, FALSE);
    hr_set_colour(cr, style->muted);
    for (guint i = 0; i < ticks.n; i++) {
        g_autofree char *label = tick_label(axis, &ticks, ticks.values[i]);
        hr_draw_text(cr, style, area.x - 0.5 * style->font_size,
                     hr_axis_place(axis, ticks.values[i]), 0, HR_TEXT_RIGHT | HR_TEXT_SMALL, label);
    }
    hr_draw_axis_titles(cr, style, area, NULL, title);
}

void hr_draw_axis_titles(cairo_t *cr, const HrStyle *style, HrRect area, const char *x_title,
                         const char *y_title)
{
    double em = style->font_size;
    hr_set_colour(cr, style->text);
    if (x_title)
        hr_draw_text(cr, style, area.x + area.width / 2, area.y + area.height + 2.4 * em,
                     area.width + 3 * em, HR_TEXT_CENTRE, x_title);
    if (y_title)
        hr_draw_text(cr, style, area.x - 4.2 * em, area.y + area.height / 2, area.height + 3 * em,
                     HR_TEXT_CENTRE | HR_TEXT_UPWARDS, y_title);
}
