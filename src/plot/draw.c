/* Draws text with Pango, and shapes and pixels with cairo. */
#include "plot/draw.h"

#include "base/resources.h"

#include <fontconfig/fontconfig.h>

#define LONGEST_IMAGE 4096
/* Fontconfig, if it runs out of memory, saves an empty font cache that other programs then trust.
 * Loading fonts takes about a third of this. */
#define ROOM_FOR_FONTS ((gsize)32 << 20)

void hr_set_colour(cairo_t *cr, HrColour colour)
{
    hr_set_colour_alpha(cr, colour, 1);
}

void hr_set_colour_alpha(cairo_t *cr, HrColour colour, double alpha)
{
    cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, alpha);
}

void hr_fonts_load(void)
{
    hr_memory_require(ROOM_FOR_FONTS);
    FcInit();
}

/* Without hinting, text takes the same room at every scale and on every surface. */
static PangoContext *thread_context(void)
{
    static GPrivate key = G_PRIVATE_INIT(g_object_unref);
    PangoContext *context = g_private_get(&key);
    if (context)
        return context;

    hr_fonts_load();
    context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    g_private_set(&key, context);
    return context;
}

PangoLayout *hr_text_layout(const HrStyle *style, double room, HrTextFlags flags, const char *text)
{
    double scale = flags & HR_TEXT_SMALL ? 0.85 : flags & HR_TEXT_LARGE ? 1.35 : 1;
    g_autoptr(HrFont) font = pango_font_description_new();
    pango_font_description_set_family_static(font, "Sans");
    pango_font_description_set_absolute_size(font, style->font_size * scale * PANGO_SCALE);
    pango_font_description_set_weight(font, flags & HR_TEXT_BOLD ? PANGO_WEIGHT_BOLD
                                                                 : PANGO_WEIGHT_NORMAL);

    PangoLayout *layout = pango_layout_new(thread_context());
    pango_layout_set_font_description(layout, font);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_width(layout, room > 0 ? pango_units_from_double(MIN(room, 1e5)) : -1);
    if (flags & HR_TEXT_WRAP) {
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    } else {
        pango_layout_set_single_paragraph_mode(layout, TRUE);
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    }

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_text(layout, valid, -1);
    return layout;
}

static HrRect layout_box(PangoLayout *layout)
{
    int width, height;
    pango_layout_get_size(layout, &width, &height);
    return (HrRect){0, 0, pango_units_to_double(width), pango_units_to_double(height)};
}

double hr_draw_text(cairo_t *cr, const HrStyle *style, double x, double y, double room,
                    HrTextFlags flags, const char *text)
{
    g_autoptr(HrTextLayout) layout = hr_text_layout(style, room, flags, text);
    HrRect box = layout_box(layout);
    double across = flags & HR_TEXT_RIGHT ? 1 : flags & HR_TEXT_CENTRE ? 0.5 : 0;
    double down = flags & HR_TEXT_TOP ? 0 : flags & HR_TEXT_BOTTOM ? 1 : 0.5;

    cairo_save(cr);
    cairo_translate(cr, x, y);
    if (flags & HR_TEXT_UPWARDS)
        cairo_rotate(cr, -G_PI_2);
    cairo_move_to(cr, -across * box.width, -down * box.height);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
    cairo_restore(cr);
    return box.width;
}

double hr_text_width(const HrStyle *style, HrTextFlags flags, const char *text)
{
    g_autoptr(HrTextLayout) layout = hr_text_layout(style, 0, flags, text);
    return layout_box(layout).width;
}

void hr_draw_message(cairo_t *cr, const HrStyle *style, HrRect area, const char *text)
{
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, area.x + area.width / 2, area.y + area.height / 2, area.width * 0.9,
                 HR_TEXT_CENTRE | HR_TEXT_WRAP, text);
}

void hr_fill_rect(cairo_t *cr, HrRect rect, HrColour colour)
{
    hr_set_colour(cr, colour);
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(cr);
}

void hr_fill_within(cairo_t *cr, HrRect rect, HrRect area, HrColour colour)
{
    double left = MAX(rect.x, area.x), right = MIN(rect.x + rect.width, area.x + area.width);
    double top = MAX(rect.y, area.y), bottom = MIN(rect.y + rect.height, area.y + area.height);
    if (left < right && top < bottom)
        hr_fill_rect(cr, (HrRect){left, top, right - left, bottom - top}, colour);
}

void hr_clip_rect(cairo_t *cr, HrRect rect)
{
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_clip(cr);
}

void hr_round_rect(cairo_t *cr, HrRect rect, double radius)
{
    radius = MIN(radius, MIN(rect.width, rect.height) / 2);
    double left = rect.x + radius, right = rect.x + rect.width - radius;
    double top = rect.y + radius, bottom = rect.y + rect.height - radius;
    cairo_new_sub_path(cr);
    cairo_arc(cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

void hr_draw_rule(cairo_t *cr, double x0, double y0, double x1, double y1)
{
    cairo_rectangle(cr, floor(MIN(x0, x1)), floor(MIN(y0, y1)), MAX(round(fabs(x1 - x0)), 1),
                    MAX(round(fabs(y1 - y0)), 1));
    cairo_fill(cr);
}

void hr_draw_handle(cairo_t *cr, const HrStyle *style, HrColour colour, double x, HrRect area)
{
    hr_set_colour(cr, colour);
    hr_draw_rule(cr, x, area.y, x, area.y + area.height);
    if (!style->interactive)
        return;
    hr_round_rect(cr, (HrRect){floor(x) - 3, round(area.y + area.height / 2) - 9, 7, 18}, 3);
    cairo_fill(cr);
}

double hr_pixel_density(cairo_t *cr)
{
    cairo_surface_t *target = cairo_get_target(cr);
    cairo_surface_type_t type = cairo_surface_get_type(target);
    if (type == CAIRO_SURFACE_TYPE_PDF || type == CAIRO_SURFACE_TYPE_SVG)
        return 0;
    double across, down;
    cairo_surface_get_device_scale(target, &across, &down);
    return across;
}

/* A copy, since vector surfaces keep it until the page ends, with each pixel repeated. */
static cairo_surface_t *image_of(const guint32 *pixels, gsize columns, gsize rows, gsize across,
                                 gsize down)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, columns * across, rows * down);
    guint32 *out = (guint32 *)cairo_image_surface_get_data(image);
    for (gsize y = 0; out && y < rows * down; y++, out += columns * across) {
        const guint32 *row = &pixels[y / down * columns];
        if (across == 1)
            memcpy(out, row, columns * sizeof *row);
        else
            for (gsize x = 0; x < columns * across; x++)
                out[x] = row[x / across];
    }
    cairo_surface_mark_dirty(image);
    return image;
}

void hr_draw_pixels(cairo_t *cr, HrRect area, const guint32 *pixels, guint columns, guint rows)
{
    if (columns == 0 || rows == 0 || area.width <= 0 || area.height <= 0)
        return;

    /* Viewers of SVG and PDF smooth what they enlarge, so they get a pixel for every unit. */
    gboolean vector = hr_pixel_density(cr) == 0;
    guint across = vector ? ceil(MIN(area.width, LONGEST_IMAGE) / columns) : 1;
    guint down = vector ? ceil(MIN(area.height, LONGEST_IMAGE) / rows) : 1;
    cairo_surface_t *image = image_of(pixels, columns, rows, across, down);
    double width = (double)columns * across, height = (double)rows * down;

    cairo_save(cr);
    cairo_translate(cr, area.x, area.y);
    cairo_scale(cr, area.width / width, area.height / height);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, 0, 0, width, height);
    cairo_fill(cr);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}
