/* headroom-cli report: everything about a run, as a PDF or an HTML dashboard. */
#include "cli/command.h"

#include "plot/export.h"
#include "report/report.h"

static gboolean run(HrInvocation *call, GError **error)
{
    const char *output = hr_call_require(call, "output", error);
    if (!output || !hr_report_check_path(output, error))
        return FALSE;

    gboolean study = hr_call_names_study(call, call->args);
    g_autoptr(HrQuery) query =
        (study ? hr_call_study : hr_call_query_pair)(call, call->args, 0, HR_NEED_ANYTHING, error);
    if (!query)
        return FALSE;
    HrStyle style = hr_style_from_query(query);

    hr_progress_stage(call->progress, _("Writing"), 1);
    if (!hr_report_save(query, &style, output, call->progress, error))
        return FALSE;
    hr_terminal_say(_("Report: %s"), output);
    return TRUE;
}

const HrCommand hr_report_command = {
    .name = "report",
    .usage = "TRACE… -o FILE.{pdf,html}",
    .summary = N_("Write a PDF report or an interactive HTML dashboard"),
    .min_args = 1,
    .max_args = G_MAXUINT,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_OUTPUT | HR_COMMAND_PLOTS |
             HR_COMMAND_PAIR,
    .run = run,
};
