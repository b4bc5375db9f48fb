/* headroom-cli compare: two runs side by side, and limits for regression checks. */
#include "cli/command.h"

#include "analysis/compare/limits.h"
#include "plot/export.h"
#include "report/report.h"

#define PREFIX "compare-"

static GArray *parse_limits(const HrInvocation *call, GError **error)
{
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(HrLimit));
    for (const char *const *text = hr_options_texts(call->options, "fail-if"); text && *text;
         text++) {
        HrLimit limit;
        if (!hr_limit_parse(*text, &limit, error))
            return NULL;
        g_array_append_val(limits, limit);
    }
    return g_steal_pointer(&limits);
}

static gboolean print_table(HrInvocation *call, const HrQuery *query, const char *name,
                            GError **error)
{
    g_autoptr(HrTable) table = hr_query_table(query, name, error);
    return table && hr_call_print(call, table, error);
}

static gboolean print_overview(HrInvocation *call, const HrQuery *query, const HrTable *figures,
                               GError **error)
{
    g_autoptr(HrTable) summary = hr_query_table(query, PREFIX "summary", error);
    g_autoptr(HrTable) findings = summary ? hr_query_table(query, PREFIX "findings", error) : NULL;
    if (!findings)
        return FALSE;

    hr_terminal_say("%s", hr_table_text(summary, 0, "text"));
    hr_terminal_say("%s", "");
    hr_terminal_say("%s", summary->title);
    if (!hr_call_print(call, figures, error))
        return FALSE;
    hr_terminal_say("%s", "");
    if (findings->n_rows == 0)
        hr_terminal_say("%s", _("Neither run has any findings."));
    return findings->n_rows == 0 || hr_call_print(call, findings, error);
}

/* Reads --table, with or without its prefix, into `*name`. */
static gboolean parse_table(const HrInvocation *call, char **name, GError **error)
{
    const char *given = hr_call_get(call, "table");
    if (!given)
        return TRUE;
    *name = g_strconcat(g_str_has_prefix(given, "compare") ? "" : PREFIX, given, NULL);
    return hr_table_kind_find(*name, error) != NULL;
}

static void check_limits(HrInvocation *call, const GArray *limits, const HrTable *figures)
{
    for (guint i = 0; i < limits->len; i++) {
        const HrLimit *limit = &g_array_index(limits, HrLimit, i);
        g_autoptr(GError) failure = NULL;
        if (!hr_limit_check(limit, hr_table_number(figures, limit->figure, "a"),
                            hr_table_number(figures, limit->figure, "b"), &failure)) {
            hr_terminal_error(failure);
            call->status = 1;
        }
    }
}

static gboolean save_report(HrInvocation *call, const HrQuery *query, const char *path,
                            GError **error)
{
    HrStyle style = hr_style_from_query(query);
    hr_progress_stage(call->progress, _("Writing"), 1);
    return hr_report_save(query, &style, path, call->progress, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    const char *output = hr_call_get(call, "output");
    g_autofree char *table = NULL;
    g_autoptr(GArray) limits = parse_limits(call, error);
    if (!limits || !parse_table(call, &table, error) ||
        (output && !hr_report_check_path(output, error)))
        return FALSE;

    g_autoptr(HrQuery) query = hr_call_query_pair(call, call->args, 0, HR_NEED_ANYTHING, error);
    g_autoptr(HrTable) figures = query ? hr_query_table(query, "compare", error) : NULL;
    if (!figures || (output && !save_report(call, query, output, error)))
        return FALSE;

    gboolean printed = table ? print_table(call, query, table, error)
                       : call->format == HR_FORMAT_TEXT
                           ? print_overview(call, query, figures, error)
                           : hr_call_print(call, figures, error);
    check_limits(call, limits, figures);
    return printed;
}

static const HrOption options[] = {
    {"fail-if", "LIMIT",
     N_("Exit with status 1 past a limit, such as 'stress>+0.05' or 'seconds>+3%'; can be "
        "repeated")},
    {"table", "NAME",
     N_("Print only this: summary, findings, mpi, call-sites, computations, functions, openmp or "
        "objects")},
    {NULL},
};

const HrCommand hr_compare_command = {
    .name = "compare",
    .usage = "TRACE_A TRACE_B [-o REPORT.{pdf,html}]",
    .summary = N_("Show what changed between two runs"),
    .min_args = 2,
    .max_args = 2,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT | HR_COMMAND_OUTPUT |
             HR_COMMAND_PLOTS | HR_COMMAND_PAIR,
    .options = options,
    .run = run,
};
