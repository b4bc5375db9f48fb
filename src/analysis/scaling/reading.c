/* Reads a study's runs one at a time. */
#include "analysis/scaling/study.h"

#include "analysis/compare/program.h"

#include <malloc.h>

/* Of the progress bar; the rest is for what the caller does with the study. */
#define READING_SHARE 0.9

/* The user can do nothing about such a file but go on without it. */
static gboolean is_files_fault(const GError *error)
{
    return error->domain == HR_ERROR && error->code != HR_ERROR_USAGE &&
           error->code != HR_ERROR_CHOICE;
}

static HrQuery *add_run(const HrStudySource *source, guint index, GPtrArray *runs,
                        HrProgress *progress, GError **error)
{
    hr_progress_stage(progress, _("Reading the runs"),
                      READING_SHARE * (index + 1) / source->n_runs);
    g_autoptr(HrQuery) query = source->open(index, source->data, error);
    if (!query)
        return NULL;
    if (progress)
        g_set_object(&query->cancellable, progress->cancellable);
    HrRun *outline = hr_run_reduce(query, error);
    g_clear_object(&query->cancellable);
    if (!outline)
        return NULL;
    g_ptr_array_add(runs, outline);
    if (source->one_program &&
        hr_programs_differ(hr_reduced_of(runs->pdata[0])->names, hr_reduced_of(outline)->names)) {
        hr_fail(error, HR_ERROR_CHOICE, _("These are not all runs of one program."));
        return NULL;
    }
    return g_steal_pointer(&query);
}

HrQuery *hr_study_read(const HrStudySource *source, HrProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)hr_run_unref);
    g_autoptr(HrNotices) left_out = hr_notices_new();
    g_autoptr(HrQuery) query = NULL;
    guint last = 0;
    for (guint i = 0; i < source->n_runs; i++) {
        g_clear_pointer(&query, hr_query_free);
        /* Each worker's heap would otherwise keep what it held at its fullest. */
        malloc_trim(0);
        g_autoptr(GError) cause = NULL;
        query = add_run(source, i, runs, progress, &cause);
        if (query) {
            last = i;
        } else if (is_files_fault(cause) && (runs->len > 0 || i + 1 < source->n_runs)) {
            hr_notices_add(left_out, HR_LEFT_OUT, _("A run is left out of the study. %s"),
                           cause->message);
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    query = query ? query : source->open(last, source->data, error);
    if (!query)
        return NULL;
    hr_notices_extend(hr_reduced_of(runs->pdata[0])->notices, left_out);
    query->study = g_steal_pointer(&runs);
    return g_steal_pointer(&query);
}
