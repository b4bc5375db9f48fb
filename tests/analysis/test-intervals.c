/* From readings to intervals: each rule of docs/reference/metrics.md, worked out by hand. */
#include "support/support.h"
#include "support/toy.h"

#define READER "2:2:2:1:1:"
#define OTHER_READER "2:3:2:2:1:"

static const HrSeries *row(HrRun *run, HrRowKind kind, guint index)
{
    const GPtrArray *series = hr_run_series(run, kind);
    g_assert_cmpuint(index, <, series->len);
    return series->pdata[index];
}

static void assert_intervals(const char *prv, const char *expected, const char *notice,
                             const char *says)
{
    g_autoptr(HrRun) run = toy_run(prv, NULL);
    g_autofree char *found = toy_describe(row(run, HR_ROWS_SOCKETS, 0));
    g_assert_cmpstr(found, ==, expected);

    g_autoptr(HrNotices) notices = hr_run_notices(run);
    if (notice)
        assert_contains(hr_notices_find(notices, notice), says);
}

static void test_order(void)
{
    assert_intervals(TOY_HEADER READER "12800:46000000:3000\n" READER "0:46000000:5\n" READER
                                       "6400:46000000:1000\n",
                     "0-6400:10 6400-12800:30", NULL, NULL);
}

static void test_units(void)
{
    assert_intervals("#Paraver (01/01/27 at 00:00):1000:1:1:1(1:1)\n"
                     "2:0:1:1:1:0:46000000:0\n2:0:1:1:1:0064:46000000:10000\n",
                     "0-64000:10", NULL, NULL);
    assert_intervals("#Paraver (01/01/27 at 00:00):9_ms:0:1:1(1:0)\n"
                     "2:0:1:1:1:1:46000000:0\n2:0:1:1:1:3:46000000:62500\n",
                     "1000000-3000000:2", NULL, NULL);
}

static void test_first_reading(void)
{
    assert_intervals(TOY_HEADER READER "100:46000000:999999\n" READER "6500:46000000:1000\n",
                     "100-6500:10", NULL, NULL);
}

static void test_closing_zero(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" READER "6400:46000000:1000\n" READER
                                       "1000000:46000000:0\n",
                     "0-6400:10", NULL, NULL);
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" READER "999999:46000000:0\n", "0-999999:0",
                     "zero-counters", "imc0");
    assert_intervals(TOY_HEADER READER "993600:46000000:0\n" READER "1000000:46000000:1000\n" READER
                                       "1006400:46000000:2000\n",
                     "993600-1000000:10 1000000-1006400:20", NULL, NULL);
}

static void test_set_change(void)
{
    assert_intervals(TOY_HEADER READER
                     "0:41999999:1:46000000:0\n" READER "6400:46000000:1000:41999999:2\n" READER
                     "12800:46000000:0\n" READER "12800:41999999:1\n" READER
                     "19200:46000000:2000\n" OTHER_READER "25600:41999999:1\n" READER
                     "25600:46000000:0\n",
                     "0-6400:10 6400-12800:gap 12800-19200:20 19200-25600:0", "long-gaps", "25%");
}

static void test_garbage(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" READER "6400:46000000:999999\n" READER
                                       "12800:46000000:1000001\n" READER
                                       "19200:46000000:18446744073709551615\n" READER
                                       "25600:46000000:-5\n" READER "32000:46000000:1000\n",
                     "0-6400:9999.99 6400-25600:gap 25600-32000:10", "garbage-readings",
                     "3 readings");
}

/* Rubbish between readings costs nothing; a reading that was lost leaves a gap. */
static void test_malformed_reading(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" READER
                                       "6400:46000000:1000\nrubbish\n" READER
                                       "12800:46000000:1000\n" READER "19200:46000000:1x00\n" READER
                                       "25600:46000000:1000\n" READER "32000:46000000:1000\n",
                     "0-6400:10 6400-12800:10 12800-25600:gap 25600-32000:10", "long-gaps", "40%");
}

static void test_window_and_sums(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" OTHER_READER "3200:46000011:0\n" READER
                                       "6400:46000000:1000\n" OTHER_READER
                                       "9600:46000011:500\n" READER
                                       "12800:46000000:2000\n" OTHER_READER "16000:46000011:100\n",
                     "3200-6400:15 6400-9600:25 9600-12800:21", "missing-counters", "(6)");
}

static void test_type_twice(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" READER
                                       "6400:46000000:400:46000000:500\n" READER
                                       "6400:46000000:100\n",
                     "0-6400:10", NULL, NULL);
}

static void test_two_threads_one_counter(void)
{
    assert_intervals(TOY_HEADER READER "0:46000000:0\n" OTHER_READER "1:46000000:0\n" READER
                                       "6400:46000000:1000\n" OTHER_READER
                                       "6401:46000000:1000\n" READER "12800:46000000:1000\n",
                     "0-6400:10 6400-12800:10", "duplicated-counters", "n.1");
}

static void test_reader_stops_early(void)
{
    g_autoptr(GString) prv =
        g_string_new(TOY_HEADER OTHER_READER "0:46000010:0\n" OTHER_READER "6400:46000010:100\n");
    for (guint i = 0; i < 20; i++)
        g_string_append_printf(prv, READER "%u:46000000:1000\n", i * 6400);
    assert_intervals(prv->str, "0-6400:11", "short-counters", "imc1");
}

static void test_nodes_differ(void)
{
    g_autoptr(HrRun) run =
        toy_run("#Paraver (d):9999_ns:3(1,1,1):2:1(1:1),2(1:3,1:1),0\n" READER
                "0:46000100:0\n" OTHER_READER "0:46000000:0:46000100:0\n" READER
                "6400:46000100:1000\n" OTHER_READER "6400:46000000:2000:46000100:3000\n",
                NULL);
    static const char *const labels[] = {"n-1.Skt0", "n-1.Skt1", "node3.Skt1"};
    static const float rates[] = {20, 30, 10};
    g_assert_cmpuint(hr_run_series(run, HR_ROWS_SOCKETS)->len, ==, 3);
    for (guint i = 0; i < 3; i++) {
        g_assert_cmpstr(row(run, HR_ROWS_SOCKETS, i)->row.label, ==, labels[i]);
        g_assert_cmpfloat(row(run, HR_ROWS_SOCKETS, i)->read[0], ==, rates[i]);
    }
    g_autoptr(HrNotices) notices = hr_run_notices(run);
    assert_contains(hr_notices_find(notices, "silent-nodes"), "node2");

    const HrSeries *node = row(run, HR_ROWS_NODES, 0);
    g_assert_cmpfloat(node->read[0], ==, 50);
    g_assert_cmpfloat(node->stress[0], ==, row(run, HR_ROWS_SOCKETS, 1)->stress[0]);
}

static void test_channels(void)
{
    g_autoptr(HrRun) run = toy_run(TOY_HEADER READER "0:46000000:0:46000010:0\n" READER
                                                     "6400:46000000:2500:46000010:500\n",
                                   NULL);
    const HrSeries *busy = row(run, HR_ROWS_CHANNELS, 0);
    g_assert_cmpstr(busy->row.label, ==, "n-1.Skt0.MC0");
    g_assert_cmpfloat(busy->read[0], ==, 25);
    g_assert_cmpfloat(busy->latency[0], ==, 110);
    g_assert_cmpfloat(row(run, HR_ROWS_CHANNELS, 1)->latency[0], ==, 100);
}

/* 10 GB/s of reads for 6400 ns, then 45 + 45 GB/s for three times as long. */
static void test_averages(void)
{
    g_autoptr(HrRun) run = toy_run(TOY_HEADER READER "0:46000000:0:46000001:0\n" READER
                                                     "6400:46000000:1000:46000001:0\n" READER
                                                     "25600:46000000:13500:46000001:13500\n",
                                   NULL);
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    g_autoptr(HrTable) table = hr_query_table(query, "sockets", NULL);
    assert_near(hr_table_number(table, 0, "bandwidth_gb_s"), 70, 1e-9);
    assert_near(hr_table_number(table, 0, "peak_gb_s"), 90, 1e-9);
    assert_near(hr_table_number(table, 0, "write_percent"), 100 * 13.5 / 28, 1e-9);
    assert_near(hr_table_number(table, 0, "latency_ns"), (100 + 3 * 250) / 4.0, 1e-9);
    assert_near(hr_table_number(table, 0, "saturated_percent"), 75, 1e-9);
    g_autoptr(HrNotices) notices = hr_run_notices(run);
    assert_contains(hr_notices_find(notices, "often-past-curve"), "75%");

    hr_query_select(query, &(HrSelection){3200, 9600});
    g_autoptr(HrTable) part = hr_query_table(query, "sockets", NULL);
    assert_near(hr_table_number(part, 0, "bandwidth_gb_s"), 50, 1e-9);
    g_assert_cmpfloat(hr_table_number(part, 0, "intervals"), ==, 2);
}

/* The summaries must give what a plain loop gives, for any range. */
static void test_range_sums(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) prv = g_string_new(TOY_HEADER);
    for (guint i = 0, time = 50; i < 5000; i++, time += g_rand_int_range(random, 50, 150))
        g_string_append_printf(prv, READER "%u:46000000:%d\n", time,
                               i % 97 == 5 ? 999999 : g_rand_int_range(random, 0, 100));
    g_autoptr(HrRun) run = toy_run(prv->str, NULL);
    const HrSeries *series = row(run, HR_ROWS_SOCKETS, 0);

    for (guint round = 0; round < 300; round++) {
        guint64 from = g_rand_int_range(random, 0, 520000);
        guint64 to = from + g_rand_int_range(random, 1, 2 << round % 20);
        double seconds = 0, gb = 0, peak = 0;
        for (gsize i = 0; i < series->n; i++) {
            double length =
                ((double)MIN(to, series->time[i + 1]) - MAX(from, series->time[i])) / 1e9;
            if (length > 0 && !(series->flags[i] & HR_INTERVAL_GAP)) {
                seconds += length;
                gb += length * series->read[i];
                peak = MAX(peak, series->read[i]);
            }
        }
        HrSums sums = {0};
        hr_series_sum(series, from, to, &sums);
        assert_near(sums.seconds, seconds, 1e-15);
        assert_near(sums.integral[HR_METRIC_BANDWIDTH], gb, 1e-12);
        g_assert_cmpfloat(sums.max[HR_METRIC_BANDWIDTH], ==, peak);
    }
}

TEST_CASES
{
    g_test_add_func("/intervals/rule-1/order", test_order);
    g_test_add_func("/intervals/rule-1/units", test_units);
    g_test_add_func("/intervals/rule-2/first-reading", test_first_reading);
    g_test_add_func("/intervals/rule-3/closing-zero", test_closing_zero);
    g_test_add_func("/intervals/rule-4/set-change", test_set_change);
    g_test_add_func("/intervals/rule-5/garbage", test_garbage);
    g_test_add_func("/intervals/rule-6-and-7/window-and-sums", test_window_and_sums);
    g_test_add_func("/intervals/rule-6/reader-stops-early", test_reader_stops_early);
    g_test_add_func("/intervals/rule-6/nodes-differ", test_nodes_differ);
    g_test_add_func("/intervals/malformed-reading", test_malformed_reading);
    g_test_add_func("/intervals/type-twice", test_type_twice);
    g_test_add_func("/intervals/two-threads-one-counter", test_two_threads_one_counter);
    g_test_add_func("/intervals/channels", test_channels);
    g_test_add_func("/intervals/averages", test_averages);
    g_test_add_func("/intervals/range-sums", test_range_sums);
}
