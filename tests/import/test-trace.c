/* Headers, labels, rows, and finding a trace. */
#include "support/support.h"

#include "import/inputs.h"
#include "import/paraver/trace.h"

#define SMALL "#Paraver (d):9_ns:2(1,1):1:2(1:1,1:2),0\n"

static HrTrace *open_text(const char *prv, const char *pcf, const char *row, GError **error)
{
    g_autofree char *path = test_write_trace("a.b, é.prv.x", prv, pcf, row);
    return hr_trace_open(path, error);
}

static void test_header_forms(void)
{
    static const struct {
        const char *header;
        guint64 duration;
        guint nodes, apps, tasks, threads;
    } cases[] = {
        {"#Paraver (31/01/2022 at 11:46):567_ns:1(20):2:2(1:1,1:1),1(3:1),14\n", 567, 1, 2, 3, 5},
        {"#Paraver (26/01/04 at 16:35):260:4:1:4(1:1,1:2,1:3,1:4),8\r\n", 260000, 4, 1, 4, 4},
        {"#Paraver (x):00012_ms:0:2:1(2:0):1(1:0)\n", 12000000, 1, 2, 2, 3},
        {"#Paraver (x):5_us:2(4,4):1:3(1:1,0:0,2:2),0\n", 5000, 2, 1, 3, 3},
        {"\xef\xbb\xbf#Paraver (x):7_ns:1:2:1(1:1),3:1(1:1),2\n", 7, 1, 2, 2, 2},
        {"\n#Paraver (x):7_ns:1:1:1(100000:1)\n", 7, 1, 1, 1, 100000},
        {"#Paraver (x):1000.000000_ns:1:1:1(1:1)\n", 1000, 1, 1, 1, 1},
        {"#Paraver (x):2.5_ms:1:1:1(1:1)\n", 2500000, 1, 1, 1, 1},
        {"#Paraver (x):1.5e+06_ns:1:1:1(1:1)\n", 1500000, 1, 1, 1, 1},
        {"#Paraver (x):1000,000000_ns:1:1:1(1:1)\n", 1000, 1, 1, 1, 1},
        {"#Paraver (x):12.25:1:1:1(1:1)\n", 12250, 1, 1, 1, 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(HrTrace) trace = open_text(cases[i].header, NULL, NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpstr(trace->input.name, ==, "a.b, é.prv.x");
        g_assert_cmpuint(trace->input.duration, ==, cases[i].duration);
        g_assert_cmpuint(trace->input.n_nodes, ==, cases[i].nodes);
        g_assert_cmpuint(trace->input.n_programs, ==, cases[i].apps);
        g_assert_cmpuint(trace->input.n_ranks, ==, cases[i].tasks);
        g_assert_cmpuint(trace->input.n_threads, ==, cases[i].threads);
        assert_contains(hr_notices_find(trace->input.notices, "no-labels"), ".pcf");
    }
}

static void test_bad_headers(void)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"hello\n", "not a Paraver trace"},
        {"#Paraver (x):7_ns:1:1:2(1:1", "inside its header"},
        {"#Paraver (x):7_ns:1:1:2(1:1)\n", "line 1: the Paraver header is malformed at column 28"},
        {"#Paraver (x):7_ns:1:1:1(4000000000:1)\n", "limits"},
        {"#Paraver (x):7_ns:99999999:1:1(1:1)\n", "limits"},
        {"#Paraver (x):1e30_ns:1:1:1(1:1)\n", "limits"},
        {"#Paraver (x):7_ns:1:1:1(4000000:1)\n", "more threads or nodes than the file has bytes"},
        {"#Paraver (x):7_ns:1000000:1:1(1:1)\n", "more threads or nodes than the file has bytes"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(open_text(cases[i][0], NULL, NULL, &error));
        assert_contains(error->message, "a.b, é.prv.x.prv");
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_preamble(void)
{
    g_autoptr(HrTrace) trace = open_text(
        "#Paraver (d):9:1:2:1(1:1),2(1:1,1:1),2\nc:2:7:3:2:1:9\ni:1:5:1:1:7:1\n"
        "#2027:CUTTER:RUNAPP:\"/a \"b\":c.prv\":30:40:50\n#2020:CUTTER:ORIGINAL:\"old.prv\":1:2:3\n"
        "1:0:1:1:1:0:9:1\n",
        NULL, NULL, NULL);
    g_assert_cmpuint(trace->communicators->len, ==, 1);
    const GArray *tasks = g_array_index(trace->communicators, HrCommunicator, 0).tasks;
    g_assert_cmpmem(tasks->data, tasks->len * sizeof(guint32), ((guint32[]){2, 1}),
                    2 * sizeof(guint32));
    g_assert_cmpstr(trace->input.cut_source, ==, "/a \"b\":c.prv");
    g_assert_cmpuint(trace->input.cut_offset, ==, 30000);
    g_assert_cmpuint(trace->body_line, ==, 6);
}

static void test_labels(void)
{
    g_autoptr(HrLabels) labels = hr_labels_take(g_strdup(
        "STATES\r\n1 Running\r\n\r\nEVENT_TYPE\r\n0 -5 Negative\r\n0 7 Empty\r\nVALUES\r\n\r\n"
        "EVENT_TYPE\r\n0\t8   First \r\n0 9 Second\r\nVALUES\r\n-1 Less\r\n18446744073709551614 "
        "Huge\r\n3 First\r3 caf\xe9\r\n"
        "PRECISION 2\r\nGRADIENT_NAMES\r\n4 Gradient\r\n"));
    g_assert_cmpuint(labels->types->len, ==, 3);
    g_assert_cmpstr(hr_labels_type(labels, 8), ==, "First");
    g_assert_null(hr_labels_value(labels, 7, 3));
    g_assert_cmpstr(hr_labels_value(labels, 9, G_MAXUINT64), ==, "Less");
    g_assert_cmpstr(hr_labels_value(labels, 8, G_MAXUINT64 - 1), ==, "Huge");
    g_assert_cmpstr(hr_labels_value(labels, 8, 3), ==, "caf\uFFFD");
    g_assert_null(hr_labels_value(labels, 8, 4));
    g_autoptr(GString) text = hr_labels_text(labels);
    g_assert_true(g_str_has_prefix(text->str, "STATES\n1 Running\n\nEVENT_TYPE\n"));
    g_assert_nonnull(strstr(text->str, "First \n0 9 Second\n"));
    g_assert_true(g_str_has_suffix(text->str, "\n4 Gradient\n"));
}

static void test_spellings(void)
{
    static const char *const counters[][2] = {
        {"(PAPI_TOT_INS) Instr completed", "PAPI_TOT_INS"},
        {"a::B:RD:cpu=0 ([TBD, masks:(x) [y]])", "a::B:RD:cpu=0"},
        {"Absolute PAPI_TOT_CYC [Total cycles]", "Absolute PAPI_TOT_CYC"},
        {"bare", "bare"},
    };
    static const char *const functions[][2] = {
        {"main", "main"},
        {"CalcForc..ForNodes [CalcForceForNodes]", "CalcForceForNodes"},
        {"f [f(int (&) [3], T::operator[])] ", "f(int (&) [3], T::operator[])"},
        {"operator[]", "operator[]"},
        {"g [clone .part.0]", "g [clone .part.0]"},
        {"_NOT_Found", NULL},
        {"??", NULL},
    };
    static const char *const sources[][2] = {
        {"12 (a.c)", "a.c:12"},
        {"101 (lulesh-comm.cc, lulesh2.0)", "lulesh-comm.cc:101"},
        {"23 (add.f) [bt.B]", "add.f:23"},
        {"7 (long_fil..e_name.c) [7 (long_file_name.c, m)]", "long_file_name.c:7"},
        {"a.c:12 [/p [1]/a.c:12, module] ", "/p [1]/a.c:12"},
        {"0 (Unresolved)", "-:0"},
        {"0 (., libc-2.28.so)", "-:0"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(counters); i++) {
        g_autofree char *name = hr_label_counter_name(counters[i][0]);
        g_assert_cmpstr(name, ==, counters[i][1]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autofree char *name = hr_label_function(functions[i][0]);
        g_assert_cmpstr(name, ==, functions[i][1]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
        guint line = 0;
        g_autofree char *file = hr_label_source(sources[i][0], &line);
        g_autofree char *place = g_strdup_printf("%s:%u", file ? file : "-", line);
        g_assert_cmpstr(place, ==, sources[i][1]);
    }
}

static void test_rows(void)
{
    static const char *const rows[] = {
        "LEVEL NODE SIZE 2\nx\ny\n",
        "LEVEL CPU SIZE 9\r\n1\r\n\r\nLEVEL NODE SIZE 1\r\nx\r\ny\r\n\r\nLEVEL THREAD SIZE "
        "1\r\nt\r\n",
        "A title\nlevel node size 2\n\nx \n\ny",
        "LEVEL NODE SIZE 4000000000\nx\ny\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(HrTrace) trace = open_text(SMALL, "", rows[i], NULL);
        g_assert_cmpstrv(trace->input.node_names, ((const char *[]){"x", "y", NULL}));
    }
    g_autoptr(HrTrace) trace = open_text(SMALL, "", "", NULL);
    g_assert_cmpstrv(trace->input.node_names, ((const char *[]){"node1", "node2", NULL}));
}

static void assert_finds(const char *given, const char *expected)
{
    g_autofree char *path = test_path(given), *wanted = test_path(expected);
    g_autofree char *found = hr_inputs_find_one(path, NULL);
    g_assert_cmpstr(found, ==, wanted);
}

static void test_find(void)
{
    g_free(test_write_trace("my.prv files/run", SMALL, "", ""));
    g_free(test_write_trace("my.prv files/run.mess", SMALL, "EVENT_TYPE\n0 94000002 Bandwidth\n",
                            NULL));
    g_free(test_write_trace("my.prv files/profet/cut", SMALL, NULL, NULL));
    g_free(test_write("my.prv files/run.prv.gz", ""));
    assert_finds("my.prv files", "my.prv files/run.prv");
    assert_finds("my.prv files/run.row", "my.prv files/run.prv");

    g_autofree char *folder = test_path("my.prv files");
    g_autoptr(GPtrArray) all = hr_inputs_find(folder, NULL, NULL);
    g_assert_cmpuint(all->len, ==, 3);

    g_free(test_write_trace("my.prv files/other", SMALL, NULL, NULL));
    g_autoptr(GError) several = NULL, lonely = NULL;
    g_assert_null(hr_inputs_find_one(folder, &several));
    g_assert_error(several, HR_ERROR, HR_ERROR_CHOICE);
    assert_contains(several->message, "other.prv");

    g_autofree char *labels = test_write("lonely.pcf", "");
    g_assert_null(hr_inputs_find_one(labels, &lonely));
    assert_contains(lonely->message, "lonely.prv is not beside it");
}

static void test_linked_trace(void)
{
    g_free(test_write_trace("store/run", SMALL, "EVENT_TYPE\n0 7 Far\n",
                            "LEVEL NODE SIZE 2\nfar1\nfar2\n"));
    g_autofree char *link = test_path("mine.prv");
    g_assert_cmpint(symlink("store/run.prv", link), ==, 0);
    g_autoptr(HrTrace) trace = hr_trace_open(link, NULL);
    g_assert_cmpstr(hr_labels_type(trace->labels, 7), ==, "Far");
    g_assert_cmpstr(trace->input.node_names[1], ==, "far2");
    g_assert_cmpstr(trace->input.name, ==, "mine");
    g_assert_true(g_str_has_suffix(trace->input.files[1], "store/run.pcf"));

    g_free(test_write("mine.pcf", "EVENT_TYPE\n0 7 Near\n"));
    g_autoptr(HrTrace) relabelled = hr_trace_open(link, NULL);
    g_assert_cmpstr(hr_labels_type(relabelled->labels, 7), ==, "Near");
    g_assert_cmpstr(relabelled->input.node_names[1], ==, "far2");
}

static void test_many_threads(void)
{
    g_autoptr(GString) text = g_string_new("#Paraver (x):7_ns:1:1:1(200000:1)\n");
    for (guint i = 1; i <= 200000; i++)
        g_string_append_printf(text, "1:0:1:1:%u:0:7:1\n", i);
    g_autoptr(HrTrace) trace = open_text(text->str, NULL, NULL, NULL);
    g_assert_cmpuint(trace->input.n_threads, ==, 200000);
}

TEST_CASES
{
    g_test_add_func("/trace/header/forms", test_header_forms);
    g_test_add_func("/trace/header/bad", test_bad_headers);
    g_test_add_func("/trace/header/preamble", test_preamble);
    g_test_add_func("/trace/labels", test_labels);
    g_test_add_func("/trace/spellings", test_spellings);
    g_test_add_func("/trace/rows", test_rows);
    g_test_add_func("/trace/find", test_find);
    g_test_add_func("/trace/linked", test_linked_trace);
    g_test_add_func("/trace/many-threads", test_many_threads);
}
