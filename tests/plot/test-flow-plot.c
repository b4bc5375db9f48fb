/* The flow plot as the window uses it: pointing, clicking and folding. */
#include "support/support.h"

#include "plot/flow/picture.h"
#include "sample/sample.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEPS 8

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFlowLayout, hr_flow_layout_unref)

static HrQuery *sample_query(void)
{
    HrSampleOptions options = hr_sample_plain();
    options.steps = STEPS;
    g_autofree char *folder = test_path("sample");
    g_autofree char *path = hr_sample_write(folder, &options, NULL, NULL);
    HrQuery *query = test_query(path, NULL);
    query->selection->ranks = hr_selection_parse_set("0", NULL);
    return query;
}

/* Makes the gesture at the topmost point whose description starts with `start` and has `part`. */
static void act(const HrQuery *query, const char *start, const char *part, HrGestureKind kind,
                HrPick *pick)
{
    g_autoptr(HrPlot) plot = hr_plot_new(&hr_flow_plot, query, NULL);
    HrStyle style = hr_style_default(FALSE);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    for (int y = 0; y < canvas.height; y += 8) {
        for (int x = 0; x < canvas.width; x += 8) {
            g_autofree char *text = hr_plot_describe(plot, &canvas, x, y);
            if (text && g_str_has_prefix(text, start) && strstr(text, part)) {
                g_assert_true(hr_plot_pick(plot, &canvas, &(HrGesture){kind, x, y}, pick));
                return;
            }
        }
    }
    g_error("Nothing is described as “%s…%s”", start, part);
}

static double selected_seconds(const HrSelection *selection)
{
    double seconds = 0;
    for (guint i = 0; i < selection->moments->len; i++) {
        const HrSpan *span = &g_array_index(selection->moments, HrSpan, i);
        seconds += (double)(span->to - span->from) / HR_SECOND;
    }
    return seconds;
}

static gsize find_row(const HrTable *table, const char *column, const char *text)
{
    gsize row = 0;
    while (row < table->n_rows && g_strcmp0(hr_table_text(table, row, column), text) != 0)
        row++;
    g_assert_cmpuint(row, <, table->n_rows);
    return row;
}

/* The picture and the table select the same moments, which add up to the row's time. */
static void assert_selects(const HrQuery *query, const HrPick *pick, const char *name,
                           const HrTable *table, gsize row, guint moments)
{
    g_autoptr(HrSelection) by_row = hr_table_kind_find(name, NULL)->select(query, table, row);
    g_assert_cmpuint(pick->selection->moments->len, ==, moments);
    g_assert_cmpmem(pick->selection->moments->data, moments * sizeof(HrSpan), by_row->moments->data,
                    by_row->moments->len * sizeof(HrSpan));
    assert_near(selected_seconds(by_row), hr_table_number(table, row, "seconds"), 1e-9);
}

static void test_select_loop(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_auto(HrPick) pick = {0};
    act(query, "Loop 1.3\n", "", HR_GESTURE_CLICK, &pick);
    g_autoptr(HrTable) loops = hr_query_table(query, "loops", NULL);
    assert_selects(query, &pick, "loops", loops, find_row(loops, "loop", "1.3"), STEPS);

    hr_query_select(query, pick.selection);
    g_autoptr(HrTable) within = hr_query_table(query, "loops", NULL);
    assert_near(hr_table_number(within, find_row(within, "loop", "1.3"), "time_percent"), 100,
                1e-6);
}

static void test_select_edge(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_autoptr(HrTable) edges = hr_query_table(query, "flow", NULL);
    g_autofree char *ends = g_strdup_printf(
        "After: %s\nBefore: %s\n", hr_table_text(edges, 0, "from"), hr_table_text(edges, 0, "to"));
    g_auto(HrPick) pick = {0};
    act(query, "Computation", ends, HR_GESTURE_CLICK, &pick);
    assert_selects(query, &pick, "flow", edges, 0, hr_table_number(edges, 0, "count"));
}

static void test_select_rows(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_autoptr(HrTable) iterations = hr_query_table(query, "iterations", NULL);
    g_autoptr(HrSelection) third =
        hr_table_kind_find("iterations", NULL)->select(query, iterations, 2);
    hr_query_select(query, third);
    g_autoptr(HrTable) left = hr_query_table(query, "iterations", NULL);
    g_assert_cmpuint(left->n_rows, ==, 1);
    g_assert_cmpfloat(hr_table_number(left, 0, "iteration"), ==, 3);

    g_clear_pointer(&query->selection->ranks, g_array_unref);
    g_autoptr(HrTable) groups = hr_query_table(query, "flow-groups", NULL);
    g_autoptr(HrSelection) ranks =
        hr_table_kind_find("flow-groups", NULL)->select(query, groups, 0);
    g_assert_cmpuint(ranks->ranks->len, ==, hr_table_number(groups, 0, "size"));
}

static void test_source(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_auto(HrPick) pick = {0};
    act(query, "MPI_Allreduce", "", HR_GESTURE_DOUBLE_CLICK, &pick);
    assert_contains(pick.file, "wave.c");
    g_assert_cmpuint(pick.line, >, 0);
}

/* Presses a button and returns how many boxes the picture then has. */
static guint press(HrQuery *query, const char *button)
{
    g_auto(HrPick) pick = {0};
    act(query, button, "", HR_GESTURE_CLICK, &pick);
    g_assert_null(pick.selection);
    test_set(query, pick.option, pick.value);
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", NULL);
    return diagram->folding->boxes->len;
}

static void test_folding(void)
{
    g_autoptr(HrQuery) query = sample_query();
    guint folded = press(query, "Fold this loop");
    g_assert_cmpstr(hr_query_get(query, HR_OPTION_UNFOLD), ==, "none");
    g_assert_cmpuint(press(query, "Unfold these"), >, folded);
    g_assert_cmpuint(press(query, "Fold these"), ==, folded);
    g_assert_cmpuint(press(query, "Unfold this loop"), >, folded);
    g_assert_cmpstr(hr_query_get(query, HR_OPTION_UNFOLD), ==, "1");
}

/* What is under the pointer stays there. */
static void test_zoom(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_autoptr(HrPlot) plot = hr_plot_new(&hr_flow_plot, query, NULL);
    HrStyle style = hr_style_default(FALSE);
    HrCanvas whole = {300, 900, &style, HR_VIEWPORT_ALL};
    guint described = 0;
    for (int y = 41; y < 400; y += 13) {
        HrCanvas zoomed = whole;
        zoomed.viewport = hr_plot_zoom(plot, &whole, 101, y, 3, 3);
        g_autofree char *before = hr_plot_describe(plot, &whole, 101, y);
        g_autofree char *after = hr_plot_describe(plot, &zoomed, 101, y);
        g_assert_cmpstr(before, ==, after);
        described += before != NULL;
    }
    g_assert_cmpuint(described, >, 10);
}

/* However it is folded, the boxes and links hold all of the time, and no two boxes overlap. */
static void test_nothing_is_lost(void)
{
    g_autoptr(HrQuery) query = sample_query();
    for (const char *const *unfold = (const char *[]){"none", "auto", "1.3", "all", NULL}; *unfold;
         unfold++) {
        test_set(query, HR_OPTION_UNFOLD, *unfold);
        g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", NULL);
        g_autoptr(HrFlowLayout) layout = hr_flow_layout(diagram, NULL);
        double time = 0;
        for (guint i = 0; i < diagram->folding->links->len; i++)
            time += diagram->links[i].tally.exposure.time;
        for (guint i = 0; i < diagram->folding->boxes->len; i++) {
            time += diagram->boxes[i].tally.exposure.time;
            HrRect box = layout->boxes[i];
            HrSpot spot = hr_flow_picture_find(&(HrFlowPicture){diagram, layout},
                                               (HrFlowPoint){box.x + 1, box.y + box.height / 2});
            g_assert_true(spot.kind == HR_SPOT_BOX && spot.index == i);
        }
        const HrFlowRank *rank = diagram->focus->lead;
        HrSlices calls = hr_flow_calls(rank);
        g_assert_cmpfloat(time, ==, hr_slices_at(&calls, rank->n_calls - 1)->end);
    }
}

/* Neither the cancelled attempt nor its child process is left behind. */
static void test_cancel_layout(void)
{
    g_autoptr(HrQuery) query = sample_query();
    query->cancellable = g_cancellable_new();
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", NULL);
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(query->cancellable);
    g_assert_null(hr_flow_layout(diagram, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);

    g_cancellable_reset(query->cancellable);
    g_autoptr(HrFlowLayout) layout = hr_flow_layout(diagram, NULL);
    g_assert_nonnull(layout);
}

/* Makes a shell script the only dot on the PATH, or leaves none. */
static void replace_dot(const char *script)
{
    g_autofree char *path = test_write("bin/dot", script ? script : "");
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(script ? chmod(path, 0700) : unlink(path), ==, 0);
    g_setenv("PATH", folder, TRUE);
}

static void assert_layout_fails(const char *script, int code, const char *part)
{
    g_autoptr(HrQuery) query = sample_query();
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", NULL);
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autoptr(GError) error = NULL;
    replace_dot(script);
    g_assert_null(hr_flow_layout(diagram, &error));
    g_assert_error(error, HR_ERROR, code);
    assert_contains(error->message, part);

    /* A graph that dot failed on is not tried again; one that had no dot is. */
    g_setenv("PATH", path, TRUE);
    g_autoptr(HrFlowLayout) layout = hr_flow_layout(diagram, NULL);
    g_assert_cmpint(layout != NULL, ==, code == HR_ERROR_MISSING);
}

static void test_failing_dot(void)
{
    assert_layout_fails(NULL, HR_ERROR_MISSING, "“graphviz”");
    assert_layout_fails("#!/bin/sh\necho no plug-in >&2; exit 1", HR_ERROR_LIMIT,
                        "dot: no plug-in");
    assert_layout_fails("#!/bin/sh\nkill -SEGV $$", HR_ERROR_LIMIT, "crashed");
    assert_layout_fails("#!/bin/sh\necho '{\"bb\": \"0,0,9,9\"}'", HR_ERROR_LIMIT, "no place");
    assert_layout_fails("#!/bin/sh\necho limit $(ulimit -t) >&2", HR_ERROR_LIMIT, "limit 3");
}

/* Cancels once the stand-in for dot has opened the FIFO. Returns the end that it holds open. */
static gpointer cancel_when_running(gpointer cancellable)
{
    int fifo = open(g_object_get_data(cancellable, "fifo"), O_WRONLY | O_CLOEXEC);
    g_cancellable_cancel(cancellable);
    return GINT_TO_POINTER(fifo);
}

static void test_cancel_running_dot(void)
{
    g_autoptr(HrQuery) query = sample_query();
    g_autoptr(HrDiagram) diagram = hr_diagram_new(query, "auto", NULL);
    g_autofree char *path = g_strdup(g_getenv("PATH")), *fifo = test_path("bin/dot.fifo");
    replace_dot("#!/bin/sh\nread line <\"$0.fifo\"");
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    query->cancellable = g_cancellable_new();
    g_object_set_data(G_OBJECT(query->cancellable), "fifo", fifo);

    GThread *thread = g_thread_new("cancel", cancel_when_running, query->cancellable);
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_flow_layout(diagram, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
    close(GPOINTER_TO_INT(g_thread_join(thread)));
    g_setenv("PATH", path, TRUE);
}

TEST_CASES
{
    g_test_add_func("/flow-plot/select-loop", test_select_loop);
    g_test_add_func("/flow-plot/select-edge", test_select_edge);
    g_test_add_func("/flow-plot/select-rows", test_select_rows);
    g_test_add_func("/flow-plot/source", test_source);
    g_test_add_func("/flow-plot/folding", test_folding);
    g_test_add_func("/flow-plot/zoom", test_zoom);
    g_test_add_func("/flow-plot/nothing-is-lost", test_nothing_is_lost);
    g_test_add_func("/flow-plot/cancel-layout", test_cancel_layout);
    g_test_add_func("/flow-plot/cancel-running-dot", test_cancel_running_dot);
    g_test_add_func("/flow-plot/failing-dot", test_failing_dot);
}
