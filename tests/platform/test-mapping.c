/* From counters' names to sockets and channels: rules, mapping files, topologies and machines. */
#include "support/support.h"

#include "import/inputs.h"
#include "import/open.h"
#include "platform/extrae-config.h"
#include "platform/library.h"
#include "platform/machines.h"
#include "platform/topology.h"

#define CAS(pmu, mask, cpu) pmu "::UNC_M_CAS_COUNT:" mask ":cpu=" #cpu "\n"
#define SKX(cpu) CAS("skx_unc_imc0", "RD", cpu) CAS("skx_unc_imc0", "WR", cpu)
#define SPR CAS("spr_unc_imc0", "RD", 0) CAS("spr_unc_imc0", "WR", 0)
#define HBM "uncore_hbm_1::CAS_COUNT_RD:cpu=0\nuncore_hbm_1::CAS_COUNT_WR:cpu=0\n"

/* A trace on that node which declares one counter per line of `names`. */
static HrInput *trace_on(const char *node, const char *names)
{
    g_auto(GStrv) lines = g_strsplit(names, "\n", -1);
    g_autoptr(GString) pcf = g_string_new("EVENT_TYPE\n");
    for (guint i = 0; lines[i] && *lines[i]; i++)
        g_string_append_printf(pcf, i % 2 ? "7 %u %s [a (b): c]\n" : "7 %u %s ([a (b): c])\n",
                               46000900 - i, lines[i]);
    g_autofree char *row = g_strdup_printf("LEVEL NODE SIZE 1\n%s\n", node);
    g_autofree char *path = test_write_trace(
        "t", "#Paraver (01/01/2027 at 10:00):9_ns:1(1):1:1(1:1)\n1:1:1:1:1:0:9:1\n", pcf->str, row);
    return hr_input_describe(path, NULL, NULL);
}

static HrInput *trace_with(const char *names)
{
    return trace_on("node01", names);
}

/* One word per counter: socket.channel, memory, direction and bytes, or "-" if it is not used. */
static void assert_layout(const HrMapping *mapping, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *c = hr_mapping_counter(mapping, i);
        g_assert_true(c->used == !c->reason);
        if (c->used)
            g_string_append_printf(text, "%u.%u%c%c%.3g ", c->socket, c->channel, "DHL"[c->memory],
                                   "rwb"[c->direction], c -> bytes_per_count);
        else
            g_string_append(text, "- ");
    }
    g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void test_rules(void)
{
    static const char *const cases[][3] = {
        {"PAPI_TOT_INS\nMemory hierarchy location\n", ""},
        {CAS("skx_unc_imc10", "RD", 100) CAS("skx_unc_imc2", "WR", 100)
             CAS("skx_unc_imc4", "rd", 24),
         "1.1Dr64 1.0Dw64 0.0Dr64"},
        {SKX(0) CAS("skx_unc_imc0", "ALL", 0) CAS("skx_unc_imc0", "RD_REG", 0) "Absolute " SKX(0),
         "0.0Dr64 0.0Dw64 - - - 0.0Dw64"},
        {CAS("bdx_unc_imc0", "ALL", 0) CAS("bdx_unc_imc0", "RD", 0), "0.0Db64 -"},
        {CAS("icx_unc_imc0", "RD", 0), "0.0Dr64", "counter-lacking"},
        {SKX(0) SKX(14) SKX(28), "0.0Dr64 0.0Dw64 1.0Dr64 1.0Dw64 2.0Dr64 2.0Dw64"},
        {"gnr_unc_imc1::UNC_M_CAS_COUNT_SCH0:RD\ngnr_unc_imc1::UNC_M_CAS_COUNT_SCH1:RD\n"
         "gnr_unc_imc1::UNC_M_CAS_COUNT_SCH0:WR\ngnr_unc_imc1::UNC_M_CAS_COUNT_SCH1:WR\n",
         "0.0Dr64 0.0Dr64 0.0Dw64 0.0Dw64"},
        {"knl_unc_edc_eclk3::UNC_E_RPQ_INSERTS:cpu=0\nknl_unc_edc_eclk3::UNC_E_WPQ_INSERTS:cpu=0\n",
         "0.0Hr64 0.0Hw64"},
        {SPR HBM, "0.0Dr64 0.0Dw64 0.0Hr32 0.0Hw32"},
        {"hisi_sccl7_ddrc0::flux_rd:cpu=0\nhisi_sccl3_ddrc0::flux_wr:cpu=0\n"
         "hisi_sccl1_ddrc3::flux_rd:cpu=0\nhisi_sccl1_ddrc3::flux_rd:cpu=24\n",
         "1.0Dr32 0.1Dw32 0.0Dr32 -"},
        {"tx2_dmc1::UNC_DMC_DATA_TRANSFERS\n", "0.0Db64"},
        {"arm_a64fx::L2D_CACHE_REFILL\narm_a64fx::L2D_SWAP_DM\narm_a64fx::L2D_CACHE_MIBMCH_PRF\n"
         "arm_a64fx::L2D_CACHE_WB\narm_a64fx::BUS_READ_TOTAL_MEM\n",
         "0.0Hr256 0.0Hr-256 0.0Hr-256 0.0Hw256 -"},
        {"L2D_CACHE_REFILL\nL2D_SWAP_DM\nL2D_CACHE_WB\n", "0.0Hr256 0.0Hr-256 0.0Hw256",
         "counter-lacking"},
        {"L2D_CACHE_REFILL\nDRAM_READS\nDRAM_WRITES\n", "0.0Dr64 0.0Dw64"},
        {"powerpc_nest_mcs_read::MCS_01\npowerpc_nest_mcs_write::MCS_00\n", "0.1Dr64 0.0Dw64",
         "unconfirmed-bytes"},
        {"PM_MBA0_READ_BYTES\nPM_MBA1_WRITE_BYTES\n", "0.0Dr64 0.1Dw64"},
        {"DRAM_READS\nDRAM_WRITES\n", "0.0Dr64 0.0Dw64"},
        {"perf::dram_channel_data_controller_4\ndram_channel_data_controller_1\n",
         "0.1Db64 0.0Db64"},
        {"local_processor_read_data_beats_cs0\namd_umc_1::umc_cas_cmd.rd\n"
         "amd_umc_0::umc_cas_cmd.wr\n",
         "- 0.1Dr64 0.0Dw64"},
        {"nvidia_scf_pmu_0::cmem_rd_data\nnvidia_scf_pmu_0::cmem_wr_total_bytes\n",
         "0.0Dr32 0.0Dw1"},
        {"skx_unc_upi1::UNC_UPI_TXL_FLITS:ALL_DATA:cpu=0\n"
         "skx_unc_upi1::UNC_UPI_RXL_FLITS:ALL_DATA:cpu=0\n",
         "0.0Lb7.11 -"},
        {"hswep_unc_qpi0::UNC_Q_TXL_FLITS_G0:DATA:cpu=0\n", "0.0Lb8"},
        {"future_unc_mc0::READS:cpu=0\n", "-"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(HrInput) input = trace_with(cases[i][0]);
        g_autoptr(HrMapping) mapping = hr_mapping_new(input->counters, NULL, NULL);
        assert_layout(mapping, cases[i][1]);
        g_assert_cmpstr(mapping->notices->len ? hr_notices_get(mapping->notices, 0)->kind : NULL,
                        ==, cases[i][2]);
    }
}

static void test_real_labels(void)
{
    g_autofree char *path = test_data("mess-paraver/traces/lulesh_7+1.prv");
    if (!path)
        return;
    g_autoptr(HrInput) input = hr_input_describe(path, NULL, NULL);
    g_autoptr(HrMapping) mapping = hr_mapping_new(input->counters, NULL, NULL);
    g_assert_cmpuint(mapping->counters->len, ==, 24);
    g_assert_cmpuint(mapping->notices->len, ==, 0);
    for (guint i = 0; i < 24; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        g_autofree char *name =
            g_strdup_printf("skx_unc_imc%u::UNC_M_CAS_COUNT:%s:cpu=%u", counter->channel,
                            counter->direction ? "WR" : "RD", counter->socket * 16);
        g_assert_true(counter->used);
        g_assert_cmpstr(counter->name, ==, name);
    }
}

static void test_user_rules(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "headroom/rules", NULL);
    g_autofree char *path = g_build_filename(folder, "future.xml", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(
        path,
        "<counter-rules version='1'><unit families='future' prefix='future_unc_mc{channel}::'>"
        "<counter event='READS' direction='read' bytes='128'/></unit></counter-rules>",
        -1, NULL));
    g_autoptr(HrInput) input = trace_with("future_unc_mc7::READS:cpu=9\n");
    g_autoptr(HrMapping) mapping = hr_mapping_new(input->counters, NULL, NULL);
    assert_layout(mapping, "0.0Dr128");
}

static HrMapping *with_file(const HrInput *input, const char *counters, GError **error)
{
    g_autofree char *text = g_strdup_printf("<mapping version='1'>\n%s</mapping>", counters);
    g_autofree char *path = test_write("map.xml", text);
    return hr_mapping_new(input->counters, path, error);
}

static void test_file(void)
{
    g_autoptr(HrInput) input = trace_with(SKX(0) SKX(14) SKX(28) "Bytes <&> moved\n");
    g_autoptr(HrMapping) mapping =
        with_file(input,
                  "<counter name='*:CPU=14' use='no'/><counter name='*:cpu=28' socket='1'/>"
                  "<counter name='bytes &lt;&amp;> moved' memory='hbm' direction='Both' "
                  "bytes='0,5'/><counter name='gone' use='no'/>",
                  NULL);
    const char *layout = "0.0Dr64 0.0Dw64 - - 1.0Dr64 1.0Dw64 0.0Hb0.5";
    assert_layout(mapping, layout);
    g_assert_true(mapping->sockets_stated);
    assert_contains(hr_notices_find(mapping->notices, "mapping-absent"), "gone");

    g_assert_true(hr_mapping_needs_write_share(mapping));
    mapping->write_share = 0.3;
    g_assert_false(hr_mapping_save(mapping, input->path, input->files, NULL));
    g_assert_true(hr_mapping_save(mapping, mapping->path, input->files, NULL));

    g_autoptr(HrMapping) again = hr_mapping_new(input->counters, mapping->path, NULL);
    assert_layout(again, layout);
    g_assert_cmpfloat(again->write_share, ==, 0.3);
    g_assert_true(hr_mapping_check(again, NULL));
}

static void test_file_keeps_doubts(void)
{
    g_autoptr(HrInput) input = trace_with(SKX(0) SKX(14) SKX(28) "other\n");
    g_autoptr(HrMapping) plain = with_file(input, "<counter name='*' bytes='64'/>", NULL);
    plain->doubt = g_strdup("How many?");
    g_autofree char *text = hr_mapping_to_text(plain);
    g_autoptr(HrMapping) again = hr_mapping_new_from_text(input->counters, text, "saved", NULL);
    g_assert_cmpuint(again->counters->len, ==, 6);
    g_assert_false(again->sockets_stated);
}

static void test_bad_files(void)
{
    static const char *const cases[][2] = {
        {"<counter name='other' bytes='8'/>", "map.xml:2: No rule says"},
        {"<counter name='*RD*' sokcet='1'/>", "“sokcet”"},
        {"<counter name='*RD*' socket='1.5'/>", "whole number"},
        {"<counter name='*RD*' channel='-1'/>", "from 0 to 1023"},
        {"<counter name='*RD*' direction='up'/>", "read, write or both"},
        {"<counter name='absent'/>", "none of this mapping’s counters"},
        {"<conter name='other'/>", "does not belong"},
    };
    g_autoptr(HrInput) input = trace_with(SKX(0) "other\n");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(with_file(input, cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

/* The ids of the platforms settled on, or the error; then the kinds of the notices. */
static char *settle(const char *names, const char *first, const char *second, gboolean insist)
{
    g_autoptr(HrInput) input = trace_with(names);
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    const char *const specs[] = {first, second, NULL};
    g_assert_true(hr_options_set_all(options, "platform", first ? specs : NULL, NULL));
    g_assert_true(hr_options_set(options, "force", insist ? "true" : NULL, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(HrRun) run =
        hr_open(&(HrRequest){input->path, options, HR_NEED_CURVES}, NULL, &error);
    if (!run)
        return g_strdup(error->message);

    GString *text = g_string_new(NULL);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        g_string_append_printf(text, "%s ",
                               run->models[memory] ? run->models[memory]->platform->id : "-");
    g_string_append_printf(text, "%g", hr_mapping_counter(run->mapping, 0)->bytes_per_count);
    for (guint i = 0; i < run->mapping->notices->len; i++)
        g_string_append_printf(text, " %s", hr_notices_get(run->mapping->notices, i)->kind);
    return g_string_free(text, FALSE);
}

static void test_choice(void)
{
    g_autofree char *ask = test_write("ask.json", "{\"platform\": \"ask\"}");
    g_autofree char *named = test_write("named.json", "{\"platform\": \"xeon-6146-ddr4\"}");
    g_autofree char *bare = test_write("bare.json", "{\"50\": [[0, 90], [40, 99]]}");
    g_autofree char *half = test_write("half.json", "{\"cpu_model\": \"xeon_6146\", "
                                                    "\"memory_system\": \"ddr4_2666\", "
                                                    "\"cache_line_bytes\": 32}");
    const char *snbep = CAS("snbep_unc_imc0", "RD", 0) CAS("snbep_unc_imc0", "WR", 8);
    const struct {
        const char *names, *first, *second;
        gboolean insist;
        const char *expected;
    } cases[] = {
        {snbep, NULL, NULL, FALSE, "xeon-e5-2670-ddr3 - 64 platform-picked"},
        {snbep, ask, NULL, FALSE, "xeon-e5-2670-ddr3 - 64 platform-picked"},
        {CAS("snbep_unc_imc0", "RD", 0), NULL, NULL, FALSE, "These fit the trace"},
        {SKX(0) SKX(12), NULL, NULL, FALSE, "xeon-6146-ddr4 - 64 platform-picked"},
        {SKX(0) SKX(24), NULL, NULL, FALSE, "other numbers of cores"},
        {SKX(0), NULL, NULL, FALSE, "\n  xeon-6146-ddr4 "},
        {SKX(0), named, NULL, FALSE, "xeon-6146-ddr4 - 64"},
        {SKX(0), half, NULL, FALSE, "xeon-6146-ddr4 - 32 config-bytes"},
        {SKX(0), "xeon-8480-ddr5", NULL, FALSE, "--force"},
        {SKX(0), "xeon-8480-ddr5", NULL, TRUE, "xeon-8480-ddr5 - 64 platform-misfit"},
        {SKX(0), "xeon-max-9480-hbm", NULL, FALSE, "counters measure DDR"},
        {SKX(0), "xeon-6146-ddr4", "xeon-5218-ddr4", FALSE, "Give only one"},
        {SPR HBM, "xeon-8480-ddr5", NULL, FALSE, "its HBM memory"},
        {SPR HBM, "xeon-8480-ddr5", "xeon-max-9480-hbm", FALSE, "xeon-8480-ddr5 xeon-max-9480-hbm"},
        {SPR HBM, bare, "xeon-8480-ddr5", FALSE, "xeon-8480-ddr5 bare"},
        {"future_unc_mc0::READS\n", "xeon-max-9480-hbm", NULL, FALSE, "- xeon-max-9480-hbm 64"},
        {"DRAM_READS\n", NULL, NULL, FALSE, "No platform"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *result =
            settle(cases[i].names, cases[i].first, cases[i].second, cases[i].insist);
        assert_contains(result, cases[i].expected);
    }
}

#define PU(n) "<object type='Core' os_index='0'><object type='PU' os_index='" #n "'/></object>"

static void test_topology(void)
{
    g_autofree char *path = test_write(
        "node.xml", "<!DOCTYPE topology SYSTEM 'hwloc2.dtd'><topology version='2.0'>"
                    "<object type='Machine'><object type='Socket'>" PU(28)
                        PU(42) "</object><object type='Package'><object type='Group'>" PU(0)
                            PU(14) "</object></object></object></topology>");
    g_autoptr(HrTopology) topology = hr_topology_read(path, NULL);
    g_assert_cmpuint(topology->n_sockets, ==, 2);

    g_autoptr(HrInput) input = trace_with(SKX(14) SKX(0) SKX(28) SKX(42));
    g_autoptr(HrMapping) mapping = hr_mapping_new(input->counters, NULL, NULL);
    g_assert_true(hr_topology_apply(topology, mapping, NULL));
    assert_layout(mapping, "- - 0.0Dr64 0.0Dw64 1.0Dr64 1.0Dw64 - -");
    g_assert_cmpuint(mapping->notices->len, ==, 0);

    g_autoptr(HrInput) other = trace_with(SKX(14) SKX(15));
    g_autoptr(HrMapping) unchanged = hr_mapping_new(other->counters, NULL, NULL);
    g_assert_false(hr_topology_apply(topology, unchanged, NULL));
    assert_layout(unchanged, "0.0Dr64 0.0Dw64 1.0Dr64 1.0Dw64");
}

static void test_machines(void)
{
    g_autoptr(HrInput) first = trace_on("epeec04", SKX(0) SKX(16));
    g_autoptr(HrMapping) edited = with_file(first, "<counter name='*=16' use='no'/>", NULL);
    g_autoptr(HrPlatform) platform = hr_platform_find("xeon-5218-ddr4", 3, NULL);
    HrPlatform *platforms[HR_CURVED_MEMORIES] = {platform};
    g_assert_true(
        hr_machine_remember(first->counters, first->node_names[0], edited, platforms, NULL));

    g_autoptr(HrInput) elsewhere = trace_on("deep04", SKX(0) SKX(16));
    g_assert_null(
        hr_machine_recall(elsewhere->counters, elsewhere->node_names[0], platforms, NULL));

    g_autoptr(HrInput) later = trace_on("epeec117", SKX(16) SKX(0));
    g_autoptr(HrMapping) recalled =
        hr_machine_recall(later->counters, later->node_names[0], platforms, NULL);
    g_autoptr(HrPlatform) found = platforms[HR_MEMORY_DDR];
    assert_layout(recalled, "- - 0.0Dr64 0.0Dw64");
    g_assert_cmpstr(found->id, ==, "xeon-5218-ddr4");
    g_assert_cmpfloat(found->clock_ghz, ==, 3);
}

static void test_old_hbm_record(void)
{
    g_autoptr(HrInput) input = trace_on("max01", HBM);
    g_autoptr(HrMapping) mapping = hr_mapping_new(input->counters, NULL, NULL);
    HrPlatform *platforms[HR_CURVED_MEMORIES] = {0};
    hr_mapping_counter(mapping, 0)->bytes_per_count = 64;
    g_assert_true(hr_machine_remember(input->counters, "max01", mapping, platforms, NULL));
    g_autoptr(HrMapping) chosen = hr_machine_recall(input->counters, "max01", platforms, NULL);
    g_assert_cmpfloat(hr_mapping_counter(chosen, 0)->bytes_per_count, ==, 64);

    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "headroom/machines", NULL);
    g_autoptr(GDir) records = g_dir_open(folder, 0, NULL);
    g_autofree char *path = g_build_filename(folder, g_dir_read_name(records), NULL);
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL));
    g_key_file_set_integer(record, "Machine", "Version", 1);
    g_assert_true(g_key_file_save_to_file(record, path, NULL));
    g_autoptr(HrMapping) old = hr_machine_recall(input->counters, "max01", platforms, NULL);
    g_assert_cmpfloat(hr_mapping_counter(old, 0)->bytes_per_count, ==, 32);
}

static void test_extrae_config(void)
{
#define LIST "<uncore enabled=\"yes\">UNC_M_CAS_COUNT:RD,UNC_M_CAS_COUNT:WR"
    static const char *const cases[][2] = {
        {"<trace><!-- mine --><mpi/></trace>", "<!-- mine --><mpi/>  <counters enabled=\"yes\">"},
        {"<trace><counters><cpu/></counters></trace>", "<cpu/>  " LIST "</uncore>"},
        {"<trace><counters><uncore enabled='no'>OLD</uncore></counters></trace>", LIST "</uncore>"},
        {"<trace><counters><uncore enabled='yes'> "
         "A,\nUNC_M_CAS_COUNT:WR</uncore></counters></trace>",
         LIST ",A</uncore>"},
    };
    g_autoptr(HrPlatform) xeon = hr_platform_find("xeon-8480-ddr5", 0, NULL);
    g_autofree char *output = test_path("new.xml");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *input = test_write("extrae.xml", cases[i][0]), *text = NULL;
        g_assert_true(hr_extrae_config_write(input, output, xeon, NULL));
        g_assert_true(g_file_get_contents(output, &text, NULL, NULL));
        assert_contains(text, cases[i][1]);
        g_assert_false(hr_extrae_config_write(input, input, xeon, NULL));
    }

    g_autoptr(HrPlatform) grace = hr_platform_find("grace-lpddr5", 0, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_extrae_counters(grace, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_MISSING);
}

TEST_CASES
{
    g_test_add_func("/mapping/rules", test_rules);
    g_test_add_func("/mapping/real-labels", test_real_labels);
    g_test_add_func("/mapping/user-rules", test_user_rules);
    g_test_add_func("/mapping/file", test_file);
    g_test_add_func("/mapping/file-keeps-doubts", test_file_keeps_doubts);
    g_test_add_func("/mapping/bad-files", test_bad_files);
    g_test_add_func("/mapping/choice", test_choice);
    g_test_add_func("/mapping/topology", test_topology);
    g_test_add_func("/mapping/machines", test_machines);
    g_test_add_func("/mapping/old-hbm-record", test_old_hbm_record);
    g_test_add_func("/mapping/extrae-config", test_extrae_config);
}
