/* Draws points as stamped dots or as a density, and finds the one nearest the pointer. */
#include "plot/scatter.h"

#include "plot/draw.h"

#define DOT_RADIUS 0.21 /* in font sizes */
#define REACH 12
#define CELL 2             /* the side of a density cell, in canvas units */
#define FAINTEST_CELL 0.35 /* the opacity of a cell with a single point */

/* From a dot's values to a place within the area. */
typedef struct {
    double x0, x_scale, y0, y_scale;
} Projection;

static Projection projection_for(const HrAxis *x, const HrAxis *y, double left, double top)
{
    double x_scale = (x->end - x->start) / (x->to - x->from);
    double y_scale = (y->end - y->start) / (y->to - y->from);
    return (Projection){x->start - left - x->from * x_scale, x_scale,
                        y->start - top - y->from * y_scale, y_scale};
}

static inline HrDot project(const Projection *to, HrDot dot)
{
    return (HrDot){to->x0 + dot.x * to->x_scale, to->y0 + dot.y * to->y_scale, dot.shade,
                   dot.count};
}

static inline gboolean is_within(HrDot dot, HrRect area)
{
    return dot.x >= 0 && dot.x <= area.width && dot.y >= 0 && dot.y <= area.height;
}

static guint32 shade_pixel(const guint32 *ramp, float shade)
{
    return ramp[(int)(CLAMP(shade, 0, 1) * (HR_RAMP_STEPS - 1) + 0.5f)];
}

/* Every channel times part/256. */
static inline guint32 fade(guint32 pixel, guint part)
{
    return ((pixel & 0xff00ff) * part >> 8 & 0xff00ff) |
           ((pixel >> 8 & 0xff00ff) * part & 0xff00ff00);
}

typedef struct {
    guint32 *pixels;
    int columns, rows;
} Picture;

static void stamp(const Picture *picture, float x, float y, float radius, guint32 colour,
                  float alpha)
{
    int left = MAX(x - radius - 0.5f, 0), right = MIN(x + radius + 0.5f, picture->columns - 1);
    int top = MAX(y - radius - 0.5f, 0), bottom = MIN(y + radius + 0.5f, picture->rows - 1);
    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            float dx = column + 0.5f - x, dy = row + 0.5f - y;
            float cover = radius + 0.5f - sqrtf(dx * dx + dy * dy);
            guint part = CLAMP(cover, 0, 1) * alpha * 256;
            guint32 *pixel = &picture->pixels[(gsize)row * picture->columns + column];
            *pixel = fade(colour, part) + fade(*pixel, 256 - part);
        }
    }
}

/* cairo takes several times a frame to fill thousands of circles, so on pixels they are stamped. */
static void stamp_dots(cairo_t *cr, const HrStyle *style, HrRect area, HrScale scale,
                       const HrDot *dots, guint n)
{
    double density = hr_pixel_density(cr), radius = DOT_RADIUS * style->font_size;
    double left = area.width, right = 0, top = area.height, bottom = 0;
    for (guint i = 0; i < n; i++) {
        left = MIN(left, floor(dots[i].x - radius - 1));
        right = MAX(right, ceil(dots[i].x + radius + 1));
        top = MIN(top, floor(dots[i].y - radius - 1));
        bottom = MAX(bottom, ceil(dots[i].y + radius + 1));
    }

    guint32 ramp[HR_RAMP_STEPS];
    hr_scale_ramp(scale, style, ramp);
    Picture picture = {NULL, ceil((right - left) * density), ceil((bottom - top) * density)};
    g_autofree guint32 *pixels = g_new0(guint32, (gsize)picture.columns * picture.rows);
    picture.pixels = pixels;
    for (guint i = 0; i < n; i++)
        stamp(&picture, (dots[i].x - left) * density, (dots[i].y - top) * density, radius * density,
              shade_pixel(ramp, dots[i].shade), style->opacity);

    HrRect covered = {area.x + left, area.y + top, picture.columns / density,
                      picture.rows / density};
    hr_draw_pixels(cr, covered, pixels, picture.columns, picture.rows);
}

static void draw_dots(cairo_t *cr, const HrStyle *style, HrRect area, HrScale scale,
                      const HrDot *dots, guint n)
{
    if (n > 0 && hr_pixel_density(cr) > 0) {
        stamp_dots(cr, style, area, scale, dots, n);
        return;
    }
    for (guint i = 0; i < n; i++) {
        hr_set_colour_alpha(cr, scale(style, dots[i].shade), style->opacity);
        cairo_arc(cr, area.x + dots[i].x, area.y + dots[i].y, DOT_RADIUS * style->font_size, 0,
                  2 * G_PI);
        cairo_fill(cr);
    }
}

typedef struct {
    guint32 count;
    float shade;
} Cell;

static void draw_density(cairo_t *cr, const HrStyle *style, HrRect area, const Projection *to,
                         HrScale scale, const HrDot *dots, gsize n)
{
    /* A point fills the four cells around the nearest corner. */
    gsize columns = (gsize)area.width / CELL + 3, rows = (gsize)area.height / CELL + 3;
    g_autofree Cell *corners = g_new0(Cell, columns * rows);
    guint32 most = 2;
    for (gsize i = 0; i < n; i++) {
        HrDot dot = project(to, dots[i]);
        if (!is_within(dot, area))
            continue;
        int column = (int)(dot.x + CELL / 2.0f) / CELL, row = (int)(dot.y + CELL / 2.0f) / CELL;
        Cell *corner = &corners[row * columns + column];
        corner->count += dot.count;
        corner->shade = MAX(corner->shade, dot.shade);
        most = MAX(most, corner->count);
    }

    guint32 ramp[HR_RAMP_STEPS];
    hr_scale_ramp(scale, style, ramp);
    g_autofree guint32 *pixels = g_new0(guint32, columns * rows);
    float per_log = (1 - FAINTEST_CELL) / logf(most);
    for (gsize i = 0; i < columns * rows; i++) {
        if (corners[i].count == 0)
            continue;
        float alpha = FAINTEST_CELL + logf(corners[i].count) * per_log;
        guint32 pixel = fade(shade_pixel(ramp, corners[i].shade), MIN(alpha, 1) * 256);
        const gsize around[] = {i, i + 1, i + columns, i + columns + 1};
        for (guint k = 0; k < G_N_ELEMENTS(around); k++)
            pixels[around[k]] = MAX(pixels[around[k]], pixel); /* opacity is the top byte */
    }
    hr_draw_pixels(cr, (HrRect){area.x - CELL, area.y - CELL, columns * CELL, rows * CELL}, pixels,
                   columns, rows);
}

void hr_draw_scatter(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *x,
                     const HrAxis *y, HrScale scale, const HrDot *dots, gsize n)
{
    Projection to = projection_for(x, y, area.x, area.y);
    g_autofree HrDot *visible = g_new(HrDot, HR_MOST_DOTS);
    guint n_visible = 0;
    guint64 points = 0;
    for (gsize i = 0; i < n; i++) {
        HrDot dot = project(&to, dots[i]);
        if (!is_within(dot, area))
            continue;
        points += dot.count;
        if (points > HR_MOST_DOTS) {
            draw_density(cr, style, area, &to, scale, dots, n);
            return;
        }
        visible[n_visible++] = dot;
    }
    draw_dots(cr, style, area, scale, visible, n_visible);
}

gsize hr_scatter_nearest(const HrAxis *x, const HrAxis *y, const HrDot *dots, gsize n,
                         double place_x, double place_y)
{
    Projection to = projection_for(x, y, place_x, place_y);
    gsize nearest = n;
    float least = REACH * REACH;
    for (gsize i = 0; i < n; i++) {
        HrDot dot = project(&to, dots[i]);
        float distance = dot.x * dot.x + dot.y * dot.y;
        if (distance <= least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}
