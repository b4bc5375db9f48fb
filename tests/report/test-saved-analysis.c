/* Saving an analysis and opening it again. */
#include "support/support.h"
#include "support/toy.h"

#include "import/open.h"
#include "report/saved-analysis.h"

#define RECORDS                                                                                    \
    TOY_HEADER "2:2:2:1:1:0:46000000:0:46000001:0\n"                                               \
               "2:2:2:1:1:6400:46000000:3000:46000001:0\n"                                         \
               "2:2:2:1:1:12800:46000000:6000:46000001:0\n"

/* The toy trace, with a selection and an option. */
static char *save_toy(void)
{
    g_autoptr(HrRun) run = toy_run(RECORDS, NULL);
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    g_autoptr(GArray) sockets = hr_selection_parse_set("0", NULL);
    g_array_append_vals(moments, (HrSpan[]){{0, 100}, {6400, 9000}}, 2);
    hr_query_select(query, &(HrSelection){200, HR_TIME_END, moments, .sockets = sockets});
    test_set(query, "sources", "/a b;c\n\xff");
    hr_query_put_run(query, 1, run, NULL);

    char *path = test_path("kept.headroom");
    g_autoptr(GError) error = NULL;
    hr_saved_analysis_write(query, &(HrViewState){"curves", {0.25, 0.5}}, path, &error);
    g_assert_no_error(error);
    return path;
}

static HrQuery *reopen(const char *path, GError **error)
{
    HrViewState state = {0};
    HrQuery *query = hr_saved_analysis_read(path, &state, NULL, error);
    if (query) {
        g_assert_cmpstr(state.view, ==, "curves");
        g_assert_cmpfloat(state.time.from, ==, 0.25);
    }
    g_free(state.view);
    return query;
}

static void edit(const char *path, const char *from, const char *to)
{
    g_autofree char *content = NULL;
    g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
    g_autoptr(GString) text = g_string_new(content);
    g_assert_cmpuint(g_string_replace(text, from, to, 0), >, 0);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

static void test_round_trip(void)
{
    g_autofree char *path = save_toy();
    g_autoptr(GError) error = NULL;
    g_autoptr(HrQuery) query = reopen(path, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(query->n_runs, ==, 2);
    g_assert_cmpstr(hr_query_get(query, "sources"), ==, "/a b;c\n\xff");
    g_assert_cmpuint(query->selection->to, ==, HR_TIME_END);
    g_assert_cmpuint(query->selection->sockets->len, ==, 1);
    g_assert_null(query->selection->nodes);

    /* Only the second interval is selected: 60 GB/s, a fifth of the way from 110 to 300 ns. */
    g_autoptr(HrTable) sockets = hr_query_table(query, "sockets", NULL);
    assert_near(hr_table_number(sockets, 0, "bandwidth_gb_s"), 60, 1e-4);
    assert_near(hr_table_number(sockets, 0, "latency_ns"), 148, 1e-3);
}

static void test_changed_trace(void)
{
    g_autofree char *path = save_toy();
    g_free(test_write("toy.prv", RECORDS "2:2:2:1:1:19200:46000000:1:46000001:0\n"));
    g_autoptr(HrQuery) query = reopen(path, NULL);
    g_autoptr(HrNotices) notices = hr_run_notices(query->run);
    assert_contains(hr_notices_find(notices, "trace-changed"), "toy");
    g_assert_true(hr_selection_is_all(query->selection));
}

static void test_refusals(void)
{
    static const char *const cases[][3] = {
        {"Version=1", "Version=3", "newer Headroom"},
        {"[Headroom analysis]", "Headroom", "not an analysis"},
        {"toy.prv", "gone.prv", "no longer there"},
        {"Sockets=0", "Nodes=7", "“Nodes”"},
        {"Moments=0 100", "Moments=100 0", "“Moments”"},
        {"Mapping=", "Other=", "“Trace”"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = save_toy();
        g_autoptr(GError) error = NULL;
        edit(path, cases[i][0], cases[i][1]);
        g_assert_null(reopen(path, &error));
        assert_contains(error->message, "kept.headroom");
        assert_contains(error->message, cases[i][2]);
    }
}

static void test_joined_recording(void)
{
    g_autofree char *part =
        test_write("rank-0.hrec", "headroom-recording 1\nnode a\nstart 1000 1000\n"
                                  "counter 0 DDR 0 read 64 skx u/r/\n"
                                  "counter 0 DDR 0 write 64 skx u/w/\n"
                                  "1000 0 0\n7400 3000 0\nend 7400\n");
    g_autofree char *trace = test_write_trace(
        "joined", "#Paraver (d):6400_ns:1(1):1:1(1:1)\n2:1:1:1:1:0:40000050:1000\n", "", "");
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    g_assert_true(hr_options_set(options, "counters", part, NULL));
    g_autoptr(HrRun) run = hr_open(&(HrRequest){trace, options}, NULL, NULL);
    g_autoptr(HrQuery) saved = hr_query_new_full(run);
    g_autofree char *path = test_path("joined.headroom");
    g_assert_true(
        hr_saved_analysis_write(saved, &(HrViewState){"curves", {0.25, 0.5}}, path, NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(HrQuery) query = reopen(path, &error);
    g_assert_no_error(error);
    g_autofree char *traffic = toy_describe(hr_run_series(query->run, HR_ROWS_SOCKETS)->pdata[0]);
    g_assert_cmpstr(traffic, ==, "0-6400:30");
}

TEST_CASES
{
    g_test_add_func("/saved-analysis/round-trip", test_round_trip);
    g_test_add_func("/saved-analysis/changed-trace", test_changed_trace);
    g_test_add_func("/saved-analysis/joined-recording", test_joined_recording);
    g_test_add_func("/saved-analysis/refusals", test_refusals);
}
