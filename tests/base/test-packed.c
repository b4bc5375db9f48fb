/* Packed lists give back what they were given. */
#include "support/support.h"

#include "base/packed.h"

/* A number of exactly that many bits in the last row, and of no more in the others. */
static guint64 number_at(guint width, guint row)
{
    if (width == 0)
        return 0;
    guint64 bits = (width * HR_BLOCK + row + 1) * HR_GOLDEN;
    return (row == HR_BLOCK - 1 ? bits | (guint64)1 << 63 : bits) >> (64 - width);
}

static void append(HrPacked *packed, const HrPacker *packer, guint width)
{
    guint64 time = packed->n / HR_BLOCK;
    HrPackedColumn columns[2];
    for (guint row = 0; row < HR_BLOCK; row++) {
        columns[0][row] = number_at(width, row);
        columns[1][row] = number_at(64 - width, row);
    }
    hr_packed_append(packed, packer, columns, 2, HR_BLOCK, (HrSpan){time, time + 1});
}

static void test_every_width(void)
{
    g_autoptr(HrArena) arena = hr_arena_new();
    HrPacker packer = {arena, 1.5};
    HrPacked lists[2] = {0};
    for (guint width = 0; width <= 64; width++) {
        append(&lists[0], &packer, width);
        append(&lists[1], &packer, width);
        append(&lists[1], &packer, 64);
        hr_packed_drop(&lists[1], 1);
    }
    for (HrPacked *list = lists; list < lists + 2; list++) {
        g_assert_cmpuint(list->n, ==, (gsize)65 * HR_BLOCK);
        for (guint width = 0; width <= 64; width++) {
            g_assert_cmpuint(hr_blocks_find(list->blocks.at, list->n, width, 30), ==, width);
            const guint8 *bytes = hr_block_open(&list->blocks.at[width]);
            HrBits first = hr_bits_take(&bytes), second = hr_bits_take(&bytes);
            for (guint row = 0; row < HR_BLOCK; row++) {
                g_assert_cmpuint(hr_bits_get(first, row), ==, number_at(width, row));
                g_assert_cmpuint(hr_bits_get(second, row), ==, number_at(64 - width, row));
            }
        }
        g_assert_cmpuint(hr_blocks_find(list->blocks.at, list->n, 65, 0), ==, 65);
        hr_packed_clear(list);
    }
}

static void test_signs(void)
{
    const gint64 differences[] = {0, -1, 1, G_MININT64, G_MAXINT64};
    for (gsize i = 0; i < G_N_ELEMENTS(differences); i++)
        g_assert_cmpint(hr_unfold_sign(hr_fold_sign(differences[i])), ==, differences[i]);
    g_assert_cmpuint(hr_fold_sign(-3), <, 8);
}

TEST_CASES
{
    g_test_add_func("/packed/every-width", test_every_width);
    g_test_add_func("/packed/signs", test_signs);
}
