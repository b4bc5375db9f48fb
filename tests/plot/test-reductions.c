/* With too many intervals to draw, plots and reports must keep the extremes and the sums. */
#include "support/pictures.h"
#include "support/support.h"
#include "support/toy.h"

#include "base/parallel.h"
#include "plot/memory/curves.h"
#include "plot/memory/histogram.h"
#include "plot/memory/rows.h"
#include "plot/memory/trend.h"
#include "report/cells.h"

#define READINGS 320000
#define PERIOD 6400 /* nanoseconds, in which 100 counts are 1 GB/s */
#define SPIKE 200001
#define SPIKE_GB_S 99

/* Two sockets at up to 30 GB/s, but for one interval of socket 1. */
static HrQuery *long_query(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) prv = g_string_new(TOY_HEADER);
    for (guint i = 0; i < READINGS; i++)
        g_string_append_printf(prv, "2:1:2:1:1:%u:46000000:%d:46000001:%d:46000100:%d:46000101:0\n",
                               i * PERIOD, g_rand_int_range(random, 500, 2000),
                               g_rand_int_range(random, 0, 1000),
                               i == SPIKE ? 100 * SPIKE_GB_S : g_rand_int_range(random, 1, 3000));
    g_autoptr(HrRun) run = toy_run(prv->str, NULL);
    return hr_query_new_full(run);
}

static HrSums sums_of(const HrQuery *query)
{
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    HrSums sums = {0};
    for (guint i = 0; i < rows->len; i++)
        hr_series_sum_spans(rows->pdata[i], spans, &sums);
    return sums;
}

static GArray *dots_of(const Picture *picture)
{
    return g_array_index(((HrCurves *)picture->plot->data)->facets, HrFacet, 0).marks.dots;
}

static void check_curves(const HrQuery *query)
{
    hr_set_jobs(1);
    g_autoptr(Picture) alone = picture_new("curves", query);
    hr_set_jobs(3);
    g_autoptr(Picture) picture = picture_new("curves", query);
    GArray *dots = dots_of(picture);
    g_assert_cmpmem(dots->data, dots->len * sizeof(HrDot), dots_of(alone)->data,
                    dots_of(alone)->len * sizeof(HrDot));

    const HrFacet *facet = &g_array_index(((HrCurves *)picture->plot->data)->facets, HrFacet, 0);
    g_assert_cmpuint(facet->marks.count, ==, 2ul * (READINGS - 1));
    g_assert_cmpuint(dots->len, <, 50000);

    HrDot lowest = {INFINITY}, highest = {0};
    for (const HrDot *dot = (HrDot *)dots->data; dot < (HrDot *)dots->data + dots->len; dot++) {
        lowest = dot->x < lowest.x ? *dot : lowest;
        highest = dot->x > highest.x ? *dot : highest;
    }
    g_assert_cmpfloat(lowest.x, ==, sums_of(query).min[HR_METRIC_BANDWIDTH]);
    assert_near(highest.x, SPIKE_GB_S, 1e-4);

    HrRect area = picture->area;
    guint32 pixel = picture_pixel(picture, area.x + area.width * highest.x / facet->top_bandwidth,
                                  area.y + area.height * (1 - highest.y / facet->top_latency));
    g_assert_cmpuint(pixel >> 16 & 255, >, (pixel & 255) + 40);
}

static void check_trend(const HrQuery *query)
{
    const guint n = 512;
    double end = query->run->recording->end, spike = (SPIKE - 0.5) * PERIOD;
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    g_autoptr(HrTrend) trend = hr_trend_new(query->run, rows);

    /* From, to, and the GB/s by which a mean may be off. The first two come from the summary, whose
     * cells straddle the bins of the second; the others from the intervals themselves. */
    const double views[][3] = {
        {0, end, 0.001},
        {spike - 1e8, spike + 2e8, 0.5},
        {spike - 4e7, spike + 6e7, 0.001},
        {spike - 1e5, spike + 1e5, 0.2}, /* a bin is so short that rounding its ends shows */
    };
    for (gsize v = 0; v < G_N_ELEMENTS(views); v++) {
        double from = views[v][0], step = (views[v][1] - from) / n;
        g_autofree HrBin *bins = hr_trend_bins(trend, from, views[v][1], n);
        for (guint i = 0; i < n; i++) {
            HrSums sums =
                hr_trend_sums(trend, round(from + i * step), round(from + (i + 1) * step));
            assert_near(bins[i].mean[HR_MEAN_READ], hr_sums_mean(&sums, HR_METRIC_READ),
                        views[v][2]);
            g_assert_cmpfloat(bins[i].peak[HR_PEAK_BANDWIDTH], >=, sums.max[HR_METRIC_BANDWIDTH]);
        }
        g_assert_cmpfloat(bins[0].peak[HR_PEAK_BANDWIDTH], <=, 30);
    }
}

static void check_heat(const HrQuery *query)
{
    g_autoptr(Picture) picture = picture_new("timeline", query);
    HrRect area = picture->area;
    double spike = (SPIKE - 0.5) / (READINGS - 1);
    for (guint zoom = 1; zoom < 100; zoom *= 3) {
        picture->canvas.viewport.x = hr_range_zoom((HrRange){0, 1}, zoom, spike);
        picture_draw(picture);
        guint red = 0;
        for (guint x = 0; x < area.width; x++) {
            guint32 pixel = picture_pixel(picture, area.x + x, area.y + area.height - 3);
            if ((pixel >> 16 & 255) < 200 || (pixel & 255) > 100)
                continue;
            assert_near(x, spike * area.width, 1.5);
            red++;
        }
        g_assert_cmpuint(red, >, 0);
    }
}

static void check_histogram(const HrQuery *query)
{
    g_autoptr(Picture) picture = picture_new("histogram", query);
    const HrChart *chart = ((HrHistogram *)picture->plot->data)->charts;
    HrSums sums = sums_of(query);
    assert_near(2 * hr_band_seconds(chart, HR_BAND_HIGH), sums.saturated_seconds, 1e-11);
    assert_near(2 * hr_band_seconds(chart, HR_BAND_LOW), sums.seconds - sums.saturated_seconds,
                1e-6);
}

static void check_cells(const HrQuery *query)
{
    g_autoptr(HrCells) cells = hr_cells_new(query, 2, 4096);
    g_assert_cmpuint(g_array_index(cells->rows, HrCellRow, 0).n_cells, <=, 4096);
    double seconds = 0, gigabytes = 0, peak = 0;
    for (guint i = 0; i < cells->rows->len; i++) {
        const HrCellRow *row = &g_array_index(cells->rows, HrCellRow, i);
        for (const HrCellData *cell = row->cells; cell < row->cells + row->n_cells; cell++) {
            seconds += cell->seconds;
            gigabytes += cell->read_gb + cell->write_gb;
            peak = MAX(peak, cell->highest.bandwidth);
        }
    }
    HrSums sums = sums_of(query);
    assert_near(seconds / sums.seconds, 1, 1e-6);
    assert_near(gigabytes / sums.integral[HR_METRIC_BANDWIDTH], 1, 1e-6);
    g_assert_cmpfloat(peak, ==, sums.max[HR_METRIC_BANDWIDTH]);
}

static void test_whole_run(void)
{
    g_autoptr(HrQuery) query = long_query();
    check_curves(query);
    check_trend(query);
    check_heat(query);
    check_histogram(query);
    check_cells(query);
}

/* Some are far shorter than an interval, and some far longer. */
static void test_moments(void)
{
    g_autoptr(HrQuery) query = long_query();
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    query->selection->moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    for (HrSpan span = {0}; span.to < query->run->recording->end;) {
        span.from = span.to + (1u << g_rand_int_range(random, 0, 20));
        span.to = span.from + (1u << g_rand_int_range(random, 0, 20));
        g_array_append_val(query->selection->moments, span);
    }
    check_histogram(query);
    check_cells(query);
}

TEST_CASES
{
    g_test_add_func("/plot-reductions/whole-run", test_whole_run);
    g_test_add_func("/plot-reductions/moments", test_moments);
}
