/* The ranks of the timeline: their colours, what the pointer says, and that nothing aliases. */
#include "support/pictures.h"
#include "support/support.h"
#include "support/toy.h"

#include "analysis/budget/pieces.h"
#include "base/parallel.h"
#include "plot/draw.h"

static const char labels[] =
    "EVENT_TYPE\n9 50000001 MPI Point-to-point\nVALUES\n1 MPI_Send\n2 MPI_Recv\n0 Outside MPI\n\n"
    "EVENT_TYPE\n0 60000019 User function\nVALUES\n0 End\n1 solve\n2 pack\n\n"
    "EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n7 42000059 PAPI_TOT_CYC\n";

static GString *trace_new(guint n_ranks, guint64 end)
{
    GString *prv = g_string_new(NULL);
    g_string_printf(prv, "#Paraver (01/01/2027 at 00:00):%" G_GUINT64_FORMAT "_ns:1(1):1:%u(", end,
                    n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++)
        g_string_append(prv, rank + 1 < n_ranks ? "1:1," : "1:1),0\n");
    return prv;
}

static void add_computing(GString *prv, guint rank, guint from, guint to)
{
    g_string_append_printf(prv, "1:1:1:%u:1:%u:%u:1\n", rank + 1, from, to);
}

static void add_call(GString *prv, guint rank, guint from, guint to, gboolean sends)
{
    g_string_append_printf(prv, "2:1:1:%u:1:%u:50000001:%d\n2:1:1:%u:1:%u:50000001:0\n", rank + 1,
                           from, sends ? 1 : 2, rank + 1, to);
}

/* Takes the text. */
static HrQuery *open_trace(GString *prv)
{
    g_autofree char *text = g_string_free(prv, FALSE);
    g_autofree char *path = test_write_trace("ranks", text, labels, NULL);
    return test_query(path, NULL);
}

/* In milliseconds: rank 0 packs until 2 at an IPC of 1 and then receives until 8, from rank 1,
 * which solves at an IPC of 2 until it sends at 7. Both compute from 8 to 10. */
static HrQuery *late_sender(void)
{
    return open_trace(g_string_append(
        trace_new(2, 10000000),
        "1:1:1:1:1:0:2000000:1\n2:1:1:1:1:0:60000019:2:42000050:0:42000059:0\n"
        "1:1:1:2:1:0:7000000:1\n2:1:1:2:1:0:60000019:1:42000050:0:42000059:0\n"
        "2:1:1:1:1:2000000:60000019:0:50000001:2:42000050:4000000:42000059:4000000\n"
        "2:1:1:2:1:7000000:60000019:0:50000001:1:42000050:28000000:42000059:14000000\n"
        "3:1:1:2:1:7000000:7000000:1:1:1:1:2000000:8000000:64:0\n"
        "2:1:1:1:1:8000000:50000001:0\n1:1:1:1:1:8000000:10000000:1\n"
        "2:1:1:2:1:8000000:50000001:0\n1:1:1:2:1:8000000:10000000:1\n"));
}

/* Points are given as shares of the ranks' area. */
static guint32 pixel_at(const Picture *picture, double across, double down)
{
    return picture_pixel(picture, picture->area.x + across * picture->area.width,
                         picture->area.y + down * picture->area.height);
}

static char *note_at(const Picture *picture, double across, double down)
{
    return hr_plot_describe(picture->plot, &picture->canvas,
                            picture->area.x + across * picture->area.width,
                            picture->area.y + down * picture->area.height);
}

#define assert_colour(picture, across, down, colour)                                               \
    g_assert_cmphex(pixel_at(picture, across, down), ==, hr_colour_pixel(colour))

static Picture *coloured(HrQuery *query, const char *by)
{
    test_set(query, "colour-ranks", by);
    return picture_new("ranks", query);
}

static void test_colourings(void)
{
    g_autoptr(HrQuery) query = late_sender();
    test_set(query, "no-messages", "true");
    g_autoptr(Picture) budget = coloured(query, NULL);
    const HrStyle *style = &budget->style;
    assert_colour(budget, 0.1, 0.2, hr_spent_colour(style, HR_SPENT_COMPUTING));
    assert_colour(budget, 0.5, 0.2, hr_spent_colour(style, HR_SPENT_LATE_SENDER));
    assert_colour(budget, 0.75, 0.2, hr_spent_colour(style, HR_SPENT_TRANSFER));

    /* The longest gets the first colour. */
    g_autoptr(Picture) functions = coloured(query, "function");
    assert_colour(functions, 0.1, 0.7, hr_category_colour(style, 0));
    assert_colour(functions, 0.1, 0.2, hr_category_colour(style, 1));
    g_autoptr(Picture) calls = coloured(query, "call");
    assert_colour(calls, 0.75, 0.2, hr_category_colour(style, 0));
    assert_colour(calls, 0.75, 0.7, hr_category_colour(style, 1));

    g_autoptr(Picture) ipc = coloured(query, "ipc");
    assert_colour(ipc, 0.1, 0.2, hr_amount_colour(style, 0));
    assert_colour(ipc, 0.1, 0.7, hr_amount_colour(style, 1));
    assert_colour(ipc, 0.9, 0.7, hr_spent_colour(style, HR_SPENT_START_UP));
    test_set(query, "colour-range", "0:4");
    g_autoptr(Picture) ranged = coloured(query, "ipc");
    assert_colour(ranged, 0.1, 0.7, hr_amount_colour(style, 0.5));

    g_autoptr(GError) error = NULL;
    test_set(query, "colour-ranks", "stress");
    g_assert_null(hr_plot_new(budget->plot->kind, query, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_MISSING);
}

static void test_cause_of_a_wait(void)
{
    g_autoptr(HrQuery) query = late_sender();
    for (guint i = 0; i < 2; i++) {
        g_autoptr(Picture) picture = coloured(query, i ? "ipc" : "budget");
        g_autofree char *wait = note_at(picture, 0.5, 0.2);
        assert_contains(wait, "MPI_Recv, 6.00 ms\nWaiting for a late sender\n"
                              "Waits 5.00 ms for a message from rank 1\n"
                              "Cause: rank 1 spent 7.00 ms in the code before MPI_Send\n"
                              "Meanwhile it is mostly in solve");
        g_autofree char *work = note_at(picture, 0.5, 0.7);
        assert_contains(work, "IPC 2.00 over 7.00 ms\nsolve");
        g_assert_null(strstr(work, "Wait"));
    }
}

static void assert_some_note(const char *name, guint row, guint n_rows, const char *part)
{
    g_autofree char *path = test_data(name);
    if (!path)
        return;
    g_autoptr(HrQuery) query = test_query(path, NULL);
    g_autoptr(Picture) picture = picture_new("ranks", query);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 1; i < 40; i++) {
        g_autofree char *note = note_at(picture, i / 40.0, (row + 0.4) / n_rows);
        g_string_append_printf(notes, "%s\n\n", note);
    }
    assert_contains(notes->str, part);
}

static void test_planted_causes(void)
{
    assert_some_note("known/imbalance/imbalance.prv", 0, 4,
                     "for rank 2 to reach the call\nCause: rank 2 spent");
    assert_some_note("known/imbalance/imbalance.prv", 0, 4, "longer in the code from line 9");
    assert_some_note("known/late_receiver/late_receiver.prv", 0, 4, "for rank 1 to receive");
    assert_some_note("known/omp_uneven/omp_uneven.prv", 1, 4,
                     "Waiting for other threads\nCause: thread 2 computes");
    assert_some_note("known/omp_serial/omp_serial.prv", 1, 4,
                     "Idle during serial code\nCause: thread 0 computes");
}

/* The arrow runs from rank 1 at 7 ms to rank 0 at 8 ms. */
static gboolean has_arrow(HrQuery *query)
{
    g_autoptr(Picture) picture = coloured(query, "function");
    return (pixel_at(picture, 0.775, 0.375) & 255) < 170;
}

static void test_arrow(void)
{
    g_autoptr(HrQuery) query = late_sender();
    g_assert_true(has_arrow(query));
    test_set(query, "no-messages", "true");
    g_assert_false(has_arrow(query));
}

static guint count_changes(const Picture *a, const Picture *b)
{
    guint n = 0;
    for (guint y = 0; y < a->area.height; y++)
        for (guint x = 0; x < a->area.width; x++)
            n += picture_pixel(a, a->area.x + x, a->area.y + y) !=
                 picture_pixel(b, a->area.x + x, a->area.y + y);
    return n;
}

static void test_messages_and_iterations(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) iterations = test_table(query, "iterations");
    g_autoptr(Picture) with = picture_new("ranks", query);
    test_set(query, "no-messages", "true");
    g_autoptr(Picture) without = picture_new("ranks", query);
    g_assert_cmpuint(count_changes(with, without), ==, 0);

    double x = with->area.x + with->area.width / 2, y = with->area.y + with->area.height + 12;
    g_auto(HrPick) pick = {0};
    g_assert_true(
        hr_plot_pick(with->plot, &with->canvas, &(HrGesture){HR_GESTURE_CLICK, x, y}, &pick));
    g_autofree char *note = hr_plot_describe(with->plot, &with->canvas, x, y);
    g_assert_true(g_str_has_prefix(note, "Iteration "));
    gsize row = g_ascii_strtoull(note + strlen("Iteration "), NULL, 10) - 1;
    assert_near(pick.selection->from / 1e9, hr_table_number(iterations, row, "start_s"), 1e-8);

    double end = query->run->recording->end;
    with->canvas.viewport.x = (HrRange){pick.selection->from / end, pick.selection->to / end};
    without->canvas.viewport = with->canvas.viewport;
    picture_draw(with);
    picture_draw(without);
    g_assert_cmpuint(count_changes(with, without), >, 500);
}

/* How much of a pixel has the colour of the longest call, the rest having that of computing. */
static double call_share(const Picture *picture, double x, double y)
{
    double call = hr_category_colour(&picture->style, 0).red;
    double rest = hr_spent_colour(&picture->style, HR_SPENT_START_UP).red;
    return ((picture_pixel(picture, x, y) >> 16 & 255) / 255.0 - rest) / (call - rest);
}

/* Every other rank is in MPI. At any height, each band of lines has to show half of each. */
static void test_rows_do_not_alias(void)
{
    const guint counts[] = {150, 256, 512, 1000}, band = 12;
    for (gsize c = 0; c < G_N_ELEMENTS(counts); c++) {
        GString *prv = trace_new(counts[c], 1000000);
        for (guint rank = 0; rank < counts[c]; rank += 2) {
            add_call(prv, rank, 0, 1000000, FALSE);
            add_computing(prv, rank + 1, 0, 1000000);
        }
        g_autoptr(HrQuery) query = open_trace(prv);
        g_autoptr(Picture) picture = coloured(query, "call");
        for (guint i = 0; i < 6; i++, picture->canvas.height -= 17) {
            picture_draw(picture);
            HrRect area = hr_plot_area(picture->plot, &picture->canvas, 0, 0);
            for (guint top = 0; top + band < area.height; top++) {
                double sum = 0;
                for (guint y = top; y < top + band; y++)
                    sum += call_share(picture, area.x + 100, area.y + y);
                assert_near(sum / band, 0.5, 0.08);
            }
        }
        g_autofree char *note = note_at(picture, 0.5, 0.2);
        if (counts[c] > 500)
            assert_contains(note, "%  MPI_Recv");
    }
}

/* Two ranks are in MPI for a share of every microsecond, which rises from a tenth to nine tenths.
 * That is enough calls for the summary, which a zoom or a single rank does without. */
static void test_time_does_not_alias(void)
{
    const guint n = 70000;
    GString *prv = trace_new(2, n * (guint64)1000);
    for (guint i = 0; i < 2 * n; i++) {
        guint start = i / 2 * 1000, middle = start + 900 - 400 * i / n;
        add_computing(prv, i % 2, start, middle);
        add_call(prv, i % 2, middle, start + 1000, TRUE);
    }
    g_autoptr(HrQuery) query = open_trace(prv);
    const HrRange views[] = {{0, 1}, {0.03, 0.97}, {0.2, 0.7}, {0.9, 1}};
    for (guint pass = 0; pass < 3; pass++) {
        hr_set_jobs(pass + 1);
        query->selection->ranks = pass == 2 ? hr_selection_parse_set("1", NULL) : NULL;
        g_autoptr(Picture) picture = coloured(query, "call");
        picture->style = hr_style_default(pass == 1); /* not the one that it was prepared for */
        for (gsize v = 0; v < G_N_ELEMENTS(views); v++) {
            picture->canvas.viewport.x = views[v];
            picture_draw(picture);
            for (guint x = 0; x < picture->area.width; x++)
                assert_near(call_share(picture, picture->area.x + x, picture->area.y + 5),
                            0.1 + 0.8 * hr_range_at(views[v], (x + 0.5) / picture->area.width),
                            0.04);
        }
    }
}

/* Each rank is in MPI for the second half of every microsecond, but the last few for all of it.
 * They are enough for the summary that blends several into a line. */
static void test_many_ranks_zoomed(void)
{
    const guint ranks = 3101, idle = 13, n = 60;
    GString *prv = trace_new(ranks, n * (guint64)1000);
    for (guint start = 0; start < n * 1000; start += 1000) {
        for (guint rank = 0; rank < ranks; rank++) {
            guint middle = start + (rank < ranks - idle ? 500 : 1);
            add_computing(prv, rank, start, middle);
            add_call(prv, rank, middle, start + 1000, TRUE);
        }
    }
    g_autoptr(HrQuery) query = open_trace(prv);
    g_autoptr(Picture) picture = coloured(query, "call");
    HrRange view = picture->canvas.viewport.x = (HrRange){0.1, 0.9};
    picture_draw(picture);
    HrRect area = picture->area;
    for (guint x = 0; x < area.width; x++) {
        double phase = fmod(n * hr_range_at(view, (x + 0.5) / area.width), 1);
        if (fabs(phase - 0.25) > 0.15 && fabs(phase - 0.75) > 0.15)
            continue;
        assert_near(call_share(picture, area.x + x, area.y + area.height / 2), phase > 0.5, 0.04);
        assert_near(call_share(picture, area.x + x, area.y + area.height - 1), 1, 0.04);
    }
}

/* Socket 0 reads at 48 GB/s and socket 1 at 4, but for one moment at `spike`. */
static Picture *calm_timeline(guint spike, const char *range)
{
    g_autoptr(GString) prv = g_string_new(TOY_HEADER);
    for (guint i = 0; i <= 1000; i++)
        g_string_append_printf(prv, "2:1:2:1:1:%u:46000000:750:46000001:1:46000100:%u:46000101:1\n",
                               i * 1000, (i == 500 ? spike : 4) * 1000 / 64);
    g_autoptr(HrRun) run = toy_run(prv->str, NULL);
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    test_set(query, "colour-range", range);
    return picture_new("timeline", query);
}

static int green_of(guint32 pixel)
{
    return (int)(pixel >> 8 & 255);
}

static void test_scale_fits_the_run(void)
{
    g_autoptr(Picture) fitted = calm_timeline(95, NULL);
    g_autoptr(Picture) usual = calm_timeline(95, "0:1");
    g_assert_cmpint(green_of(pixel_at(fitted, 0.2, 0.7)) - green_of(pixel_at(fitted, 0.2, 0.2)), >,
                    120);
    g_assert_cmpint(abs(green_of(pixel_at(usual, 0.2, 0.7)) - green_of(pixel_at(usual, 0.2, 0.2))),
                    <, 50);
    /* Low stress is green on any scale. */
    guint32 calm = pixel_at(fitted, 0.2, 0.2);
    g_assert_cmpint(green_of(calm), >, MAX(calm >> 16 & 255, calm & 255));
    /* The one saturated moment keeps its warning colour. */
    g_assert_cmphex(pixel_at(fitted, 0.4995, 0.7), ==, pixel_at(usual, 0.4995, 0.7));
    g_assert_cmpuint(pixel_at(fitted, 0.4995, 0.7) >> 16 & 255, >, 200);
}

/* A recording of 10 ms, sampled every millisecond: `solve` runs until 4, and `pack` from 8. */
static void test_only_samples(void)
{
    g_autofree char *part =
        test_write("run/rank-0.hrec", "headroom-recording 1\nnode a\nrank 0\nperiod 1000000\n"
                                      "start 5000000000 1800000000000000000\nend 5010000000\n");
    g_autoptr(GString) samples = g_string_new(NULL);
    for (guint ms = 1; ms <= 10; ms += ms == 4 ? 5 : 1)
        g_string_append_printf(samples, "7/7 [000] 5.%03u000000: 1000 %s (/p)\n  /p.c:%u\n", ms,
                               ms <= 4 ? "solve" : "pack", ms <= 4 ? 1 : 2);
    g_autofree char *code = test_write("run/rank-0.code.txt.gz", samples->str);
    g_autoptr(HrQuery) query = test_query(part, NULL);
    g_autoptr(Picture) picture = coloured(query, NULL);
    assert_colour(picture, 0.25, 0.5, hr_category_colour(&picture->style, 0));
    assert_colour(picture, 0.85, 0.5, hr_category_colour(&picture->style, 1));
    g_autofree char *running = note_at(picture, 0.85, 0.5), *idle = note_at(picture, 0.65, 0.5);
    assert_contains(running, "Sampled in pack (p.c:2)");
    g_assert_null(strstr(idle, "Sampled"));
}

TEST_CASES
{
    g_test_add_func("/ranks/colourings", test_colourings);
    g_test_add_func("/ranks/cause-of-a-wait", test_cause_of_a_wait);
    g_test_add_func("/ranks/planted-causes", test_planted_causes);
    g_test_add_func("/ranks/only-samples", test_only_samples);
    g_test_add_func("/ranks/arrow", test_arrow);
    g_test_add_func("/ranks/messages-and-iterations", test_messages_and_iterations);
    g_test_add_func("/ranks/rows-do-not-alias", test_rows_do_not_alias);
    g_test_add_func("/ranks/time-does-not-alias", test_time_does_not_alias);
    g_test_add_func("/ranks/many-ranks-zoomed", test_many_ranks_zoomed);
    g_test_add_func("/ranks/scale-fits-the-run", test_scale_fits_the_run);
}
