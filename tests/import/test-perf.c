/* The reader of `perf script` text. The layouts are perf 6.1's; the data sources are made up from
 * the kernel's bit fields. */
#include "support/objects.h"
#include "support/support.h"

#include "base/text-file.h"
#include "import/perf/perf-line.h"
#include "import/text/chunks.h"

#define WORDS " |OP LOAD|LVL L3 or L3 hit|SNP HitM|TLB L1 or L2 hit|LCK No|BLK  N/A"
#define HEAD "34 7.00025: 55da3b71e028 668800842" WORDS

#define LOAD(bits) (0x2 | (bits) << 5)
#define NUMBER(number) ((guint64)(number) << 33)
#define REMOTE ((guint64)1 << 37)
#define SNOOP_NONE (0x2 << 19)
#define SNOOP_HITM (0x10 << 19)
#define SNOOP_UNKNOWN (0x1 << 19)
#define SNOOP_PEER ((guint64)0x2 << 38)
#define TLB_WALKER_HIT ((guint64)0x22 << 26)
#define STORE (0x4 | 0xa << 5 | 1 << 19)

/* The line's texts point into `*copy`. */
static HrPerfLine parse(const char *text, char **copy)
{
    HrPerfLine line;
    g_free(*copy);
    *copy = g_strdup(text);
    hr_perf_line_parse(*copy, strlen(text), &line);
    return line;
}

static void test_layouts(void)
{
    static const struct {
        const char *text, *symbol, *function;
        guint cycles;
    } cases[] = {
        {"      my:1.5 prog    12/34    [001]  7.000250:       2000 cpu/mem-loads,ldlat=30/P:     "
         "55da3b71e028 table+0x28 (/a b/x (deleted))       668800842" WORDS
         "              91 ffffffff8187cfb8 add+0x2 ([kernel.kallsyms])\r",
         "table", "add", 91},
        {"12/34  7.000250000:     55da3b71e028 [unknown]       668800842" WORDS
         "             91               4           401136 operator|(A const&, B (*)(int))",
         NULL, "operator|(A const&, B (*)(int))", 91},
        {"x 34 7.00025: 2000 55da3b71e028 668800842 L3 hit|SNP HitM|TLB L1 or L2 hit|LCK No 91 "
         "401136 face",
         NULL, "face", 91},
        {"34 7.00025: 55da3b71e028 668800842" WORDS "            401136 f", NULL, "f", 0},
        {"34 7.00025: 55da3b71e028 668800842" WORDS "            401136", NULL, NULL, 0},
        {"34 7.00025: 55da3b71e028 668800842" WORDS "                91", NULL, NULL, 91},
        {HEAD "  91  401136 walk (/a)        12345058", NULL, "walk", 91},
        {HEAD "  91  401136 walk+0x1 (/a (b)) 4K 2M", NULL, "walk", 91},
        {HEAD "  91  401136 walk        abcd5058", NULL, "walk", 91},
        {HEAD "  91  401136 walk N/A", NULL, "walk", 91},
        {HEAD "  91  401136 walk ABI:2    AX:0x1", NULL, "walk", 91},
        {HEAD "  91  401136 walk insn: 48 8b 07", NULL, "walk", 91},
        {HEAD "  91  401136 walk main+0x1/walk+0x0/P/-/-/0", NULL, "walk", 91},
        {HEAD "  91 /user.slice           401136 walk", NULL, "walk", 91},
        {HEAD "  91  401136 f<void (int), 3ul>::operator new (/a) 4K", NULL,
         "f<void (int), 3ul>::operator new", 91},
        {HEAD "  91  401136 (anonymous namespace)::f (/a)", NULL, "(anonymous namespace)::f", 91},
        {HEAD "           401136        12345058", NULL, NULL, 0},
        {HEAD "          123456           401136", NULL, NULL, 123456},
        {HEAD "  91 4K", NULL, NULL, 91},
    };
    g_autofree char *copy = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        HrPerfLine line = parse(cases[i].text, &copy);
        g_assert_cmpint(line.kind, ==, HR_PERF_SAMPLE);
        g_assert_cmpuint(line.tid, ==, 34);
        g_assert_cmpuint(line.pid, ==, i < 2 ? 12 : 0);
        g_assert_cmpuint(line.time, ==, 7000250000);
        g_assert_cmphex(line.address, ==, 0x55da3b71e028);
        g_assert_cmpuint(line.cycles, ==, cases[i].cycles);
        g_assert_cmpint(line.level, ==, HR_LEVEL_L3);
        g_assert_true(line.flags & HR_ACCESS_HITM);
        g_assert_cmpstr(line.symbol, ==, cases[i].symbol);
        g_assert_cmpstr(line.function, ==, cases[i].function);

        /* Every beginning of a line is read without harm. */
        for (gsize size = 0; cases[i].text[size]; size++) {
            g_autofree char *part = g_strndup(cases[i].text, size);
            g_assert_cmpint(parse(part, &copy).kind, <=, HR_PERF_MALFORMED);
        }
    }
    g_assert_cmpuint(parse("  /a b/k.c:12 (discriminator 3)", &copy).line, ==, 12);
    g_assert_cmpstr(parse("  k.c:12 ABI:2    AX:0x1", &copy).file, ==, "k.c");
    g_assert_null(parse("  app[1136] ABI:2    AX:0x1", &copy).file);
    g_assert_null(parse("  ??:0", &copy).file);
    g_assert_null(parse("  [kernel.kallsyms][ffffffff8187cfb8]", &copy).file);
}

static void test_sources(void)
{
    static const struct {
        guint64 source;
        HrLevel level;
        HrAccessFlags flags;
    } cases[] = {
        {LOAD(0xa), HR_LEVEL_L1},
        {LOAD(0x12), HR_LEVEL_FILL_BUFFER},
        {LOAD(0x1) | NUMBER(2), HR_LEVEL_L2},
        {LOAD(0x44), HR_LEVEL_UNCLASSIFIED, HR_ACCESS_LLC_MISS},
        {LOAD(0x82) | NUMBER(0xd) | 0x4 << 26, HR_LEVEL_LOCAL_DRAM,
         HR_ACCESS_LLC_MISS | HR_ACCESS_TLB_MISS},
        {LOAD(0x102), HR_LEVEL_REMOTE_DRAM, HR_ACCESS_LLC_MISS},
        {LOAD(0x2) | NUMBER(0xd) | REMOTE, HR_LEVEL_REMOTE_DRAM, HR_ACCESS_LLC_MISS},
        {LOAD(0x2) | NUMBER(0xb) | REMOTE | SNOOP_HITM | 0x2 << 24, HR_LEVEL_REMOTE_CACHE,
         HR_ACCESS_LLC_MISS | HR_ACCESS_HITM | HR_ACCESS_LOCKED},
        {LOAD(0x2) | NUMBER(0xe), HR_LEVEL_UNCLASSIFIED, HR_ACCESS_LLC_MISS},
        {LOAD(0x2) | NUMBER(9) | REMOTE, HR_LEVEL_REMOTE, HR_ACCESS_LLC_MISS},
        /* Intel: level 0, the L2's miss buffer, and remote DRAM and cache before Skylake. */
        {LOAD(0x2) | NUMBER(7), HR_LEVEL_L1},
        {LOAD(0x2) | NUMBER(5), HR_LEVEL_FILL_BUFFER},
        {LOAD(0x102) | NUMBER(3) | REMOTE, HR_LEVEL_REMOTE_DRAM, HR_ACCESS_LLC_MISS},
        {LOAD(0x402) | SNOOP_NONE, HR_LEVEL_REMOTE_CACHE, HR_ACCESS_LLC_MISS},
        /* IBS: the L3 of Zen 2 and 3, with and without a number, and another core complex. */
        {LOAD(0x442) | NUMBER(0xb) | SNOOP_UNKNOWN, HR_LEVEL_L3},
        {LOAD(0x442) | SNOOP_HITM, HR_LEVEL_L3, HR_ACCESS_HITM},
        {LOAD(0x802) | SNOOP_UNKNOWN, HR_LEVEL_REMOTE_CACHE, HR_ACCESS_LLC_MISS},
        {LOAD(0x402) | NUMBER(0xb) | REMOTE, HR_LEVEL_REMOTE_CACHE, HR_ACCESS_LLC_MISS},
        /* SPE: a peer; another socket in newer and older perf, and without a data source packet. */
        {LOAD(0x22) | NUMBER(2) | SNOOP_PEER, HR_LEVEL_L2, HR_ACCESS_HITM},
        {LOAD(0x1) | NUMBER(0xf) | REMOTE | SNOOP_PEER, HR_LEVEL_REMOTE, HR_ACCESS_LLC_MISS},
        {LOAD(0x400) | NUMBER(0xb) | REMOTE | SNOOP_PEER, HR_LEVEL_REMOTE, HR_ACCESS_LLC_MISS},
        {LOAD(0x442), HR_LEVEL_REMOTE, HR_ACCESS_LLC_MISS},
        {LOAD(0x444), HR_LEVEL_REMOTE, HR_ACCESS_LLC_MISS},
    };
    g_autofree char *copy = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "1/1 1.0: 40 %" G_GINT64_MODIFIER "x" WORDS " 9 401136 f", cases[i].source);
        HrPerfLine line = parse(text, &copy);
        g_assert_cmpint(line.level, ==, cases[i].level);
        g_assert_cmphex(line.flags, ==, cases[i].flags | HR_ACCESS_LOAD | HR_ACCESS_TIMED);
    }
    /* A store that hit the L2 missed the L1. */
    g_assert_cmphex(parse("1/1 1.0: 40 444" WORDS, &copy).flags, ==,
                    HR_ACCESS_STORE | HR_ACCESS_STORE_MISS);
}

/* Two threads take turns to store to and load their own counters. */
static char *write_turns(const char *first, const char *second, guint64 snoop, const char *end)
{
    g_autoptr(GString) text = g_string_new("# captured on : today\n\n");
    for (guint i = 0; i < 8; i++) {
        guint64 source = i % 4 < 2 ? STORE : LOAD(snoop & REMOTE ? 0x1 : 0x42) | snoop;
        g_string_append_printf(text,
                               "%s 50.%06u: %x counts+0x%x (/bin/app) %" G_GINT64_MODIFIER "x" WORDS
                               " 120\n\t 116a count\n  /src/k.c:%u\n\t 1200 main\n  m.c:1\n\n",
                               i % 2 ? second : first, 100 - i, 0x4000 + i % 2 * 8, i % 2 * 8,
                               source, i % 4 < 2 ? 12 : 11);
    }
    g_string_append(text, end);
    return test_write("perf.txt", text->str);
}

static guint count_findings(const char *first, const char *second, guint64 snoop)
{
    g_autofree char *path = write_turns(first, second, snoop, "");
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    return findings->len;
}

static void test_confirmed_sharing(void)
{
    g_autofree char *path = write_turns("7/7", "7/8", SNOOP_HITM, "what is this\n7/7 51.0: 40");
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(GPtrArray) findings = objects_findings(query);
    g_assert_cmpuint(findings->len, ==, 1);
    const HrFinding *finding = findings->pdata[0];
    assert_contains(finding->text, "Confirmed false sharing within counts in count (k.c:12)");
    g_assert_cmpstr(finding->file, ==, "/src/k.c");

    const HrRecording *recording = query->run->recording;
    g_assert_cmpuint(recording->input->duration, ==, 7001);
    assert_contains(hr_notices_find(recording->notices, "malformed"), "line 51");
    assert_contains(hr_notices_find(recording->notices, "truncated"), "line 52");

    g_assert_cmpuint(count_findings("7/7", "7/8", SNOOP_NONE), ==, 0);
    g_assert_cmpuint(count_findings("7/7", "8/8", SNOOP_HITM), ==, 0);
    g_assert_cmpuint(count_findings("7", "8", SNOOP_HITM), ==, 1);
    g_assert_cmpuint(count_findings("7", "8", 0), ==, 0);
}

static void test_arm_sharing(void)
{
    static const struct {
        guint64 source;
        const char *certainty;
    } cases[] = {{SNOOP_PEER, "confirmed"}, {SNOOP_PEER | REMOTE, "suspected"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_turns("7/7", "7/8", cases[i].source, "");
        g_autoptr(HrQuery) query = test_query(path, NULL);
        g_autoptr(HrTable) table = test_table(query, "sharing");
        g_assert_cmpuint(table->n_rows, ==, 1);
        g_assert_cmpstr(hr_table_text(table, 0, "certainty"), ==, cases[i].certainty);
    }
}

/* Each record comes under three events, and with named events two records share each time. */
static void test_arm_records(void)
{
    static const char *const events[] = {"l1d-access:", "remote-access:", "memory:"};
    for (guint named = 0; named < 2; named++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint i = 0; i < 3 * 8; i++)
            g_string_append_printf(text,
                                   "7/7 1.%03u: %s 4000 grid %" G_GINT64_MODIFIER "x" WORDS
                                   " 900\n\t 116a f\n        12345058\n",
                                   i / (named ? 6 : 3), named ? events[i % 3] : "",
                                   LOAD(0x1) | REMOTE | SNOOP_PEER | TLB_WALKER_HIT);
        g_string_append(text, "7/7 1.1: branch: 401200 0" WORDS " 3 401136 f\n");
        g_autofree char *path = test_write("perf.txt", text->str);
        g_autoptr(HrQuery) query = test_query(path, NULL);
        g_autoptr(HrTable) table = test_table(query, "objects");
        g_assert_cmpuint(table->n_rows, ==, 1);
        assert_figure(table, "grid", "loads", 8);
        assert_figure(table, "grid", "other_remote", 8);
        assert_figure(table, "grid", "hitm", 0);
        g_assert_null(hr_notices_find(query->run->recording->notices, "malformed"));
        g_autoptr(GPtrArray) findings = objects_findings(query);
        g_assert_cmpuint(findings->len, ==, 1);
        assert_contains(((HrFinding *)findings->pdata[0])->text, "another socket (8 of 8");
    }
}

static void test_reference_files(void)
{
    static const struct {
        const char *file, *table, *column;
        double value;
    } cases[] = {
        {"faults/perf/spe.txt", "objects", "loads", 200},
        {"faults/perf/spe.txt", "objects", "mean_latency_cycles", 202.5},
        {"faults/perf/spe-sharing.txt", "sharing", "costly_pairs", 199},
        {"faults/perf/spe-remote.txt", "objects", "other_remote", 100},
        {"faults/perf/ibs-zen3.txt", "objects", "l3", 100},
        {"faults/perf/ibs-zen3.txt", "objects", "llc_misses", 0},
        {"faults/perf/trailing-fields.txt", "accesses", "loads", 12},
        {"faults/perf/level-0.txt", "objects", "l1", 12},
        {"counters/perf-mem/skylake-8173M.txt", "objects", "fill_buffer", 5},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = test_data(cases[i].file);
        if (!path)
            return;
        g_autoptr(HrQuery) query = test_query(path, NULL);
        test_set(query, "group-by", "function");
        g_autoptr(HrTable) table = test_table(query, cases[i].table);
        g_assert_cmpuint(table->n_rows, ==, 1);
        assert_near(hr_table_number(table, 0, cases[i].column), cases[i].value, 1e-6);
    }
}

/* perf names no heap objects, so cases there are told apart by their functions. */
static void test_anonymous_cases(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 32; i++)
        g_string_append_printf(text,
                               "7/%u 1.%03u: %x [unknown] (//anon) %x" WORDS " 99 401136 %s\n",
                               7 + i % 2, i, (i < 16 ? 0x4000 : 0x8000) + i % 2 * 4,
                               i % 4 < 2 ? STORE : LOAD(0x42) | SNOOP_HITM, i < 16 ? "one" : "two");
    g_autofree char *path = test_write("perf.txt", text->str);
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(HrTable) table = test_table(query, "sharing");
    g_assert_cmpuint(table->n_rows, ==, 2);
    g_assert_cmpstr(hr_table_text(table, 0, "function"), ==, "one");
    g_assert_cmpstr(hr_table_text(table, 1, "function"), ==, "two");
    g_assert_cmpstr(hr_table_text(table, 1, "object"), ==, "(anonymous memory)");
}

static void test_chunks(void)
{
    g_autofree char *path = write_turns("7/7", "7/8", SNOOP_HITM, "");
    g_autofree char *text = hr_text_file_read(path, G_MAXINT, NULL);
    g_autofree char *cr_alone = test_write("cr.txt", g_strdelimit(text, "\n", '\r'));
    for (gsize size = 200; size < 600; size += 37) {
        hr_chunks_set_size(size);
        g_autoptr(HrQuery) query = test_query(size % 2 ? cr_alone : path, NULL);
        test_set(query, "group-by", "line,band");
        g_autoptr(HrTable) table = test_table(query, "accesses");
        g_assert_cmpuint(table->n_rows, ==, 4);
        assert_figure(table, "k.c:11", "hitm", 4);
        assert_figure(table, "k.c:11", "mean_latency_cycles", 120);
        assert_figure(table, "k.c:12", "stores", 4);
    }
    hr_chunks_set_size(0);
}

static void test_mapping_without_path(void)
{
    g_autofree char *turns = write_turns("7/7", "7/8", SNOOP_HITM, "");
    g_autofree char *samples = hr_text_file_read(turns, G_MAXINT, NULL);
    g_autofree char *text =
        g_strconcat("7/7 0.1: PERF_RECORD_MMAP2 7/7: [0x4000(0x2000) @ 0x3000 13\n", samples, NULL);
    g_autofree char *path = test_write("cut.txt", text);
    g_autoptr(HrQuery) query = test_query(path, NULL);
    assert_contains(hr_notices_find(query->run->recording->notices, "malformed"), "line 1");
}

static void test_unusable(void)
{
    static const char *const texts[] = {"PERFILE2h\1\2",
                                        "app 7 [001] 1.5: 1 cycles: 401136 main+0x1 (/app)\n"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *path = test_write("perf.data", texts[i]);
        g_assert_null(test_open(path, HR_NEED_ANYTHING, NULL, &error));
        assert_contains(error->message, "perf script --ns");
    }
}

TEST_CASES
{
    g_test_add_func("/perf/layouts", test_layouts);
    g_test_add_func("/perf/sources", test_sources);
    g_test_add_func("/perf/confirmed-sharing", test_confirmed_sharing);
    g_test_add_func("/perf/arm-sharing", test_arm_sharing);
    g_test_add_func("/perf/arm-records", test_arm_records);
    g_test_add_func("/perf/reference-files", test_reference_files);
    g_test_add_func("/perf/anonymous-cases", test_anonymous_cases);
    g_test_add_func("/perf/chunks", test_chunks);
    g_test_add_func("/perf/mapping-without-path", test_mapping_without_path);
    g_test_add_func("/perf/unusable", test_unusable);
}
