/* --fail-if, for the commands that take it. */
#pragma once

#include "analysis/compare/limits.h"
#include "cli/command.h"

#define HR_FAIL_IF_OPTION                                                                          \
    {                                                                                              \
        "fail-if", "LIMIT",                                                                        \
            N_("Exit with status 3 past a limit, such as 'worst_socket_stress>0.8' or, in a "      \
               "comparison, 'seconds_per_iteration>+3%'; can be repeated")                         \
    }

/* The HrLimit that were given. */
GPtrArray *hr_call_parse_limits(const HrInvocation *call, gboolean has_baseline, GError **error);

/* Prints the outcome of each, after the call's notices, and sets its status. */
void hr_call_check_limits(HrInvocation *call, const GPtrArray *limits, HrComparison *comparison);
