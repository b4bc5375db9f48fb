/* The memory plots on a trace that can be worked out by hand. */
#include "support/pictures.h"
#include "support/support.h"
#include "support/toy.h"

#include "plot/export.h"
#include "plot/memory/curves.h"
#include "plot/memory/histogram.h"

#define TENTH 100000 /* of the run, in nanoseconds */
#define GAP (-1)

/* Socket 0 reads at these GB/s for a tenth of the run each, and socket 1 always at 5. It saturates
 * from 73.68 GB/s, where latency reaches 200 ns. */
static const double rates[] = {20, 20, 20, 50, GAP, 96, 80, 50, 20, 8};

static HrQuery *toy_query(void)
{
    g_autoptr(GString) prv = g_string_new(TOY_HEADER);
    for (guint i = 0; i <= G_N_ELEMENTS(rates); i++) {
        double rate = i == 0 ? 1 : rates[i - 1] == GAP ? 1e6 : rates[i - 1];
        gboolean last = i == G_N_ELEMENTS(rates); /* where a zero would be a closing mark */
        g_string_append_printf(prv,
                               "2:1:2:1:1:%u:46000000:%.0f:46000001:%d:46000100:7813:46000101:%d\n",
                               i * TENTH, rate * TENTH / 64, last, last);
    }
    g_autoptr(HrRun) run = toy_run(prv->str, NULL);
    return hr_query_new_full(run);
}

static void select_socket_0(HrQuery *query)
{
    query->selection->sockets = hr_selection_parse_set("0", NULL);
}

static void assert_spans(const GArray *spans, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < spans->len; i++)
        g_string_append_printf(text, "%s%g-%g", i ? " " : "",
                               (double)g_array_index(spans, HrSpan, i).from / TENTH,
                               (double)g_array_index(spans, HrSpan, i).to / TENTH);
    g_assert_cmpstr(text->str, ==, expected);
}

static void assert_picks(const Picture *picture, HrGesture gesture, const char *spans)
{
    g_auto(HrPick) pick = {0};
    g_assert_true(hr_plot_pick(picture->plot, &picture->canvas, &gesture, &pick));
    g_assert_nonnull(pick.selection->moments);
    assert_spans(pick.selection->moments, spans);
}

static void assert_says(const Picture *picture, double x, double y, const char *part)
{
    g_autofree char *text = hr_plot_describe(picture->plot, &picture->canvas, x, y);
    assert_contains(text, part);
}

static void test_viewport(void)
{
    HrRange range = hr_range_zoom((HrRange){0, 1}, 4, 0.2);
    assert_near(hr_range_at(range, 0.2), 0.2, 1e-12);
    assert_near(range.to - range.from, 0.25, 1e-12);
    assert_near(hr_range_pan(range, 1).from, 0.4, 1e-12);
    assert_near(hr_range_pan(range, 100).from, 0.75, 1e-12);
    assert_near(hr_range_part(range, 1, 0.5).from, 0.275, 1e-12);
    g_assert_true(hr_viewport_is_all(&(HrViewport){hr_range_zoom(range, 0.01, 1), {0, 1}}));

    HrRange deepest = hr_range_zoom(range, 1e300, 0.5);
    g_assert_cmpfloat(deepest.to, >, deepest.from);
}

static void test_axes(void)
{
    HrRect area = {10, 20, 100, 200};
    HrAxis y = hr_axis_y(HR_AXIS_NUMBER, 0, 80, area, (HrRange){0, 0.25});
    assert_near(hr_axis_place(&y, 80), 20, 1e-9);
    assert_near(hr_axis_value(&y, 220), 60, 1e-9);
    HrAxis x = hr_axis_x(HR_AXIS_LOG, 1, 10000, area, (HrRange){0.5, 1});
    assert_near(hr_axis_place(&x, 1000), 60, 1e-9);
    assert_near(hr_axis_ceiling(41.1), 45, 1e-9);
    assert_near(hr_axis_ceiling(NAN), 1, 1e-9);
}

static void test_curves(void)
{
    g_autoptr(HrQuery) query = toy_query();
    g_autoptr(Picture) picture = picture_new("curves", query);
    const HrFacet *facet = &g_array_index(((HrCurves *)picture->plot->data)->facets, HrFacet, 0);
    g_assert_cmpuint(facet->marks.count, ==, 19);

    HrAxis x = hr_axis_x(HR_AXIS_NUMBER, 0, facet->top_bandwidth, picture->area, (HrRange){0, 1});
    HrAxis y = hr_axis_y(HR_AXIS_NUMBER, 0, facet->top_latency, picture->area, (HrRange){0, 1});
    double dot_x = hr_axis_place(&x, 80), dot_y = hr_axis_place(&y, 224);
    assert_says(picture, dot_x + 3, dot_y,
                "n-1.Skt0\nAt 0.60 ms, for 100 µs\nBandwidth 80.00 GB/s");
    assert_says(picture, dot_x, dot_y, "Latency 224.0 ns, stress 0.66, saturated");
    g_assert_null(hr_plot_describe(picture->plot, &picture->canvas, dot_x - 40, dot_y));
    g_assert_cmphex(picture_pixel(picture, dot_x, dot_y) >> 16 & 255, >, 220);
    g_assert_cmphex(picture_pixel(picture, dot_x, dot_y) & 255, <, 100);

    assert_picks(picture, (HrGesture){HR_GESTURE_CLICK, dot_x, dot_y}, "6-7");
    assert_picks(
        picture,
        (HrGesture){HR_GESTURE_BOX, hr_axis_place(&x, 40), y.start, hr_axis_place(&x, 90), y.end},
        "3-4 6-8");
}

static void test_windows(void)
{
    const struct {
        const char *statistic;
        double bandwidth[2];
    } cases[] = {
        {"maximum", {50, 96}}, {"mean", {27.5, 50.8}}, {"median", {20, 50}}, {"mode", {20, 8}}};

    g_autoptr(HrQuery) query = toy_query();
    select_socket_0(query);
    test_set(query, "window", "500us");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_set(query, "statistic", cases[i].statistic);
        g_autoptr(Picture) picture = picture_new("curves", query);
        GArray *dots =
            g_array_index(((HrCurves *)picture->plot->data)->facets, HrFacet, 0).marks.dots;
        g_assert_cmpuint(dots->len, ==, 2);
        for (guint k = 0; k < 2; k++)
            assert_near(g_array_index(dots, HrDot, k).x, cases[i].bandwidth[k], 0.001);
    }
}

static double time_x(const Picture *picture, double tenths)
{
    return picture->area.x + picture->area.width * tenths / 10;
}

static void test_timeline(void)
{
    g_autoptr(HrQuery) query = toy_query();
    g_autoptr(Picture) picture = picture_new("timeline", query);
    double y = picture->area.y + 5;
    guint32 background = hr_colour_pixel(picture->style.background);
    assert_says(picture, time_x(picture, 5.5), y, "Bandwidth 96.00 GB/s");
    assert_says(picture, time_x(picture, 4.5), y, "Nothing was measured");
    g_assert_cmphex(picture_pixel(picture, time_x(picture, 4.5), y), ==, background);
    g_assert_cmphex(picture_pixel(picture, time_x(picture, 5.5), y) >> 16 & 255, >, 200);
    g_assert_cmphex(picture_pixel(picture, time_x(picture, 0.5), y) >> 16 & 255, <, 100);

    HrRect graph = hr_plot_area(picture->plot, &picture->canvas, 0, y + picture->area.height + 40);
    for (guint row = 0; row < graph.height; row++) {
        guint32 pixel = picture_pixel(picture, time_x(picture, 4.5), graph.y + row);
        g_assert_true(pixel == background || pixel == hr_colour_pixel(picture->style.grid));
    }
    g_assert_cmphex(picture_pixel(picture, time_x(picture, 3.5),
                                  graph.y + graph.height * (1 - 50 / hr_axis_ceiling(96)) - 1e-3),
                    ==, hr_colour_pixel(picture->style.read));
}

static void test_timeline_picks(void)
{
    g_autoptr(HrQuery) query = toy_query();
    g_autoptr(Picture) picture = picture_new("timeline", query);
    double y = picture->area.y + picture->area.height - 3;

    g_auto(HrPick) boxed = {0};
    HrGesture box = {HR_GESTURE_BOX, time_x(picture, 2), y, time_x(picture, 99), y};
    g_assert_true(hr_plot_pick(picture->plot, &picture->canvas, &box, &boxed));
    g_assert_cmpuint(boxed.selection->from, ==, 200000);
    g_assert_cmpuint(boxed.selection->to, ==, 1000000);

    g_auto(HrPick) labelled = {0};
    HrGesture click = {HR_GESTURE_CLICK, 5, y};
    g_assert_true(hr_plot_pick(picture->plot, &picture->canvas, &click, &labelled));
    g_assert_true(hr_selection_has(labelled.selection->sockets, 1));
    g_assert_false(hr_selection_has(labelled.selection->sockets, 0));
}

static void test_strip(void)
{
    g_autoptr(HrQuery) query = toy_query();
    hr_query_select(query, &(HrSelection){200000, 600000});
    g_autoptr(Picture) picture = picture_new("strip", query);
    g_assert_cmpuint(hr_plot_handle(picture->plot, &picture->canvas, time_x(picture, 4), 20), ==,
                     0);

    g_auto(HrPick) pick = {0};
    HrGesture drag = {HR_GESTURE_HANDLE, time_x(picture, 9), 20,
                      .handle =
                          hr_plot_handle(picture->plot, &picture->canvas, time_x(picture, 6), 20)};
    g_assert_true(hr_plot_pick(picture->plot, &picture->canvas, &drag, &pick));
    g_assert_cmpuint(pick.selection->from, ==, 200000);
    g_assert_cmpuint(pick.selection->to, ==, 900000);
}

static void assert_bands(const Picture *picture, double low, double medium, double high)
{
    const HrChart *chart = ((HrHistogram *)picture->plot->data)->charts;
    const double tenths[] = {low, medium, high};
    for (HrBand band = 0; band < HR_N_BANDS; band++)
        assert_near(hr_band_seconds(chart, band) * HR_SECOND / TENTH, tenths[band], 1e-5);
}

static double bandwidth_x(const Picture *picture, double bandwidth)
{
    const HrChart *chart = ((HrHistogram *)picture->plot->data)->charts;
    return picture->area.x + picture->area.width * bandwidth / (chart->n_bars * chart->step);
}

static void test_histogram(void)
{
    g_autoptr(HrQuery) query = toy_query();
    select_socket_0(query);
    g_autoptr(Picture) picture = picture_new("histogram", query);
    assert_bands(picture, 5, 2, 2);
    assert_says(picture, bandwidth_x(picture, 21), 100, "20 to 22 GB/s\n400 µs, 44.4% of the time");
    assert_picks(picture, (HrGesture){HR_GESTURE_CLICK, bandwidth_x(picture, 90), 100}, "5-7");
    assert_picks(picture, (HrGesture){HR_GESTURE_CLICK, bandwidth_x(picture, 9), 100}, "0-3 8-10");

    g_auto(HrPick) pick = {0};
    HrGesture drag = {
        HR_GESTURE_HANDLE, bandwidth_x(picture, 90), 100,
        .handle = hr_plot_handle(picture->plot, &picture->canvas, bandwidth_x(picture, 73.7), 100)};
    g_assert_true(hr_plot_pick(picture->plot, &picture->canvas, &drag, &pick));
    test_set(query, pick.option, pick.value);
    g_autoptr(Picture) dragged = picture_new("histogram", query);
    assert_bands(dragged, 5, 3, 1);

    const HrSpan moments[] = {{50000, 75000}, {350000, 525000}};
    query->selection->moments =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(HrSpan)), moments, 2);
    g_autoptr(Picture) narrowed = picture_new("histogram", query);
    assert_bands(narrowed, 0.25, 0.5, 0.25);
}

static void test_bad_options(void)
{
    const char *const cases[][3] = {
        {"histogram", "bands", "80,30"}, {"histogram", "bands", "30;80"},
        {"histogram", "bands", ""},      {"histogram", "bands", "1,2,3"},
        {"histogram", "bands", "nan"},   {"curves", "window", "5"},
        {"curves", "statistic", "sum"},  {"curves", "font-size", "0"},
        {"strip", "width", "1e9"},
    };
    g_autofree char *path = test_path("plot.png");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(HrQuery) query = toy_query();
        g_autoptr(GError) error = NULL;
        g_assert_false(hr_query_set(query, cases[i][1], cases[i][2], &error) &&
                       hr_plot_export(hr_plot_kind_find(cases[i][0], NULL), query, path, &error));
        g_assert_error(error, HR_ERROR, HR_ERROR_USAGE);
        g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    }
}

static const char *const memory_plots[] = {"curves", "timeline", "histogram", "strip", "sockets"};

static void assert_survives(const char *name, const HrQuery *query)
{
    g_autoptr(Picture) picture = picture_new(name, query);
    const double sizes[] = {1, 37, 400}, zooms[] = {1, 300, 1e12};
    for (guint i = 0; i < 9; i++) {
        HrCanvas canvas = {sizes[i % 3], sizes[(i + i / 3) % 3], &picture->style, HR_VIEWPORT_ALL};
        double x = canvas.width * 0.6, y = canvas.height * 0.6;
        canvas.viewport = hr_plot_zoom(picture->plot, &canvas, x, y, zooms[i / 3], zooms[i / 3]);
        g_autoptr(GBytes) file = hr_plot_render(picture->plot, &canvas, i % 3, NULL);
        g_assert_nonnull(file);
        g_free(hr_plot_describe(picture->plot, &canvas, x, y));
        for (HrGestureKind kind = 0; kind < HR_GESTURE_HANDLE; kind++) {
            g_auto(HrPick) pick = {0};
            hr_plot_pick(picture->plot, &canvas, &(HrGesture){kind, x, y, -50, 9000}, &pick);
        }
    }
}

static void test_odd_canvases_and_selections(void)
{
    g_autoptr(HrQuery) query = toy_query();
    g_autoptr(GArray) absent = hr_selection_parse_set("7", NULL);
    const HrSelection selections[] = {
        {0, HR_TIME_END}, {0, 0}, {5000000, 6000000}, {0, HR_TIME_END, .nodes = absent}};
    for (gsize i = 0; i < G_N_ELEMENTS(selections); i++) {
        hr_query_select(query, &selections[i]);
        test_set(query, "grid", i % 2 ? NULL : "true");
        test_set(query, "per-channel", i % 2 ? NULL : "true");
        for (gsize k = 0; k < G_N_ELEMENTS(memory_plots); k++)
            assert_survives(memory_plots[k], query);
    }
}

static void test_without_curves(void)
{
    g_autoptr(HrQuery) curved = toy_query();
    g_autoptr(HrQuery) query = test_query(curved->run->input->path, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_plot_new(hr_plot_kind_find("curves", NULL), query, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_CHOICE);

    g_autoptr(Picture) timeline = picture_new("timeline", query);
    g_autofree char *text = hr_plot_describe(timeline->plot, &timeline->canvas,
                                             time_x(timeline, 5.5), timeline->area.y + 5);
    g_assert_true(
        g_str_has_suffix(text, "Bandwidth 96.00 GB/s (read 96.00, write 0.00; 0% writes)"));

    /* High starts at 70% of the peak. */
    select_socket_0(query);
    g_autoptr(Picture) histogram = picture_new("histogram", query);
    assert_bands(histogram, 5, 2, 2);
    assert_near(((HrHistogram *)histogram->plot->data)->charts->limits.high, 67.2, 1e-4);
    assert_survives("strip", query);
}

TEST_CASES
{
    g_test_add_func("/plots/viewport", test_viewport);
    g_test_add_func("/plots/axes", test_axes);
    g_test_add_func("/plots/curves", test_curves);
    g_test_add_func("/plots/windows", test_windows);
    g_test_add_func("/plots/timeline", test_timeline);
    g_test_add_func("/plots/timeline-picks", test_timeline_picks);
    g_test_add_func("/plots/strip", test_strip);
    g_test_add_func("/plots/histogram", test_histogram);
    g_test_add_func("/plots/bad-options", test_bad_options);
    g_test_add_func("/plots/odd-canvases-and-selections", test_odd_canvases_and_selections);
    g_test_add_func("/plots/without-curves", test_without_curves);
}
