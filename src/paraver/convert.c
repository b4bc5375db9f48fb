/* Plans a result trace, and writes its records, labels, rows and views as one set of files. */
#include "paraver/convert.h"

#include "analysis/memory/memory-area.h"
#include "base/text-file.h"
#include "import/paraver/trace.h"
#include "paraver/body.h"
#include "paraver/event-types.h"
#include "paraver/marks.h"
#include "paraver/views.h"

/* A stock Paraver numbers its objects in 16 bits. */
#define PARAVER_MAX_THREADS 65535

typedef struct {
    HrRun *run;
    const HrConvertOptions *options;
    HrRowKind kind;
    GPtrArray *plans, *links; /* HrRowPlan */
    HrRowTally *tallies;      /* per plan */
    HrFeed *feed;
    HrLayout *layout;
    HrWritten *written; /* per source */
    HrNotices *notices; /* about the rows */
} Job;

static void job_clear(Job *job)
{
    g_clear_pointer(&job->layout, hr_layout_free);
    g_clear_pointer(&job->feed, hr_feed_free);
    g_clear_pointer(&job->plans, g_ptr_array_unref);
    g_clear_pointer(&job->links, g_ptr_array_unref);
    g_clear_pointer(&job->notices, g_ptr_array_unref);
    g_free(job->tallies);
    g_free(job->written);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

void hr_converted_free(HrConverted *converted)
{
    g_free(converted->trace);
    g_strfreev(converted->views);
    g_clear_pointer(&converted->summary, hr_table_free);
    g_clear_pointer(&converted->notices, g_ptr_array_unref);
    g_free(converted);
}

char *hr_convert_target(const HrInput *input, const char *output)
{
    if (!output)
        return g_strconcat(input->stem, ".headroom.prv", NULL);

    g_autofree char *name = g_path_get_basename(input->stem), *stem = hr_trace_stem(output);
    gboolean is_folder = g_str_has_suffix(output, "/") || g_file_test(output, G_FILE_TEST_IS_DIR);
    g_autofree char *path = is_folder ? g_strconcat(output, "/", name, ".headroom.prv", NULL)
                                      : g_strconcat(stem ? stem : output, ".prv", NULL);
    return hr_absolute_path(path);
}

static char *view_path(const char *stem, const HrParaverView *view)
{
    return g_strdup_printf("%s.%s.cfg", stem, view->name);
}

GStrv hr_convert_views(const char *target)
{
    g_autofree char *stem = hr_trace_stem(target);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (const HrParaverView *view = hr_paraver_views(); stem && view->name; view++) {
        g_autofree char *path = view_path(stem, view);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static GPtrArray *plan_rows(const Job *job, HrRowKind kind)
{
    GPtrArray *plans = hr_rows_plan(job->run, kind, job->notices);
    for (guint i = plans->len; job->options->selection && i-- > 0;)
        if (!hr_row_selected(&((const HrRowPlan *)plans->pdata[i])->row, job->options->selection))
            g_ptr_array_remove_index(plans, i);
    return plans;
}

static guint64 socket_key(const GPtrArray *plans, guint index)
{
    const HrRow *row = index < plans->len ? &((const HrRowPlan *)plans->pdata[index])->row : NULL;
    return row ? (guint64)row->node << 32 | (guint32)row->socket : G_MAXUINT64;
}

/* Adds each socket's memory rows, then its link; returns the number of memory rows. */
static guint feed_rows(Job *job)
{
    guint added = 0;
    for (guint row = 0, link = 0; row < job->plans->len || link < job->links->len;) {
        if (socket_key(job->plans, row) <= socket_key(job->links, link)) {
            added += hr_feed_add_row(job->feed, job->plans->pdata[row], &job->tallies[row]);
            row++;
        } else {
            hr_feed_add_row(job->feed, job->links->pdata[link++], &(HrRowTally){0});
        }
    }
    return added;
}

static gboolean feed_threads(Job *job, GError **error)
{
    const HrTrace *trace = hr_trace_of(job->run->input);
    const HrSeries *const *series = job->options->thread_stress;
    if (!series || !trace)
        return TRUE;
    if (hr_labels_type(trace->labels, HR_EVENT_THREAD_STRESS))
        return hr_fail(
            error, HR_ERROR_INPUT,
            _("%s already has each thread’s stress. Convert the trace that it was made from."),
            trace->input.path);
    for (guint i = 0; i < trace->input.n_threads; i++)
        if (series[i] && !job->run->recording->is_reader[trace->input.threads[i].program])
            hr_feed_add_thread(job->feed, series[i], i);
    return TRUE;
}

static gboolean check_size(const HrLayout *layout, GError **error)
{
    guint64 objects = MAX(layout->n_threads, layout->tasks->len);
    return objects <= PARAVER_MAX_THREADS ||
           hr_fail(
               error, HR_ERROR_LIMIT,
               _("The result for %s would have %llu threads, and Paraver loads at most 65,535. "
                 "Write it per socket and without the original records, or for fewer nodes with "
                 "--nodes."),
               layout->run->input->path, (unsigned long long)objects);
}

static gboolean prepare(Job *job, GError **error)
{
    const HrInput *input = job->run->input;
    guint64 tick = hr_trace_tick(input);
    const HrSelection *selection = job->options->selection;
    HrSpan window = {0, HR_TIME_END};
    if (selection)
        window = (HrSpan){selection->from - selection->from % tick,
                          selection->to - selection->to % tick};

    job->notices = hr_notices_new();
    job->plans = plan_rows(job, job->kind);
    job->links = plan_rows(job, HR_ROWS_LINKS);
    job->tallies = g_new0(HrRowTally, job->plans->len);
    job->feed = hr_feed_new(window);
    if (job->plans->len > 0 && !hr_run_require_curves(job->run, error))
        return FALSE;

    if (feed_rows(job) == 0) {
        if (selection && !hr_selection_is_all(selection))
            return hr_run_require_series(job->run, HR_ROWS_SOCKETS, NULL, error) &&
                   hr_fail(error, HR_ERROR_INPUT,
                           _("%s has no memory readings in the part that was selected."),
                           input->path);
        hr_tallies_report(job->plans, job->tallies, job->notices);
        return hr_recording_lacks_traffic(job->run->recording, job->run->mapping, job->notices,
                                          error);
    }
    const HrQuery *marked =
        job->options->keep_original || job->options->thread_stress ? job->options->marked : NULL;
    if (!feed_threads(job, error) ||
        (marked && hr_trace_of(job->run->input) && !job->run->input->is_result &&
         !hr_event_marks_feed(job->feed, marked, error)))
        return FALSE;

    gboolean keep = job->options->keep_original || job->options->thread_stress;
    if (keep && !hr_trace_of(input))
        hr_notices_add(job->notices, "no-original",
                       _("%s is not a Paraver trace, so the result holds only the memory rows."),
                       input->name);
    job->layout = hr_layout_new(job->run, job->feed, keep && hr_trace_of(input));
    job->written = g_new0(HrWritten, job->feed->sources->len);
    for (guint i = 0; i < job->feed->sources->len; i++) {
        const HrRowPlan *plan = hr_feed_source(job->feed, i)->plan;
        job->written[i].totals.row = plan && plan->row.model ? &plan->row : NULL;
    }
    return check_size(job->layout, error);
}

/* Fills in the summary and the notices, and returns the sums of all rows. */
static HrSums summarise(Job *job, HrConverted *converted)
{
    g_assert(job->written != NULL);
    HrSums all = {0};
    converted->summary = hr_rows_table_new(job->kind);
    for (guint i = 0, plan = 0; i < job->feed->sources->len; i++) {
        const HrSource *source = hr_feed_source(job->feed, i);
        const HrWritten *written = &job->written[i];
        if (!written->totals.row)
            continue;
        hr_sums_add(&all, &written->totals.sums);
        hr_rows_table_append(converted->summary, job->run->input, &written->totals);

        while (job->plans->pdata[plan] != source->plan)
            plan++;
        job->tallies[plan] = source->cursor.tally;
        job->tallies[plan].covered = written->tally.covered;
        job->tallies[plan].past_curve = written->tally.past_curve;
        job->tallies[plan].far_ratio = written->tally.far_ratio;
    }
    hr_tallies_report(job->plans, job->tallies, job->notices);
    converted->notices = hr_run_input_notices(job->run);
    hr_notices_extend(converted->notices, job->notices);
    return all;
}

/* Takes over `text`. Without one, a file of that name from an earlier result goes. */
static gboolean add_text(HrFileSet *files, const char *path, GString *text, GError **error)
{
    g_autoptr(GString) owned = text;
    return text ? hr_file_set_add(files, path, text, error) : hr_file_set_drop(files, path, error);
}

static gboolean add_companions(HrFileSet *files, const char *stem, const HrLayout *layout,
                               GError **error)
{
    g_autofree char *pcf = g_strconcat(stem, ".pcf", NULL), *row = g_strconcat(stem, ".row", NULL);
    return add_text(files, pcf, hr_layout_labels(layout), error) &&
           add_text(files, row, hr_layout_rows(layout), error);
}

static gboolean is_users_view(const char *path)
{
    g_autofree char *text = hr_text_file_read(path, HR_MAX_COMPANION, NULL);
    return text && !strstr(text, "\n" HR_VIEW_MARK);
}

static gboolean add_views(HrFileSet *files, const char *stem, const HrLayout *layout,
                          const HrSums *peaks, HrNotices *notices, GError **error)
{
    for (const HrParaverView *view = hr_paraver_views(); view->name; view++) {
        g_autofree char *path = view_path(stem, view);
        if (is_users_view(path))
            hr_notices_add(notices, "own-view",
                           _("%s is left as it is, since Headroom did not write it."), path);
        else if (!add_text(files, path, hr_paraver_view_text(view, layout, peaks), error))
            return FALSE;
    }
    return TRUE;
}

/* A trace that Extrae wrote cannot be made again, so only an earlier result is replaced. Its
 * labels tell which it is, even where its records are gzipped or elsewhere. */
static gboolean check_replaceable(const char *target, const char *stem, GError **error)
{
    g_autofree char *pcf = g_strconcat(stem, ".pcf", NULL);
    char *text = hr_text_file_read(pcf, HR_MAX_COMPANION, NULL);
    g_autoptr(HrLabels) labels = hr_labels_take(text ? text : g_strdup(""));
    if (hr_labels_type(labels, HR_RESULT_TYPE))
        return TRUE;

    g_autoptr(HrTrace) earlier = hr_trace_open(target, NULL);
    return (!earlier && labels->types->len == 0) ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s belongs to a trace, not an earlier result, and is left as it is. Choose "
                     "another name for the output."),
                   earlier ? target : pcf);
}

HrConverted *hr_convert(HrRun *run, const char *target, const HrConvertOptions *options,
                        HrProgress *progress, GError **error)
{
    g_autofree char *stem = hr_trace_stem(target);
    g_return_val_if_fail(stem != NULL, NULL);

    g_auto(Job) job = {run, options, options->per_channel ? HR_ROWS_CHANNELS : HR_ROWS_SOCKETS};
    g_autoptr(HrFileSet) files = hr_file_set_new((const char *const *)run->files);
    HrFile *file = prepare(&job, error) ? hr_file_set_open(files, target, error) : NULL;
    if (!file || !add_companions(files, stem, job.layout, error) ||
        !check_replaceable(target, stem, error))
        return NULL;

    g_autoptr(GString) header = hr_layout_header(job.layout);
    if (!hr_file_write(file, header->str, header->len, error) ||
        !hr_body_write(file, job.layout, job.feed, job.written, job.notices, progress, error))
        return NULL;

    g_autoptr(HrConverted) converted = g_new0(HrConverted, 1);
    HrSums peaks = summarise(&job, converted);
    if (!add_views(files, stem, job.layout, &peaks, converted->notices, error) ||
        !hr_progress_report(progress, 1, error) || !hr_file_set_commit(files, error))
        return NULL;
    converted->trace = hr_absolute_path(target);
    converted->views = hr_convert_views(converted->trace);
    return g_steal_pointer(&converted);
}
