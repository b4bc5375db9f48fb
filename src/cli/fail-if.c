/* Checks the limits of a call, and turns their outcomes into an exit status. */
#include "cli/fail-if.h"

#define STATUS_BROKEN 3

GPtrArray *hr_call_parse_limits(const HrInvocation *call, gboolean has_baseline, GError **error)
{
    g_autoptr(GPtrArray) limits = g_ptr_array_new_with_free_func((GDestroyNotify)hr_limit_free);
    for (const char *const *text = hr_options_texts(call->options, "fail-if"); text && *text;
         text++) {
        HrLimit *limit = hr_limit_parse(*text, has_baseline, error);
        if (!limit)
            return NULL;
        g_ptr_array_add(limits, limit);
    }
    return g_steal_pointer(&limits);
}

/* An error outweighs a broken limit, since a pipeline may let status 3 through as a warning. */
void hr_call_check_limits(HrInvocation *call, const GPtrArray *limits, HrComparison *comparison)
{
    hr_terminal_notices(call->notices);
    g_ptr_array_set_size(call->notices, 0);
    for (guint i = 0; i < limits->len; i++) {
        g_autoptr(GError) error = NULL;
        gboolean broken = FALSE;
        g_autofree char *outcome = hr_limit_check(limits->pdata[i], comparison, &broken, &error);
        if (outcome)
            hr_terminal_tell(outcome);
        else
            hr_terminal_error(error);
        call->status = !outcome || call->status == 1 ? 1 : broken ? STATUS_BROKEN : call->status;
    }
}
