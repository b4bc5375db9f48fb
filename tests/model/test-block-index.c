/* The index of live blocks, against a plain array. */
#include "support/support.h"

#include "model/block-index.h"

#define ADDRESSES 3000

static void test_agrees_with_an_array(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    HrBlockIndex *index = hr_block_index_new();
    guint32 blocks[ADDRESSES] = {HR_NO_BLOCK};
    /* It fills and empties in turn. */
    for (guint32 step = 1; step < 200000; step++) {
        gboolean fills = step / 50000 % 2 == 0;
        guint32 address = g_rand_int_range(random, 0, ADDRESSES);
        if (fills && blocks[address] == HR_NO_BLOCK) {
            hr_block_index_add(index, address, 1, blocks[address] = step);
        } else if (blocks[address] != HR_NO_BLOCK && (!fills || step % 3 == 0)) {
            hr_block_index_remove(index, address);
            blocks[address] = HR_NO_BLOCK;
        }

        guint32 last = g_rand_int_range(random, 0, ADDRESSES), below = last;
        guint32 first = last - MIN(last, step % 2 ? step % 5 : step);
        while (below > first && blocks[below] == HR_NO_BLOCK)
            below--;
        g_assert_cmpuint(hr_block_index_find(index, first, last), ==, blocks[below]);
    }
    hr_block_index_free(index);
}

TEST_CASES
{
    g_test_add_func("/block-index/array", test_agrees_with_an_array);
}
