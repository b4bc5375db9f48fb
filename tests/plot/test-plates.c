/* Plots as figures: legends that wrap, ranges, panels, colours, and nothing to drag. */
#include "support/pictures.h"
#include "support/support.h"

#include "base/parallel.h"
#include "plot/export.h"
#include "plot/legend.h"

static void test_legend_wraps(void)
{
    HrStyle style = hr_style_default(FALSE);
    double bottoms[2];
    for (guint narrow = 0; narrow < 2; narrow++) {
        HrCanvas canvas = {narrow ? 200 : 1500, 500, &style};
        HrLegend legend = hr_legend_begin(NULL, &canvas, 60, 0);
        hr_legend_heading(&legend, "A heading that is too long for one narrow line");
        for (guint i = 0; i < 4; i++) {
            hr_legend_key(&legend, style.accent, "Waiting for a late sender");
            g_assert_cmpfloat(legend.x, <, canvas.width + style.font_size);
        }
        hr_legend_stress(&legend);
        bottoms[narrow] = hr_legend_bottom(&legend);
    }
    assert_near(bottoms[1] / bottoms[0], 7, 1e-9);
}

static guint count_pixels(const Picture *picture, HrColour colour)
{
    guint n = 0;
    for (guint y = 0; y < picture->area.height; y++)
        for (guint x = 0; x < picture->area.width; x++)
            n += picture_pixel(picture, picture->area.x + x, picture->area.y + y) ==
                 hr_colour_pixel(colour);
    return n;
}

static GBytes *png_of(const Picture *picture)
{
    return hr_plot_render(picture->plot, &picture->canvas, HR_PICTURE_PNG, NULL);
}

static void test_grips_and_buttons_stay_in_the_window(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(Picture) histogram = picture_new("histogram", query);
    guint plain = count_pixels(histogram, histogram->style.muted);
    g_assert_cmpuint(plain, <=, 2 * histogram->area.height + 20); /* the two limits' lines */
    histogram->style.interactive = TRUE;
    picture_draw(histogram);
    g_assert_cmpuint(count_pixels(histogram, histogram->style.muted), >, plain + 150);

    g_autoptr(Picture) flow = picture_new("flow", query);
    g_autoptr(GBytes) file = png_of(flow);
    flow->style.interactive = TRUE;
    g_autoptr(GBytes) window = png_of(flow);
    g_assert_false(g_bytes_equal(file, window));
}

static void test_colour_by_socket_and_run(void)
{
    g_autoptr(HrQuery) query = test_demo();
    test_set(query, "panels", "bandwidth");
    const char *const kinds[] = {"curves", "timeline"};
    HrSampleOptions other = hr_sample_plain();
    other.steps = 2;
    g_autoptr(HrQuery) second = test_sample(&other);
    for (guint i = 0; i < 4; i++) {
        test_set(query, "colour-by", i < 2 ? "socket" : "run");
        if (i == 2) {
            g_autoptr(GError) error = NULL;
            g_assert_null(hr_plot_new(hr_plot_kind_find("curves", NULL), query, &error));
            g_assert_error(error, HR_ERROR, HR_ERROR_USAGE);
            hr_query_put_run(query, 1, second->run, NULL);
        }
        g_autoptr(Picture) picture = picture_new(kinds[i % 2], query);
        picture->style.opacity = 1;
        picture_draw(picture);
        for (guint party = 0; party < 3; party++)
            g_assert_cmpint(count_pixels(picture, hr_category_colour(&picture->style, party)) > 20,
                            ==, party < 2);
    }
}

static void test_ranges(void)
{
    g_autoptr(HrQuery) query = test_demo();
    hr_options_declare(query->options, hr_plate_options);
    test_set(query, "x-range", "500ms:1");
    test_set(query, "y-range", "0:1000");
    test_set(query, "panels", "bandwidth");
    g_autoptr(Picture) picture = picture_new("timeline", query);
    HrPlate plate;
    g_assert_true(hr_plate_read(&plate, picture->plot, &picture->canvas, NULL));
    picture->canvas = plate.canvas;
    picture->canvas.style = &picture->style;
    picture_draw(picture);
    HrRect area = picture->area;
    g_autofree char *note =
        hr_plot_describe(picture->plot, &picture->canvas, area.x + area.width / 2, area.y + 5);
    assert_contains(note, "At 7");

    /* Nothing comes near 1000 GB/s. */
    g_assert_cmpuint(count_pixels(picture, picture->style.total), >, 100);
    picture->area.height *= 0.85;
    g_assert_cmpuint(count_pixels(picture, picture->style.total), ==, 0);
}

/* Whatever the ends, each plot that takes them draws, at a column's width too. */
static void test_odd_ranges(void)
{
    g_autoptr(HrQuery) query = test_demo();
    const HrLimits limits[] = {{0, 1e-9}, {0, 1e9}, {1e9 - 1, 1e9}, {0.3, 7}};
    for (const HrFeature *feature = hr_features(); feature->name; feature++) {
        if (!feature->plot || !(feature->plot->flags & HR_PLOT_RANGE) ||
            !hr_query_require(query, feature->needs, NULL))
            continue;
        g_autoptr(Picture) picture = picture_new(feature->name, query);
        for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
            picture->canvas.width = 340;
            picture->canvas.x = limits[i];
            picture->canvas.y = limits[i ^ 1];
            picture_draw(picture);
        }
    }
}

static void test_same_bytes(void)
{
    g_autoptr(GBytes) first = NULL;
    for (guint jobs = 1; jobs <= 3; jobs += 2) {
        hr_set_jobs(jobs);
        g_autoptr(HrQuery) query = test_demo();
        g_autoptr(Picture) picture = picture_new("curves", query);
        g_autoptr(GBytes) png = png_of(picture);
        if (first)
            g_assert_true(g_bytes_equal(png, first));
        else
            first = g_steal_pointer(&png);
    }
}

TEST_CASES
{
    g_test_add_func("/plates/legend-wraps", test_legend_wraps);
    g_test_add_func("/plates/grips-and-buttons", test_grips_and_buttons_stay_in_the_window);
    g_test_add_func("/plates/colour-by", test_colour_by_socket_and_run);
    g_test_add_func("/plates/ranges", test_ranges);
    g_test_add_func("/plates/odd-ranges", test_odd_ranges);
    g_test_add_func("/plates/same-bytes", test_same_bytes);
}
