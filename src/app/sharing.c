/* Saves analyses and reports, and shows results in Paraver, each in a job. */
#include "app/results.h"

#include "app/dialogs.h"
#include "app/export.h"
#include "app/job.h"
#include "paraver/link.h"
#include "report/report.h"

static gboolean write_analysis(const HrExport *export, const char *path, HrProgress *progress,
                               GError **error)
{
    HrViewState state = {export->name, export->canvas.viewport.x};
    return hr_saved_analysis_write(export->query, &state, path, error);
}

static void on_save(GSimpleAction *action, GVariant *parameter, gpointer results)
{
    g_autoptr(HrOpening) now = hr_results_snapshot(results);
    HrExport export = {_("Save the Analysis"), now->state.view, HR_SAVED_SUFFIX, now->query,
                       .write = write_analysis};
    export.canvas.viewport.x = now->state.time;
    hr_export_start(results, hr_results_session(results), &export);
}

static gboolean write_report(const HrExport *export, const char *path, HrProgress *progress,
                             GError **error)
{
    return hr_report_save(export->query, export->canvas.style, path, progress, error);
}

static void on_report(GSimpleAction *action, GVariant *format, gpointer results)
{
    HrSession *session = hr_results_session(results);
    g_autoptr(HrQuery) query = hr_query_copy(hr_session_query(session));
    HrExport export = {_("Export the Report"), "report",
                       g_intern_string(g_variant_get_string(format, NULL)), query,
                       .write = write_report};
    hr_export_start(results, session, &export);
}

static gboolean ensure_result(HrOpening *now, HrProgress *progress, GError **error)
{
    g_set_object(&now->query->cancellable, progress->cancellable);
    if (now->result && g_file_test(now->result, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *endangered = hr_output_endangered(&now->output);
    if (endangered)
        return hr_fail(error, HR_ERROR_CHOICE,
                       _("%s exists, and is not an earlier result of Headroom. Choose another name "
                         "on the Output page, under “Platform and Counters”."),
                       endangered);
    return hr_opening_write(now, progress, error);
}

static gboolean open_in_paraver(gpointer data, HrProgress *progress, GError **error)
{
    HrOpening *now = data;
    if (!ensure_result(now, progress, error) ||
        !hr_paraver_open(&(HrConverted){now->result, now->result_views}, progress->cancellable,
                         error))
        return FALSE;
    g_free(now->remark);
    now->remark = g_strdup_printf(_("Sent %s and its views to Paraver."), now->result);
    return TRUE;
}

static gboolean show_in_paraver(gpointer data, HrProgress *progress, GError **error)
{
    HrOpening *now = data;
    g_autoptr(GArray) spans = hr_selection_spans(now->query->selection);
    if (spans->len == 0)
        return hr_fail(error, HR_ERROR_CHOICE, _("No time is selected."));
    if (!ensure_result(now, progress, error))
        return FALSE;

    const HrRun *run = now->query->run;
    HrSpan span = {g_array_index(spans, HrSpan, 0).from,
                   MIN(g_array_index(spans, HrSpan, spans->len - 1).to, run->recording->end)};
    g_free(now->remark);
    now->remark = hr_paraver_show(run->input, &(HrConverted){now->result, now->result_views}, span,
                                  progress->cancellable, error);
    return now->remark != NULL;
}

static gboolean add_hints(gpointer data, HrProgress *progress, GError **error)
{
    HrOpening *now = data;
    now->remark =
        g_strdup(_("Headroom’s views will be in Paraver’s Hints menu when it next starts."));
    return hr_paraver_add_hints(error);
}

static void paraver_done(gpointer results, gpointer data, const GError *error)
{
    HrOpening *now = data;
    HrSession *session = hr_results_session(results);
    hr_results_keep_result(results, now);
    hr_session_announce(session, NULL, NULL);
    if (error)
        hr_show_error(results, _("Paraver did not get the results"), error);
    else
        hr_session_tell(session, "%s", now->remark);
}

static void start_paraver_job(HrResults *results, const HrJobKind *job)
{
    HrOpening *now = hr_results_snapshot(results);
    g_autoptr(GCancellable) task = g_cancellable_new();
    hr_session_announce(hr_results_session(results), _("Handing the results to Paraver…"), task);
    hr_job_start(job, results, now, task);
}

static void on_paraver(GSimpleAction *action, GVariant *what, gpointer results)
{
    static const HrJobKind open = {open_in_paraver, paraver_done, (GDestroyNotify)hr_opening_free};
    static const HrJobKind show = {show_in_paraver, paraver_done, (GDestroyNotify)hr_opening_free};
    start_paraver_job(results,
                      g_str_equal(g_variant_get_string(what, NULL), "open") ? &open : &show);
}

static void on_hints(GSimpleAction *action, GVariant *parameter, gpointer results)
{
    static const HrJobKind job = {add_hints, paraver_done, (GDestroyNotify)hr_opening_free};
    start_paraver_job(results, &job);
}

void hr_sharing_add_actions(HrResults *results)
{
    static const GActionEntry entries[] = {
        {"save", on_save},
        {"report", on_report, "s"},
        {"paraver", on_paraver, "s"},
        {"hints", on_hints},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(hr_results_actions(results)), entries,
                                    G_N_ELEMENTS(entries), results);
}
