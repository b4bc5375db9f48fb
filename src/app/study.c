/* Reads the other runs of a scaling study with the answers that were given for one of them. */
#include "app/opening.h"

#include "analysis/flow/main-loop.h"
#include "analysis/scaling/study.h"
#include "import/study-files.h"
#include "platform/mapping-file.h"
#include "report/features.h"

typedef struct {
    const HrOpening *opening;
    GPtrArray *paths;
    HrProgress *progress;
} Files;

/* The wizard's answers are remembered for the machine, so they apply here without being asked. */
static HrRun *open_like(const HrOpening *opening, const char *path, HrProgress *progress,
                        GError **error)
{
    const HrRun *like = opening->query->run;
    HrRequest request = {path, opening->options, 0, HR_NEED_ANYTHING, HR_OPEN_ASKING, like};
    g_autoptr(HrPlan) plan = hr_plan_new(&request, progress, error);
    if (!plan)
        return NULL;
    plan->lenient = TRUE;
    plan->classic = like->classic;
    /* Nothing is remembered for a machine that was made up. */
    gboolean made_up = like->input->synthetic && plan->recording->input->synthetic;
    for (guint memory = 0; memory < HR_CURVED_MEMORIES && made_up; memory++)
        if (like->models[memory])
            hr_plan_choose(plan, memory, like->models[memory]->platform);
    return hr_plan_run(plan, error) ? hr_run_ref(plan->run) : NULL;
}

static HrQuery *open_run(guint index, gpointer data, GError **error)
{
    const Files *files = data;
    const HrQuery *own = files->opening->query;
    const char *path = files->paths->pdata[index];
    g_autoptr(HrRun) run = g_str_equal(path, own->run->input->path)
                               ? hr_run_ref(own->run)
                               : open_like(files->opening, path, files->progress, error);
    g_autoptr(HrOptions) options = hr_options_shared(own->options);
    return run ? hr_query_new(run, options) : NULL;
}

static HrRun *find_run(const GPtrArray *study, const char *path)
{
    for (guint i = 0; study && i < study->len; i++)
        if (g_str_equal(((HrRun *)study->pdata[i])->input->path, path))
            return study->pdata[i];
    return NULL;
}

/* Those of `runs` and the open run that the study does not have yet. */
static GPtrArray *find_new(const HrOpening *opening, HrProgress *progress, GError **error)
{
    const HrQuery *query = opening->query;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, query->run->input->path);
    for (GStrv run = opening->runs; *run; run++)
        g_strv_builder_add(builder, *run);
    g_auto(GStrv) named = g_strv_builder_end(builder);
    GPtrArray *paths =
        hr_study_files((const char *const *)named, NULL, progress->cancellable, error);
    for (guint i = paths ? paths->len : 0; i-- > 0;)
        if (find_run(query->study, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

/* The selection, and what else is true of one run, does not carry over. */
static void turn_to(HrOpening *opening, HrRun *run)
{
    g_autoptr(HrQuery) before = opening->query;
    g_autoptr(HrOptions) options = hr_options_shared(before->options);
    opening->query = hr_query_new(run, options);
    opening->query->study = g_ptr_array_ref(before->study);
    if (hr_selection_is_loop(before->selection))
        hr_main_loop_select(opening->query, NULL);
    opening->state.time = HR_VIEWPORT_ALL.x;
    hr_opening_set_result(opening, NULL, NULL);
    hr_opening_take_plan(opening, hr_plan_of_run(run));
}

gboolean hr_opening_study(HrOpening *opening, HrProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) paths = find_new(opening, progress, error);
    if (!paths)
        return FALSE;
    HrStudyWish wish = opening->wish;
    g_clear_pointer(&opening->runs, g_strfreev);
    if (paths->len == 0) {
        g_free(opening->remark);
        opening->remark = g_strdup(_("The study has that run already."));
        return TRUE;
    }

    g_autoptr(GError) cause = NULL;
    g_autoptr(HrQuery) last =
        hr_study_read(&(HrStudySource){paths->len, open_run, &(Files){opening, paths, progress},
                                       wish == HR_STUDY_IF_FITTING},
                      progress, &cause);
    if (wish == HR_STUDY_IF_FITTING && g_error_matches(cause, HR_ERROR, HR_ERROR_CHOICE)) {
        g_clear_pointer(&opening->query, hr_query_free);
        g_clear_pointer(&opening->plan, hr_plan_free);
        opening->candidates = g_steal_pointer(&paths);
        return TRUE;
    }
    if (!last) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }

    g_autoptr(GPtrArray) known = opening->query->study;
    opening->query->study = g_steal_pointer(&last->study);
    for (guint i = 0; known && i < known->len; i++)
        g_ptr_array_add(opening->query->study, hr_run_ref(known->pdata[i]));
    if (wish != HR_STUDY_AROUND_RUN && last->run != opening->query->run)
        turn_to(opening, last->run);
    return TRUE;
}

gboolean hr_opening_turn(HrOpening *opening, HrProgress *progress, GError **error)
{
    HrRun *outline = find_run(opening->query->study, opening->path);
    if (!outline)
        return hr_fail(error, HR_ERROR_INPUT, _("%s is not in the study."), opening->path);
    g_autoptr(HrPlan) known = hr_plan_of_run(outline);
    g_autofree char *mapping = hr_mapping_to_text(known->mapping);
    HrRequest request = {opening->path, .uses = HR_NEED_ANYTHING, HR_OPEN_AS_SAVED,
                         .mapping_text = mapping, opening->path};
    memcpy(request.platforms, known->platforms, sizeof request.platforms);

    hr_progress_stage(progress, _("Reading the trace"), 1);
    g_autoptr(HrPlan) plan = hr_input_check_unchanged(outline->input, error)
                                 ? hr_plan_new(&request, progress, error)
                                 : NULL;
    if (!plan)
        return FALSE;
    plan->lenient = TRUE;
    plan->classic = known->classic;
    hr_notices_extend(plan->mapping->notices, known->mapping->notices);
    if (hr_plan_run(plan, error))
        turn_to(opening, plan->run);
    return plan->run != NULL;
}
