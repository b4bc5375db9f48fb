/* What each thread did, as the cursors give it. */
#include "support/support.h"

#include "import/text/chunks.h"

#define assert_same_items(prefix, a, b, ...)                                                       \
    G_STMT_START                                                                                   \
    {                                                                                              \
        __auto_type x_ = prefix(a, __VA_ARGS__);                                                   \
        __auto_type y_ = prefix(b, __VA_ARGS__);                                                   \
        g_assert_cmpuint(prefix##_left(&x_), ==, prefix##_left(&y_));                              \
        for (; prefix##_peek(&x_); prefix##_next(&x_), prefix##_next(&y_))                         \
            g_assert_cmpmem(prefix##_peek(&x_), sizeof *prefix##_peek(&x_), prefix##_peek(&y_),    \
                            sizeof *prefix##_peek(&y_));                                           \
    }                                                                                              \
    G_STMT_END

static void test_chunks_change_nothing(void)
{
    g_autoptr(HrQuery) usual = test_demo();
    hr_chunks_set_size(300);
    g_autoptr(HrQuery) chopped = test_demo();
    hr_chunks_set_size(0);

    const HrActivity *a = usual->run->recording->activity, *b = chopped->run->recording->activity;
    g_assert_cmpuint(hr_activity_count(a, 0, HR_TRACK_CALLS), >, 0);
    for (guint thread = 0; thread < usual->run->input->n_threads; thread++) {
        for (HrTrack track = 0; track < HR_N_TRACKS; track++)
            assert_same_items(hr_slices, a, b, thread, track);
        assert_same_items(hr_code_samples, a, b, thread);
    }
}

TEST_CASES
{
    g_test_add_func("/activity/chunks", test_chunks_change_nothing);
}
