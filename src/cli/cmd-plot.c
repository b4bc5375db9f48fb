/* headroom-cli plot: one plot as a picture file. */
#include "cli/command.h"

#include "plot/export.h"

static gboolean list_plots(HrInvocation *call, GError **error)
{
    static const HrColumn columns[] = {
        {"plot", N_("Plot"), NULL, HR_COLUMN_TEXT},
        {"summary", N_("Shows"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    g_autoptr(HrTable) table = hr_table_new(_("Plots"), columns, G_N_ELEMENTS(columns));
    for (const HrPlotKind *const *kind = hr_plot_kinds(); *kind; kind++)
        hr_table_append(table, HR_TEXT((*kind)->name), HR_TEXT(_((*kind)->summary)));
    return hr_call_print(call, table, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    if (call->n_args == 0)
        return list_plots(call, error);

    const HrPlotKind *kind = hr_plot_kind_find(call->args[0]);
    if (!kind)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("There is no plot “%s”. “headroom-cli plot” lists them."), call->args[0]);
    if (call->n_args == 1)
        return hr_fail(error, HR_ERROR_USAGE, _("Name a trace after the plot."));

    const char *output = hr_call_require(call, "output", error);
    HrPictureFormat format;
    if (!output || !hr_picture_format_for_path(output, &format, error))
        return FALSE;

    HrOpenFlags flags = (kind->flags & HR_PLOT_MEMORY_ONLY ? 0 : HR_OPEN_ANALYSES) |
                        (kind->flags & HR_PLOT_CURVES ? HR_OPEN_CURVES : 0);
    g_autoptr(HrQuery) query = hr_call_query_pair(call, call->args + 1, flags, error);
    if (!query || !hr_plot_export(kind, query, output, error))
        return FALSE;
    hr_terminal_say(_("Plot: %s"), output);
    return TRUE;
}

const HrCommand hr_plot_command = {
    .name = "plot",
    .usage = "[KIND TRACE [TRACE_B] -o FILE.{png,svg,pdf}]",
    .summary = N_("Draw a plot; without arguments, list the plots"),
    .max_args = 3,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_OUTPUT | HR_COMMAND_FORMAT |
             HR_COMMAND_PLOTS | HR_COMMAND_PAIR,
    .options = hr_size_options,
    .run = run,
};
