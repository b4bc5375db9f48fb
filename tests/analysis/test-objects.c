/* Small traces with address samples, whose results are worked out in the comments. */
#include "support/objects.h"
#include "support/support.h"

#include "analysis/findings/findings.h"
#include "analysis/objects/objects.h"
#include "import/text/chunks.h"

#define PLATFORM "xeon-5218-ddr4" /* about 195 cycles when idle */
#define MS 1000000

/* One node with two processes of two threads. */
#define HEADER "#Paraver (01/01/2000 at 00:00):1000000000_ns:1(4):1:2(2:1,2:1)\n"
#define TYPES                                                                                      \
    "EVENT_TYPE\n0 32000000 Sampled address (load)\n0 32000001 Sampled address (store)\n\n"        \
    "EVENT_TYPE\n0 30000000 Sampled functions\nVALUES\n3 work\n\n"                                 \
    "EVENT_TYPE\n0 30000100 Sampled line functions\nVALUES\n3 7 (k.c, app)\n\n"                    \
    "EVENT_TYPE\n0 32000007 Memory object\n0 32000009 Allocation memory object\nVALUES\n0 End\n"

static const char old_labels[] = TYPES
    "1 (Unresolved)\n2 Unresolved\n3 (a.c:12 > b.c:40)\n4 (c.c:5 > .. b.c:41) [c.c:5 > b.c:41]\n"
    "5 a_long_s..bol_name [a_long_symbol_name]\n6 (libx.so!1a2b)\n\n"
    "EVENT_TYPE\n0 41000000 Object addresses\nVALUES\n"
    "1 a_long_symbol_name [0x00001000-0x000010ff]\n";
static const char new_labels[] = TYPES
    "1 ??\n2 ??\n3 a.c:12 > b.c:40 \n4 c.c:5 > b.c:41\n5 a_long_symbol_name\n6 libx.so+1a2b\n\n"
    "EVENT_TYPE\n0 41000000 Symbol table\nVALUES\n"
    "1 a_long_symbol_name [0x00001000-0x00001100)\n";

#define FIRST "a.c:12 > b.c:40"
#define SECOND "c.c:5 > b.c:41"
#define UNTRACKED "(stack and untracked memory)"

typedef struct {
    GString *text;
    guint time, task, thread;
} Script;

static Script *on(Script *script, guint task, guint thread)
{
    script->task = task;
    script->thread = thread;
    return script;
}

G_GNUC_PRINTF(2, 3) static void emit(Script *script, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append_printf(script->text, "2:0:1:%u:%u:%u:", script->task + 1, script->thread + 1,
                           script->time += 100);
    g_string_append_vprintf(script->text, format, args);
    g_string_append_c(script->text, '\n');
    va_end(args);
}

static void allocate(Script *script, guint object, guint address, guint size)
{
    emit(script, "40000040:1:40000041:%u:32000009:%u", size, object);
    emit(script, "40000043:%u:40000040:0", address);
}

static void release(Script *script, guint address)
{
    emit(script, "40000040:2:40000042:%u", address);
}

static void load(Script *script, guint object, guint address, guint level, guint cycles)
{
    emit(script,
         "32000006:%u:32000002:%u:32000003:%u:32000005:1:32000000:%u:32000007:%u:30000000:3:"
         "30000100:3",
         cycles, level, level >= 7 ? 2 : 1, address, object);
}

static void store(Script *script, guint address, gboolean miss)
{
    emit(script, "30000000:3:30000100:3:32000001:%u:32000002:1:32000003:%u", address, 1 + miss);
}

static Script script_new(void)
{
    return (Script){g_string_new(HEADER)};
}

static HrQuery *finish(Script *script, const char *labels)
{
    g_autofree char *text = g_string_free(script->text, FALSE);
    g_autofree char *path = test_write_trace("t", text, labels, NULL);
    return test_query(path, PLATFORM);
}

static void test_figures(gconstpointer labels)
{
    Script script = script_new();
    allocate(&script, 3, 0x10000, 4096);
    load(&script, 3, 0x10000, 1, 10);
    load(&script, 3, 0x10040, 7, 200);
    load(&script, 3, 0x10080, 9, 390);
    store(&script, 0x100c0, TRUE);
    emit(&script, "32000000:65536:32000002:4:32000003:2:32000007:3"); /* an L3 miss, untimed */
    load(&script, 4, 0x20000, 2, 100);
    load(&script, 5, 0x1000, 6, 200);
    load(&script, 6, 0x30000, 3, 20);
    load(&script, 1, 0x40000, 4, 40);
    load(&script, 2, 0x40040, 0, 40);
    emit(&script, "30000000:3:30000100:3");            /* a timer sample */
    emit(&script, "32000000:0:32000001:0:32000007:0"); /* the cutter's closing marks */
    g_autoptr(HrQuery) query = finish(&script, labels);
    g_autoptr(HrTable) table = test_table(query, "objects");

    g_assert_cmpuint(table->n_rows, ==, 5);
    g_assert_cmpuint(objects_row(table, FIRST), ==, 0);
    assert_figure(table, FIRST, "loads", 4);
    assert_figure(table, FIRST, "stores", 1);
    assert_figure(table, FIRST, "store_misses", 1);
    assert_figure(table, FIRST, "mean_latency_cycles", 200);
    assert_figure(table, FIRST, "latency_percent", 60);
    assert_figure(table, FIRST, "llc_misses", 3);
    assert_figure(table, FIRST, "l3", 0);
    assert_figure(table, FIRST, "remote_local_ratio", 1);
    assert_figure(table, FIRST, "size_bytes", 4096);
    assert_figure(table, FIRST, "line", 7);
    g_assert_cmpstr(hr_table_info(table, 0)->file, ==, "a.c");
    g_assert_cmpuint(hr_table_info(table, 0)->line, ==, 12);
    assert_figure(table, SECOND, "fill_buffer", 1);
    assert_figure(table, SECOND, "allocation_line", 5);
    assert_figure(table, "a_long_symbol_name", "remote_cache", 1);
    assert_figure(table, "a_long_symbol_name", "size_bytes", 256);
    assert_figure(table, UNTRACKED, "loads", 2);
    assert_figure(table, UNTRACKED, "unclassified", 1);
    g_assert_cmpstr(hr_table_text(table, 1, "object_kind"), ==, "static");
    g_assert_cmpstr(hr_table_text(table, 4, "object_kind"), ==, "heap");
}

/* The samples name no object, so each is placed by the allocations alone. */
static void test_tracking(void)
{
    Script script = script_new();
    allocate(&script, 3, 0x10000, 1000);
    allocate(&script, 3, 0x20000, 500);
    store(&script, 0x10000 + 999, FALSE);     /* first */
    store(&script, 0x10000 + 1000, FALSE);    /* past its end */
    store(on(&script, 1, 0), 0x10000, FALSE); /* another process */
    release(on(&script, 0, 1), 0x10000);
    store(&script, 0x10000, FALSE); /* freed */
    allocate(&script, 4, 0x10000, 100);
    store(&script, 0x10000, FALSE); /* second */
    emit(&script, "40000040:3:40000042:%u", 0x10000);
    allocate(&script, 4, 0x30000, 300);
    store(&script, 0x10000, FALSE);    /* moved away */
    store(&script, 0x30100, FALSE);    /* second */
    allocate(&script, 3, 0x30100, 16); /* over a block whose free is missing */
    store(&script, 0x30100, FALSE);    /* first */
    store(&script, 0x30000, FALSE);
    allocate(&script, 3, 0, 1 << 30); /* failed */
    g_autoptr(HrQuery) query = finish(&script, old_labels);
    g_autoptr(HrTable) table = test_table(query, "objects");

    assert_figure(table, FIRST, "stores", 2);
    assert_figure(table, FIRST, "size_bytes", 1500);
    assert_figure(table, FIRST, "blocks", 3);
    assert_figure(table, SECOND, "stores", 2);
    assert_figure(table, SECOND, "size_bytes", 300);
    assert_figure(table, UNTRACKED, "stores", 5);
}

/* One instant holds two samples, and another is split over lines and chunks, out of order. */
static void test_instants(void)
{
    Script script = script_new();
    g_string_append(script.text, "2:0:1:1:1:900:32000006:50:32000007:4\n"
                                 "2:0:1:1:2:900:32000001:64:32000007:4\n"
                                 "2:0:1:1:1:900:32000000:128\n"
                                 "2:0:1:1:1:500:32000000:256:32000006:10:32000007:3:"
                                 "32000000:512:32000006:30:32000007:3\n");
    hr_chunks_set_size(16);
    g_autoptr(HrQuery) query = finish(&script, old_labels);
    hr_chunks_set_size(0);
    g_autoptr(HrTable) table = test_table(query, "objects");
    assert_figure(table, FIRST, "loads", 2);
    assert_figure(table, FIRST, "mean_latency_cycles", 20);
    assert_figure(table, SECOND, "stores", 1);
    assert_figure(table, SECOND, "mean_latency_cycles", 50);

    query->selection->from = 501;
    g_autoptr(HrTable) later = test_table(query, "objects");
    g_assert_cmpuint(later->n_rows, ==, 1);
    query->selection->ranks = hr_selection_parse_set("1", NULL);
    g_autoptr(HrTable) other = test_table(query, "objects");
    g_assert_cmpuint(other->n_rows, ==, 0);
}

typedef struct {
    const char *name;
    guint offset, gap, turns; /* of the second thread's stores; between turns */
    guint task;               /* of the second thread */
    gboolean hits, reads, reuse, two_blocks;
    const char *found;
} SharingCase;

static const SharingCase sharing_cases[] = {
    {"false", 8, 0, 4, .found = "false-sharing"},
    {"true", 0, 0, 4, .found = "true-sharing"},
    {"two-blocks", 32, 0, 4, .two_blocks = TRUE, .found = "false-sharing"},
    {"just-in-time", 56, 5 * MS - 101, 4, .found = "false-sharing"},
    {"far-apart", 8, 5 * MS - 100, 40},
    {"by-chance", 8, 0, 3},
    {"padded", 64, 0, 40},
    {"read-only", 0, 0, 40, .reads = TRUE},
    {"harmless", 8, 0, 40, .hits = TRUE},
    {"two-processes", 0, 0, 40, .task = 1},
    {"reuse", 0, 0, 40, .reuse = TRUE},
    {"reuse-nearby", 8, 0, 40, .reuse = TRUE},
};

static void test_sharing(gconstpointer data)
{
    const SharingCase *test = data;
    Script script = script_new();
    allocate(&script, 3, 0x10000, test->two_blocks ? 16 : 4096);
    if (test->two_blocks)
        allocate(&script, 3, 0x10020, 16);
    for (guint turn = 0; turn < test->turns; turn++, script.time += test->gap) {
        on(&script, turn % 2 * test->task, turn % 2);
        if (test->reuse) {
            release(&script, 0x10000);
            allocate(&script, 3, 0x10000, 4096);
        }
        if (test->reads)
            load(&script, 3, 0x10000, 4, 90);
        else
            store(&script, 0x10000 + turn % 2 * test->offset, !test->hits);
    }
    g_autoptr(HrQuery) query = finish(&script, new_labels);
    g_autoptr(HrTable) table = test_table(query, "sharing");
    g_assert_cmpuint(table->n_rows, ==, test->found != NULL);
    if (!test->found)
        return;
    g_assert_cmpstr(hr_table_text(table, 0, "kind"), ==, test->found);
    g_assert_cmpstr(hr_table_text(table, 0, "certainty"), ==, "suspected");
    g_assert_cmpstr(hr_table_text(table, 0, "other_object"), ==, test->two_blocks ? FIRST : NULL);
    g_assert_cmpstr(hr_table_text(table, 0, "location"), ==, "k.c:7");
    g_assert_cmpfloat(hr_table_number(table, 0, "pairs"), ==, 3);

    query->selection->to = script.time - test->gap;
    g_autoptr(HrTable) earlier = test_table(query, "sharing");
    g_assert_cmpuint(earlier->n_rows, ==, 0);
}

/* The text of the contention found among loads from DRAM and from the L1, or NULL. */
static char *contention(guint level, guint cycles, guint slow, guint quick)
{
    Script script = script_new();
    for (guint i = 0; i < slow + quick; i++)
        load(&script, 3, 0x10000 + 64 * i, i < slow ? level : 1, i < slow ? cycles : 5);
    for (guint i = 0; i < 5; i++) /* a TLB miss says nothing about the memory's load */
        emit(&script, "32000000:64:32000002:7:32000005:2:32000006:5000:32000007:3:30000000:3");
    g_autoptr(HrQuery) query = finish(&script, old_labels);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    const HrFinding *first = findings->len > 0 ? findings->pdata[0] : NULL;
    return first && g_str_equal(first->kind, "bandwidth-contention") ? g_strdup(first->text) : NULL;
}

static void test_contention(void)
{
    g_autofree char *plain = contention(7, 390, 20, 100), *few = contention(7, 390, 10, 0);
    g_autofree char *remote = contention(8, 700, 20, 0);
    assert_contains(plain,
                    "In work (k.c:7), loads of " FIRST " from local DRAM take 390 cycles, 2.0");
    g_assert_null(strstr(plain, "only"));
    g_assert_null(strstr(plain, "counters"));
    assert_contains(few, "only 10 samples");
    assert_contains(remote, "remote DRAM take 700");
    g_assert_null(contention(7, 250, 20, 0));
    g_assert_null(contention(8, 450, 20, 0));
    g_assert_null(contention(7, 390, 20, 600));
}

static void test_one_finding_of_a_kind(void)
{
    Script script = script_new();
    for (guint object = 3; object <= 6; object++)
        for (guint i = 0; i < 40; i++)
            load(&script, object, 0x10000 * object + 64 * i, 8, 700);
    g_autoptr(HrQuery) query = finish(&script, old_labels);
    g_autoptr(HrVerdict) verdict = hr_verdict_new(query, NULL);
    g_assert_cmpuint(verdict->findings->len, ==, 2); /* contention, and remote memory */
    for (guint i = 0; i < 2; i++)
        assert_contains(((HrFinding *)verdict->findings->pdata[i])->text, "4 of this kind");
}

/* A node holds 2 × 1000 bytes of the first object and 100 of the second. */
static void test_fast_memory(void)
{
    Script script = script_new();
    allocate(on(&script, 1, 0), 3, 0x10000, 1000);
    allocate(on(&script, 0, 0), 3, 0x10000, 1000);
    allocate(&script, 4, 0x20000, 100);
    load(&script, 3, 0x10000, 7, 600);
    load(&script, 4, 0x20000, 8, 200);
    load(&script, 5, 0x1000, 7, 100); /* 2 × 256 bytes */
    load(&script, 1, 0x50000, 7, 100);
    g_autoptr(HrQuery) query = finish(&script, old_labels);
    test_set(query, "fast-memory", "2 kB");
    g_autoptr(HrTable) table = test_table(query, "fast-memory");

    static const char *const expected[][2] = {
        {SECOND, "yes"}, {FIRST, "no"}, {"a_long_symbol_name", "yes"}, {UNTRACKED, NULL}};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_assert_cmpstr(hr_table_text(table, i, "name"), ==, expected[i][0]);
        g_assert_cmpstr(hr_table_text(table, i, "placed"), ==, expected[i][1]);
    }
    assert_figure(table, FIRST, "node_bytes", 2000);
    assert_contains(hr_notices_find(table->notices, "placed"), "30%");
}

/* Two counter sets take turns, and the last reading is garbage. */
static void test_memory_bound(void)
{
    g_autofree char *path = test_write_trace(
        "t",
        HEADER "2:0:1:1:1:0:1:0:2:0:3:0:4:0\n"
               "2:0:1:1:1:1000:1:2000:2:1000:3:800:4:600:7:999999\n"
               "2:0:1:1:1:1500:1:1000:5:250:6:100\n"
               "2:0:1:1:1:2000:1:1000:2:9999999999999\n",
        "EVENT_TYPE\n7 1 PAPI_TOT_CYC [Total cycles]\n7 2 CYCLE_ACTIVITY:STALLS_MEM_ANY ([x])\n"
        "7 3 skx::cycle_activity.stalls_l1d_miss [x]\n7 4 CYCLE_ACTIVITY:STALLS_L2_MISS [x]\n"
        "7 5 CYCLE_ACTIVITY:STALLS_L3_MISS [x]\n7 6 EXE_ACTIVITY:BOUND_ON_STORES [x]\n"
        "7 7 Absolute EXE_ACTIVITY:BOUND_ON_LOADS [x]\n",
        NULL);
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(HrTable) table = test_table(query, "memory-bound");
    static const double expected[] = {60, 10, 10, 5, 25, 10};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_near(hr_table_number(table, i, "percent"), expected[i], 1e-9);
        g_assert_cmpint(hr_table_reason(table, i, 1) != NULL, ==, i == 0 || i == 2 || i == 4);
    }

    query->selection->to = 500;
    g_autoptr(HrTable) early = test_table(query, "memory-bound");
    assert_figure(early, "L2 Bound", "percent", 10);
    g_assert_true(isnan(hr_table_number(early, 4, "percent")));
    assert_contains(hr_notices_find(early->notices, "missing-stalls"), "STALLS_L3_MISS");
}

static void test_missing(void)
{
    g_autofree char *path = test_write_trace("t", HEADER "1:0:1:1:1:0:10:1\n", "", NULL);
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_assert_null(query->run->recording->accesses);
    for (const HrTableKind *kind = hr_objects_area.tables; kind->name; kind++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(hr_table_build(kind, query, &error));
        g_assert_error(error, HR_ERROR, HR_ERROR_MISSING);
        assert_contains(error->message, "extrae.xml");
    }
    g_autoptr(GPtrArray) findings = objects_findings(query);
    g_assert_cmpuint(findings->len, ==, 0);
}

TEST_CASES
{
    g_test_add_data_func("/objects/figures/old-labels", old_labels, test_figures);
    g_test_add_data_func("/objects/figures/new-labels", new_labels, test_figures);
    g_test_add_func("/objects/tracking", test_tracking);
    g_test_add_func("/objects/instants", test_instants);
    for (guint i = 0; i < G_N_ELEMENTS(sharing_cases); i++) {
        g_autofree char *name = g_strconcat("/objects/sharing/", sharing_cases[i].name, NULL);
        g_test_add_data_func(name, &sharing_cases[i], test_sharing);
    }
    g_test_add_func("/objects/contention", test_contention);
    g_test_add_func("/objects/one-of-a-kind", test_one_finding_of_a_kind);
    g_test_add_func("/objects/fast-memory", test_fast_memory);
    g_test_add_func("/objects/memory-bound", test_memory_bound);
    g_test_add_func("/objects/missing", test_missing);
}
