/* Makes findings, and gives them a place in the source. */
#include "analysis/query/finding.h"

static void finding_free(gpointer data)
{
    HrFinding *finding = data;
    g_free(finding->subject);
    g_free(finding->object);
    g_free(finding->site);
    g_free(finding->text);
    g_free(finding->why);
    g_free(finding->function);
    g_free(finding->file);
    g_clear_pointer(&finding->evidence, hr_selection_free);
    g_free(finding);
}

GPtrArray *hr_findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

HrFinding *hr_findings_add(GPtrArray *findings, const char *kind)
{
    HrFinding *finding = g_new0(HrFinding, 1);
    finding->kind = kind;
    finding->seconds = NAN;
    g_ptr_array_add(findings, finding);
    return finding;
}

void hr_finding_locate(HrFinding *finding, const HrPlace *place)
{
    if (!place)
        return;
    finding->function = g_strdup(place->function);
    finding->file = g_strdup(place->file);
    finding->line = place->line;
}

void hr_finding_append(HrFinding *finding, char *sentence)
{
    g_autofree char *first = finding->text, *second = sentence;
    finding->text = g_strjoin(" ", first, second, NULL);
}
