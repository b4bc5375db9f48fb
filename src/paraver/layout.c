/* Numbers a result trace's objects, and writes its header, .pcf and .row. */
#include "paraver/layout.h"

#include "paraver/event-types.h"
#include "paraver/marks.h"

/* Paraver's users and their .cfg files know these labels, so they are not translated. */
static const char *const event_labels[] = {
    "Write ratio (% of writes)",
    "Bandwidth (GB/s)",
    "Maximum bandwidth (GB/s)",
    "Latency (ns)",
    "Lead-off latency (ns)",
    "Maximum latency (ns)",
    "Stress score",
    "Mean number of memory reads per second",
    "Mean number of memory writes per second",
    "Maximum latency across write ratios (ns)",
    "Outgoing link bandwidth (GB/s)",
    "Stress score of the thread's memory",
};

static void add_original(HrLayout *layout)
{
    const HrInput *input = layout->run->input;
    for (guint app = 0; app < input->n_programs; app++)
        layout->app_numbers[app] = layout->keep_original && !layout->run->recording->is_reader[app]
                                       ? layout->n_apps++
                                       : HR_APP_DROPPED;
    layout->n_kept_apps = layout->n_apps;

    for (guint i = 0; i < input->n_ranks; i++) {
        const HrRank *task = &input->ranks[i];
        /* Paraver cannot load a task without threads. */
        HrOutputTask kept = {layout->app_numbers[task->program], MAX(task->n_threads, 1),
                             task->node, NULL, i};
        if (kept.app != HR_APP_DROPPED) {
            g_array_append_val(layout->tasks, kept);
            layout->n_threads += kept.n_threads;
        }
    }
}

/* One application per node, one task per socket, one thread per row. */
static void add_row(HrLayout *layout, HrSource *source, const HrSource *before)
{
    g_assert(!before || before->plan);
    const HrRow *row = &source->plan->row;
    gboolean new_node = !before || before->plan->row.node != row->node;
    gboolean new_socket = new_node || before->plan->row.socket != row->socket;

    layout->n_apps += new_node;
    source->app = layout->n_apps - 1;
    source->task = before && !new_node ? before->task + new_socket : 0;
    if (new_socket)
        g_array_append_vals(layout->tasks, &(HrOutputTask){source->app, 0, row->node, source}, 1);
    source->thread = g_array_index(layout->tasks, HrOutputTask, layout->tasks->len - 1).n_threads++;
    layout->n_threads++;
    layout->has_links |= row->memory == HR_MEMORY_LINK;
}

static void place_thread(HrLayout *layout, HrSource *source)
{
    const HrTrace *trace = hr_trace_of(layout->run->input);
    const HrThread *thread = &trace->input.threads[source->thread];
    source->app = layout->app_numbers[thread->program];
    source->task = thread->rank - trace->apps[thread->program].first_task;
    source->thread -= trace->input.ranks[thread->rank].first_thread;
    layout->has_thread_stress |= source->type == HR_EVENT_THREAD_STRESS;
    layout->has_budget |= source->type == HR_EVENT_BUDGET;
    layout->has_iterations |= source->type == HR_EVENT_ITERATION;
}

HrLayout *hr_layout_new(const HrRun *run, HrFeed *feed, gboolean keep_original)
{
    HrLayout *layout = g_new0(HrLayout, 1);
    layout->run = run;
    layout->keep_original = keep_original;
    layout->app_numbers = g_new(guint32, run->input->n_programs);
    layout->tasks = g_array_new(FALSE, FALSE, sizeof(HrOutputTask));

    add_original(layout);
    for (guint i = 0; i < feed->sources->len; i++) {
        HrSource *source = hr_feed_source(feed, i);
        if (source->plan)
            add_row(layout, source, i > 0 ? source - 1 : NULL);
        else
            place_thread(layout, source);
    }
    return layout;
}

void hr_layout_free(HrLayout *layout)
{
    g_free(layout->app_numbers);
    g_array_unref(layout->tasks);
    g_free(layout);
}

static void declare_apps(const HrLayout *layout, GString *text)
{
    for (guint first = 0, end = 0; first < layout->tasks->len; first = end) {
        while (end < layout->tasks->len &&
               hr_layout_task(layout, end)->app == hr_layout_task(layout, first)->app)
            end++;
        g_string_append_printf(text, ":%u(", end - first);
        for (guint i = first; i < end; i++)
            g_string_append_printf(text, "%u:%u%c", hr_layout_task(layout, i)->n_threads,
                                   hr_layout_task(layout, i)->node + 1, i + 1 < end ? ',' : ')');
    }
}

/* Appends the kept applications' "c:APP:..." and "i:APP:..." lines, and counts them. */
static guint copy_communicators(const HrLayout *layout, GString *text)
{
    const HrTrace *trace = hr_trace_of(layout->run->input);
    guint n = 0;
    for (guint i = 0; i < trace->preamble->len; i++) {
        const char *line = trace->preamble->pdata[i];
        char *rest = NULL;
        guint64 app = *line == '#' ? 0 : g_ascii_strtoull(line + 2, &rest, 10);
        if (app - 1 < trace->input.n_programs && layout->app_numbers[app - 1] != HR_APP_DROPPED) {
            g_string_append_printf(text, "%c:%u%s\n", *line, layout->app_numbers[app - 1] + 1,
                                   rest);
            n++;
        }
    }
    return n;
}

/* For another format: dated when its file was written, and with one CPU on each node. */
static GString *new_header(const HrLayout *layout)
{
    const HrInput *input = layout->run->input;
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_local(input->modified / (gint64)HR_SECOND);
    g_autofree char *date = time ? g_date_time_format(time, "%d/%m/%Y at %H:%M") : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "#Paraver (%s):%" G_GUINT64_FORMAT "_ns:%u(", date ? date : "",
                    layout->run->recording->end, input->n_nodes);
    for (guint i = 0; i < input->n_nodes; i++)
        g_string_append(text, i + 1 < input->n_nodes ? "1," : "1)");
    g_string_append_printf(text, ":%u", layout->n_apps);
    declare_apps(layout, text);
    return g_string_append(text, ",0\n");
}

GString *hr_layout_header(const HrLayout *layout)
{
    const HrTrace *trace = hr_trace_of(layout->run->input);
    if (!trace)
        return new_header(layout);
    g_autoptr(GString) communicators = g_string_new(NULL);
    guint n_communicators = copy_communicators(layout, communicators);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "#Paraver (%s):%" G_GUINT64_FORMAT "%s:%s:%u", trace->input.date,
                    trace->input.duration / trace->tick,
                    trace->tick == 1      ? "_ns"
                    : trace->tick == 1000 ? ""
                                          : "_ms",
                    trace->resources, layout->n_apps);
    declare_apps(layout, text);
    g_string_append_printf(text, ",%u\n%s", n_communicators, communicators->str);

    /* Comments say where a cut came from, and whether the data is synthetic. */
    for (guint i = 0; i < trace->preamble->len; i++)
        if (*(const char *)trace->preamble->pdata[i] == '#')
            g_string_append_printf(text, "%s\n", (const char *)trace->preamble->pdata[i]);
    return text;
}

const char *hr_label_remark(const HrRun *run, HrResultEvent type)
{
    gboolean unsplit = hr_mapping_needs_write_share(run->mapping);
    if (unsplit && type == HR_EVENT_WRITE_RATIO)
        return ", assumed";
    if (unsplit && isnan(run->mapping->write_share) &&
        (type == HR_EVENT_LATENCY || type == HR_EVENT_STRESS || type == HR_EVENT_THREAD_STRESS))
        return ", worst case";
    const HrCurveModel *ddr = run->models[HR_MEMORY_DDR], *hbm = run->models[HR_MEMORY_HBM];
    gboolean ddr_ends = ddr && !ddr->has_knee, hbm_ends = hbm && !hbm->has_knee;
    if ((type != HR_EVENT_STRESS && type != HR_EVENT_THREAD_STRESS) || !(ddr_ends || hbm_ends))
        return "";
    return ddr_ends == hbm_ends || !ddr || !hbm ? ", 1 = the most that the cores can draw"
           : hbm_ends                           ? ", 1 on HBM = the most that the cores can draw"
                                                : ", 1 on DDR = the most that the cores can draw";
}

GString *hr_layout_labels(const HrLayout *layout)
{
    const HrLabels *original =
        layout->keep_original ? hr_trace_of(layout->run->input)->labels : NULL;
    g_autoptr(GString) types = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(event_labels); i++) {
        HrResultEvent type = HR_EVENT_WRITE_RATIO + i;
        if ((type != HR_EVENT_LINK_BANDWIDTH || layout->has_links) &&
            (type != HR_EVENT_THREAD_STRESS || layout->has_thread_stress) &&
            !(original && hr_labels_type(original, type)))
            g_string_append_printf(types, "0   %u    %s%s\n", type, event_labels[i],
                                   hr_label_remark(layout->run, type));
    }

    GString *text = original ? hr_labels_text(original) : g_string_new(NULL);
    if (types->len > 0)
        g_string_append_printf(text, "%sEVENT_TYPE\n%sPRECISION 8\n\n", original ? "\n\n" : "",
                               types->str);
    if (layout->has_budget)
        hr_event_marks_declare(HR_EVENT_BUDGET, text);
    if (layout->has_iterations)
        hr_event_marks_declare(HR_EVENT_ITERATION, text);
    return text;
}

typedef struct {
    GString *text;
    guint n;
} Level;

static void add_label(Level *level, const char *label, const char *fallback, ...)
    G_GNUC_PRINTF(3, 4);

static void add_label(Level *level, const char *label, const char *fallback, ...)
{
    va_list args;
    va_start(args, fallback);
    if (label)
        g_string_append(level->text, label);
    else
        g_string_append_vprintf(level->text, fallback, args);
    va_end(args);
    g_string_append_c(level->text, '\n');
    level->n++;
}

static void label_original(const HrTrace *trace, const HrOutputTask *kept, Level *tasks,
                           Level *threads)
{
    const HrRank *task = &trace->input.ranks[kept->original];
    guint number = kept->original - trace->apps[task->program].first_task + 1;
    add_label(tasks, hr_trace_row_label(trace, "TASK", kept->original), "TASK %u.%u", kept->app + 1,
              number);
    for (guint i = 0; i < kept->n_threads; i++)
        add_label(threads,
                  task->n_threads ? hr_trace_row_label(trace, "THREAD", task->first_thread + i)
                                  : NULL,
                  "THREAD %u.%u.%u", kept->app + 1, number, i + 1);
}

static void label_socket(const HrInput *input, const HrOutputTask *task, Level *apps, Level *tasks,
                         Level *threads)
{
    g_autofree char *node = hr_rows_node_label(input, task->node);
    if (task->rows->task == 0)
        add_label(apps, NULL, "%s", node);
    if (task->rows->plan->row.socket == HR_WHOLE)
        add_label(tasks, NULL, "%s", node);
    else
        add_label(tasks, NULL, "%s.Skt%d", node, task->rows->plan->row.socket);
    for (guint i = 0; i < task->n_threads; i++)
        add_label(threads, NULL, "%s", task->rows[i].plan->row.label);
}

GString *hr_layout_rows(const HrLayout *layout)
{
    enum {
        CPU,
        NODE,
        APPL,
        TASK,
        THREAD,
        N_LEVELS
    };
    static const char *const names[N_LEVELS] = {"CPU", "NODE", "APPL", "TASK", "THREAD"};
    const HrInput *input = layout->run->input;
    const HrTrace *trace = hr_trace_of(input);
    Level levels[N_LEVELS];
    for (guint i = 0; i < N_LEVELS; i++)
        levels[i] = (Level){g_string_new(NULL), 0};

    for (guint i = 0; hr_trace_row_label(trace, "CPU", i); i++)
        add_label(&levels[CPU], NULL, "%s", hr_trace_row_label(trace, "CPU", i));
    for (guint i = 0; i < input->n_nodes; i++)
        add_label(&levels[NODE], NULL, "%s", input->node_names[i]);
    for (guint i = 0; i < input->n_programs; i++)
        if (layout->app_numbers[i] != HR_APP_DROPPED)
            add_label(&levels[APPL], hr_trace_row_label(trace, "APPL", i), "APPL %u",
                      layout->app_numbers[i] + 1);
    for (guint i = 0; i < layout->tasks->len; i++) {
        const HrOutputTask *task = hr_layout_task(layout, i);
        if (task->rows)
            label_socket(input, task, &levels[APPL], &levels[TASK], &levels[THREAD]);
        else
            label_original(trace, task, &levels[TASK], &levels[THREAD]);
    }

    GString *text = g_string_new(NULL);
    for (guint i = 0; i < N_LEVELS; i++) {
        if (levels[i].n > 0)
            g_string_append_printf(text, "LEVEL %s SIZE %u\n%s\n", names[i], levels[i].n,
                                   levels[i].text->str);
        g_string_free(levels[i].text, TRUE);
    }
    return text;
}
