/* The trace that is written. */
#include "support/support.h"
#include "support/toy.h"

#include "import/text/chunks.h"
#include "paraver/convert.h"
#include "platform/library.h"
#include "sample/sample.h"

#define ZEROS                                                                                      \
    ":94000001:0:94000002:0:94000003:0:94000004:0:94000005:0:94000006:0:94000007:0:94000008:0:"    \
    "94000009:0:94000010:0\n"

static char *read_file(const char *name)
{
    g_autofree char *path = test_path(name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static char *convert(HrRun *run, HrConvertOptions options)
{
    g_autofree char *target = test_path("out.prv");
    g_autoptr(GError) error = NULL;
    g_autoptr(HrConverted) converted = hr_convert(run, target, &options, NULL, &error);
    g_assert_no_error(error);
    return read_file("out.prv");
}

/* Takes the values off each record of ours, leaving "zeros" or "values". */
static char *outline(const char *text)
{
    g_autoptr(GString) copy = g_string_new(text);
    g_string_replace(copy, ZEROS, " zeros\n", 0);
    g_autoptr(GRegex) values = g_regex_new(":94000001:.*", 0, 0, NULL);
    return g_regex_replace_literal(values, copy->str, -1, 0, " values", 0, NULL);
}

/* 20 + 20 GB/s on the 50% curve: the corner 40:130, under a slope of 3. */
static void test_values(void)
{
    g_autoptr(HrRun) run =
        toy_run("#Paraver (d):1000:1(3):2:1(1:1),2(1:1,1:1),0\n"
                "2:2:2:1:1:1:46000000:9:46000001:9\n2:2:2:1:1:65:46000000:20000:46000001:20000\n",
                NULL);
    g_autofree char *text = convert(run, (HrConvertOptions){0});
    g_autofree char *expected =
        g_strdup_printf("#Paraver (d):1000:1(3):1:1(1:1),0\n2:0:1:1:1:1" ZEROS
                        "2:0:1:1:1:65:94000001:5000000000:94000002:4000000000:94000003:8000000000:"
                        "94000004:13000000000"
                        ":94000005:10000000000:94000006:25000000000:94000007:%.0f:94000008:"
                        "31250000000000000:94000009:31250000000000000:94000010:",
                        1e8 * (0.8 * 30 / 150 + 0.2 * atan(3) / G_PI_2));
    g_assert_true(g_str_has_prefix(text, expected));
    assert_near(g_ascii_strtod(text + strlen(expected), NULL), 130e8, 0.005 * 130e8);

    g_autofree char *pcf = read_file("out.pcf"), *row = read_file("out.row");
    assert_contains(pcf, "94000010    Maximum latency across write ratios (ns)\nPRECISION 8\n");
    assert_contains(row, "LEVEL THREAD SIZE 1\nn-1.Skt0\n");
}

static void test_channel_maximum(void)
{
    g_autoptr(HrRun) run = toy_run(
        TOY_HEADER "2:2:2:1:1:0:46000000:0:46000010:0\n2:2:2:1:1:6400:46000000:2500:46000010:100\n",
        NULL);
    g_autofree char *text = convert(run, (HrConvertOptions){.per_channel = TRUE});
    assert_contains(
        text,
        "2:0:1:1:1:6400:94000001:0:94000002:2500000000:94000003:5000000000:94000004:11000000000:");
    assert_contains(
        text,
        "2:0:1:1:2:6400:94000001:0:94000002:100000000:94000003:5000000000:94000004:10000000000:");
}

/* The readers are application 2 of 3, and the second reading is garbage. */
static const char three_apps[] =
    "#Paraver (d):40000_ns:1(3):3:1(1:1),1(1:1),1(2:1),3\r\n"
    "c:1:1:1:1\r\nc:2:2:1:1\r\nc:3:3:1:1\r\n#first\r\n"
    "2:2:2:1:1:0:46000000:0\r\n1:1:1:1:1:0:9000:1\r\n2:2:2:1:1:6400:46000000:1000\r\n"
    "2:1:1:1:1:9000:50000002:8\r\n3:1:1:1:1:9000:9001:3:3:1:2:9002:9003:8:0\r\n"
    "3:1:1:1:1:9000:9001:2:2:1:1:9002:9003:8:0\r\n#second\r\nrubbish\r\n2:1:9:1:1:9500:1:1\r\n"
    "2:2:2:1:1:12800:46000000:99999999\r\n2:3:3:1:2:15000:5:6\r\n2:2:2:1:1:19200:46000000:1000\r\n";

static void test_keep_original(void)
{
    g_autoptr(HrRun) run = toy_run(three_apps, NULL);
    g_autofree char *text = convert(run, (HrConvertOptions){.keep_original = TRUE}),
                    *found = outline(text);
    g_assert_cmpstr(
        found, ==,
        "#Paraver (d):40000_ns:1(3):3:1(1:1):1(2:1):1(1:1),2\nc:1:1:1:1\nc:2:3:1:1\n#first\n"
        "1:1:1:1:1:0:9000:1\n2:0:3:1:1:0 zeros\n2:0:3:1:1:6400 values\n2:1:1:1:1:9000:50000002:8\n"
        "3:1:1:1:1:9000:9001:3:2:1:2:9002:9003:8:0\n#second\n2:0:3:1:1:12800 zeros\n"
        "2:3:2:1:2:15000:5:6\n2:0:3:1:1:19200 values\n");
    g_autofree char *pcf = read_file("out.pcf"), *view = read_file("out.mpi_stress.cfg");
    g_assert_true(g_str_has_prefix(pcf, toy_labels));
    assert_contains(view, "evt_type 1 50000002\n");

    /* A view of the earlier result must not outlive it. */
    g_free(convert(run, (HrConvertOptions){0}));
    g_assert_null(read_file("out.mpi_stress.cfg"));
}

/* The rows' records between two of the program's take several batches. */
static void test_keep_sparse_original(void)
{
    const guint n = 40000;
    g_autoptr(GString) prv = g_string_new(TOY_HEADER "2:1:1:1:1:0:5:1\n");
    for (guint i = 0; i < n; i++)
        g_string_append_printf(prv, "2:1:2:1:1:%u:46000000:2:46000001:1\n", 10 * i + 1);
    g_string_append_printf(prv, "2:1:1:1:1:%u:5:2\n", 10 * n);
    g_autoptr(HrRun) run = toy_run(prv->str, NULL);
    g_autofree char *text = convert(run, (HrConvertOptions){.keep_original = TRUE});

    guint rows = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        if (strncmp(at, "\n2:0:2:1:1:", 11) == 0)
            g_assert_cmpuint(g_ascii_strtoull(at + 11, NULL, 10), ==, (guint64)10 * rows++ + 1);
    g_assert_cmpuint(rows, ==, n);
    g_assert_true(g_str_has_suffix(text, "\n2:1:1:1:1:400000:5:2\n"));
}

static void test_thread_stress_and_selection(void)
{
    g_autoptr(HrRun) run = toy_run(three_apps, NULL);
    const HrSeries *series[4] = {[3] = hr_run_series(run, HR_ROWS_SOCKETS)->pdata[0]};
    g_autofree char *text =
        convert(run, (HrConvertOptions){.thread_stress = series,
                                        .selection = &(HrSelection){13000, 14000}});
    g_autofree char *stress =
        g_strdup_printf("2:0:2:1:2:14000:94000012:%.0f\n", 1e8 * series[3]->stress[2]);
    assert_contains(text, "2:0:2:1:2:13000:94000012:0\n");
    assert_contains(text, stress);
    g_assert_null(strstr(text, ":6400:"));
}

static void test_cancel(void)
{
    g_autoptr(HrRun) run = toy_run(three_apps, NULL);
    g_autofree char *before = convert(run, (HrConvertOptions){0}), *target = test_path("out.prv");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(hr_convert(run, target, &(HrConvertOptions){.keep_original = TRUE},
                             &(HrProgress){cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autofree char *after = read_file("out.prv");
    g_assert_cmpstr(after, ==, before);
}

static char *write_sample(guint seed)
{
    g_autofree char *folder = test_path("sample");
    HrSampleOptions options = hr_sample_plain();
    options.seed = seed;
    options.nodes = 4;
    options.size = 1500000;
    return hr_sample_write(folder, &options, NULL, NULL);
}

static void test_independence(void)
{
    static const gsize sizes[] = {0, 300, 5000, 70000, 4 << 20};
    g_autofree char *path = write_sample(1);
    g_autoptr(HrPlatform) platform = hr_library_load(HR_SAMPLE_PLATFORM, NULL);
    for (guint mode = 0; mode < 4; mode++) {
        g_autofree char *first = NULL;
        for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
            hr_chunks_set_size(sizes[i]);
            hr_set_jobs(i + 1);
            g_autoptr(HrRun) run = test_open(path, 0, platform, NULL);
            g_autofree char *text = convert(run, (HrConvertOptions){mode & 1, mode >> 1});
            g_assert_true(!first || g_str_equal(first, text));
            if (!first)
                first = g_steal_pointer(&text);
        }
    }
    hr_chunks_set_size(0);
    hr_set_jobs(0);
}

/* Two readers at different paces, which start and end together. */
static void test_bytes_in_equal_bytes_out(void)
{
    for (guint seed = 0; seed < 10; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) prv = g_string_new(TOY_HEADER);
        double bytes_in = 0, bytes_out = 0;
        for (guint reader = 0; reader < 2; reader++)
            for (guint time = 0; time <= 900000;
                 time = time == 900000 ? G_MAXINT : MIN(900000, time + 300 + reader * 70 + seed)) {
                guint count = g_rand_int_range(random, 0, 300);
                g_string_append_printf(prv, "2:2:2:%u:1:%u:4600001%u:%u\n", reader + 1, time,
                                       reader, count);
                bytes_in += time > 0 ? 64.0 * count : 0;
            }

        g_autoptr(HrRun) run = toy_run(prv->str, NULL);
        g_autofree char *text = convert(run, (HrConvertOptions){0});
        double before = 0;
        for (const char *line = text; (line = strstr(line, "\n2:0:1:1:1:")); line++) {
            double time = g_ascii_strtod(line + strlen("\n2:0:1:1:1:"), NULL);
            bytes_out += (time - before) *
                         g_ascii_strtod(strstr(line, ":94000002:") + strlen(":94000002:"), NULL) /
                         1e8;
            before = time;
        }
        assert_near(bytes_out, bytes_in, 1);
    }
}

TEST_CASES
{
    g_test_add_func("/convert/values", test_values);
    g_test_add_func("/convert/channel-maximum", test_channel_maximum);
    g_test_add_func("/convert/keep-original", test_keep_original);
    g_test_add_func("/convert/keep-sparse-original", test_keep_sparse_original);
    g_test_add_func("/convert/thread-stress-and-selection", test_thread_stress_and_selection);
    g_test_add_func("/convert/cancel", test_cancel);
    g_test_add_func("/convert/independence", test_independence);
    g_test_add_func("/convert/bytes-in-equal-bytes-out", test_bytes_in_equal_bytes_out);
}
