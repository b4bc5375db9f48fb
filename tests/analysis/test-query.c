/* Selections, and queries of several runs. */
#include "support/support.h"

static void test_selection(void)
{
    g_autoptr(GArray) set = hr_selection_parse_set("7, 2-3,3", NULL);
    g_assert_cmpmem(set->data, set->len * sizeof(guint), ((guint[]){2, 3, 7}), 3 * sizeof(guint));
    g_assert_null(hr_selection_parse_set("3-2", NULL));

    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    g_array_append_vals(moments, (HrSpan[]){{30, 40}, {0, 10}, {10, 20}, {25, 25}, {50, 60}}, 5);
    hr_spans_join(moments);
    g_autoptr(GArray) spans = hr_selection_spans(&(HrSelection){5, 35, moments});
    g_assert_cmpmem(spans->data, spans->len * sizeof(HrSpan), ((HrSpan[]){{5, 20}, {30, 35}}),
                    2 * sizeof(HrSpan));
}

TEST_CASES
{
    g_test_add_func("/query/selection", test_selection);
}
