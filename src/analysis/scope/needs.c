/* Tests a query against declared needs. */
#include "analysis/scope/needs.h"

static gboolean require_code(const HrRecording *recording, GError **error)
{
    return recording->contents & (HR_NEED_FUNCTIONS | HR_NEED_OPENMP | HR_NEED_SAMPLES) ||
           hr_recording_require(recording, HR_NEED_COMPUTING, error);
}

static gboolean require_all(HrRun *run, HrNeeds needs, GCancellable *cancellable, GError **error)
{
    /* Curves show nothing without traffic. If both are missing, the error is about traffic. */
    gboolean traffic = (needs & HR_NEED_STRESS) != 0;
    return (!traffic || hr_run_require_series(run, HR_ROWS_SOCKETS, cancellable, error)) &&
           (!(needs & HR_NEED_CURVES) || hr_run_require_curves(run, error)) &&
           (!(needs & HR_NEED_LINKS) ||
            hr_run_require_series(run, HR_ROWS_LINKS, cancellable, error)) &&
           (!(needs & HR_NEED_CODE) || require_code(run->recording, error)) &&
           hr_recording_require(run->recording, needs & HR_NEED_ANYTHING, error);
}

/* If no need is met, the error says how to meet the first. */
static gboolean require_any(HrRun *run, HrNeeds needs, GCancellable *cancellable, GError **error)
{
    for (HrNeeds one = HR_NEED_LINKS; one > HR_NEED_TRAFFIC; one >>= 1)
        if (needs & one && require_all(run, one, cancellable, NULL))
            return TRUE;
    return require_all(run, needs & -needs, cancellable, error);
}

gboolean hr_query_require(const HrQuery *query, HrNeeds needs, GError **error)
{
    if (needs & HR_NEED_SECOND_RUN && query->n_runs < 2 &&
        !(needs & HR_NEED_OR_SUMMARY && hr_query_get(query, "baseline")))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("A comparison needs a second trace.\nUse “headroom-cli compare”."));
    if (needs & HR_NEED_STUDY && !query->study)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("A scaling study needs several runs of one program, with different "
                         "numbers of ranks or threads."));
    for (guint i = 0; i < (needs & HR_NEED_SECOND_RUN ? query->n_runs : 1); i++)
        if (!(needs & HR_NEED_ANY_ONE ? require_any : require_all)(query->runs[i].run, needs,
                                                                   query->cancellable, error))
            return FALSE;
    return !(needs & HR_NEED_TARGET) || hr_query_get(query, "on") ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Choose the platform whose memory to predict for.\nGive it with --on."));
}

HrTable *hr_table_build(const HrTableKind *kind, const HrQuery *query, GError **error)
{
    return hr_query_require(query, kind->needs, error) ? kind->build(query, error) : NULL;
}
