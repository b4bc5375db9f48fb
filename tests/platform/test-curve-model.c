/* From bandwidth to latency and stress. */
#include "support/support.h"
#include "support/toy.h"

#include "platform/library.h"

static double stress(double latency_share, double slope)
{
    return 0.8 * latency_share + 0.2 * atan(slope) / G_PI_2;
}

static void test_by_hand(void)
{
    g_autoptr(HrPlatform) platform = toy_platform();
    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, FALSE);
    const struct {
        double bandwidth, latency, stress;
        gboolean saturated;
    } cases[] = {
        {0, 100, 0},
        {9.9, 100, 0},
        {10, 100, stress(0, 0.25)},
        {30, 105, stress(5 / 200.0, 0.25)},
        {50, 110, stress(10 / 200.0, 3.8)}, /* a corner takes the right-hand segment */
        {73, 197.4, stress(97.4 / 200, 3.8)},
        {75, 205, stress(105 / 200.0, 3.8), TRUE},
        {100, 300, 1, TRUE},
        {500, 300, 1, TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        HrLoad load = hr_curve_model_load(model, 1, cases[i].bandwidth);
        assert_near(load.latency, cases[i].latency, 1e-9);
        assert_near(load.stress, cases[i].stress, 1e-12);
        g_assert_cmpint(load.at_limit, ==, cases[i].saturated);
    }
    assert_near(model->curves[1].saturation, 50 + 90 / 3.8, 1e-9);
    assert_near(hr_curve_model_worst_latency(model, 60), 190, 0.01);
}

static void test_nearest(void)
{
    g_autoptr(HrPlatform) platform = toy_platform();
    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, FALSE);
    g_assert_cmpuint(hr_curve_model_nearest(model, 0), ==, 0);
    g_assert_cmpuint(hr_curve_model_nearest(model, 74.999), ==, 0);
    g_assert_cmpuint(hr_curve_model_nearest(model, 75), ==, 1);
    g_assert_cmpuint(hr_curve_model_nearest(model, 100), ==, 1);
}

/* The line rises to 140 and stays; the outline runs straight from 10:100 to 60:140. */
static void test_noise(void)
{
    g_autoptr(HrPlatform) platform = toy_platform_with("100=10:100,20:140,60:120,70:180");
    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, FALSE),
                            classic = hr_curve_model_new(platform, TRUE);
    assert_near(hr_curve_model_load(model, 0, 15).stress, stress(0.25, 0.8), 1e-12);
    assert_near(hr_curve_model_load(model, 0, 40).latency, 140, 1e-9);
    assert_near(hr_curve_model_load(model, 0, 40).stress, stress(0.5, 0.8), 1e-12);
    assert_near(hr_curve_model_load(classic, 0, 15).stress, stress(0.25, 4), 1e-12);
    assert_near(hr_curve_model_load(classic, 0, 40).latency, 130, 1e-9);
    assert_near(hr_curve_model_load(classic, 0, 40).stress, stress(0.375, -0.5), 1e-12);

    /* It never doubles its latency, so 90% of its bandwidth saturates it. */
    g_assert_false(hr_curve_model_load(model, 0, 62.9).at_limit);
    g_assert_true(hr_curve_model_load(model, 0, 63.1).at_limit);
}

static void check_properties(HrPlatform *platform, gboolean classic)
{
    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, classic);
    g_autofree double *before = g_new0(double, model->n_curves);
    for (guint step = 0; step <= 3001; step++) {
        double bandwidth = hr_platform_peak(platform) * step / 2900, worst = 0;
        for (guint i = 0; i < model->n_curves; i++) {
            HrLoad load = hr_curve_model_load(model, i, bandwidth);
            g_assert_true(load.stress >= 0 && load.stress <= 1);
            g_assert_true(classic || load.stress >= before[i] - 1e-12);
            before[i] = load.stress;
            worst = MAX(worst, load.latency);
        }
        assert_near(hr_curve_model_worst_latency(model, bandwidth), worst, 0.005 * worst);
    }
}

static void test_random_curves(void)
{
    for (guint seed = 0; seed < 40; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) curves = g_string_new(NULL);
        for (guint reads = 50; reads <= 100; reads += 25) {
            g_string_append_printf(curves, " %u=1:90", reads);
            for (guint i = 0; i < 30; i++) {
                int bandwidth = g_rand_int_range(random, 2, 120);
                g_string_append_printf(curves, ",%d:%g", bandwidth,
                                       80 + bandwidth * g_rand_double_range(random, 0.5, 2));
            }
        }
        g_autoptr(HrPlatform) platform = toy_platform_with(curves->str);
        check_properties(platform, FALSE);
        check_properties(platform, TRUE);
    }
}

static void test_measured_curves(void)
{
    static const char *const configs[] = {"deepsea", "epeec", "kunpeng", "mn5_gpp", "nord3"};
    g_autofree char *folder = test_data("mess-paraver/configs");
    guint curves = 0;
    for (gsize i = 0; folder && i < G_N_ELEMENTS(configs); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.json", folder, configs[i]);
        g_autoptr(HrPlatform) platform = hr_platform_find(path, 0, NULL);
        check_properties(platform, FALSE);
        curves += platform->n_curves;
    }
    g_assert_cmpuint(curves, ==, folder ? 215 : 0);
}

TEST_CASES
{
    g_test_add_func("/curve-model/by-hand", test_by_hand);
    g_test_add_func("/curve-model/nearest", test_nearest);
    g_test_add_func("/curve-model/noise", test_noise);
    g_test_add_func("/curve-model/stress-never-falls/random", test_random_curves);
    g_test_add_func("/curve-model/stress-never-falls/measured", test_measured_curves);
}
