/* headroom-cli check: one run's figures, limits on them, and its summary for later comparisons. */
#include "cli/fail-if.h"

#include "analysis/compare/compare.h"
#include "analysis/compare/summary-file.h"
#include "plot/export.h"
#include "report/report.h"

static gboolean save_summary(const HrComparison *alone, const char *path, GError **error)
{
    g_autoptr(GBytes) content = hr_summary_file_format(alone->sides[1], error);
    return content && hr_query_save(alone->query, path, content, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    const char *output = hr_call_get(call, "output");
    g_autoptr(GPtrArray) limits = hr_call_parse_limits(call, FALSE, error);
    if (!limits)
        return FALSE;
    if (output && hr_report_check_path(output, NULL))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("This command saves a summary, as in baseline.summary. For a report, use "
                         "“headroom-cli report”."));

    g_autoptr(HrQuery) query = hr_call_query_pair(call, call->args, 0, HR_NEED_ANYTHING, error);
    g_autoptr(HrComparison) alone = query ? hr_comparison_new(query, error) : NULL;
    g_autoptr(HrTable) figures =
        alone ? hr_compare_figures(alone, call->format != HR_FORMAT_TEXT, error) : NULL;
    if (!figures || (output && !save_summary(alone, output, error)) ||
        !hr_call_print(call, figures, error))
        return FALSE;
    hr_call_check_limits(call, limits, alone);
    return TRUE;
}

static const HrOption options[] = {HR_FAIL_IF_OPTION, {NULL}};

const HrCommand hr_check_command = {
    .name = "check",
    .usage = "TRACE [-o FILE.summary]",
    .summary = N_("Check one run against limits, or save its summary as a baseline"),
    .min_args = 1,
    .max_args = 1,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT | HR_COMMAND_OUTPUT,
    .options = options,
    .run = run,
};
