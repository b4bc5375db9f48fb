/* Packs columns of numbers into blocks. */
#include "base/packed.h"

/* A wider number could straddle nine bytes, so it takes all 64 bits. */
#define WIDEST 56
/* Both writing and reading go up to a word past a block's end. */
#define OVERRUN sizeof(guint64)
/* A list's blocks lie together in runs of at most so many bytes. */
#define LONGEST_RUN 16384

static inline guint width_of(const guint64 *values)
{
    guint64 all = 0;
    for (guint row = 0; row < HR_BLOCK; row++)
        all |= values[row];
    guint width = all ? 64 - __builtin_clzll(all) : 0;
    return width > WIDEST ? 64 : width;
}

static inline guint8 *pack_column(guint8 *bytes, const guint64 *values, guint width)
{
    *bytes++ = width;
    for (guint row = 0; G_UNLIKELY(width > WIDEST) && row < HR_BLOCK; row++, bytes += 8)
        memcpy(bytes, &(guint64){GUINT64_TO_LE(values[row])}, 8);
    if (width == 0 || width > WIDEST)
        return bytes;

    guint64 pending = 0;
    guint n_pending = 0;
#pragma GCC unroll 16
    for (guint row = 0; row < HR_BLOCK; row++) {
        pending |= values[row] << n_pending;
        n_pending += width;
        memcpy(bytes, &(guint64){GUINT64_TO_LE(pending)}, 8);
        bytes += n_pending / 8;
        pending >>= n_pending & ~7u;
        n_pending %= 8;
    }
    return bytes;
}

void hr_packed_append(HrPacked *packed, const HrPacker *packer, HrPackedColumn *columns,
                      guint n_columns, guint rows, HrSpan times)
{
    if (packed->n > G_MAXUINT32 - 2 * HR_BLOCK)
        g_error("A list has more than %u items", packed->n);
    guint widths[HR_MOST_PACKED_COLUMNS], size = 0;
    for (guint i = 0; i < n_columns; i++)
        size += 1 + (widths[i] = width_of(columns[i])) * HR_BLOCK / 8;

    packed->blocks.n = packed->n / HR_BLOCK;
    guint8 *start, *end;
    if (size + OVERRUN <= packed->left) {
        start = end = (guint8 *)packed->blocks.at[packed->blocks.n].bytes;
    } else {
        guint more = MIN((packer->growth - 1) * size * (packed->blocks.n + 1), LONGEST_RUN);
        packed->left = (size + more + OVERRUN + HR_CACHE_LINE - 1) & -HR_CACHE_LINE;
        start = end = hr_arena_alloc(packer->arena, packed->left);
    }
    for (guint i = 0; i < n_columns; i++)
        end = pack_column(end, columns[i], widths[i]);
    *hr_list_push(packed->blocks, packer->growth) = (HrPackedBlock){times.from, start};
    *hr_list_push(packed->blocks, packer->growth) = (HrPackedBlock){times.to, end};
    packed->left -= size;
    packed->n += rows;
}

void hr_packed_drop(HrPacked *packed, guint32 n_blocks)
{
    packed->blocks.n -= n_blocks;
    packed->n -= n_blocks * HR_BLOCK;
    /* The next block goes where the last would have been followed, so that no run is given up. */
    packed->blocks.at[packed->blocks.n - 1].bytes =
        packed->blocks.at[packed->blocks.n - 1 + n_blocks].bytes;
}

void hr_packed_clear(HrPacked *packed)
{
    hr_list_clear(packed->blocks);
    packed->n = packed->left = 0;
}
