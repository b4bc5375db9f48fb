/* headroom-cli doctor: tries each part of `record` on this machine. */
#include "cli/command.h"
#include "collect/checks.h"

static gboolean run(HrInvocation *call, GError **error)
{
    g_autoptr(HrTable) table = hr_checks_run(error);
    return table && hr_call_print(call, table, error);
}

const HrCommand hr_doctor_command = {
    .name = "doctor",
    .usage = "",
    .summary = N_("Say what this machine can record, and what to ask for where it cannot"),
    .flags = HR_COMMAND_FORMAT,
    .run = run,
};
