/* The counter rules' events, encoded with the formats that Linux's drivers publish. The expected
 * values follow arch/x86/events, drivers/perf and tools/perf/pmu-events of Linux 6.12. */
#include "support/support.h"

#include "collect/pmu.h"
#include "platform/rules.h"

static void put(const char *unit, const char *file, const char *text)
{
    g_autofree char *path = g_build_filename(hr_pmu_folder(), unit, file, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void describe(const char *unit, const char *event_bits, const char *term, const char *bits)
{
    g_setenv("HEADROOM_PMU_DIR", g_get_user_cache_dir(), TRUE);
    put(unit, "type", "14\n");
    put(unit, "format/event", event_bits);
    put(unit, term, bits);
}

static void check_rule(const char *unit, const guint64 *configs, guint n)
{
    g_autoptr(HrRules) rules = hr_rules_load(NULL);
    guint i = 0;
    while (!g_str_has_prefix(((const HrPmu *)rules->pmus->pdata[i])->name, unit))
        g_assert_cmpuint(++i, <, rules->pmus->len);
    const GArray *events = ((const HrPmu *)rules->pmus->pdata[i])->events;
    g_assert_cmpuint(events->len, ==, n);
    for (i = 0; i < n; i++) {
        struct perf_event_attr attr = {0};
        g_assert_true(hr_pmu_encode(unit, g_array_index(events, HrPmuEvent, i).terms, &attr));
        g_assert_cmphex(attr.config, ==, configs[i]);
        g_assert_cmpuint(attr.type, ==, 14);
    }
}

static void test_rules(void)
{
    describe("amd_df", "config:0-7,32-35,59-60\n", "format/umask", "config:8-15\n");
    check_rule("amd_df",
               (guint64[]){0x3807, 0x3847, 0x3887, 0x38c7, 0x100003807, 0x100003847, 0x100003887,
                           0x1000038c7},
               8);
    describe("amd_umc", "config:0-7\n", "format/rdwrmask", "config:8-9\n");
    check_rule("amd_umc", (guint64[]){0x10a, 0x20a}, 2);
    describe("uncore_hbm", "config:0-7\n", "format/umask", "config:8-15\n");
    check_rule("uncore_hbm", (guint64[]){0xcf05, 0xf005}, 2);

    describe("nvidia_scf", "config:0-32\n", "events/cmem_rd_data", "event=0x1a5\n");
    put("nvidia_scf", "events/cmem_wr_total_bytes", "event=0x1db\n");
    check_rule("nvidia_scf", (guint64[]){0x1a5, 0x1db}, 2);
    describe("arm_cmn", "config:0\n", "events/hnf_mc_reqs", "type=0x5,eventid=0xd\n");
    put("arm_cmn", "format/type", "config:0-15\n");
    put("arm_cmn", "format/eventid", "config:16-26\n");
    check_rule("arm_cmn", (guint64[]){0xd0005}, 1);
    /* This driver sets the whole field, by a name that no format file has. */
    describe("hisi_sccl", "config:0-4\n", "events/flux_rd", "config=0x1\n");
    put("hisi_sccl", "events/flux_wr", "config=0x0\n");
    check_rule("hisi_sccl", (guint64[]){1, 0}, 2);
}

static void test_terms(void)
{
    describe("unit", "config:0-7\n", "format/filter", "config1:4,8-9\n");
    put("unit", "events/loop", "loop\n");
    struct perf_event_attr attr = {0};
    g_assert_true(hr_pmu_encode("unit", "event,filter=5", &attr));
    g_assert_cmphex(attr.config, ==, 1);
    g_assert_cmphex(attr.config1, ==, 0x210);
    const char *const refused[] = {"event=0x100", "event=?", "umask=1", "absent", "loop"};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_false(hr_pmu_encode("unit", refused[i], &attr));
}

TEST_CASES
{
    g_test_add_func("/pmu/rules", test_rules);
    g_test_add_func("/pmu/terms", test_terms);
}
