/* Opens the runs of a scaling study as the command line says. */
#include "cli/command.h"

#include "analysis/scaling/study.h"
#include "import/inputs.h"
#include "import/study-files.h"

typedef struct {
    HrInvocation *call;
    GPtrArray *paths;
    HrNeeds needs, uses;
} Files;

/* Only the last run stays, so the others need not be read for more than the study takes. */
static HrQuery *open_run(guint index, gpointer data, GError **error)
{
    const Files *files = data;
    HrNeeds uses = HR_NEED_ACTIVITY | (index + 1 == files->paths->len ? files->uses : 0);
    return hr_call_open(
        files->call, (HrRequest){files->paths->pdata[index], .needs = files->needs, uses}, error);
}

/* The same times or places are not the same part of runs of different sizes. */
static gboolean check_options(const HrInvocation *call, GError **error)
{
    const char *name = hr_options_given(call->options, "counters") ? "counters" : NULL;
    for (const HrOption *const *list =
             (const HrOption *[]){hr_selection_options, hr_second_options, NULL};
         *list; list++)
        for (const HrOption *option = *list; option->name; option++)
            if (option->argument && hr_options_given(call->options, option->name))
                name = option->name;
    return !name ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("--%s is about one run, so it cannot go with a scaling study."), name);
}

gboolean hr_call_names_study(const HrInvocation *call, GStrv paths)
{
    guint n = g_strv_length(paths);
    if (n > 2 || hr_options_given(call->options, "scaling"))
        return TRUE;
    g_autoptr(GError) several = NULL;
    g_autofree char *only = n == 1 ? hr_inputs_find_one(*paths, &several) : NULL;
    gboolean sizes_differ = FALSE;
    g_autoptr(GPtrArray) files =
        g_error_matches(several, HR_ERROR, HR_ERROR_CHOICE)
            ? hr_study_files((const char *const *)paths, &sizes_differ, NULL, NULL)
            : NULL;
    return sizes_differ;
}

HrQuery *hr_call_study(HrInvocation *call, GStrv paths, HrNeeds needs, HrNeeds uses, GError **error)
{
    g_autoptr(GPtrArray) found =
        check_options(call, error)
            ? hr_study_files((const char *const *)paths, NULL, call->progress->cancellable, error)
            : NULL;
    if (!found)
        return NULL;
    HrQuery *query =
        hr_study_read(&(HrStudySource){found->len, open_run, &(Files){call, found, needs, uses}},
                      call->progress, error);
    const HrNotices *notices = query ? hr_reduced_of(query->study->pdata[0])->notices : NULL;
    for (guint i = 0; notices && i < notices->len; i++) {
        if (g_str_equal(hr_notices_get(notices, i)->kind, HR_LEFT_OUT)) {
            g_autoptr(GError) cause =
                g_error_new_literal(HR_ERROR, HR_ERROR_INPUT, hr_notices_get(notices, i)->text);
            hr_terminal_error(cause);
            call->status = 1;
        }
    }
    return query;
}
