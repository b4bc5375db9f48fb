/* The code and MPI analyses, on the synthetic sample. */
#include "support/support.h"

#include "analysis/code/code.h"
#include "analysis/code/margin.h"
#include "analysis/code/sources.h"
#include "analysis/findings/findings.h"
#include "analysis/query/selection.h"
#include "analysis/scope/scope.h"

static GArray *random_spans(GRand *rand, guint64 end, guint n, double longest)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    for (guint i = 0; i < n; i++) {
        guint64 from = g_rand_double(rand) * (double)end;
        guint64 length = pow(g_rand_double(rand), 6) * longest * (double)end;
        g_array_append_vals(spans, &(HrSpan){from, from + length}, 1);
    }
    return spans;
}

static void test_meter_agrees_with_the_series(void)
{
    g_autoptr(HrQuery) query = test_demo();
    const HrSeries *series = hr_run_series(query->run, HR_ROWS_NODES)->pdata[0];
    guint64 end = query->run->recording->end * 11 / 10;
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);

    for (guint round = 0; round < 40; round++) {
        g_autoptr(GArray) selected = round < 30 ? random_spans(rand, end, 1 + round, 1)
                                                : random_spans(rand, end, 400, 0.002);
        g_autoptr(GArray) stretches = random_spans(rand, end, 200, round % 4 < 2 ? 0.5 : 0.01);
        hr_spans_join(selected);
        if (round % 2)
            hr_spans_join(stretches);

        HrMeter meter;
        g_auto(HrSpanSums) running = {0};
        hr_meter_init(&meter, series, selected);
        meter.sums = round % 3 ? &running : NULL;
        for (guint i = 0; i < stretches->len; i++) {
            HrSpan stretch = g_array_index(stretches, HrSpan, i);
            g_autoptr(GArray) within =
                hr_selection_spans(&(HrSelection){stretch.from, stretch.to, selected});
            HrSums sums = {0};
            hr_series_sum_spans(series, within, &sums);

            HrExposure exposure = {0};
            guint64 time = hr_meter_add(&meter, stretch.from, stretch.to, &exposure);
            g_assert_cmpuint(time, ==, hr_spans_length(within, HR_TIME_END));
            assert_near(exposure.time, (double)time, 1e-3);
            assert_near(exposure.measured / HR_SECOND, sums.seconds, 1e-9);
            assert_near(exposure.saturated / HR_SECOND, sums.saturated_seconds, 1e-9);
            assert_near(exposure.stress / HR_SECOND, sums.integral[HR_METRIC_STRESS], 1e-6);
            assert_near(exposure.bandwidth / HR_SECOND, sums.integral[HR_METRIC_BANDWIDTH], 1e-4);
        }
    }
}

static void check_hot_region(const HrSampleOptions *options)
{
    g_autoptr(HrQuery) query = test_sample(options);
    g_autoptr(HrVerdict) verdict = hr_verdict_new(query, NULL);
    const HrFinding *first = verdict->findings->pdata[0];
    g_assert_cmpstr(first->kind, ==, "bandwidth-saturation");
    g_assert_cmpstr(first->function, ==, HR_SAMPLE_HOT_FUNCTION);
    g_assert_true(g_str_has_suffix(first->file, HR_SAMPLE_HOT_FILE));
    g_assert_cmpuint(first->line, ==, HR_SAMPLE_HOT_LINE);
    g_assert_true(g_str_has_suffix(verdict->sentence,
                                   "mostly in " HR_SAMPLE_HOT_FUNCTION " (" HR_SAMPLE_HOT_FILE
                                   ":" G_STRINGIFY(HR_SAMPLE_HOT_LINE) ")."));

    g_autoptr(HrTable) lines = test_table(query, "lines");
    g_assert_cmpuint(hr_table_info(lines, 0)->line, ==, HR_SAMPLE_HOT_LINE);

    g_autoptr(HrSelection) evidence = hr_verdict_evidence(query, 0);
    hr_query_select(query, evidence);
    g_autoptr(HrVerdict) closer = hr_verdict_new(query, NULL);
    assert_contains(closer->sentence, "Memory was saturated for");
    const char *finding = strstr(closer->sentence, "Memory was saturated for");
    g_assert_cmpfloat(g_ascii_strtod(strpbrk(finding, "0123456789"), NULL), >, 90);
}

static void test_hot_region_ranks_first(void)
{
    HrSampleOptions plain = hr_sample_plain(), demo = hr_sample_demo();
    check_hot_region(&plain);
    check_hot_region(&demo);
}

/* Selecting a row's evidence keeps all of that row's time, and little else. */
static void test_evidence(void)
{
    g_autoptr(HrQuery) whole = test_demo();
    const char *names[] = {"mpi",   "call-sites", "computations",     "functions",     "openmp",
                           "lines", "waits",      "code-by-function", "code-by-caller"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(HrTable) table = test_table(whole, names[i]);
        g_autoptr(HrSelection) evidence =
            hr_table_kind_find(names[i], NULL)->select(whole, table, 0);
        g_autoptr(HrQuery) query = hr_query_copy(whole);
        hr_query_select(query, evidence);
        g_autoptr(HrTable) narrow = test_table(query, names[i]);

        gsize row = 0;
        while (hr_table_info(narrow, row)->key != hr_table_info(table, 0)->key)
            g_assert_cmpuint(++row, <, narrow->n_rows);
        assert_near(hr_table_number(narrow, row, "seconds"), hr_table_number(table, 0, "seconds"),
                    1e-9);
        g_assert_cmpfloat(hr_table_number(narrow, row, "time_percent"), >,
                          hr_table_number(table, 0, "time_percent"));
    }
}

static void test_evidence_of_a_band(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) bands = test_table(query, "code-by-band");
    g_autoptr(HrSelection) high = hr_table_kind_find("code-by-band", NULL)->select(query, bands, 0);
    hr_query_select(query, high);
    g_autoptr(HrTable) lines = test_table(query, "lines");
    for (gsize row = 0; row < lines->n_rows; row++)
        assert_near(hr_table_number(lines, row, "saturated_seconds"),
                    hr_table_number(lines, row, "seconds"), 1e-9);
    assert_near(hr_table_number(lines, 0, "seconds"), hr_table_number(bands, 1, "seconds"), 1e-9);
}

static double band_seconds(const HrQuery *query, const char *band)
{
    g_autoptr(HrTable) table = test_table(query, "code-by-band");
    gsize row = 0;
    while (!g_str_equal(hr_table_text(table, row, "name"), band))
        row++;
    return hr_table_number(table, row, "seconds");
}

/* The two sockets cross these limits at different times. */
static void test_a_band_takes_in_no_other(void)
{
    g_autoptr(HrQuery) whole = test_demo();
    test_set(whole, "placement", "block");
    test_set(whole, "bands", "27,88");
    test_set(whole, "code", "computations");
    g_autoptr(HrTable) table = test_table(whole, "code-by-band");
    const char *band = "";
    guint narrowed = 0;
    for (gsize row = 0, top = 0; row < table->n_rows; row++) {
        if (hr_table_info(table, row)->depth == 0)
            band = hr_table_text(table, top = row, "name");
        if (row > top + 1)
            continue;
        g_autoptr(HrSelection) evidence =
            hr_table_kind_find("code-by-band", NULL)->select(whole, table, row);
        narrowed += evidence->sockets != NULL;
        g_autoptr(HrQuery) query = hr_query_copy(whole);
        hr_query_select(query, evidence);
        for (HrBand other = 0; other < HR_N_BANDS; other++)
            g_assert_cmpint(band_seconds(query, hr_band_name(other)) > 0, ==,
                            g_str_equal(hr_band_name(other), band));
    }
    g_assert_cmpuint(narrowed, >, 0);
}

static double top_seconds(const HrTable *table)
{
    double seconds = 0;
    for (gsize row = 0; row < table->n_rows; row++)
        seconds += hr_table_info(table, row)->depth ? 0 : hr_table_number(table, row, "seconds");
    return seconds;
}

static void test_trees_hold_all_of_the_time(void)
{
    g_autoptr(HrQuery) query = test_demo();
    for (HrGrouping grouping = 0; grouping < HR_N_GROUPINGS; grouping++) {
        test_set(query, "code", hr_groupings[grouping].name);
        g_autoptr(HrTable) list = test_table(query, hr_groupings[grouping].name);
        g_autoptr(HrTable) functions = test_table(query, "code-by-function");
        g_autoptr(HrTable) callers = test_table(query, "code-by-caller");
        assert_near(top_seconds(functions), top_seconds(list), 1e-9);
        assert_near(top_seconds(callers), top_seconds(list), 1e-9);
    }
}

static void test_objects_of_a_line(void)
{
    g_autoptr(HrQuery) query = test_demo();
    test_set(query, "line", HR_SAMPLE_HOT_FILE ":" G_STRINGIFY(HR_SAMPLE_HOT_LINE));
    g_autoptr(HrTable) accessed = test_table(query, "objects");
    g_assert_cmpuint(accessed->n_rows, ==, 1);
    assert_contains(hr_table_text(accessed, 0, "allocation_text"), "m->strain = malloc(");

    test_set(query, "line", "wave.c:6");
    g_autoptr(HrTable) allocated = test_table(query, "objects");
    g_assert_cmpuint(allocated->n_rows, ==, 1);
    g_assert_cmpstr(hr_table_text(allocated, 0, "name"), ==, hr_table_text(accessed, 0, "name"));

    test_set(query, "line", "ave.c:6");
    g_autoptr(HrTable) none = test_table(query, "objects");
    g_assert_cmpuint(none->n_rows, ==, 0);
    g_assert_nonnull(hr_notices_find(none->notices, "no-accesses"));
    const char *wrong[] = {"wave.c", ":6", "wave.c:", "wave.c:-1", "wave.c:99999999999"};
    for (guint i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_false(hr_query_set(query, "line", wrong[i], NULL));
}

static void test_only_source_code_is_quoted(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autofree char *notes = test_write("notes.txt", "private\n");
    g_autofree char *code = test_write("grid.F90", "program p\r\n\tallocate(a,\tb)  \r\n");
    g_autoptr(HrSources) sources = hr_sources_new(query);
    g_autofree char *line = hr_sources_line(sources, code, 2);
    g_assert_cmpstr(line, ==, "allocate(a, b)");
    g_assert_null(hr_sources_line(sources, code, 0));
    g_assert_null(hr_sources_line(sources, code, 9));
    g_assert_null(hr_sources_line(sources, notes, 1));
}

static void test_cancelled(void)
{
    g_autoptr(HrQuery) query = test_demo();
    query->cancellable = g_cancellable_new();
    g_cancellable_cancel(query->cancellable);
    const char *names[] = {"mpi",   "code-by-band", "efficiency",     "waits",        "messages",
                           "ranks", "findings",     "code-by-caller", "worst-moments"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(hr_query_table(query, names[i], &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void test_margin(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) lines = test_table(query, "lines");
    g_autoptr(GHashTable) notes = hr_margin_notes(query, hr_table_info(lines, 0)->file, NULL);
    const HrMarginNote *hot = g_hash_table_lookup(notes, GUINT_TO_POINTER(HR_SAMPLE_HOT_LINE));
    assert_near(100 * hot->share, hr_table_number(lines, 0, "time_percent"), 1e-9);
    assert_near(hot->stress, hr_table_number(lines, 0, "stress"), 1e-9);
    assert_contains(hot->details->str, HR_SAMPLE_HOT_FUNCTION);

    /* The file holds sampled lines and the functions around them, which must not both count. */
    double shown = 0, sampled = 0;
    g_autoptr(GList) all = g_hash_table_get_values(notes);
    for (const GList *note = all; note; note = note->next)
        shown += ((const HrMarginNote *)note->data)->share;
    for (gsize row = 0; row < lines->n_rows; row++)
        if (hr_table_info(lines, row)->file == hr_table_info(lines, 0)->file)
            sampled += hr_table_number(lines, row, "time_percent");
    assert_near(100 * shown, sampled, 1e-6);
}

static char *find_source(const HrQuery *query, const char *file, GError **error)
{
    g_autoptr(HrSources) sources = hr_sources_new(query);
    return hr_sources_find(sources, file, error);
}

static void test_finding_sources(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autofree char *beside = find_source(query, "/built/here/" HR_SAMPLE_HOT_FILE, NULL);
    assert_contains(beside, "/sample/");

    g_autoptr(GError) error = NULL;
    g_assert_null(find_source(query, "/built/solver/util.c", &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_MISSING);

    g_autofree char *other = test_write("src/util.c", "");
    g_autofree char *wanted = test_write("src/deep/solver/util.c", "");
    g_autofree char *folder = test_path("src");
    test_set(query, "sources", folder);
    g_autofree char *by_folders = find_source(query, "/built/solver/util.c", NULL);
    g_autofree char *by_name = find_source(query, "util.c", NULL);
    g_assert_cmpstr(by_folders, ==, wanted);
    g_assert_cmpstr(by_name, ==, other);
}

TEST_CASES
{
    g_test_add_func("/code/meter", test_meter_agrees_with_the_series);
    g_test_add_func("/code/hot-region", test_hot_region_ranks_first);
    g_test_add_func("/code/evidence", test_evidence);
    g_test_add_func("/code/evidence-of-a-band", test_evidence_of_a_band);
    g_test_add_func("/code/a-band-takes-in-no-other", test_a_band_takes_in_no_other);
    g_test_add_func("/code/trees", test_trees_hold_all_of_the_time);
    g_test_add_func("/code/objects-of-a-line", test_objects_of_a_line);
    g_test_add_func("/code/quoting", test_only_source_code_is_quoted);
    g_test_add_func("/code/cancelled", test_cancelled);
    g_test_add_func("/code/margin", test_margin);
    g_test_add_func("/code/sources", test_finding_sources);
}
