/* The interner numbers keys in order, and spreads regular ones over its slots. */
#include "support/support.h"

#include "base/interner.h"

#define N_KEYS 50000
/* In a table that is at most half full, random keys make runs of a few dozen slots. */
#define LONGEST_RUN 200

static guint longest_run(const HrInterner *interner)
{
    guint longest = 0;
    for (guint i = 0, run = 0; i < interner->n_slots; i++) {
        run = interner->slots[i] ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void test_pairs(void)
{
    /* Key i is i times these; the first makes both halves equal. */
    static const guint32 steps[][2] = {{1, 1}, {1, 0}, {0, 1}, {1, G_MAXUINT32}, {4096, 4096}};
    for (guint k = 0; k < G_N_ELEMENTS(steps); k++) {
        g_auto(HrInterner) interner = {0};
        g_assert_cmpuint(hr_interner_find_pair(&interner, 0, 0), ==, G_MAXUINT32);
        for (guint32 i = 0; i < N_KEYS; i++)
            g_assert_cmpuint(hr_intern_pair(&interner, i * steps[k][0], i * steps[k][1]), ==, i);
        for (guint32 i = 0; i < N_KEYS; i++)
            g_assert_cmpuint(hr_interner_find_pair(&interner, i * steps[k][0], i * steps[k][1]), ==,
                             i);
        g_assert_cmpuint(hr_interner_find_pair(&interner, 3, 5), ==, G_MAXUINT32);
        g_assert_cmpuint(longest_run(&interner), <, LONGEST_RUN);
    }
}

static void test_long_keys(void)
{
    g_auto(HrInterner) interner = {0};
    for (guint i = 0; i < 2 * N_KEYS; i++) {
        guint64 id = i % N_KEYS, key[] = {id % 7, id / 7, id / 7};
        g_assert_cmpuint(hr_intern(&interner, key, 3), ==, id);
        g_assert_cmpmem(hr_interner_key(&interner, id, 3), sizeof key, key, sizeof key);
    }
    g_assert_cmpuint(longest_run(&interner), <, LONGEST_RUN);
}

TEST_CASES
{
    g_test_add_func("/interner/pairs", test_pairs);
    g_test_add_func("/interner/long-keys", test_long_keys);
}
