#include "pictures.h"

#include "report/features.h"

Picture *picture_new(const char *kind, const HrQuery *query)
{
    g_autoptr(GError) error = NULL;
    Picture *picture = g_new(Picture, 1);
    picture->plot = hr_plot_new(hr_plot_kind_find(kind, NULL), query, &error);
    g_assert_no_error(error);

    picture->style = hr_style_default(FALSE);
    picture->canvas = hr_plot_canvas(picture->plot, &picture->style);
    picture->area = hr_plot_area(picture->plot, &picture->canvas, 0, 0);
    picture->image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, picture->canvas.width,
                                                picture->canvas.height);
    picture_draw(picture);
    return picture;
}

void picture_free(Picture *picture)
{
    hr_plot_unref(picture->plot);
    cairo_surface_destroy(picture->image);
    g_free(picture);
}

void picture_draw(const Picture *picture)
{
    cairo_t *cr = cairo_create(picture->image);
    hr_plot_draw(picture->plot, cr, &picture->canvas);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(picture->image);
}

guint32 picture_pixel(const Picture *picture, double x, double y)
{
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(picture->image);
    return pixels[(gsize)y * cairo_image_surface_get_width(picture->image) + (gsize)x];
}
