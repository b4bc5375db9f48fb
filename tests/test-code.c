/* The code and MPI analyses and their plots, on the synthetic sample. */
#include "support/support.h"

#include "analysis/code/margin.h"
#include "analysis/code/sources.h"
#include "analysis/findings/findings.h"
#include "analysis/query/selection.h"
#include "analysis/scope/scope.h"
#include "import/text/chunks.h"
#include "platform/library.h"
#include "plot/plot.h"
#include "sample/sample.h"

static HrQuery *open_sample(const HrSampleOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = test_path("sample");
    g_autofree char *path = hr_sample_write(folder, options, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(HrRecording) recording =
        hr_recording_open(path, NULL, HR_RECORDING_ANALYSES, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(HrPlatform) platform = hr_library_load(HR_SAMPLE_PLATFORM, NULL);
    g_autoptr(HrRun) run = hr_run_new(recording, &(HrSetup){.platforms = {platform}}, NULL);
    return hr_query_new(run);
}

static HrQuery *open_demo(void)
{
    HrSampleOptions options = hr_sample_demo();
    return open_sample(&options);
}

static HrTable *table_of(const HrQuery *query, const char *name)
{
    g_autoptr(GError) error = NULL;
    HrTable *table = hr_query_table(query, name, &error);
    g_assert_no_error(error);
    return table;
}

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
    g_autoptr(HrQuery) query = open_demo();
    const HrSeries *series = hr_run_series(query->run, HR_ROWS_NODES)->pdata[0];
    guint64 end = query->run->recording->end * 11 / 10;
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);

    for (guint round = 0; round < 40; round++) {
        g_autoptr(GArray) selected = random_spans(rand, end, 1 + round, 1);
        g_autoptr(GArray) stretches = random_spans(rand, end, 200, round % 4 < 2 ? 0.5 : 0.01);
        hr_spans_join(selected);
        if (round % 2)
            hr_spans_join(stretches);

        HrMeter meter;
        hr_meter_init(&meter, series, selected);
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
    g_autoptr(HrQuery) query = open_sample(options);
    g_autoptr(HrVerdict) verdict = hr_verdict_new(query, NULL);
    const HrFinding *first = verdict->findings->pdata[0];
    g_assert_cmpstr(first->kind, ==, "bandwidth-saturation");
    g_assert_cmpstr(first->function, ==, HR_SAMPLE_HOT_FUNCTION);
    g_assert_true(g_str_has_suffix(first->file, HR_SAMPLE_HOT_FILE));
    g_assert_cmpuint(first->line, ==, HR_SAMPLE_HOT_LINE);
    g_assert_true(g_str_has_suffix(verdict->sentence,
                                   "mostly in " HR_SAMPLE_HOT_FUNCTION " (" HR_SAMPLE_HOT_FILE
                                   ":" G_STRINGIFY(HR_SAMPLE_HOT_LINE) ")."));

    g_autoptr(HrTable) lines = table_of(query, "lines");
    g_assert_cmpuint(hr_table_info(lines, 0)->line, ==, HR_SAMPLE_HOT_LINE);

    hr_query_select(query, first->evidence);
    g_autoptr(HrVerdict) closer = hr_verdict_new(query, NULL);
    assert_contains(closer->sentence, "Memory was saturated for");
    g_assert_cmpfloat(g_ascii_strtod(strpbrk(closer->sentence, "0123456789"), NULL), >, 90);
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
    g_autoptr(HrQuery) whole = open_demo();
    const char *names[] = {"mpi",    "call-sites", "computations", "functions",
                           "openmp", "lines",      "waits"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(HrTable) table = table_of(whole, names[i]);
        g_autoptr(HrSelection) evidence = hr_table_kind_find(names[i])->select(whole, table, 0);
        g_autoptr(HrQuery) query = hr_query_copy(whole);
        hr_query_select(query, evidence);
        g_autoptr(HrTable) narrow = table_of(query, names[i]);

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
    g_autoptr(HrQuery) query = open_demo();
    g_autoptr(HrTable) bands = table_of(query, "code-by-band");
    g_autoptr(HrSelection) high = hr_table_kind_find("code-by-band")->select(query, bands, 0);
    hr_query_select(query, high);
    g_autoptr(HrTable) lines = table_of(query, "lines");
    for (gsize row = 0; row < lines->n_rows; row++)
        assert_near(hr_table_number(lines, row, "saturated_seconds"),
                    hr_table_number(lines, row, "seconds"), 1e-9);
    assert_near(hr_table_number(lines, 0, "seconds"), hr_table_number(bands, 1, "seconds"), 1e-9);
}

static void test_chunks_change_nothing(void)
{
    g_autoptr(HrQuery) usual = open_demo();
    hr_chunks_set_size(300);
    g_autoptr(HrQuery) chopped = open_demo();
    hr_chunks_set_size(0);

    const HrProgram *a = usual->run->recording->activity;
    const HrProgram *b = chopped->run->recording->activity;
    g_assert_cmpuint(a->n_calls, >, 0);
    for (guint i = 0; i < a->n_threads; i++) {
        const HrActivity *x = &a->threads[i], *y = &b->threads[i];
        g_assert_cmpmem(x->calls.at, x->calls.n * sizeof(HrSlice), y->calls.at,
                        y->calls.n * sizeof(HrSlice));
        g_assert_cmpmem(x->bursts.at, x->bursts.n * sizeof(HrSlice), y->bursts.at,
                        y->bursts.n * sizeof(HrSlice));
        g_assert_cmpmem(x->samples.at, x->samples.n * sizeof(HrCodeSample), y->samples.at,
                        y->samples.n * sizeof(HrCodeSample));
    }
}

static void test_cancelled(void)
{
    g_autoptr(HrQuery) query = open_demo();
    query->cancellable = g_cancellable_new();
    g_cancellable_cancel(query->cancellable);
    const char *names[] = {"mpi",      "code-by-band", "efficiency", "waits",
                           "messages", "ranks",        "findings"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(hr_query_table(query, names[i], &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void test_margin(void)
{
    g_autoptr(HrQuery) query = open_demo();
    g_autoptr(HrTable) lines = table_of(query, "lines");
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

static void test_finding_sources(void)
{
    g_autoptr(HrQuery) query = open_demo();
    g_autofree char *beside = hr_source_find(query, "/built/here/" HR_SAMPLE_HOT_FILE, NULL);
    assert_contains(beside, "/sample/");

    g_autoptr(GError) error = NULL;
    g_assert_null(hr_source_find(query, "/built/solver/util.c", &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_MISSING);

    g_autofree char *other = test_write("src/util.c", "");
    g_autofree char *wanted = test_write("src/deep/solver/util.c", "");
    g_autofree char *folder = test_path("src");
    hr_query_set(query, "sources", folder, NULL);
    g_autofree char *by_folders = hr_source_find(query, "/built/solver/util.c", NULL);
    g_autofree char *by_name = hr_source_find(query, "util.c", NULL);
    g_assert_cmpstr(by_folders, ==, wanted);
    g_assert_cmpstr(by_name, ==, other);
}

static gboolean is_painted(const HrPlot *plot, const HrCanvas *canvas, double x, double y)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    cairo_translate(cr, -floor(x), -floor(y));
    hr_plot_draw(plot, cr, canvas);
    cairo_destroy(cr);
    const guint8 *pixel = cairo_image_surface_get_data(surface);
    gboolean coloured = pixel[0] != pixel[2];
    cairo_surface_destroy(surface);
    return coloured;
}

static void test_matrix(void)
{
    g_autoptr(HrQuery) query = open_demo();
    g_autoptr(HrTable) pairs = table_of(query, "messages");
    guint sender = hr_table_number(pairs, 0, "sender");
    guint receiver = hr_table_number(pairs, 0, "receiver");

    HrStyle style = hr_style_default(FALSE);
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find("messages"), query, NULL);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    HrRect area = hr_plot_area(plot, &canvas, 0, 0);
    double cell = area.width / hr_recording_ranks(query->run->recording);
    double x = area.x + (receiver + 0.3) * cell, y = area.y + area.height - (sender + 0.3) * cell;
    g_assert_true(is_painted(plot, &canvas, x, y));
    g_assert_false(is_painted(plot, &canvas, area.x + (sender + 0.3) * cell, y));

    g_autofree char *text = hr_plot_describe(plot, &canvas, x, y);
    g_autofree char *expected = g_strdup_printf("From rank %u to rank %u\n%.0f messages", sender,
                                                receiver, hr_table_number(pairs, 0, "messages"));
    assert_contains(text, expected);

    g_auto(HrPick) pick = {0};
    g_assert_true(hr_plot_pick(plot, &canvas, &(HrGesture){HR_GESTURE_CLICK, x, y}, &pick));
    g_assert_cmpuint(pick.selection->ranks->len, ==, 2);
    g_assert_true(hr_selection_has(pick.selection->ranks, sender) &&
                  hr_selection_has(pick.selection->ranks, receiver));
}

static void test_rank_rows(void)
{
    g_autoptr(HrQuery) query = open_demo();
    const HrProgram *program = query->run->recording->activity;
    const HrSlice *longest = program->threads[0].calls.at;
    for (guint32 i = 0; i < program->threads[0].calls.n; i++) {
        const HrSlice *call = &program->threads[0].calls.at[i];
        longest = call->end - call->begin > longest->end - longest->begin ? call : longest;
    }
    query->selection->from = longest->begin;
    query->selection->to = longest->end;

    HrStyle style = hr_style_default(FALSE);
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find("ranks"), query, NULL);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    HrRect area = hr_plot_area(plot, &canvas, 0, 0);
    g_autofree char *text = hr_plot_describe(plot, &canvas, area.x + area.width / 2, area.y + 2);
    assert_contains(text, "thread 0 of rank 0\n");
    assert_contains(text, names->sites.at[longest->site].name);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/code/meter", test_meter_agrees_with_the_series);
    g_test_add_func("/code/hot-region", test_hot_region_ranks_first);
    g_test_add_func("/code/evidence", test_evidence);
    g_test_add_func("/code/evidence-of-a-band", test_evidence_of_a_band);
    g_test_add_func("/code/chunks", test_chunks_change_nothing);
    g_test_add_func("/code/cancelled", test_cancelled);
    g_test_add_func("/code/margin", test_margin);
    g_test_add_func("/code/sources", test_finding_sources);
    g_test_add_func("/code/matrix", test_matrix);
    g_test_add_func("/code/rank-rows", test_rank_rows);
    return g_test_run();
}
