/* headroom-cli record: runs a program, and records it without Extrae. */
#include "cli/command.h"
#include "collect/recorder.h"

static void say(const char *text)
{
    g_autoptr(HrNotices) notices = hr_notices_new();
    hr_notices_add(notices, "record", "%s: %s", g_get_prgname(), text);
    hr_terminal_notices(notices);
}

static gboolean run(HrInvocation *call, GError **error)
{
    double frequency = hr_options_number(call->options, "frequency", 0);
    HrRecordOptions options = {hr_call_require(call, "output", error),
                               hr_options_number(call->options, "interval", 0),
                               frequency > 0 ? HR_SECOND / frequency : 0,
                               hr_options_given(call->options, "addresses"), say};
    if (options.folder)
        call->status = hr_record(call->program, &options);
    return options.folder != NULL;
}

static const HrOption options[] = {
    {"interval", "TIME", N_("How often to read the memory counters; the default is 10ms"),
     HR_OPTION_TIME, HR_SECOND / 1000, .fallback = "10ms"},
    /* Not 100, which would keep step with the readings and with the kernel's tick. */
    {"frequency", "HZ", N_("Samples of each thread’s code a second, or 0; the default is 99"),
     HR_OPTION_COUNT, 0, 10000, "99"},
    {"addresses", NULL, N_("Also sample memory accesses, and follow large allocations")},
    {NULL},
};

const HrCommand hr_record_command = {
    .name = "record",
    .usage = "-o FOLDER -- PROGRAM [ARGUMENT…]",
    .summary = N_("Run a program, and record its memory traffic and its code"),
    .flags = HR_COMMAND_OUTPUT | HR_COMMAND_PROGRAM,
    .options = options,
    .run = run,
};
