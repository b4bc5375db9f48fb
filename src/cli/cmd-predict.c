/* headroom-cli predict: an estimate of the run on another memory. */
#include "cli/command.h"

#include "analysis/predict/inputs.h"
#include "analysis/predict/predict.h"

static gboolean print_core(HrInvocation *call, const HrQuery *query, GError **error)
{
    g_autoptr(HrTable) core = hr_query_table(query, "predict-core", error);
    hr_terminal_say("%s", "");
    return core && hr_call_print(call, core, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    if (!hr_call_require(call, "on", error))
        return FALSE;

    hr_progress_stage(call->progress, _("Reading"), 1);
    g_autoptr(HrQuery) query =
        hr_call_query(call, call->args[0], HR_NEED_PREDICTION, HR_NEED_ACTIVITY, error);
    g_autoptr(HrTable) table = query ? hr_query_table(query, "predict", error) : NULL;
    if (!table)
        return FALSE;
    if (call->format != HR_FORMAT_TEXT)
        return hr_call_print(call, table, error);

    g_autofree char *headline = hr_predict_headline(table);
    hr_terminal_say("%s", table->title);
    hr_terminal_say("%s", headline);
    hr_terminal_say("%s", "");
    return hr_call_print(call, table, error) && print_core(call, query, error);
}

const HrCommand hr_predict_command = {
    .name = "predict",
    .usage = "TRACE --on PLATFORM",
    .summary = N_("Estimate how the program would run on another platform’s memory"),
    .min_args = 1,
    .max_args = 1,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT,
    .run = run,
};
