/* The PROFET model: cases worked out by hand, its properties, and its published results. */
#include "support/support.h"

#include "analysis/predict/profet.h"
#include "platform/fields.h"
#include "platform/library.h"

static const HrCore knights_landing = {72, 2, 17, 12};

static HrCurveModel *model_of(const char *spec, double clock_ghz)
{
    g_autoptr(HrPlatform) platform = hr_platform_find(spec, clock_ghz, NULL);
    return hr_curve_model_new(platform, FALSE);
}

static HrCurveModel *model_from(const char *points)
{
    g_autofree char *text = g_strdup_printf("{\"100\": [%s]}", points);
    g_autofree char *path = test_write("curve.json", text);
    return model_of(path, 1);
}

/* At 1 GHz: 2 cycles and 0.01 misses per instruction, at 10 GB/s and 117 ns. */
static const HrWorkload simple = {2, 0.01, 1, 1, {10, 117}};

static HrOutcome solve(const HrWorkload *stretch, const char *points, guint step)
{
    g_autoptr(HrCurveModel) target = model_from(points);
    HrOutcome outcomes[HR_PROFET_STEPS];
    hr_profet_solve(&knights_landing, stretch, target->curves, outcomes);
    return outcomes[step];
}

static void test_by_hand(void)
{
    /* With nothing hidden, each miss saves its whole 50 cycles: the CPI goes from 2 to 1.5. */
    assert_near(solve(&simple, "[0, 67], [100, 67]", 0).duration, 0.75, 1e-12);

    /* A window of 25 instructions holds a quarter of a further miss. */
    assert_near(solve(&simple, "[0, 67], [100, 67]", 5).duration, (2 - 0.5 / 1.25) / 2, 1e-12);

    /* 8 GB/s costs 167 ns, which makes the CPI 2.5 and so the bandwidth 8 GB/s. */
    HrOutcome sloped = solve(&simple, "[0, 87], [20, 287]", 0);
    assert_near(sloped.duration, 1.25, 1e-12);
    assert_near(sloped.load.latency, 167, 1e-9);

    HrWorkload half_mpi = simple;
    half_mpi.busy = 0.5;
    assert_near(solve(&half_mpi, "[0, 67], [100, 67]", 0).duration, 0.875, 1e-12);
}

static void test_limits(void)
{
    HrOutcome narrow = solve(&simple, "[0, 67], [4, 67]", 0);
    assert_near(narrow.duration, 2.5, 1e-12);
    assert_near(narrow.load.bandwidth, 4, 1e-12);

    HrWorkload quick = {0.6, 0.01, 1, 1, {10, 117}};
    assert_near(solve(&quick, "[0, 1], [100, 1]", 0).duration, 0.5 / 0.6, 1e-12);
}

static void test_properties(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(HrCurveModel) own = model_of("xeon-5218-ddr4", 0),
                            other = model_of("xeon-e5-2670-ddr3", 0);
    for (guint i = 0; i < 5000; i++) {
        guint curve = g_rand_int_range(random, 0, (int)own->n_curves);
        double bandwidth =
            own->curves[curve].max_bandwidth * g_rand_int_range(random, 0, 101) / 100;
        HrWorkload stretch = {g_rand_double_range(random, 0.2, 20),
                              g_rand_int_range(random, 0, 100) / 500.0,
                              2.3,
                              g_rand_double_range(random, 0.01, 1),
                              {bandwidth, hr_curve_model_load(own, curve, bandwidth).latency}};
        HrOutcome same[HR_PROFET_STEPS], moved[HR_PROFET_STEPS];
        hr_profet_solve(&knights_landing, &stretch, &own->curves[curve], same);
        hr_profet_solve(&knights_landing, &stretch, other->curves, moved);
        for (guint step = 0; step < HR_PROFET_STEPS; step++) {
            assert_near(same[step].duration, 1, 1e-9);
            g_assert_cmpfloat(moved[step].duration, >=, 1 - stretch.busy);
            g_assert_cmpfloat(moved[step].load.bandwidth, <=, other->curves->max_bandwidth + 1e-9);
        }
    }
}

/* The rows of one of a profile's files, each a GArray of double. */
static GPtrArray *read_rows(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = hr_split_words(text, "\r\n");
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (GStrv line = lines; *line; line++) {
        if (**line == '#')
            continue;
        g_auto(GStrv) cells = hr_split_words(*line, ",");
        GArray *row = g_array_new(FALSE, FALSE, sizeof(double));
        for (GStrv cell = cells; *cell; cell++)
            g_array_append_vals(row, &(double){g_ascii_strtod(*cell, NULL)}, 1);
        g_ptr_array_add(rows, row);
    }
    return rows;
}

static double sum(const GArray *row, guint from, guint to)
{
    double total = 0;
    for (guint i = from; i < to; i++)
        total += g_array_index(row, double, i);
    return total;
}

/* Without its last column, which is the time. */
static double row_sum(const GPtrArray *rows, guint index)
{
    const GArray *row = rows->pdata[index];
    return sum(row, 0, row->len - 1);
}

static double ipc_change(const char *folder, const HrCurveModel *own, const HrCurveModel *target)
{
    g_autoptr(GPtrArray) traffic = read_rows(folder, "bw.csv");
    g_autoptr(GPtrArray) cycles = read_rows(folder, "cycles.csv");
    g_autoptr(GPtrArray) instructions = read_rows(folder, "instructions.csv");
    g_autoptr(GPtrArray) misses = read_rows(folder, "llc_misses.csv");
    g_autoptr(GPtrArray) timings = read_rows(folder, "timings.csv");
    double end = sum(timings->pdata[timings->len - 1], 0, 1);

    double before = 0, after[HR_PROFET_STEPS] = {0};
    for (guint i = 0; i < traffic->len; i++) {
        const GArray *row = traffic->pdata[i];
        if (g_array_index(row, double, row->len - 1) > end)
            break;
        double bandwidth = row_sum(traffic, i) / 1000, done = row_sum(instructions, i);
        double read_percent = 100 * sum(row, 0, row->len / 2) / row_sum(traffic, i);
        guint curve = hr_curve_model_nearest(own, read_percent);
        HrWorkload stretch = {row_sum(cycles, i) / done,
                              row_sum(misses, i) / done,
                              1,
                              1,
                              {bandwidth, hr_curve_model_load(own, curve, bandwidth).latency}};
        HrOutcome outcomes[HR_PROFET_STEPS];
        hr_profet_solve(&knights_landing, &stretch,
                        &target->curves[hr_curve_model_nearest(target, read_percent)], outcomes);
        before += row_sum(cycles, i);
        for (guint step = 0; step < HR_PROFET_STEPS; step++)
            after[step] += row_sum(cycles, i) * outcomes[step].duration;
    }
    double speedup = 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++)
        speedup += before / after[step] / HR_PROFET_STEPS;
    return 100 * (speedup - 1);
}

static void test_published(void)
{
    static const struct {
        const char *name;
        double percent;
    } cases[] = {{"leslie3d", 212.264}, {"lbm", 69.138}, {"mcf", -11.334}};
    g_autofree char *root = test_data("profet");
    if (!root)
        return;

    g_autofree char *ddr_path = g_build_filename(root, "curves", "ddr4.json", NULL);
    g_autofree char *mcdram_path = g_build_filename(root, "curves", "mcdram.json", NULL);
    g_autoptr(HrCurveModel) ddr = model_of(ddr_path, 1), mcdram = model_of(mcdram_path, 1);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *folder = g_build_filename(root, "profiles", cases[i].name, NULL);
        double change = ipc_change(folder, ddr, mcdram);
        g_test_message("%s: %+.3f%%", cases[i].name, change);
        assert_near(change, cases[i].percent, 0.05);
    }
}

TEST_CASES
{
    g_test_add_func("/profet/by-hand", test_by_hand);
    g_test_add_func("/profet/limits", test_limits);
    g_test_add_func("/profet/properties", test_properties);
    g_test_add_func("/profet/published", test_published);
}
