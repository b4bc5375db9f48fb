/* The life of an invocation, whichever program parsed its arguments. */
#include "cli/command.h"

#include "base/parallel.h"

#define MAX_JOBS 4096

HrInvocation hr_call_begin(HrBar bar)
{
    return (HrInvocation){

        .options = hr_options_new(),
        .lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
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
    g_hash_table_unref(call->lists);
    g_hash_table_unref(call->options);
    g_ptr_array_unref(call->notices);
    int status = hr_terminal_finish(error);
    return MAX(status, call->status);
}

void hr_call_set(HrInvocation *call, const char *name, const char *const *values)
{
    g_hash_table_insert(call->lists, g_strdup(name), g_strdupv((GStrv)values));
    g_hash_table_insert(call->options, g_strdup(name),
                        g_strdup(values[g_strv_length((GStrv)values) - 1]));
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

    /* Having found nothing is a result, and says more than a row of headings. */
    const char *verdict = hr_notices_find(table->notices, "verdict");
    if (verdict && call->format == HR_FORMAT_TEXT && table->n_rows == 0) {
        hr_terminal_say("%s", verdict);
        hr_notices_remove(call->notices, "verdict");
        return TRUE;
    }
    return hr_table_print(table, call->format, stdout, error);
}

void hr_call_notice_all(HrInvocation *call, const char *trace, const HrNotices *notices)
{
    for (guint i = 0; i < notices->len; i++)
        hr_notices_add(call->notices, hr_notices_get(notices, i)->kind, "%s: %s", trace,
                       hr_notices_get(notices, i)->text);
}
