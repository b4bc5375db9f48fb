/* The synthetic traces. */
#include "support/support.h"

#include "import/paraver/scan.h"
#include "sample/sample.h"

#include <glib/gstdio.h>

static char *write_sample(const char *name, const HrSampleOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = test_path(name);
    char *path = hr_sample_write(folder, options, NULL, &error);
    g_assert_no_error(error);
    return path;
}

static char *contents(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char *sample_text(const char *name, const HrSampleOptions *options)
{
    g_autofree char *path = write_sample(name, options);
    return contents(path);
}

static void test_seeded(void)
{
    HrSampleOptions options = hr_sample_demo();
    g_autofree char *first = sample_text("a", &options), *again = sample_text("a", &options);
    g_assert_true(g_str_equal(first, again));
    g_assert_cmpuint(strlen(first), <, 5000000);
    options.seed++;
    g_autofree char *other = sample_text("b", &options);
    g_assert_cmpuint(strlen(first), !=, strlen(other));
}

/* Lines rise in time, by a message's physical send, and end by the header's end. */
static void check_order(const HrSampleOptions *options, double *reader_share)
{
    g_autofree char *path = write_sample("order", options);
    g_autoptr(HrTrace) trace = hr_trace_open(path, NULL);
    g_assert_true(trace->input.synthetic);
    g_assert_cmpstr(trace->input.platform_hint, ==, HR_SAMPLE_PLATFORM);
    g_assert_cmpuint(trace->input.n_nodes, ==, options->nodes);
    g_assert_cmpuint(trace->input.notices->len, ==, 1);

    g_autofree char *text = contents(path);
    guint64 last = 0, lines = 0, readings = 0;
    for (char *line = text + trace->body_offset, *end; (end = strchr(line, '\n')); line = end + 1) {
        guint64 fields[7];
        *end = '\0';
        for (guint i = 0; i < G_N_ELEMENTS(fields); i++, line++)
            fields[i] = g_ascii_strtoull(line, &line, 10);
        guint64 time = fields[fields[0] == 3 ? 6 : 5];
        g_assert_cmpuint(time, >=, last);
        last = time;
        lines++;
        readings += fields[2] == 2;
    }
    g_assert_cmpuint(last, ==, trace->input.duration);
    *reader_share = (double)readings / lines;
}

static void test_shapes(void)
{
    double readers = 0;
    HrSampleOptions options = hr_sample_plain();
    check_order(&options, &readers);
    assert_near(readers, 1.0 / 6, 0.03);

    options = hr_sample_demo();
    options.steps = 4;
    for (options.ranks = 1; options.ranks <= 7; options.ranks += 2) {
        options.nodes = 1 + options.ranks % 3;
        options.threads = 1 + options.ranks / 2;
        check_order(&options, &readers);
    }
}

static void test_size(void)
{
    HrSampleOptions options = hr_sample_plain();
    options.size = 12000000;
    for (options.nodes = 1; options.nodes <= 8; options.nodes *= 8) {
        g_autofree char *path = write_sample("size", &options);
        GStatBuf status;
        g_assert_cmpint(g_stat(path, &status), ==, 0);
        assert_near(status.st_size, options.size, 0.06 * options.size);
    }
}

static void count_batch(const HrBatch *batch, gpointer data)
{
    double *sums = data;
    for (gsize i = 0; i < batch->n_events; i++)
        sums[batch->events[i].tag] += batch->events[i].value;
    for (gsize i = 0; i < batch->n_messages; i++) {
        g_assert_cmpuint(batch->messages[i].physical_send, <, batch->messages[i].physical_receive);
        sums[2]++;
    }
}

static void test_misses_match_reads(void)
{
    HrSampleOptions options = hr_sample_demo();
    g_autofree char *path = write_sample("demo", &options);
    g_autoptr(HrTrace) trace = hr_trace_open(path, NULL);
    g_autoptr(HrScan) scan = hr_scan_new(trace, FALSE);
    double sums[3] = {0};
    guint consumer = hr_scan_add(scan, HR_SCAN_MESSAGES | HR_SCAN_ORDERED, count_batch, sums);
    for (guint i = 0; i < trace->labels->types->len; i++) {
        const HrEventType *type = &g_array_index(trace->labels->types, HrEventType, i);
        if (strstr(type->label, "CAS_COUNT:RD") || strstr(type->label, "LAT_CACHE:MISS"))
            hr_scan_want(scan, consumer, type->type, type->label[0] == 's');
    }
    g_autoptr(HrNotices) notices = hr_notices_new();
    g_assert_true(hr_scan_run(scan, notices, NULL, NULL));
    g_assert_cmpuint(notices->len, ==, 0);
    g_assert_false(hr_scan_disordered(scan));
    assert_near(sums[0] / sums[1], 1, 0.03);
    g_assert_cmpfloat(sums[2], ==, options.steps * options.ranks * (4 + 2 * HR_SAMPLE_SWEEPS));
}

static void test_hot_line(void)
{
    HrSampleOptions options = hr_sample_demo();
    g_free(write_sample("demo", &options));
    HrSamplePlant plant = hr_sample_plant(HR_SAMPLE_CONTENTION);
    g_assert_cmpstr(plant.function, ==, HR_SAMPLE_HOT_FUNCTION);
    g_assert_cmpuint(plant.line, ==, HR_SAMPLE_HOT_LINE);

    g_autofree char *path = test_path("demo/" HR_SAMPLE_HOT_FILE);
    g_autofree char *text = contents(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    assert_contains(lines[HR_SAMPLE_HOT_LINE - 1], "sum += m->strain");
}

static void test_keeps_other_files(void)
{
    static const char *const names[] = {"synthetic.prv", "synthetic.pcf", "synthetic.row",
                                        "wave.c"};
    HrSampleOptions options = hr_sample_demo();
    g_autofree char *folder = test_path("");
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *path = test_write(names[i], "mine\n");
        g_assert_null(hr_sample_write(folder, &options, NULL, &error));
        assert_contains(error->message, names[i]);
        g_autofree char *text = contents(path);
        g_assert_cmpstr(text, ==, "mine\n");

        g_unlink(path);
        g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
        g_assert_null(g_dir_read_name(dir));
    }
}

static void test_refusals(void)
{
    g_autofree char *folder = test_path("none");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    HrProgress progress = {cancellable};
    HrSampleOptions options = hr_sample_plain();
    g_autoptr(GError) cancelled = NULL, wide = NULL, large = NULL;
    g_assert_null(hr_sample_write(folder, &options, &progress, &cancelled));
    g_assert_error(cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    options.size = G_MAXUINT64;
    g_assert_null(hr_sample_write(folder, &options, NULL, &large));
    g_assert_error(large, HR_ERROR, HR_ERROR_LIMIT);
    options.nodes = G_MAXUINT;
    g_assert_null(hr_sample_write(folder, &options, NULL, &wide));
    g_assert_error(wide, HR_ERROR, HR_ERROR_LIMIT);
    g_assert_cmpint(g_rmdir(folder), ==, 0);
}

TEST_CASES
{
    g_test_add_func("/sample/seeded", test_seeded);
    g_test_add_func("/sample/shapes", test_shapes);
    g_test_add_func("/sample/size", test_size);
    g_test_add_func("/sample/misses-match-reads", test_misses_match_reads);
    g_test_add_func("/sample/hot-line", test_hot_line);
    g_test_add_func("/sample/keeps-other-files", test_keeps_other_files);
    g_test_add_func("/sample/refusals", test_refusals);
}
