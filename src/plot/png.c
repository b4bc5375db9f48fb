/* Writes an image's rows as their differences from the row above, packed by ISA-L. */
#include "plot/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#define CHUNK_SIZE (64 << 10)
#define FILTER_UP 2

static void append_number(GString *out, guint32 number)
{
    number = GUINT32_TO_BE(number);
    g_string_append_len(out, (const char *)&number, sizeof number);
}

static void append_chunk(GString *out, const char type[4], gconstpointer data, gsize size)
{
    append_number(out, size);
    gsize start = out->len;
    g_string_append_len(g_string_append_len(out, type, 4), data, size);
    append_number(out, crc32_gzip_refl(0, (const guint8 *)out->str + start, out->len - start));
}

/* Two numbers, and then some bytes. */
static void append_pair(GString *out, const char type[4], guint32 across, guint32 down,
                        const char *rest, gsize size)
{
    g_autoptr(GString) data = g_string_new(NULL);
    append_number(data, across);
    append_number(data, down);
    g_string_append_len(data, rest, size);
    append_chunk(out, type, data->str, data->len);
}

static void filter_row(const guint32 *row, const guint32 *above, gsize width, guint8 *bytes)
{
    *bytes++ = FILTER_UP;
    if (memcmp(row, above, width * sizeof *row) == 0) {
        memset(bytes, 0, 3 * width);
        return;
    }
    for (gsize x = 0; x < width; x++) {
        *bytes++ = (row[x] >> 16) - (above[x] >> 16);
        *bytes++ = (row[x] >> 8) - (above[x] >> 8);
        *bytes++ = row[x] - above[x];
    }
}

typedef struct {
    struct isal_zstream stream;
    guint8 level[ISAL_DEF_LVL2_DEFAULT];
    guint8 chunk[CHUNK_SIZE];
} Packer;

static void pack(GString *out, Packer *packer, guint8 *bytes, gsize size, gboolean last)
{
    struct isal_zstream *stream = &packer->stream;
    stream->next_in = bytes;
    stream->avail_in = size;
    stream->end_of_stream = last;
    do {
        stream->next_out = packer->chunk;
        stream->avail_out = CHUNK_SIZE;
        isal_deflate(stream);
        if (stream->avail_out < CHUNK_SIZE)
            append_chunk(out, "IDAT", packer->chunk, CHUNK_SIZE - stream->avail_out);
    } while (stream->avail_out == 0);
}

static void append_pixels(GString *out, cairo_surface_t *image, gsize width, gsize height)
{
    g_autofree Packer *packer = g_new(Packer, 1);
    isal_deflate_init(&packer->stream);
    packer->stream.level = 2;
    packer->stream.level_buf = packer->level;
    packer->stream.level_buf_size = sizeof packer->level;
    packer->stream.gzip_flag = IGZIP_ZLIB;

    g_autofree guint32 *black = g_new0(guint32, width);
    g_autofree guint8 *bytes = g_malloc(1 + 3 * width);
    const guint32 *row = (const guint32 *)(gpointer)cairo_image_surface_get_data(image);
    const guint32 *above = black;
    for (gsize y = 0; y < height; y++) {
        filter_row(row, above, width, bytes);
        pack(out, packer, bytes, 1 + 3 * width, y + 1 == height);
        above = row;
        row += cairo_image_surface_get_stride(image) / sizeof *row;
    }
}

void hr_png_append(GString *out, cairo_surface_t *image, double dots_per_inch)
{
    static const char eight_bit_rgb[] = {8, 2, 0, 0, 0}, in_metres[] = {1};
    guint32 width = cairo_image_surface_get_width(image);
    guint32 height = cairo_image_surface_get_height(image);
    guint32 dots = lround(dots_per_inch / 0.0254);
    cairo_surface_flush(image);
    g_string_append(out, "\x89PNG\r\n\x1a\n");
    append_pair(out, "IHDR", width, height, eight_bit_rgb, sizeof eight_bit_rgb);
    if (dots > 0)
        append_pair(out, "pHYs", dots, dots, in_metres, sizeof in_metres);
    append_pixels(out, image, width, height);
    append_chunk(out, "IEND", "", 0);
}
