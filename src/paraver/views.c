/* Lists the views that suit a result trace, and writes each one's .cfg text. */
#include "paraver/views.h"

#include "analysis/budget/pieces.h"
#include "import/paraver/extrae.h"
#include "paraver/event-types.h"

/* Extrae numbers its MPI calls below this. */
#define MPI_CALLS 256
#define SCALE_MARGIN 1.05

#define WINDOW_WIDTH 700
#define WINDOW_X 330
#define WINDOW_Y 50
#define WINDOW_STEP 40
#define ROW_HEIGHT 16

typedef enum {
    STRESS,
    BANDWIDTH,
    LATENCY,
    WRITE_RATIO,
    HISTOGRAM,
    LINKS,
    MPI_STRESS,
    THREAD_STRESS,
    BUDGET,
    BUDGET_TABLE,
    ITERATIONS,
} Kind;

static const HrParaverView views[] = {
    [STRESS] = {"stress", "Memory stress"},
    [BANDWIDTH] = {"bandwidth", "Memory bandwidth (GB/s)"},
    [LATENCY] = {"latency", "Memory latency (ns)"},
    [WRITE_RATIO] = {"write_ratio", "Write ratio (% of writes)"},
    [HISTOGRAM] = {"stress_histogram", "Time by memory stress"},
    [LINKS] = {"link_bandwidth", "Outgoing link bandwidth (GB/s)"},
    [MPI_STRESS] = {"mpi_stress", "Mean memory stress per MPI call"},
    [THREAD_STRESS] = {"thread_stress", "Memory stress of each thread"},
    [BUDGET] = {"budget", "Where the time went"},
    [BUDGET_TABLE] = {"budget_table", "Time by budget category"},
    [ITERATIONS] = {"iterations", "Iterations"},
    {NULL},
};

typedef enum {
    MEMORY_ROWS,
    LINK_ROWS,
    PROGRAM_ROWS,
    WHOLE_TRACE
} Rows;

typedef struct {
    const char *name;
    Rows rows;
    HrResultEvent type; /* 0 for the MPI calls */
    double maximum;     /* NAN to have Paraver find it */
    gboolean hidden;
} Window;

typedef struct {
    GString *text;
    const HrLayout *layout;
    Kind kind;
    guint n_windows;
} Config;

const HrParaverView *hr_paraver_views(void)
{
    return views;
}

static gboolean is_shown(const HrOutputTask *task, guint thread, Rows rows)
{
    if (!task->rows)
        return rows == PROGRAM_ROWS;
    return rows ==
           (task->rows[thread].plan->row.memory == HR_MEMORY_LINK ? LINK_ROWS : MEMORY_ROWS);
}

/* Timelines go by the applications' list, and paramedir's tables only by the threads'. */
static guint select_rows(const Config *config, Rows rows)
{
    const HrLayout *layout = config->layout;
    g_string_append_printf(config->text, "window_object appl { %u, {", layout->n_apps);
    for (guint app = 0; app < layout->n_apps; app++)
        g_string_append_printf(config->text, "%s %s", app ? "," : "",
                               (app < layout->n_kept_apps) == (rows == PROGRAM_ROWS) ? "All"
                                                                                     : "None");
    g_string_append(config->text, " } }\n");

    guint total = 0;
    g_autoptr(GString) flags = g_string_new(NULL);
    for (guint i = 0, number = 0; i < layout->tasks->len; i++) {
        const HrOutputTask *task = hr_layout_task(layout, i);
        guint shown = 0;
        number = i > 0 && task[-1].app == task->app ? number + 1 : 0;
        g_string_truncate(flags, 0);
        for (guint thread = 0; thread < task->n_threads; thread++) {
            shown += is_shown(task, thread, rows);
            g_string_append_printf(flags, "%s %d", thread ? "," : "", is_shown(task, thread, rows));
        }
        if (shown < task->n_threads)
            g_string_append_printf(config->text, "window_object thread { %u, %u, %u, {%s } }\n",
                                   task->app, number, task->n_threads, flags->str);
        total += shown;
    }
    return total;
}

/* The MPI types that the trace declares. */
static GString *mpi_types(const HrLayout *layout, guint *n)
{
    GString *list = g_string_new(NULL);
    *n = 0;
    for (guint32 type = HR_FIRST_MPI_TYPE; type <= HR_LAST_MPI_TYPE; type++)
        if (layout && layout->keep_original &&
            hr_labels_type(hr_trace_of(layout->run->input)->labels, type)) {
            g_string_append_printf(list, " %u", type);
            ++*n;
        }
    return list;
}

static gboolean is_metric(HrResultEvent type)
{
    return type && type < HR_EVENT_BUDGET;
}

static void add_semantics(const Config *config, const Window *window)
{
    /* A metric is stamped at the end of its interval, and a call or mark at its start. */
    g_string_append_printf(
        config->text,
        "window_selected_functions { %d, { {thread, %s Evt Val}, %s{evt_type, =} } }\n",
        window->rows == WHOLE_TRACE ? 5 : 2, is_metric(window->type) ? "Next" : "Last",
        window->rows == WHOLE_TRACE ? "{task, Maximum}, {appl, Maximum}, {workload, Maximum}, "
                                    : "");
    if (window->type) {
        g_string_append_printf(config->text, "window_filter_module evt_type 1 %u\n\n",
                               window->type);
        return;
    }
    guint n = 0;
    g_autoptr(GString) types = mpi_types(config->layout, &n);
    g_string_append_printf(config->text, "window_filter_module evt_type %u%s\n\n", n, types->str);
}

/* What follows the name of a window whose values are read from curves. */
static const char *origin(const HrLayout *layout, HrResultEvent type)
{
    if (!layout ||
        (type != HR_EVENT_LATENCY && type != HR_EVENT_STRESS && type != HR_EVENT_THREAD_STRESS))
        return "";
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        if (layout->run->models[i] && !layout->run->models[i]->platform->measured)
            return ", from modelled curves";
    return ", from measured curves";
}

static void add_window(Config *config, Window window)
{
    GString *text = config->text;
    g_string_append_printf(
        text,
        "window_name %s%s\nwindow_type single\nwindow_id %u\n"
        "window_comm_lines_enabled false\nwindow_open %s\nwindow_level %s\n"
        "window_begin_time_relative 0.0\nwindow_end_time_relative 1.0\n"
        "window_minimum_y 0.0\nwindow_maximum_y %.1f\nwindow_compute_y_max %s\n",
        window.name, origin(config->layout, window.type), ++config->n_windows,
        window.hidden ? "false" : "true", window.rows == WHOLE_TRACE ? "workload" : "thread",
        isnan(window.maximum) ? 1 : window.maximum, isnan(window.maximum) ? "true" : "false");
    if (window.type == HR_EVENT_STRESS || window.type == HR_EVENT_THREAD_STRESS)
        g_string_append(text, "window_color_mode window_in_alternative_gradient_mode\n");
    else if (is_metric(window.type))
        g_string_append(text, "window_color_mode window_in_null_gradient_mode\n");

    /* A pixel that covers several values shows the highest, so that no peak is lost. */
    if (is_metric(window.type))
        g_string_append(text, "window_drawmode draw_maximum\nwindow_drawmode_rows draw_maximum\n");

    guint rows =
        config->layout && window.rows != WHOLE_TRACE ? select_rows(config, window.rows) : 0;
    g_string_append_printf(
        text, "window_position_x %u\nwindow_position_y %u\nwindow_width %u\nwindow_height %u\n",
        WINDOW_X + WINDOW_STEP * config->kind, WINDOW_Y + 2 * WINDOW_STEP * config->kind,
        WINDOW_WIDTH, 100 + ROW_HEIGHT * CLAMP(rows, 2, 24));
    add_semantics(config, &window);
}

/* The first window picks the column, and the last gives the values. */
static void add_table(const Config *config, const char *statistic, const char *columns)
{
    g_string_append_printf(
        config->text,
        "< NEW ANALYZER2D >\nAnalyzer2D.Name: %s\n"
        "Analyzer2D.X: %u\nAnalyzer2D.Y: 450\nAnalyzer2D.Width: 800\nAnalyzer2D.Height: 300\n"
        "Analyzer2D.ControlWindow: 1\nAnalyzer2D.DataWindow: %u\n"
        "Analyzer2D.Accumulator: Semantic\nAnalyzer2D.Statistic: %s\n"
        "Analyzer2D.CalculateAll: True\nAnalyzer2D.Zoom: Disabled\n"
        "Analyzer2D.AnalysisLimits: Alltrace\nAnalyzer2D.ComputeYScale: False\n%s",
        views[config->kind].title, WINDOW_X, config->n_windows, statistic, columns);
}

static gboolean add_mpi_stress(Config *config)
{
    guint n = 0;
    if (config->layout)
        g_string_free(mpi_types(config->layout, &n), TRUE);
    if (n == 0)
        return FALSE;

    add_window(config, (Window){"MPI call", PROGRAM_ROWS, 0, MPI_CALLS, TRUE});
    if (config->layout->has_thread_stress)
        add_window(config, (Window){views[THREAD_STRESS].title, PROGRAM_ROWS,
                                    HR_EVENT_THREAD_STRESS, 1, TRUE});
    else
        add_window(config,
                   (Window){"Stress of the worst socket", WHOLE_TRACE, HR_EVENT_STRESS, 1, TRUE});
    add_table(config, "Average value",
              "Analyzer2D.Minimum: 0\nAnalyzer2D.Maximum: " G_STRINGIFY(
                  MPI_CALLS) "\n"
                             "Analyzer2D.Delta: 1\nAnalyzer2D.HideCols: True\n");
    return TRUE;
}

static double scale(const HrSums *peaks, HrMetric metric)
{
    return peaks ? ceil(MAX(peaks->max[metric], 1) * SCALE_MARGIN) : NAN;
}

static gboolean add_view(Config *config, const HrSums *peaks)
{
    const HrLayout *layout = config->layout;
    gboolean stress = layout && (config->kind == STRESS || config->kind == THREAD_STRESS);
    g_autofree char *title =
        g_strconcat(views[config->kind].title,
                    stress ? hr_label_remark(layout->run, HR_EVENT_STRESS) : "", NULL);
    const Window timelines[] = {
        [STRESS] = {title, MEMORY_ROWS, HR_EVENT_STRESS, 1},
        [BANDWIDTH] = {title, MEMORY_ROWS, HR_EVENT_BANDWIDTH, scale(peaks, HR_METRIC_BANDWIDTH)},
        [LATENCY] = {title, MEMORY_ROWS, HR_EVENT_LATENCY, scale(peaks, HR_METRIC_LATENCY)},
        [WRITE_RATIO] = {title, MEMORY_ROWS, HR_EVENT_WRITE_RATIO, 100},
        [HISTOGRAM] = {views[STRESS].title, MEMORY_ROWS, HR_EVENT_STRESS, 1, TRUE},
        [LINKS] = {title, LINK_ROWS, HR_EVENT_LINK_BANDWIDTH, NAN},
        [THREAD_STRESS] = {title, PROGRAM_ROWS, HR_EVENT_THREAD_STRESS, 1},
        [BUDGET] = {title, PROGRAM_ROWS, HR_EVENT_BUDGET, HR_N_SPENT},
        [BUDGET_TABLE] = {views[BUDGET].title, PROGRAM_ROWS, HR_EVENT_BUDGET, HR_N_SPENT, TRUE},
        [ITERATIONS] = {title, PROGRAM_ROWS, HR_EVENT_ITERATION, NAN},
    };
    if (config->kind == MPI_STRESS)
        return add_mpi_stress(config);
    if ((timelines[config->kind].type == HR_EVENT_BUDGET && !(layout && layout->has_budget)) ||
        (config->kind == ITERATIONS && !(layout && layout->has_iterations)) ||
        (config->kind == LINKS && !(layout && layout->has_links)) ||
        (config->kind == THREAD_STRESS && !(layout && layout->has_thread_stress)))
        return FALSE;

    add_window(config, timelines[config->kind]);
    g_autofree char *categories =
        g_strdup_printf("Analyzer2D.Minimum: 1\nAnalyzer2D.Maximum: %u\nAnalyzer2D.Delta: "
                        "1\nAnalyzer2D.HideCols: True\n",
                        HR_N_SPENT);
    if (config->kind == BUDGET_TABLE)
        add_table(config, "% Time", categories);
    /* Starting just above 0 leaves out the time without data. */
    if (config->kind == HISTOGRAM)
        add_table(
            config, "% Time",
            "Analyzer2D.Minimum: 0.000000001\nAnalyzer2D.Maximum: 1\nAnalyzer2D.Delta: 0.1\n");
    return TRUE;
}

GString *hr_paraver_view_text(const HrParaverView *view, const HrLayout *layout,
                              const HrSums *peaks)
{
    g_autoptr(GString) body = g_string_new(NULL);
    Config config = {body, layout, view - views, 0};
    if (!add_view(&config, peaks))
        return NULL;

    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "#ParaverCFG\nConfigFile.Version: 3.4\nConfigFile.NumWindows: %u\n" HR_VIEW_MARK
                    " " HR_VERSION "\n\n%s",
                    config.n_windows, body->str);
    return text;
}
