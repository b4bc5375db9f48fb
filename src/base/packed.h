/* Lists of numbers in blocks of 16 rows. Each column of a block takes as many bits a row as its
 * largest number has. */
#pragma once

#include "base/arena.h"
#include "base/list.h"
#include "base/spans.h"

#define HR_BLOCK 16
#define HR_MOST_PACKED_COLUMNS 6

typedef guint64 HrPackedColumn[HR_BLOCK];

typedef struct {
    guint64 before;      /* the time that its first row counts from: where the block before ends */
    const guint8 *bytes; /* for each column, a byte with its width, and then its bits */
} HrPackedBlock;

/* Start it zeroed. */
typedef struct {
    /* And then an entry with the time at which they end, and where the next block would go. */
    HR_LIST(HrPackedBlock) blocks;
    guint32 n;    /* rows; only the last block may have fewer than HR_BLOCK */
    guint32 left; /* the bytes that are free there */
} HrPacked;

typedef struct {
    HrArena *arena;
    double growth; /* how many times longer the lists are expected to become, from just over 1 */
} HrPacker;

/* Adds a block of so many rows, which covers those times. The other rows must be 0. */
void hr_packed_append(HrPacked *packed, const HrPacker *packer, HrPackedColumn *columns,
                      guint n_columns, guint rows, HrSpan times);
/* Takes back the last blocks, which must be full. */
void hr_packed_drop(HrPacked *packed, guint32 n_blocks);
void hr_packed_clear(HrPacked *packed);

/* Of the blocks with the first `n` rows, the first that ends after `time`, or their number. */
static inline guint32 hr_blocks_find(const HrPackedBlock *blocks, guint32 n, guint64 time,
                                     guint32 near)
{
    return n > 0 ? hr_time_find_near(&blocks[1].before, sizeof *blocks, (n - 1) / HR_BLOCK + 1,
                                     time, near)
                 : 0;
}

/* A block's bytes. No processor foresees the jump to the next run, so that is fetched early. */
static inline const guint8 *hr_block_open(const HrPackedBlock *block)
{
    for (gsize line = 0; line < 4; line++)
        __builtin_prefetch(block[1].bytes + line * HR_CACHE_LINE);
    return block->bytes;
}

/* One column of a block, on its way to be read. */
typedef struct {
    const guint8 *bits;
    gsize width;
    guint64 mask;
} HrBits;

/* Takes the column at `*bytes`, and moves that on to the next. */
static inline HrBits hr_bits_take(const guint8 **bytes)
{
    gsize width = **bytes;
    HrBits column = {*bytes + 1, width, width < 64 ? ((guint64)1 << width) - 1 : G_MAXUINT64};
    *bytes += 1 + width * HR_BLOCK / 8;
    return column;
}

static inline guint64 hr_bits_get(HrBits column, gsize row)
{
    gsize bit = row * column.width;
    return GUINT64_FROM_LE(hr_read_time(column.bits + bit / 8)) >> bit % 8 & column.mask;
}

/* Makes small differences of either sign small numbers, and back. */
static inline guint64 hr_fold_sign(guint64 difference)
{
    return difference << 1 ^ -(difference >> 63);
}

static inline guint64 hr_unfold_sign(guint64 folded)
{
    return folded >> 1 ^ -(folded & 1);
}
