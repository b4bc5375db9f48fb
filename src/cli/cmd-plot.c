/* headroom-cli plot: one plot as a picture file. */
#include "cli/command.h"

#include "plot/export.h"

static gboolean run(HrInvocation *call, GError **error)
{
    if (call->n_args == 0)
        return hr_call_list(call, TRUE, error);

    const HrPlotKind *kind = hr_plot_kind_find(call->args[0], error);
    if (!kind)
        return FALSE;
    if (call->n_args == 1)
        return hr_fail(error, HR_ERROR_USAGE, _("Name a trace after the plot."));

    gboolean study = (kind->needs & HR_NEED_STUDY) != 0;
    if (call->n_args > 3 && !study)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("Only the plots of a scaling study take more than two traces."));

    const char *output = hr_call_require(call, "output", error);
    HrPictureFormat format;
    if (!output || !hr_picture_format_for_path(output, &format, error))
        return FALSE;

    g_autoptr(HrQuery) query = (study ? hr_call_study : hr_call_query_pair)(
        call, call->args + 1, kind->needs, kind->uses, error);
    if (!query || !hr_plot_export(kind, query, output, error))
        return FALSE;
    hr_terminal_say(_("Plot: %s"), output);
    return TRUE;
}

const HrCommand hr_plot_command = {
    .name = "plot",
    .usage = "[KIND TRACE… -o FILE.{png,svg,pdf}]",
    .summary = N_("Draw a plot; without arguments, list the plots"),
    .max_args = G_MAXUINT,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_OUTPUT | HR_COMMAND_FORMAT |
             HR_COMMAND_PLOTS | HR_COMMAND_PAIR,
    .options = hr_plate_options,
    .run = run,
};
