/* headroom-cli plot: one plot as a picture file. */
#include "cli/command.h"

#include "plot/export.h"

static void notice_option(HrInvocation *call, const HrPlotKind *kind, const char *name)
{
    hr_notices_add(call->notices, name, _("--%s has no effect on the plot “%s”."), name,
                   kind->name);
}

/* A script may give the same options to every plot, so those of the others are no error. */
static void notice_unused(HrInvocation *call, const HrPlotKind *kind)
{
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        for (const HrOption *option = feature->plot ? feature->plot->options : NULL;
             option && option->name; option++)
            if (hr_options_given(call->options, option->name) && !hr_plot_takes(kind, option->name))
                notice_option(call, kind, option->name);
    if (hr_call_get(call, "main-loop") && hr_plot_shares_time(kind, call->options))
        notice_option(call, kind, "main-loop");
}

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
    if (call->n_args == 3 && !study && !hr_plot_draws_two(kind, call->options))
        return hr_fail(
            error, HR_ERROR_USAGE,
            _("The plot “%s” draws one trace. For two, use a plot whose name starts with "
              "“compare-”, or “curves” or “timeline” with --colour-by run."),
            kind->name);

    const char *output = hr_call_require(call, "output", error);
    HrPictureFormat format;
    if (!output || !hr_picture_format_for_path(output, &format, error))
        return FALSE;

    g_autoptr(HrQuery) query = (study ? hr_call_study : hr_call_query_pair)(
        call, call->args + 1, kind->needs, kind->uses, error);
    if (!query || !hr_plot_export(kind, query, output, error))
        return FALSE;
    notice_unused(call, kind);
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
