/* The sums behind the dashboard's tables. The browser's tests compare every column. */
#include "analysis/sums/grids.h"
#include "base/parallel.h"
#include "support/support.h"

static void test_steps(void)
{
    HrTimeSteps steps = hr_steps_fit((HrSpan){130, 1010}, 1, 10);
    g_assert_cmpuint(steps.length, ==, 100);
    g_assert_cmpuint(hr_steps_count(&steps), ==, 10);
    g_assert_cmpuint(hr_steps_edge(&steps, 0), ==, 130);
    g_assert_cmpuint(hr_steps_edge(&steps, 1), ==, 200);
    g_assert_cmpuint(hr_steps_edge(&steps, 10), ==, 1010);
    g_assert_cmpuint(hr_steps_fit((HrSpan){0, 1000}, 200, 2).length, ==, 1000);
    g_assert_cmpuint(hr_steps_fit((HrSpan){999, 1001}, 1, 1).length, ==, 2000);
}

static HrGrids *grids_with(const HrQuery *query, const HrTable *table, guint jobs)
{
    g_autoptr(HrThreadPlaces) places = hr_thread_places_new(query, NULL);
    hr_set_jobs(jobs);
    HrGrids *grids = hr_grids_new(query, places, "computations", table, NULL);
    hr_set_jobs(0);
    return grids;
}

/* One rank's time and count in the middle third, from a table that lists only two rows. */
static void test_grids(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) table = test_table(query, "computations");
    hr_table_truncate(table, 2);
    g_autoptr(HrGrids) alone = grids_with(query, table, 1);
    g_autoptr(HrGrids) grids = grids_with(query, table, 4);
    const HrGrid *grid = &grids->grids[grids->n_grids - 1];
    guint n = hr_steps_count(&grid->steps), first = n / 3, end = 2 * n / 3;
    gsize size = (gsize)grid->n_places * n * grid->n_rows * grid->n_fields * sizeof *grid->sums;
    g_assert_cmpuint(grid->split, ==, HR_SPLIT_RANKS);
    g_assert_cmpmem(grid->sums, size, alone->grids[alone->n_grids - 1].sums, size);

    g_autoptr(HrSelection) selection = hr_selection_of_ranks(query->selection, 0, 0);
    selection->from = hr_steps_edge(&grid->steps, first);
    selection->to = hr_steps_edge(&grid->steps, end);
    hr_query_select(query, selection);
    g_autoptr(HrTable) part = test_table(query, "computations");
    gsize row = 0;
    while (row < part->n_rows && hr_table_info(part, row)->key != hr_table_info(table, 0)->key)
        row++;
    g_assert_cmpuint(row, <, part->n_rows);

    double own[HR_MOST_FIELDS], all[HR_MOST_FIELDS];
    g_assert_true(hr_grid_sum(grid, 0, 0, first, end, own));
    g_assert_true(hr_grid_sum(grid, 0, table->n_rows, first, end, all));
    g_assert_cmpfloat(own[HR_FIELD_COUNT] + own[HR_FIELD_CARRIED], ==,
                      hr_table_number(part, row, "calls"));
    g_assert_cmpfloat_with_epsilon(100 * own[HR_FIELD_AMOUNT] / all[HR_FIELD_AMOUNT],
                                   hr_table_number(part, row, "time_percent"), 1e-9);
}

TEST_CASES
{
    g_test_add_func("/sums/steps", test_steps);
    g_test_add_func("/sums/grids", test_grids);
}
