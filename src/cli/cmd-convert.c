/* headroom-cli convert: write the memory metrics as a Paraver trace. */
#include "cli/conversion.h"

#include "analysis/mpi/waits.h"

static gboolean run(HrInvocation *call, GError **error)
{
    g_autoptr(HrConverted) converted =
        hr_call_convert(call, call->args[0], hr_call_get(call, "output"), FALSE, error);
    if (!converted || call->format != HR_FORMAT_TEXT)
        return converted != NULL;

    hr_terminal_say(_("Trace: %s"), converted->trace);
    for (GStrv view = converted->views; *view; view++)
        hr_terminal_say(_("View: %s"), *view);
    return TRUE;
}

static const HrOption options[] = {
    HR_PER_CHANNEL_OPTION,
    HR_KEEP_ORIGINAL_OPTION,
    {"thread-stress", NULL, N_("Keep them, and write each thread’s stress on its own row")},
    {"no-budget", NULL,
     N_("With those records, leave out the budget and iterations, which is quicker")},
    HR_WITH_STARTUP_OPTION,
    {NULL},
};

const HrCommand hr_convert_command = {
    .name = "convert",
    .usage = "TRACE [-o FILE|FOLDER]",
    .summary = N_("Write the memory metrics as a Paraver trace, with views for it"),
    .min_args = 1,
    .max_args = 1,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_SELECTION | HR_COMMAND_OUTPUT | HR_COMMAND_FORMAT,
    .options = options,
    .run = run,
};
