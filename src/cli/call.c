/* The life of an invocation, whichever program parsed its arguments. */
#include "cli/command.h"

#include "base/parallel.h"

#define MAX_JOBS 4096

HrInvocation hr_call_begin(HrBar bar)
{
    return (HrInvocation){.args = g_new0(char *, 1),
                          .options = hr_options_new(),
                          .progress = hr_terminal_progress(bar),
                          .notices = hr_notices_new()};
}

gboolean hr_call_apply(HrInvocation *call, GError **error)
{
    const char *format = hr_call_get(call, "format");
    double jobs = 0;
    if (!hr_options_number(call->options, "jobs", 1, MAX_JOBS, &jobs, error))
        return FALSE;
    hr_set_jobs(jobs);
    return !format || hr_format_from_name(format, &call->format, error);
}

int hr_call_end(HrInvocation *call, const GError *error)
{
    hr_terminal_notices(call->notices);
    g_strfreev(call->args);
    g_strfreev(call->platforms);
    g_hash_table_unref(call->options);
    g_ptr_array_unref(call->notices);
    int status = hr_terminal_finish(error);
    return MAX(status, call->status);
}

const char *hr_call_require(const HrInvocation *call, const char *name, GError **error)
{
    const char *value = hr_call_get(call, name);
    if (!value)
        hr_fail(error, HR_ERROR_USAGE, _("The option --%s is required."), name);
    return value;
}

gboolean hr_call_print(HrInvocation *call, const HrTable *table, GError **error)
{
    hr_terminal_clear();
    hr_notices_extend(call->notices, table->notices);
    return hr_table_print(table, call->format, stdout, error);
}

void hr_call_notice_all(HrInvocation *call, const char *trace, const HrNotices *notices)
{
    for (guint i = 0; i < notices->len; i++)
        hr_notices_add(call->notices, hr_notices_get(notices, i)->kind, "%s: %s", trace,
                       hr_notices_get(notices, i)->text);
}
