/* Writes an image through libpng, with its quickest settings that still suit plots. */
#include "plot/png.h"

#include "base/resources.h"

#include <png.h>

static void append_bytes(png_structp png, png_bytep bytes, size_t size)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, size);
}

/* The image is valid and the output is memory, so nothing else can fail. */
static void on_error(png_structp png, png_const_charp message)
{
    hr_out_of_memory();
}

void hr_png_append(GString *out, cairo_surface_t *image, double dots_per_inch)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        hr_out_of_memory();
    png_set_write_fn(png, out, append_bytes, NULL);
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);

    gsize height = cairo_image_surface_get_height(image), dots = lround(dots_per_inch / 0.0254);
    png_set_IHDR(png, info, cairo_image_surface_get_width(image), height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (dots > 0)
        png_set_pHYs(png, info, dots, dots, PNG_RESOLUTION_METER);
    png_write_info(png, info);

    gboolean little = G_BYTE_ORDER == G_LITTLE_ENDIAN;
    png_set_filler(png, 0, little ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (little)
        png_set_bgr(png);
    cairo_surface_flush(image);
    for (gsize y = 0; y < height; y++)
        png_write_row(png, cairo_image_surface_get_data(image) +
                               y * cairo_image_surface_get_stride(image));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}
