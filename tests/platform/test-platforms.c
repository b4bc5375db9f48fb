/* Reading curves and configs, and the library of platforms. */
#include "platform/library.h"
#include "support/support.h"

#define CHECKOUT "mess-paraver/data/bw_lat_curves/"

static HrPlatform *find(const char *spec, double clock_ghz)
{
    g_autoptr(GError) error = NULL;
    HrPlatform *platform = hr_platform_find(spec, clock_ghz, &error);
    g_assert_no_error(error);
    return platform;
}

static HrPlatform *find_text(const char *name, const char *text, double clock_ghz)
{
    g_autofree char *path = test_write(name, text);
    return find(path, clock_ghz);
}

static void assert_refused(const char *name, const char *text, int code, const char *part)
{
    g_autofree char *path = test_write(name, text);
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_platform_find(path, 0, &error));
    g_assert_error(error, HR_ERROR, code);
    assert_contains(error->message, part);
}

static const HrCurve *nearest(const HrPlatform *platform, double read_percent)
{
    const HrCurve *best = platform->curves;
    for (guint i = 1; i < platform->n_curves; i++)
        if (fabs(platform->curves[i].read_percent - read_percent) <=
            fabs(best->read_percent - read_percent))
            best = &platform->curves[i];
    return best;
}

/* On the latency line, where each latency is raised to the highest before it. */
static double latency_at(const HrCurve *curve, double bandwidth)
{
    double highest = curve->points[0].latency;
    for (guint i = 1; i < curve->n_points && bandwidth > curve->points[0].bandwidth; i++) {
        const HrPoint *low = &curve->points[i - 1], *high = &curve->points[i];
        double next = MAX(highest, high->latency);
        if (bandwidth < high->bandwidth)
            return highest + (next - highest) * (bandwidth - low->bandwidth) /
                                 (high->bandwidth - low->bandwidth);
        highest = next;
    }
    return highest;
}

static double peak(const HrCurve *curve)
{
    return curve->points[curve->n_points - 1].bandwidth;
}

static void test_built_in(void)
{
    g_autoptr(GPtrArray) all = hr_library_list(NULL);
    g_assert_cmpuint(all->len, ==, 10);
    for (guint i = 0; i < all->len; i++) {
        const HrPlatform *platform = all->pdata[i];
        g_autofree char *text = hr_platform_describe(platform);
        assert_contains(text, "modelled on measurements by the Barcelona");
        assert_contains(platform->core.source, "assumed");
        for (guint c = 0; c < platform->n_curves; c++)
            for (guint p = 1; p < platform->curves[c].n_points; p++)
                g_assert_cmpfloat(platform->curves[c].points[p].latency, >=,
                                  platform->curves[c].points[p - 1].latency);
    }
}

static void test_model_figures(void)
{
    g_autoptr(HrPlatform) platform = find("Xeon-5218-DDR4", 0);
    const HrCurve *given = nearest(platform, 75), *between = nearest(platform, 60);
    assert_near(peak(given), 97, 1e-9);
    assert_near(latency_at(given, 0.9 * 97), 149, 1e-9);
    assert_near(peak(between), 94 + 0.4 * 3, 1e-9);
    assert_near(latency_at(between, peak(between)), 285 - 0.4 * 48, 1e-9);
}

static void test_model_errors(void)
{
    static const struct {
        const char *id, *measured;
        double clock_ghz, percent;
    } cases[] = {
        {"xeon-e5-2670-ddr3", CHECKOUT "ddr3_1600__intel__sandybridge_ep__xeon_e5_2670", 3, 2.1},
        {"xeon-6146-ddr4", CHECKOUT "ddr4_2666__intel__skylake__xeon_6146", 3.2, 2.0},
        {"xeon-5218-ddr4", CHECKOUT "ddr4_2666__intel__cascade_lake__xeon_5218", 2.3, 2.2},
        {"kunpeng-920-ddr4", CHECKOUT "ddr4_2933__kunpeng__kunpeng__920", 2.6, 5.9},
        {"xeon-8480-ddr5", "mess-results/xeon-8480-ddr5", 0, 1.5},
        {"xeon-8480-ddr5-highmem", "mess-results/xeon-8480-ddr5-highmem", 0, 1.4},
        {"xeon-8460y-ddr5", "mess-results/xeon-8460y-ddr5", 0, 1.7},
        {"xeon-max-9480-hbm", "mess-results/xeon-max-9480-hbm", 0, 1.1},
        {"epyc-7742-ddr4", "mess-results/epyc-7742-ddr4", 0, 1.4},
        {"grace-lpddr5", "mess-results/grace-lpddr5", 0, 2.2},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = test_data(cases[i].measured);
        if (!path)
            return;
        g_autoptr(HrPlatform) model = find(cases[i].id, 0);
        g_autoptr(HrPlatform) measured = find(path, cases[i].clock_ghz);
        g_assert_cmpint(measured->memory, ==, model->memory);

        double sum = 0;
        for (guint c = 0; c < measured->n_curves; c++) {
            const HrCurve *curve = &measured->curves[c];
            for (guint load = 0; load < 100; load++) {
                double bandwidth = peak(curve) * load / 99;
                double modelled = latency_at(nearest(model, curve->read_percent), bandwidth);
                sum += fabs(modelled / latency_at(curve, bandwidth) - 1);
            }
        }
        g_test_message("%s: %.2f%%", cases[i].id, sum / measured->n_curves);
        assert_near(sum / measured->n_curves, cases[i].percent, 0.15 * cases[i].percent);
    }
}

static void assert_small_curve(const HrPlatform *platform)
{
    g_assert_true(platform->measured);
    g_assert_cmpuint(platform->n_curves, ==, 1);
    g_assert_cmpfloat(platform->curves[0].read_percent, ==, 50);
    g_assert_cmpuint(platform->curves[0].n_points, ==, 2);
    assert_near(platform->curves[0].points[0].bandwidth, -0.0005, 1e-12);
    assert_near(platform->curves[0].points[0].latency, 100, 1e-12);
    assert_near(platform->curves[0].points[1].bandwidth, 40, 1e-12);
    assert_near(platform->curves[0].points[1].latency, 250.25, 1e-12);
}

static void test_formats(void)
{
    static const char *const files[][2] = {
        {"a/bwlat_50.txt", "# made up\n40000\t500.5\n-0.5 200\n"},
        {"b/bwlat_50.txt", "MB/s;cycles\r\n\r\n40000;500,5\r\n-0,5;200\r\n"},
        {"c/bwlat_50.txt", "40000,500.5\n-0.5, 200"},
        {"profet.json", "{\"50\": [[-0.5, 200], [40000, 500.5]]}"},
        {"mess.json", "\xef\xbb\xbf{\"50.0\": [[40, 250.25], [-0.0005, 100]]}"},
        {"mess.csv", "latency_smooth,x,read_pct_rounded,bandwidth_smooth\n"
                     "250.25,,50.0,40\n,,50.0,3\n100,\"a,b\",50.0,-0.0005\n"},
        {"marked.csv", "x,read_pct_rounded,bandwidth_smooth,latency_smooth\n"
                       "#N/A,50,40,250.25\n# 1,50,3,4\n#DIV/0!,50,-0.0005,100\n"},
        {"sheet.csv", "My curves\n\"Read_Pct_Rounded\";bandwidth_smooth;latency_smooth\r\n"
                      "50;40;250,25\r\n;;\r\n50;-0,0005;100\r\n"},
        {"own.xml", "<platform version='1' name='Own' clock-ghz='3'>"
                    "<curve read-percent='50'>40 250.25\n-0.0005 100</curve></platform>"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(HrPlatform) platform = find_text(files[i][0], files[i][1], 2);
        assert_small_curve(platform);
        g_assert_cmpfloat(platform->clock_ghz, ==, 2);
    }
}

static void test_result_folder(void)
{
    g_free(test_write("run/plotter.txt", "MEM_FREQ=3200 MT/s\nBUS_WIDTH=1024\nCPU_FREQ=2.2\n"));
    g_autoptr(HrPlatform) file = find_text("run/processed/memory_curves.json",
                                           "{\"50\": [[40, 250.25], [-0.0005, 100]]}", 0);
    g_autofree char *path = test_path("run");
    g_autoptr(HrPlatform) folder = find(path, 0);
    assert_small_curve(folder);
    g_assert_cmpint(folder->memory, ==, HR_MEMORY_HBM);
    g_assert_cmpfloat(folder->clock_ghz, ==, 2.2);
    g_assert_cmpfloat(file->clock_ghz, ==, 2.2);

    g_autoptr(HrPlatform) bare = find_text("bare.json", "{\"50\": [[0, 90], [40, 99]]}", 0);
    g_assert_cmpfloat(bare->clock_ghz, ==, 2.5);
    g_assert_nonnull(hr_notices_find(bare->notices, "clock-assumed"));
}

#define SMALL_JSON "{\"50\": [[40, 250.25], [-0.0005, 100]]}"

/* Synthetic, in the layout that Mess 2.1 writes. */
static void test_mess_layouts(void)
{
    g_free(test_write("node7/measuring/multisequential/plotter.txt",
                      "MEMORY_BINDING=local\nCPU_FREQ_SOURCE=wall_clock\nCPU_FREQ=0.000000\n"));
    g_autofree char *top = test_path("node7/measuring");
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_platform_find(top, 0, &error));
    assert_contains(error->message, "plotter.py");

    g_free(test_write("node7/measuring/multisequential/processed/memory_curves.json", SMALL_JSON));
    g_autoptr(HrPlatform) processed = find(top, 0);
    assert_small_curve(processed);
    g_assert_cmpstr(processed->id, ==, "node7");
    g_assert_nonnull(hr_notices_find(processed->notices, "clock-assumed"));

    g_free(test_write("old/plotter.txt", "CPU_FREQ=2\n"));
    g_autoptr(HrPlatform) columns = find_text("old/bwlat_50.txt", "40000 500.5\n-0.5 200\n", 0);
    assert_small_curve(columns);
}

static void test_remote_curves(void)
{
    static const char *const files[][2] = {
        {"far/processed/memory_curves.json", SMALL_JSON},
        {"far/memory_curves.json", SMALL_JSON},
        {"far/plotter.txt", "TLB_NS=2\nMEMORY_BINDING=remote\nUPI_FREQ=16\n"},
    };
    g_free(test_write(files[2][0], files[2][1]));
    assert_refused("far/bwlat_50.txt", "0 200\n40000 500\n", HR_ERROR_INPUT, "“remote”");
    for (guint i = 0; i < G_N_ELEMENTS(files); i++)
        assert_refused(files[i][0], files[i][1], HR_ERROR_INPUT,
                       "plotter.txt:2: MEMORY_BINDING is “remote”");
}

static void test_telling_ids(void)
{
    static const char *const cases[][2] = {
        {"Systems/Grace/local", "grace"},
        {"Systems/MN5/MN5-GPP/regular/AVX2/local", "mn5-gpp-regular-avx2"},
        {"Systems/MN5/MN5-GPP/highmem/AVX2/multisequential", "mn5-gpp-highmem-avx2"},
        {"Systems/HPC/Fugaku/sve", "hpc-fugaku-sve"},
        {"results/My node/local", "my-node"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat(cases[i][0], "/processed/memory_curves.json", NULL);
        g_autoptr(HrPlatform) platform = find_text(name, SMALL_JSON, 0);
        g_assert_cmpstr(platform->id, ==, cases[i][1]);
    }
}

static void test_curve_without_latencies(void)
{
    static const char *const files[][2] = {
        {"a/bwlat_0.txt", "20000.5\t\n10000.5\t\n"},
        {"a/bwlat_0.txt", "20000,5;\r\n10000,5;\r\n"},
        {"a/bwlat_0.txt", "20000.5\n10000.5,\n5 nan\n"},
        {"a/bwlat_0.txt", "20000.5 0\n10000.5 0\n"},
        {"a/bwlat_0.txt", ""},
        {"a.json", "{\"0\": [[1, null], [2, null]], \"50\": [[40, 250.25], [-0.0005, 100]]}"},
        {"a.csv", "read_pct_rounded,bandwidth_smooth,latency_smooth\n"
                  "0,1,\n0,2\n50,40,250.25\n50,-0.0005,100\n"},
    };
    g_free(test_write("a/bwlat_50.txt", "40000 500.5\n-0.5 200\n"));
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(HrPlatform) platform = find_text(files[i][0], files[i][1], 2);
        assert_small_curve(platform);
        assert_contains(hr_notices_find(platform->notices, "curves-left-out"), "for 0% reads");
    }

    g_autoptr(HrPlatform) gap = find_text("b/bwlat_50.txt", "40000 500.5\n900\t\n-0.5 200\n", 2);
    assert_small_curve(gap);
    assert_contains(hr_notices_find(gap->notices, "points-left-out"), "1 point ");
    assert_refused("c/bwlat_50.txt", "1\n2\n", HR_ERROR_INPUT, "with a latency");
}

static void test_nothing_is_ignored(void)
{
#define PLATFORM(inside) "<platform version='1' name='a' clock-ghz='2'>" inside "</platform>"
#define MODEL "<model read-percent='50' peak-gb-s='9' latency-ns='1 2 3 4 5'"
    static const char *const cases[][3] = {
        {"a.json", "{\"cpu_model\": \"920\", \"memory_system\": \"ddr4_2933\", \"cpu_freq\": 2}",
         "no key “cpu_freq”"},
        {"a.json", "{\"platform\": \"ask\", \"clock\": 2}", "no key “clock”"},
        {"a.json", "{\"platform\": \"grace-lpddr5\", \"cpu_model\": \"920\"}", "either"},
        {"a.json", "{\"platform\": \"a\", \"platform\": \"grace-lpddr5\"}",
         "“platform” is there twice"},
        {"a.json", "{\"50\": [[1, 5], [2, 9]], \"50\": [[1, 6], [2, 9]]}", "“50” is there twice"},
        {"a.xml", PLATFORM(MODEL "><core/></model>"), "<core> does not belong in <model>"},
        {"a.xml", PLATFORM(MODEL "/>model read-percent='9'/>"), "The text “model read"},
        {"a.xml", PLATFORM("<curve read-percent='5'>1 5 2 9<point>3 20</point></curve>"),
         "<point>"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1], HR_ERROR_INPUT, cases[i][2]);
}

static void test_refusals(void)
{
    assert_refused("a/bwlat_50.txt", "0 200\n40000 500\n", HR_ERROR_CHOICE, "--clock");
    assert_refused("b/bwlat_50.txt", "0 200\n40000 x\n", HR_ERROR_INPUT, "bwlat_50.txt:2:");
    assert_refused("c/bwlat_50.txt", "n/a 500\n0 200\n9000 300", HR_ERROR_INPUT, "bwlat_50.txt:1:");
    assert_refused("d/bwlat_50.txt", "0 200\n#N/A 500\n9000 300", HR_ERROR_INPUT,
                   "bwlat_50.txt:2:");
    assert_refused("note.json", "// mine\n{}", HR_ERROR_INPUT, "comments");
    assert_refused("two.json", "{}\n{}", HR_ERROR_INPUT, "two.json:2: There is text outside");
    assert_refused("empty.csv", "\n", HR_ERROR_INPUT, "is empty");
    assert_refused("one.json", "{\"50\": [[1, 90]]}", HR_ERROR_INPUT, "two points");
    assert_refused("zero.json", "{\"50\": [[1, 0], [2, 9]]}", HR_ERROR_INPUT, "impossible");
    assert_refused("150.json", "{\"150\": [[1, 5], [2, 9]]}", HR_ERROR_INPUT, "percentage");
    assert_refused("cut.json", "{\n\"50\": [[1, 5],", HR_ERROR_INPUT, "cut.json:2");
    assert_refused("new.xml", "<platform version='2'/>", HR_ERROR_INPUT, "Update Headroom");
    assert_refused("open.xml", "<platform>\n<a>\n</platform>", HR_ERROR_INPUT, "open.xml:3:");
    assert_refused("typo.xml", "<platform version='1' name='a' clock='2'/>", HR_ERROR_INPUT,
                   "clock-ghz");
    assert_refused("entity.xml",
                   "<!DOCTYPE platform [<!ENTITY e SYSTEM 'typo.xml'>]><platform version='1'/>",
                   HR_ERROR_INPUT, "DOCTYPE");
    assert_refused("other.json", "{\"cpu_model\": \"z80\", \"memory_system\": \"sram\"}",
                   HR_ERROR_INPUT, "z80");
    assert_refused("notes.txt", "hello\n", HR_ERROR_INPUT, "is not a platform");

    g_autofree char *deep = g_strnfill(100000, '[');
    assert_refused("deep.json", deep, HR_ERROR_LIMIT, "limit");
}

#define CONFIG                                                                                     \
    "{\"memory_system\": \"ddr4_2666\", \"cpu_model\": \"xeon_5218\", \"cpu_freq_ghz\": 2, "       \
    "\"cache_line_bytes\": 64}"
#define CURVES "m/data/bw_lat_curves/ddr4_2666__intel__cascade_lake__xeon_5218"

static HrPlatform *import(const char *name, const HrImport *options, GError **error)
{
    g_autofree char *path = test_path(name);
    return hr_library_import(path, options, error);
}

static void test_config_order(void)
{
    g_autoptr(HrPlatform) model = find_text("lone.json", CONFIG, 0);
    g_assert_false(model->measured);
    g_assert_cmpstr(model->id, ==, "xeon-5218-ddr4");
    g_assert_cmpfloat(model->bytes_per_count, ==, 64);

    g_free(test_write(CURVES "/bwlat_100.txt", "0 255\n40000 500\n"));
    g_autoptr(HrPlatform) checkout = find_text("m/configs/epeec.json", CONFIG, 0);
    g_assert_true(checkout->measured);
    g_assert_cmpstr(checkout->families[0], ==, "skx");
    assert_contains(hr_notices_find(checkout->notices, "config-clock"), "3.00 GHz would fit");

    g_autoptr(HrPlatform) stored = import(CURVES, &(HrImport){.clock_ghz = 3}, NULL);
    g_autoptr(HrPlatform) imported = find_text("lone.json", CONFIG, 0);
    g_assert_cmpstr(imported->id, ==, stored->id);
    assert_contains(hr_notices_find(imported->notices, "config-imported"), stored->id);
    assert_near(hr_platform_unloaded_latency(imported), 85, 1e-12);
}

static void test_real_configs(void)
{
    static const char *const names[] = {"deepsea", "epeec", "kunpeng", "nord3", "mn5_gpp"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_strdup_printf("mess-paraver/configs/%s.json", names[i]);
        g_autofree char *path = test_data(name);
        if (!path)
            return;
        g_autoptr(HrPlatform) platform = find(path, 0);
        g_assert_true(platform->measured);
        g_assert_cmpuint(platform->notices->len, ==, g_str_equal(names[i], "mn5_gpp"));
    }
}

static void test_import(void)
{
    g_free(test_write("Lab node é.json", "{\"50\": [[0.1, 90.123456789012345], [40, 99]]}"));
    HrImport options = {.like = "xeon-6146-ddr4", .name = "<A & \"B\">"};
    g_autoptr(HrPlatform) first = import("Lab node é.json", &options, NULL);
    g_assert_cmpstr(first->id, ==, "lab-node-e");
    g_assert_cmpstr(first->name, ==, options.name);
    g_assert_cmpstr(first->families[0], ==, "skx");
    g_assert_cmpfloat(first->core.reorder_buffer, ==, 224);
    g_assert_cmpfloat(hr_platform_unloaded_latency(first), ==, 90.123456789012345);
    g_autoptr(HrPlatform) same = import("Lab node é.json", &options, NULL);
    g_assert_nonnull(same);

    g_autoptr(GError) error = NULL;
    g_free(test_write("Lab node é.json", "{\"50\": [[0, 70], [40, 99]]}"));
    g_assert_null(import("Lab node é.json", &options, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_CHOICE);
    g_assert_null(import("Lab node é.json", &(HrImport){.id = "grace-lpddr5"}, NULL));
    g_assert_null(import("Lab node é.json", &(HrImport){.id = "../up"}, NULL));

    options.replace = TRUE;
    g_autoptr(HrPlatform) second = import("Lab node é.json", &options, NULL);
    g_assert_cmpfloat(hr_platform_unloaded_latency(second), ==, 70);
}

static void test_damaged_library(void)
{
    g_autofree char *folder = hr_library_folder();
    g_autofree char *path = g_build_filename(folder, "broken.xml", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, "<platform", -1, NULL));

    g_autoptr(HrNotices) notices = hr_notices_new();
    g_autoptr(GPtrArray) all = hr_library_list(notices);
    g_assert_cmpuint(all->len, ==, 10);
    assert_contains(hr_notices_find(notices, "platform-unreadable"), "broken.xml:1");
}

TEST_CASES
{
    g_test_add_func("/platforms/built-in", test_built_in);
    g_test_add_func("/platforms/model-figures", test_model_figures);
    g_test_add_func("/platforms/model-errors", test_model_errors);
    g_test_add_func("/platforms/formats", test_formats);
    g_test_add_func("/platforms/result-folder", test_result_folder);
    g_test_add_func("/platforms/mess-layouts", test_mess_layouts);
    g_test_add_func("/platforms/remote-curves", test_remote_curves);
    g_test_add_func("/platforms/telling-ids", test_telling_ids);
    g_test_add_func("/platforms/curve-without-latencies", test_curve_without_latencies);
    g_test_add_func("/platforms/nothing-is-ignored", test_nothing_is_ignored);
    g_test_add_func("/platforms/refusals", test_refusals);
    g_test_add_func("/platforms/config-order", test_config_order);
    g_test_add_func("/platforms/real-configs", test_real_configs);
    g_test_add_func("/platforms/import", test_import);
    g_test_add_func("/platforms/damaged-library", test_damaged_library);
}
