#include "app/opening.h"

#include "analysis/remap.h"
#include "platform/choice.h"
#include "sample/sample.h"

/* A folder with more traces than this is not a trace with the results made from it. */
#define FEW_TRACES 4

HrOpening *hr_opening_new(const HrRequest *request, HrRun *compare_with)
{
    HrOpening *opening = g_new0(HrOpening, 1);
    opening->request = hr_request_for(request, request->path);
    opening->compare_with = compare_with ? hr_run_ref(compare_with) : NULL;
    opening->state.time = HR_VIEWPORT_ALL.x;
    return opening;
}

void hr_opening_free(HrOpening *opening)
{
    hr_request_free(opening->request);
    g_clear_pointer(&opening->compare_with, hr_run_unref);
    g_clear_pointer(&opening->earlier, hr_query_free);
    g_clear_pointer(&opening->candidates, g_ptr_array_unref);
    g_clear_pointer(&opening->plan, hr_plan_free);
    g_clear_pointer(&opening->query, hr_query_free);
    g_free(opening->state.view);
    g_free(opening->result);
    g_strfreev(opening->result_views);
    g_free(opening->remark);
    g_free(opening);
}

static HrQuery *copy_query(const HrQuery *query)
{
    return query ? hr_query_copy(query) : NULL;
}

HrOpening *hr_opening_copy(const HrOpening *opening)
{
    HrOpening *copy = hr_opening_new(opening->request, opening->compare_with);
    copy->earlier = copy_query(opening->earlier);
    copy->plan = hr_plan_copy(opening->plan);
    copy->query = copy_query(opening->query);
    copy->state = (HrViewState){g_strdup(opening->state.view), opening->state.time};
    hr_opening_set_result(copy, opening->result, opening->result_views);
    return copy;
}

void hr_opening_set_result(HrOpening *opening, const char *trace, GStrv views)
{
    g_free(opening->result);
    g_strfreev(opening->result_views);
    opening->result = g_strdup(trace);
    opening->result_views = g_strdupv(views);
}

gboolean hr_opening_revise(HrOpening *opening, HrProgress *progress, GError **error)
{
    g_clear_pointer(&opening->earlier, hr_query_free);
    opening->earlier = g_steal_pointer(&opening->query);
    hr_opening_set_result(opening, NULL, NULL);
    hr_plan_load_library(opening->plan);
    return TRUE;
}

static char *write_sample(HrProgress *progress, GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "headroom", "sample", NULL);
    HrSampleOptions options = hr_sample_demo();
    return hr_sample_write(folder, &options, progress, error);
}

static void drop_results(GPtrArray *paths)
{
    for (guint i = paths->len; i-- > 0 && paths->len > 1;) {
        g_autoptr(HrTrace) trace = hr_trace_open(paths->pdata[i], NULL);
        if (trace && trace->is_result)
            g_ptr_array_remove_index(paths, i);
    }
}

static GPtrArray *find_traces(const char *path, HrProgress *progress, GError **error)
{
    GPtrArray *paths = hr_trace_find_all(path, progress->cancellable, error);
    if (paths && paths->len <= FEW_TRACES)
        drop_results(paths);
    return paths;
}

static void forget_wizard_config(HrRequest *request)
{
    gboolean asks = request->platforms != NULL;
    for (GStrv spec = request->platforms; asks && *spec; spec++)
        asks = hr_spec_asks_user(*spec);
    if (asks)
        g_clear_pointer(&request->platforms, g_strfreev);
}

static gboolean make_query(HrOpening *opening, GError **error)
{
    HrRun *run = hr_plan_run(opening->plan, error);
    if (!run)
        return FALSE;

    if (opening->earlier) {
        opening->query = g_steal_pointer(&opening->earlier);
        hr_run_unref(opening->query->run);
        opening->query->run = hr_run_ref(run);
        return TRUE;
    }

    const HrRequest *request = opening->request;
    opening->query = hr_query_new(run);
    if (request->expert)
        hr_query_set(opening->query, "grid", "true");
    if (request->per_channel)
        hr_query_set(opening->query, "per-channel", "true");
    if (request->result) {
        opening->result = g_canonicalize_filename(request->result, NULL);
        opening->result_views = hr_convert_views(opening->result);
    }
    gboolean curves = request->result || request->expert;
    opening->state.view = g_strdup(request->view ? request->view : curves ? "curves" : NULL);
    return TRUE;
}

static gboolean read_trace(HrOpening *opening, const char *path, HrProgress *progress,
                           GError **error)
{
    const HrRequest *request = opening->request;
    hr_progress_stage(progress, _("Reading the trace"), 1);
    g_autoptr(HrRecording) recording =
        hr_recording_open(path, request->mapping, HR_PLAN_RECORDING, progress, error);
    if (!recording)
        return FALSE;
    HrPlan *plan = hr_plan_new(recording, request, opening->compare_with, progress, error);
    opening->plan = plan;
    if (!plan)
        return FALSE;

    gboolean direct = !request->path || request->platforms || opening->compare_with;
    if (direct && (hr_plan_is_settled(plan) || !hr_plan_has_memory(plan)))
        return make_query(opening, error);
    plan->write = !opening->compare_with;
    hr_plan_load_library(plan);
    return TRUE;
}

static gboolean read_saved(HrOpening *opening, HrProgress *progress, GError **error)
{
    const HrRequest *request = opening->request;
    hr_progress_stage(progress, _("Reading the trace"), 1);
    opening->query = hr_saved_analysis_read(request->path, &opening->state, progress, error);
    if (opening->query)
        opening->plan = hr_plan_of_run(opening->query->run, request);
    return opening->query != NULL;
}

gboolean hr_opening_read(HrOpening *opening, HrProgress *progress, GError **error)
{
    const char *path = opening->request->path;
    forget_wizard_config(opening->request);
    if (!path) {
        g_autofree char *sample = write_sample(progress, error);
        return sample && read_trace(opening, sample, progress, error);
    }
    if (hr_saved_analysis_named(path))
        return read_saved(opening, progress, error);

    g_autoptr(GPtrArray) paths = find_traces(path, progress, error);
    if (paths && paths->len == 1)
        return read_trace(opening, paths->pdata[0], progress, error);
    opening->candidates = g_steal_pointer(&paths);
    return opening->candidates != NULL;
}

gboolean hr_opening_write(HrOpening *opening, HrProgress *progress, GError **error)
{
    g_autoptr(HrConverted) converted =
        hr_plan_convert(opening->plan, opening->query, progress, error);
    if (!converted)
        return FALSE;

    hr_opening_set_result(opening, converted->trace, converted->views);
    opening->remark = g_strdup_printf(_("Wrote %s"), converted->trace);
    return TRUE;
}

gboolean hr_opening_finish(HrOpening *opening, HrProgress *progress, GError **error)
{
    HrPlan *plan = opening->plan;
    g_autoptr(HrRecording) before = plan->recording;
    plan->recording =
        hr_recording_for_mapping(before, plan->mapping, HR_PLAN_RECORDING, progress, error);
    if (plan->recording != before)
        hr_plan_changed(plan);
    if (!plan->recording || !make_query(opening, error))
        return FALSE;
    if (plan->write && hr_plan_has_curves(plan) && !hr_opening_write(opening, progress, error))
        return FALSE;

    g_autoptr(GError) forgotten = NULL;
    if (!hr_plan_remember(plan, &forgotten)) {
        g_free(opening->remark);
        opening->remark = g_strdup_printf(_("Your choices for this machine were not kept. %s"),
                                          forgotten->message);
    }
    return TRUE;
}
