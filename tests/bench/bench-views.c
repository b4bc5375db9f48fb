/* Prints how long every plot of a trace takes to prepare, to draw and to follow a new selection.
 *
 *     bench-views TRACE [PLATFORM [PLOT...]]
 *
 * Times are milliseconds. Each is that of the slowest case, and each case the best of a few tries,
 * so that other work on the machine counts as little as it can. */
#include "analysis/memory/series-set.h"
#include "import/open.h"
#include "report/features.h"
#include "report/table-format.h"

#define WIDTH 1200
#define HEIGHT 700
#define TRIES 5

static const HrColumn columns[] = {
    {"plot", "Plot", NULL, HR_COLUMN_TEXT},
    {"first_ms", "First", "ms", HR_COLUMN_REAL, 1},
    {"frame_ms", "Frame", "ms", HR_COLUMN_REAL, 1},
    {"zoom", "At zoom", NULL, HR_COLUMN_INTEGER},
    {"hover_ms", "Hover", "ms", HR_COLUMN_REAL, 1},
    {"time_ms", "Select time", "ms", HR_COLUMN_REAL, 1},
    {"nodes_ms", "Select socket", "ms", HR_COLUMN_REAL, 1},
    {"box_ms", "Box", "ms", HR_COLUMN_REAL, 1},
    {"boxed_ms", "After box", "ms", HR_COLUMN_REAL, 1},
};

typedef struct {
    HrPlot *plot;
    HrQuery *query;
    HrCanvas canvas;
    cairo_t *cr;
} Bench;

static double milliseconds_since(gint64 start)
{
    return (g_get_monotonic_time() - start) / 1e3;
}

static double best_time(void (*step)(Bench *bench), Bench *bench)
{
    double best = INFINITY;
    for (guint i = 0; i < TRIES; i++) {
        gint64 start = g_get_monotonic_time();
        step(bench);
        best = fmin(best, milliseconds_since(start));
    }
    return best;
}

static void frame(Bench *bench)
{
    hr_plot_draw(bench->plot, bench->cr, &bench->canvas);
}

static void hover(Bench *bench)
{
    const guint places = 10;
    static guint next;
    g_free(hr_plot_describe(bench->plot, &bench->canvas, WIDTH / 2.0,
                            HEIGHT * (next++ / TRIES % places + 0.5) / places));
}

static void follow(Bench *bench)
{
    g_autoptr(HrPlot) plot = hr_plot_new(bench->plot->kind, bench->query, NULL);
    if (plot)
        hr_plot_draw(plot, bench->cr, &bench->canvas);
}

static void box(Bench *bench)
{
    g_auto(HrPick) pick = {0};
    HrGesture gesture = {HR_GESTURE_BOX, WIDTH * 0.9, HEIGHT * 0.9, WIDTH * 0.5, HEIGHT * 0.1};
    if (hr_plot_pick(bench->plot, &bench->canvas, &gesture, &pick) && pick.selection)
        hr_query_select(bench->query, pick.selection);
}

static double slowest_frame(Bench *bench, guint *at_zoom)
{
    double slowest = 0;
    for (guint zoom = 1; zoom <= 1 << 16; zoom *= 2) {
        bench->canvas.viewport = HR_VIEWPORT_ALL;
        bench->canvas.viewport =
            hr_plot_zoom(bench->plot, &bench->canvas, WIDTH / 2.0, HEIGHT * 0.7, zoom,
                         bench->plot->kind->flags & HR_PLOT_TIME ? 1 : zoom);
        double time = best_time(frame, bench);
        *at_zoom = time > slowest ? zoom : *at_zoom;
        slowest = fmax(slowest, time);
    }
    bench->canvas.viewport = HR_VIEWPORT_ALL;
    return slowest;
}

static double slowest_hover(Bench *bench)
{
    double slowest = 0;
    for (guint i = 0; i < 10; i++)
        slowest = fmax(slowest, best_time(hover, bench));
    return slowest;
}

static void measure(HrTable *table, const HrPlotKind *kind, const char *colouring, HrRun *run,
                    cairo_t *cr)
{
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    g_autofree char *name = g_strjoin(" by ", kind->name, colouring, NULL);
    hr_query_set(query, "colour-ranks", colouring, NULL);
    gint64 start = g_get_monotonic_time();
    g_autoptr(HrPlot) plot = hr_plot_new(kind, query, NULL);
    double first = milliseconds_since(start);
    if (!plot)
        return;

    HrStyle style = hr_style_default(FALSE);
    Bench bench = {plot, query, {WIDTH, HEIGHT, &style, HR_VIEWPORT_ALL}, cr};
    guint zoom = 1;
    double frame_time = slowest_frame(&bench, &zoom), hover_time = slowest_hover(&bench);

    guint64 end = run->recording->end;
    hr_query_select(query, &(HrSelection){end / 20, end - end / 20});
    double after_time = best_time(follow, &bench);

    g_autoptr(GArray) sockets = hr_selection_parse_set("0", NULL);
    hr_query_select(query, &(HrSelection){0, HR_TIME_END, .sockets = sockets});
    start = g_get_monotonic_time();
    follow(&bench); /* only once, since the run keeps what it works out */
    double after_socket = milliseconds_since(start);

    hr_query_select(query, &(HrSelection){0, HR_TIME_END});
    double box_time = best_time(box, &bench);
    hr_table_append(table, HR_TEXT(name), HR_REAL(first), HR_REAL(frame_time), HR_INTEGER(zoom),
                    HR_REAL(hover_time), HR_REAL(after_time), HR_REAL(after_socket),
                    HR_REAL(box_time), HR_REAL(best_time(follow, &bench)));
}

static HrRun *open_run(const char *path, const char *platform, GError **error)
{
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    hr_options_set(options, "platform", platform, NULL);
    return hr_open(&(HrRequest){path, options, HR_NEED_CURVES, HR_NEED_ANYTHING}, NULL, error);
}

static gboolean run_bench(int argc, char **argv, GError **error)
{
    if (argc < 2)
        return hr_fail(error, HR_ERROR_USAGE, "Usage: bench-views TRACE [PLATFORM [PLOT...]]");
    g_autoptr(HrRun) run = open_run(argv[1], argv[2], error);
    if (!run)
        return FALSE;

    const GPtrArray *sockets = hr_run_series(run, HR_ROWS_SOCKETS);
    gsize intervals = 0;
    for (guint i = 0; i < sockets->len; i++)
        intervals += ((const HrSeries *)sockets->pdata[i])->n;
    g_print("%u sockets, %zu intervals, %u by %u pixels\n", sockets->len, intervals, WIDTH, HEIGHT);

    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    g_autoptr(HrTable) table = hr_table_new("Views", columns, G_N_ELEMENTS(columns));
    static const char *const colourings[] = {NULL, "budget", "function", "call", "ipc"};
    for (const HrFeature *feature = hr_features(); feature->name; feature++) {
        if (!feature->plot ||
            (argc > 3 && !g_strv_contains((const char *const *)argv + 3, feature->name)))
            continue;
        for (gsize i = 0; i < (feature->plot == &hr_ranks_plot ? G_N_ELEMENTS(colourings) : 1); i++)
            measure(table, feature->plot, colourings[i], run, cr);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return hr_table_print(table, HR_FORMAT_TEXT, stdout, error);
}

int main(int argc, char **argv)
{
    hr_init();
    g_autoptr(GError) error = NULL;
    if (!run_bench(argc, argv, &error))
        g_printerr("%s\n", error->message);
    return error != NULL;
}
