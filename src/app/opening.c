/* Finds, plans and reads what a window was asked to open. */
#include "app/opening.h"

#include "analysis/compare/summary-file.h"
#include "base/parallel.h"
#include "import/inputs.h"
#include "import/study-files.h"
#include "platform/choice.h"
#include "report/features.h"
#include "sample/sample.h"

/* Up to this many traces in a folder may be one trace and the results made from it. */
#define FEW_TRACES 4

static const HrOption window_options[] = {
    {"sample", NULL, N_("Open the synthetic sample")},
    {"view", "NAME", N_("Start on this view, such as curves or timeline")},
    {"expert", NULL, N_("Show the curves as a grid, with a plot for each socket")},
    {"output", "FILE", N_("Where the Paraver trace goes"), .letter = 'o'},
    {"result", "FILE", N_("A Paraver trace already written, for “Open in Paraver”")},
    HR_PER_CHANNEL_OPTION,
    HR_KEEP_ORIGINAL_OPTION,
    HR_JOBS_OPTION,
    {"version", NULL, N_("Print the version")},
    {NULL},
};

HrOptions *hr_opening_options(void)
{
    HrOptions *options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    hr_options_declare(options, window_options);
    return options;
}

HrOpening *hr_opening_new(const char *path, const HrOptions *options, HrRun *compare_with)
{
    HrOpening *opening = g_new0(HrOpening, 1);
    opening->path = g_strdup(path);
    opening->options = hr_options_copy(options);
    opening->compare_with = compare_with ? hr_run_ref(compare_with) : NULL;
    opening->state.time = HR_VIEWPORT_ALL.x;
    return opening;
}

void hr_opening_free(HrOpening *opening)
{
    g_free(opening->path);
    hr_options_free(opening->options);
    g_free(opening->output.path);
    g_strfreev(opening->runs);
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
    HrOpening *copy = hr_opening_new(opening->path, opening->options, opening->compare_with);
    copy->output = opening->output;
    copy->output.path = g_strdup(opening->output.path);
    copy->runs = g_strdupv(opening->runs);
    copy->wish = opening->wish;
    copy->earlier = copy_query(opening->earlier);
    copy->plan = hr_plan_copy(opening->plan);
    copy->query = copy_query(opening->query);
    copy->state = (HrViewState){g_strdup(opening->state.view), opening->state.time};
    hr_opening_set_result(copy, opening->result, opening->result_views);
    return copy;
}

void hr_opening_set_runs(HrOpening *opening, const GPtrArray *paths, HrStudyWish wish)
{
    opening->wish = wish;
    opening->runs = g_new0(char *, paths->len + 1);
    for (guint i = 0; i < paths->len; i++)
        opening->runs[i] = g_strdup(paths->pdata[i]);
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

static GPtrArray *find_traces(const char *path, HrProgress *progress, GError **error)
{
    GPtrArray *paths = hr_inputs_find(path, progress->cancellable, error);
    for (guint i = paths && paths->len <= FEW_TRACES ? paths->len : 0; i-- > 0 && paths->len > 1;)
        if (hr_input_is_result(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

/* A config that says to ask the user names no platform. */
static void forget_wizard_config(HrOptions *options)
{
    for (const char *const *spec = hr_options_texts(options, "platform"); spec && *spec; spec++)
        if (!hr_spec_asks_user(*spec))
            return;
    hr_options_set(options, "platform", NULL, NULL);
}

void hr_opening_take_plan(HrOpening *opening, HrPlan *plan)
{
    const HrOptions *options = opening->options;
    g_clear_pointer(&opening->plan, hr_plan_free);
    opening->plan = plan;
    opening->output.per_channel = hr_options_given(options, "per-channel");
    opening->output.keep_original = hr_options_given(options, "keep-original");
    hr_output_set_path(&opening->output, plan->recording->input,
                       hr_options_text(options, "output"));
}

static gboolean make_query(HrOpening *opening, GError **error)
{
    HrRun *run = hr_plan_run(opening->plan, error);
    if (!run)
        return FALSE;

    if (opening->earlier) {
        opening->query = g_steal_pointer(&opening->earlier);
        hr_query_put_run(opening->query, 0, run, NULL);
        return TRUE;
    }

    const HrOptions *options = opening->options;
    const char *result = hr_options_text(options, "result"),
               *view = hr_options_text(options, "view");
    const char *expert = hr_options_text(options, "expert");
    opening->query = hr_query_new_full(run);
    hr_query_set(opening->query, "grid", expert, NULL);
    hr_options_take(opening->query->options, options, "per-channel");
    hr_options_take(opening->query->options, options, "topology");
    if (result) {
        opening->result = g_canonicalize_filename(result, NULL);
        opening->result_views = hr_convert_views(opening->result);
    }
    opening->state.view = g_strdup(view               ? view
                                   : opening->runs    ? "scaling"
                                   : result || expert ? "curves"
                                                      : NULL);
    return TRUE;
}

/* What the user chose for one run holds for another of the same machine. */
static void follow_first_run(HrPlan *plan, const HrRun *first)
{
    const HrInput *input = plan->recording->input;
    if (input->anonymous || !g_str_equal(input->node_names[0], first->input->node_names[0]) ||
        hr_notices_find(first->mapping->notices, "platform-picked"))
        return;
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (first->models[memory] && plan->chosen[memory] == HR_CHOSEN_BY_GUESS &&
            plan->platforms[memory] == first->models[memory]->platform)
            hr_plan_choose(plan, memory, first->models[memory]->platform);
}

static gboolean read_trace(HrOpening *opening, const char *path, HrProgress *progress,
                           GError **error)
{
    hr_progress_stage(progress, _("Reading the trace"), opening->runs ? 0 : 1);
    HrRequest request = {path,           opening->options,     0, HR_NEED_ANYTHING,
                         HR_OPEN_ASKING, opening->compare_with};
    HrPlan *plan = hr_plan_new(&request, progress, error);
    if (!plan)
        return FALSE;
    if (opening->compare_with)
        follow_first_run(plan, opening->compare_with);
    hr_opening_take_plan(opening, plan);

    /* A recording describes its own machine. */
    const HrInput *input = plan->recording->input;
    gboolean described = input->processor && !input->counters_from &&
                         (plan->recording->contents || hr_mapping_has_memory(plan->mapping));
    gboolean direct = described || !opening->path || opening->runs ||
                      hr_options_given(opening->options, "platform") || opening->compare_with;
    if (direct && (hr_plan_is_settled(plan) || !hr_mapping_has_memory(plan->mapping)))
        return make_query(opening, error);
    opening->output.write = !opening->compare_with && !opening->runs;
    hr_plan_load_library(plan);
    return TRUE;
}

static gboolean read_saved(HrOpening *opening, HrProgress *progress, GError **error)
{
    hr_progress_stage(progress, _("Reading the trace"), 1);
    opening->query = hr_saved_analysis_read(opening->path, &opening->state, progress, error);
    if (opening->query)
        hr_opening_take_plan(opening, hr_plan_of_run(opening->query->run));
    return opening->query != NULL;
}

/* What there is to ask is asked of the smallest run that can be read, since that is the quickest
 * to read and the least to keep while the others are. */
static gboolean read_study(HrOpening *opening, const GPtrArray *paths, HrProgress *progress,
                           GError **error)
{
    hr_opening_set_runs(opening, paths, opening->wish);
    for (GStrv path = opening->runs; *path; path++)
        if (read_trace(opening, *path, progress, path[1] ? NULL : error))
            return !opening->query || hr_opening_study(opening, progress, error);
    return FALSE;
}

gboolean hr_opening_read(HrOpening *opening, HrProgress *progress, GError **error)
{
    const char *path = opening->path;
    forget_wizard_config(opening->options);
    if (!path) {
        g_autofree char *sample = write_sample(progress, error);
        return sample && read_trace(opening, sample, progress, error);
    }
    g_auto(GStrv) named = g_steal_pointer(&opening->runs);
    if (!named && hr_saved_analysis_named(path))
        return read_saved(opening, progress, error);
    if (!named && !hr_summary_file_refuse(path, error))
        return FALSE;

    g_autoptr(GPtrArray) paths = named ? NULL : find_traces(path, progress, error);
    if (named || (paths && paths->len > 1 && !opening->compare_with)) {
        gboolean sizes_differ = FALSE;
        g_autoptr(GPtrArray) runs =
            hr_study_files(named ? (const char **)named : (const char *[]){path, NULL},
                           &sizes_differ, progress->cancellable, error);
        if (!runs)
            return FALSE;
        if (runs->len > 1 && (sizes_differ || opening->wish == HR_STUDY_ALWAYS))
            return read_study(opening, runs, progress, error);
        paths = paths ? paths : g_steal_pointer(&runs);
    }
    if (paths && paths->len == 1)
        return read_trace(opening, paths->pdata[0], progress, error);
    opening->candidates = g_steal_pointer(&paths);
    return opening->candidates != NULL;
}

gboolean hr_opening_write(HrOpening *opening, HrProgress *progress, GError **error)
{
    g_autoptr(HrConverted) converted =
        hr_output_write(&opening->output, opening->query, progress, error);
    if (!converted)
        return FALSE;

    hr_opening_set_result(opening, converted->trace, converted->views);
    opening->remark = g_strdup_printf(_("Wrote %s"), converted->trace);
    return TRUE;
}

/* Other answers for one run of a study are other answers for all. */
static void renew_study(HrOpening *opening)
{
    g_autoptr(GPtrArray) study = g_steal_pointer(&opening->query->study);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < study->len; i++)
        g_ptr_array_add(paths, ((HrRun *)study->pdata[i])->input->path);
    hr_opening_set_runs(opening, paths, HR_STUDY_AROUND_RUN);
}

gboolean hr_opening_finish(HrOpening *opening, HrProgress *progress, GError **error)
{
    HrPlan *plan = opening->plan;
    gboolean outdated =
        opening->earlier && opening->earlier->study && opening->earlier->run != plan->run;
    if (!hr_plan_catch_up(plan, progress, error) || !make_query(opening, error))
        return FALSE;
    if (opening->output.write && hr_plan_has_curves(plan) &&
        !hr_opening_write(opening, progress, error))
        return FALSE;

    g_autoptr(GError) forgotten = NULL;
    if (!hr_plan_remember(plan, &forgotten)) {
        g_free(opening->remark);
        opening->remark = g_strdup_printf(_("Your choices for this machine were not kept. %s"),
                                          forgotten->message);
    }
    if (outdated)
        renew_study(opening);
    if (!opening->runs)
        return TRUE;
    for (const char *const *name =
             (const char *[]){"platform", "mapping", "write-share", "node-sockets", NULL};
         *name; name++)
        hr_options_set(opening->options, *name, NULL, NULL);
    return hr_opening_study(opening, progress, error);
}
