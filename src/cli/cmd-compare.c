/* headroom-cli compare: two runs side by side, or a run beside a saved summary. */
#include "cli/fail-if.h"

#include "analysis/compare/compare.h"
#include "plot/export.h"
#include "report/report.h"
#include "report/text.h"

#define PREFIX "compare-"
#define WIDTH 100

/* Takes the table, which is NULL after a failure. */
static gboolean print(HrInvocation *call, HrTable *built, GError **error)
{
    g_autoptr(HrTable) table = built;
    return table && hr_call_print(call, table, error);
}

static gboolean print_section(HrInvocation *call, HrTable *table, GError **error)
{
    if (table)
        hr_terminal_say("\n%s", table->title);
    return print(call, table, error);
}

static gboolean print_overview(HrInvocation *call, HrComparison *both, GError **error)
{
    g_autoptr(HrTable) verdict = hr_compare_verdict(both, error);
    if (!verdict)
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(hr_table_text(verdict, 0, "text"), "\n", 2);
    g_autofree char *harmless = hr_text_harmless(lines[1] ? lines[1] : "");
    g_autoptr(GString) why = g_string_new(NULL);
    hr_append_wrapped(why, harmless, 0, WIDTH);
    hr_terminal_say("%s%s%s", lines[0], why->len > 0 ? "\n" : "", why->str);
    gboolean budgets = hr_compare_require(both, HR_SUMMARY_BUDGET, NULL);
    return print_section(call, hr_compare_figures(both, FALSE, error), error) &&
           (!budgets ||
            print_section(call, hr_compare_part(both, HR_SUMMARY_BUDGET, error), error)) &&
           print_section(call, hr_compare_findings(both, error), error);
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
    g_autoptr(GPtrArray) limits = hr_call_parse_limits(call, TRUE, error);
    if (!limits || !parse_table(call, &table, error) ||
        (output && !hr_report_check_path(output, error)))
        return FALSE;

    g_autoptr(HrQuery) query = hr_call_query_pair(call, call->args, 0, HR_NEED_ANYTHING, error);
    g_autoptr(HrComparison) both = query ? hr_comparison_new(query, error) : NULL;
    if (!both || (output && !save_report(call, query, output, error)))
        return FALSE;

    hr_comparison_notices(both, call->notices);
    if (!(table ? print(call, hr_query_table(query, table, error), error)
          : call->format == HR_FORMAT_TEXT
              ? print_overview(call, both, error)
              : print(call, hr_compare_figures(both, TRUE, error), error)))
        return FALSE;
    hr_call_check_limits(call, limits, both);
    return TRUE;
}

static const HrOption options[] = {
    HR_FAIL_IF_OPTION,
    {"table", "NAME",
     N_("Print only this: summary, budget, findings, mpi, call-sites, computations, functions, "
        "openmp, sampled or objects")},
    {NULL},
};

const HrCommand hr_compare_command = {
    .name = "compare",
    .usage = "{TRACE_A|FILE.summary} TRACE_B [-o REPORT.{pdf,html}]",
    .summary = N_("Say which of two runs is faster, by how much, and why"),
    .min_args = 2,
    .max_args = 2,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT | HR_COMMAND_OUTPUT |
             HR_COMMAND_PLOTS | HR_COMMAND_PAIR,
    .options = options,
    .run = run,
};
