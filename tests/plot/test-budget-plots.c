/* The pictures of the first screen say what their tables say, at any size. */
#include "support/pictures.h"
#include "support/support.h"
#include "support/toy.h"

#include "analysis/budget/history.h"
#include "analysis/findings/findings.h"
#include "analysis/findings/loads.h"

static void assert_history_adds_up(const HrQuery *query)
{
    g_autoptr(HrTable) budget = test_table(query, "budget");
    HrHistory *history = hr_history_get(query, NULL);
    double shares[HR_N_SPENT];
    hr_history_shares(history, query->selection->from,
                      MIN(query->selection->to, query->run->recording->end), shares);
    hr_history_unref(history);
    g_assert_cmpuint(budget->n_rows, >, 1);
    for (gsize row = 0; row < budget->n_rows; row++)
        assert_near(100 * shares[hr_table_info(budget, row)->key],
                    hr_table_number(budget, row, "percent"), 0.1);
}

static void test_history(void)
{
    g_autoptr(HrQuery) query = test_demo();
    assert_history_adds_up(query);
    query->selection->ranks = hr_selection_parse_set("0", NULL);
    assert_history_adds_up(query);
    test_set(query, "with-startup", "true");
    assert_history_adds_up(query);
    query->selection->from = query->run->recording->end / 3;
    assert_history_adds_up(query);
}

static void test_bar(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) table = test_table(query, "budget");
    g_autoptr(Picture) picture = picture_new("budget", query);
    HrRect bar = picture->area;
    double before = 0;
    for (gsize row = 0; row < table->n_rows; row++) {
        double share = hr_table_number(table, row, "percent") / 100;
        double x = bar.x + bar.width * (before + share / 2);
        before += share;
        if (share < 0.01)
            continue;
        g_assert_cmphex(
            picture_pixel(picture, x, bar.y + 3), ==,
            hr_colour_pixel(hr_spent_colour(&picture->style, hr_table_info(table, row)->key)));
        g_autofree char *text = hr_plot_describe(picture->plot, &picture->canvas, x, bar.y + 3);
        assert_contains(text, hr_table_text(table, row, "title"));
    }
    assert_near(before, 1, 1e-9);
}

/* Every box is the product of the two below it, in both trees of a hybrid run. */
static void test_tree(void)
{
    static const char *const products[][3] = {
        {"parallel_efficiency", "load_balance", "communication_efficiency"},
        {"communication_efficiency", "serialisation_efficiency", "transfer_efficiency"},
        {"parallel_efficiency", "mpi_parallel_efficiency", "openmp_efficiency"},
        {"mpi_parallel_efficiency", "mpi_load_balance", "mpi_communication_efficiency"},
    };
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) table = test_table(query, "efficiency");
    g_autoptr(Picture) picture = picture_new("efficiency", query);
    g_autoptr(GString) said = g_string_new(NULL);
    for (guint y = 0; y < picture->canvas.height; y += 20) {
        for (guint x = 0; x < picture->canvas.width; x += 60) {
            g_autofree char *text = hr_plot_describe(picture->plot, &picture->canvas, x, y);
            g_string_append(said, text ? text : "");
        }
    }
    for (gsize i = 0; i < G_N_ELEMENTS(products); i++) {
        double figures[3];
        for (guint k = 0; k < 3; k++) {
            figures[k] = hr_table_number(table, 0, products[i][k]);
            g_autofree char *box = g_strdup_printf(
                "%s: %.2f%%", table->columns[hr_table_column(table, products[i][k])].title,
                figures[k]);
            assert_contains(said->str, box);
        }
        assert_near(figures[1] * figures[2] / 100, figures[0], 1e-6);
    }
}

/* Too low to name them all, it still has every socket, in order, under the verdict's. */
static void test_many_sockets(void)
{
    HrSampleOptions options = hr_sample_plain();
    options.nodes = 12;
    options.steps = 2;
    g_autoptr(HrQuery) query = test_sample(&options);
    g_autoptr(HrVerdict) verdict = hr_verdict_new(query, NULL);
    g_autoptr(GArray) loads = hr_socket_loads(query);
    g_autoptr(Picture) picture = picture_new("sockets", query);
    picture->canvas.height = 160;
    HrRect area = hr_plot_area(picture->plot, &picture->canvas, 0, 0);
    g_assert_cmpuint(loads->len, ==, 24);
    assert_contains(verdict->lead, g_array_index(loads, HrSocketLoad, 0).series->row.label);

    guint seen = 0;
    for (guint line = 0; line < area.height && seen < loads->len; line++) {
        g_autofree char *text =
            hr_plot_describe(picture->plot, &picture->canvas, area.x, area.y + line);
        seen += g_str_has_prefix(text, g_array_index(loads, HrSocketLoad, seen).series->row.label);
    }
    g_assert_cmpuint(seen, ==, loads->len);
}

/* Counters that never count are no sign of headroom. */
static void test_silent_socket(void)
{
    g_autoptr(HrRun) run = toy_run(TOY_HEADER "2:2:2:1:1:0:46000000:0:46000001:0\n"
                                              "2:2:2:1:1:6400:46000000:0:46000001:0\n",
                                   NULL);
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    g_autoptr(Picture) picture = picture_new("sockets", query);
    g_autofree char *text =
        hr_plot_describe(picture->plot, &picture->canvas, picture->area.x, picture->area.y);
    assert_contains(text, "Bandwidth 0.00 GB/s");
    g_assert_null(strstr(text, "Headroom"));
}

static void test_any_size_and_selection(void)
{
    static const char *const kinds[] = {"sockets", "budget", "efficiency"};
    g_autoptr(HrQuery) query = test_demo();
    for (guint past_end = 0; past_end < 2; past_end++) {
        query->selection->from = past_end ? 2 * query->run->recording->end : 0;
        for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
            g_autoptr(Picture) picture = picture_new(kinds[i], query);
            for (guint side = 1; side < 300; side *= 4) {
                picture->canvas.width = picture->canvas.height = side;
                picture_draw(picture);
                g_autofree char *text =
                    hr_plot_describe(picture->plot, &picture->canvas, side / 2.0, side / 2.0);
                g_assert_true(!text || !past_end);
            }
        }
    }
}

TEST_CASES
{
    g_test_add_func("/budget-plots/history", test_history);
    g_test_add_func("/budget-plots/bar", test_bar);
    g_test_add_func("/budget-plots/tree", test_tree);
    g_test_add_func("/budget-plots/many-sockets", test_many_sockets);
    g_test_add_func("/budget-plots/silent-socket", test_silent_socket);
    g_test_add_func("/budget-plots/any-size-and-selection", test_any_size_and_selection);
}
