/* The conversion that `headroom-cli convert` and `mess-prv` share, and what mess-prv does next. */
#pragma once

#include "cli/command.h"
#include "paraver/convert.h"

/* Converts `input` as the call's options say (per-channel, keep-original, thread-stress), and
 * prints the platform and the summary unless `quiet`. For `output`, see hr_convert_target(). */
HrConverted *hr_call_convert(HrInvocation *call, const char *input, const char *output,
                             gboolean quiet, GError **error);

/* Prints the trace and its views as words that Paraver's log turns into links. */
void hr_launch_print_links(const HrConverted *converted);

/* The desktop program, if it is installed and there is a display; otherwise NULL. */
char *hr_launch_find_window(void);

/* Starts it in a session of its own, so that it outlives Paraver's dialog. */
gboolean hr_launch_window(GStrv argv, GError **error);
