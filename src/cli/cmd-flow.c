/* headroom-cli flow: saves event flow graphs, and replays a saved one. */
#include "analysis/flow/efg.h"
#include "analysis/flow/focus.h"
#include "cli/command.h"
#include "plot/export.h"
#include "plot/flow/diagram.h"

static gboolean print_call(const char *line, gpointer data)
{
    return puts(line) != EOF;
}

static gboolean replay(HrInvocation *call, const char *path, GError **error)
{
    if (call->n_args > 0 || hr_call_get(call, "output")) {
        return hr_fail(
            error, HR_ERROR_USAGE,
            _("--replay prints the calls of an .efg file. It takes no trace and no -o."));
    }
    if (!hr_call_require(call, "rank", error))
        return FALSE;
    g_autoptr(HrEfg) efg = hr_efg_read(path, error);
    return efg &&
           hr_efg_replay(efg, hr_options_number(call->options, "rank", 0), print_call, NULL, error);
}

static gboolean save_efg(HrInvocation *call, const HrQuery *query, const char *path, GError **error)
{
    g_autoptr(GBytes) efg = hr_flow_efg(query, error);
    if (!efg || !hr_query_save(query, path, efg, error))
        return FALSE;
    g_autoptr(HrTable) sizes = hr_flow_sizes(query, efg, error);
    return sizes && hr_call_print(call, sizes, error);
}

static gboolean save_picture(HrInvocation *call, const HrQuery *query, const char *path,
                             gboolean as_dot, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    if (!focus)
        return FALSE;
    hr_flow_focus_notices(focus, call->notices);
    if (!as_dot)
        return hr_plot_export(&hr_flow_plot, query, path, error);
    HrStyle style = hr_style_from_query(query);
    g_autoptr(GBytes) dot = hr_flow_dot(query, &style, error);
    return dot && hr_query_save(query, path, dot, error);
}

static gboolean save(HrInvocation *call, const char *path, GError **error)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    gboolean as_efg = g_str_has_suffix(name, ".efg");
    gboolean as_dot = g_str_has_suffix(name, ".dot") || g_str_has_suffix(name, ".gv");
    HrPictureFormat format = HR_PICTURE_SVG;
    if (!as_efg && !as_dot && !hr_picture_format_for_path(path, &format, NULL)) {
        return hr_fail(error, HR_ERROR_USAGE,
                       _("The name “%s” must end in .efg, .dot, .svg, .png or .pdf."), path);
    }

    hr_progress_stage(call->progress, _("Reading"), 1);
    g_autoptr(HrQuery) query = hr_call_query(call, call->args[0], HR_NEED_CALLS, 0, error);
    return query && hr_query_require(query, HR_NEED_CALLS, error) &&
           (as_efg ? save_efg(call, query, path, error)
                   : save_picture(call, query, path, as_dot, error));
}

static gboolean run(HrInvocation *call, GError **error)
{
    const char *saved = hr_call_get(call, "replay");
    if (saved)
        return replay(call, saved, error);
    if (call->n_args == 0)
        return hr_fail(error, HR_ERROR_USAGE, _("Name a trace, or an .efg file after --replay."));
    if (hr_call_get(call, "rank")) {
        return hr_fail(error, HR_ERROR_USAGE,
                       _("--rank goes with --replay. To choose a trace’s ranks, use --ranks."));
    }
    const char *path = hr_call_require(call, "output", error);
    return path && save(call, path, error);
}

static const HrOption options[] = {
    {"replay", "FILE.efg", N_("Print one rank’s calls from this file, one on each line")},
    {"rank", "N", N_("The rank to replay, from 0"), HR_OPTION_COUNT, 0, HR_MAX_THREADS},
    {NULL},
};

const HrCommand hr_flow_command = {
    .name = "flow",
    .usage = "TRACE -o FILE.{efg,dot,svg,png,pdf} | --replay FILE.efg --rank N",
    .summary = N_("Save the event flow graphs of the MPI calls, or replay a saved one"),
    .max_args = 1,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT | HR_COMMAND_OUTPUT |
             HR_COMMAND_PLOTS,
    .options = options,
    .run = run,
};
