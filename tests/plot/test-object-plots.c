/* The plots of address samples, on a sample with planted problems. */
#include "support/objects.h"
#include "support/support.h"

/* Draws a plot, and returns all that hovering over it tells. */
static char *explore(const HrQuery *query, const char *name, guint *source_line)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find(name, NULL), query, &error);
    g_assert_no_error(error);
    HrStyle style = hr_style_default(FALSE);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, canvas.width, canvas.height);
    cairo_t *cr = cairo_create(surface);
    hr_plot_draw(plot, cr, &canvas);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);

    GString *told = g_string_new(NULL);
    for (int y = 0; y < canvas.height; y += 20) {
        for (int x = 0; x < canvas.width; x += 20) {
            g_autofree char *text = hr_plot_describe(plot, &canvas, x, y);
            g_string_append(told, text ? text : "");
            g_auto(HrPick) pick = {0};
            hr_plot_pick(plot, &canvas, &(HrGesture){HR_GESTURE_DOUBLE_CLICK, x, y}, &pick);
            *source_line = pick.file ? pick.line : *source_line;
        }
    }
    return g_string_free(told, FALSE);
}

static void test_plots(void)
{
    HrSampleOptions options = objects_small_sample(2, HR_SAMPLE_ALL_PROBLEMS);
    g_autoptr(HrQuery) query = test_sample(&options);
    guint line = 0;
    g_autofree char *latencies = explore(query, "access-latency", &line);
    assert_contains(latencies, "Remote DRAM");
    g_autofree char *addresses = explore(query, "addresses", &line);
    assert_contains(addresses, HR_SAMPLE_HOT_FUNCTION);
    g_assert_cmpuint(line, ==, HR_SAMPLE_HOT_LINE);

    test_set(query, "object", "cold_");
    g_autofree char *cold = explore(query, "access-latency", &line);
    g_assert_null(strstr(cold, "DRAM"));
    g_autofree char *cells = explore(query, "cache-line", &line);
    assert_contains(cells, "hot_cells\nOffset 48");
    assert_contains(cells, "cold_cells\nOffset 56");
    g_assert_cmpuint(line, ==, hr_sample_plant(HR_SAMPLE_FALSE_SHARING_BETWEEN).line);

    query->selection->to = 1000;
    for (const char *const *name =
             (const char *[]){"access-latency", "addresses", "cache-line", NULL};
         *name; name++) {
        g_autofree char *nothing = explore(query, *name, &line);
        g_assert_cmpstr(nothing, ==, "");
    }
}

TEST_CASES
{
    g_test_add_func("/object-plots/explore", test_plots);
}
