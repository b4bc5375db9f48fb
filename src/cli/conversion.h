/* The conversion that `headroom-cli convert` and `mess-prv` share. */
#pragma once

#include "cli/command.h"
#include "paraver/convert.h"

/* Converts `input` as the call's options say (per-channel, keep-original, thread-stress), and
 * prints the platform and the summary unless `quiet`. For `output`, see hr_convert_target(). */
HrConverted *hr_call_convert(HrInvocation *call, const char *input, const char *output,
                             gboolean quiet, GError **error);
