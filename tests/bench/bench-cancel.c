/* Prints the longest that each job on a trace goes on after it is cancelled.
 *
 *     bench-cancel TRACE PLATFORM FOLDER
 *
 * A job is started again and again, and cancelled later each time, until it has had time to end.
 * It writes its files in the folder. */
#include "import/open.h"
#include "paraver/convert.h"
#include "report/features.h"
#include "report/report.h"
#include "report/table-format.h"

#define FIRST_DELAY 10000 /* microseconds */
#define DELAY_GROWTH 1.5
#define LEAST_SHOWN 20 /* milliseconds, for a table or plot */

static const HrColumn columns[] = {
    {"job", "Job", NULL, HR_COLUMN_TEXT},
    {"ms", "Goes on for", "ms", HR_COLUMN_REAL, 0},
    {"at_ms", "When cancelled after", "ms", HR_COLUMN_REAL, 0},
};

typedef struct {
    char **argv;
    HrQuery *query;
    HrTable *table;
} Bench;

typedef void (*Job)(Bench *bench, gconstpointer what, HrProgress *progress);

typedef struct {
    GAsyncQueue *ended;
    GCancellable *cancellable;
    guint64 delay;
    gint64 cancelled_at; /* 0 if the job ended first */
} Timer;

static gpointer cancel_later(gpointer data)
{
    Timer *timer = data;
    if (!g_async_queue_timeout_pop(timer->ended, timer->delay)) {
        timer->cancelled_at = g_get_monotonic_time();
        g_cancellable_cancel(timer->cancellable);
    }
    return NULL;
}

static void measure(Bench *bench, const char *name, Job job, gconstpointer what, double least)
{
    double longest = 0, at = 0;
    for (guint64 delay = FIRST_DELAY;; delay *= DELAY_GROWTH) {
        g_autoptr(GAsyncQueue) ended = g_async_queue_new();
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        Timer timer = {ended, cancellable, delay};
        if (bench->query)
            g_set_object(&bench->query->cancellable, cancellable);
        GThread *thread = g_thread_new("timer", cancel_later, &timer);
        job(bench, what, &(HrProgress){cancellable});
        gint64 now = g_get_monotonic_time();
        g_async_queue_push(ended, &timer);
        g_thread_join(thread);
        if (!timer.cancelled_at)
            break;
        double time = (now - timer.cancelled_at) / 1e3;
        at = time > longest ? delay / 1e3 : at;
        longest = MAX(longest, time);
    }
    if (longest >= least)
        hr_table_append(bench->table, HR_TEXT(name), HR_REAL(longest), HR_REAL(at));
}

static void open_run(Bench *bench, gconstpointer what, HrProgress *progress)
{
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    hr_options_set(options, "platform", bench->argv[2], NULL);
    HrRun *run =
        hr_open(&(HrRequest){bench->argv[1], options, 0, HR_NEED_ANYTHING}, progress, NULL);
    if (run && g_cancellable_is_cancelled(progress->cancellable))
        hr_run_unref(run);
    else if (run)
        bench->query = hr_query_new_full(run);
}

static void build(Bench *bench, gconstpointer what, HrProgress *progress)
{
    const HrFeature *feature = what;
    HrTable *table = feature->table ? hr_table_build(feature->table, bench->query, NULL) : NULL;
    HrPlot *plot = feature->plot ? hr_plot_new(feature->plot, bench->query, NULL) : NULL;
    g_clear_pointer(&table, hr_table_free);
    g_clear_pointer(&plot, hr_plot_unref);
}

static void write_file(Bench *bench, gconstpointer name, HrProgress *progress)
{
    g_autofree char *path = g_build_filename(bench->argv[3], name, NULL);
    HrStyle style = hr_style_default(FALSE);
    HrConverted *converted = NULL;
    if (hr_report_check_path(path, NULL))
        hr_report_save(bench->query, &style, path, progress, NULL);
    else
        converted = hr_convert(bench->query->run, path,
                               &(HrConvertOptions){.keep_original = TRUE, .marked = bench->query},
                               progress, NULL);
    g_clear_pointer(&converted, hr_converted_free);
}

int main(int argc, char **argv)
{
    hr_init();
    g_autoptr(HrTable) table = hr_table_new("Cancelling", columns, G_N_ELEMENTS(columns));
    Bench bench = {argv, .table = table};
    if (argc == 4)
        measure(&bench, "open", open_run, NULL, 0);
    g_autoptr(HrQuery) query = bench.query;
    if (!query) {
        g_printerr("Usage: bench-cancel TRACE PLATFORM FOLDER\n");
        return 1;
    }

    /* Longer tables are only printed, and then not kept. */
    query->most_rows = 100000;
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->table || feature->plot)
            measure(&bench, feature->name, build, feature, LEAST_SHOWN);
    for (const char *const *name = (const char *[]){"out.prv", "out.html", "out.pdf", NULL}; *name;
         name++)
        measure(&bench, *name, write_file, *name, 0);
    return !hr_table_print(table, HR_FORMAT_TEXT, stdout, NULL);
}
