/* The life of an invocation, whichever program parsed its arguments. */
#include "cli/command.h"

#include "base/parallel.h"

HrInvocation hr_call_begin(HrOptions *options)
{
    static const HrOption jobs[] = {HR_JOBS_OPTION, {NULL}};
    hr_options_declare(options, jobs);
    return (HrInvocation){.options = options,
                          .progress = hr_terminal_progress(HR_BAR_TERMINAL),
                          .notices = hr_notices_new()};
}

gboolean hr_call_parse(HrInvocation *call, GStrv argv, const char *usage, const char *summary,
                       GError **error)
{
    call->args = hr_options_parse(call->options, argv, usage, summary, error);
    call->n_args = call->args ? g_strv_length(call->args) : 0;
    call->format = hr_options_number(call->options, "format", HR_FORMAT_TEXT);
    hr_set_jobs(hr_options_number(call->options, "jobs", 0));
    return call->args != NULL;
}

int hr_call_end(HrInvocation *call, const GError *error)
{
    hr_terminal_notices(call->notices);
    g_strfreev(call->args);
    hr_options_free(call->options);
    g_ptr_array_unref(call->notices);
    int status = hr_terminal_finish(error);
    return status ? status : call->status;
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

    /* A verdict comes first. Where nothing was found, it says more than a row of headings. */
    const char *verdict = hr_notices_find(table->notices, "verdict");
    if (verdict && call->format == HR_FORMAT_TEXT) {
        hr_terminal_say("%s", verdict);
        hr_notices_remove(call->notices, "verdict");
        if (table->n_rows == 0)
            return TRUE;
        putchar('\n');
    }
    return hr_table_print(table, call->format, stdout, error);
}

gboolean hr_call_list(HrInvocation *call, gboolean plots, GError **error)
{
    const HrColumn columns[] = {
        {plots ? "plot" : "table", plots ? N_("Plot") : N_("Table"), NULL, HR_COLUMN_TEXT},
        {"summary", N_("Shows"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    g_autoptr(HrTable) table =
        hr_table_new(plots ? _("Plots") : _("Tables"), columns, G_N_ELEMENTS(columns));
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (plots == (feature->plot != NULL))
            hr_table_append(table, HR_TEXT(feature->name), HR_TEXT(_(feature->summary)));
    return hr_call_print(call, table, error);
}
