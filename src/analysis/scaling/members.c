/* Orders a study's runs by size, and names them. */
#include "analysis/scaling/study.h"

static int compare_members(gconstpointer a, gconstpointer b)
{
    const HrStudyRun *x = a, *y = b;
    int order = HR_COMPARE(x->reduced->threads, y->reduced->threads);
    order = order ? order : HR_COMPARE(x->reduced->ranks, y->reduced->ranks);
    return order ? order : strcmp(x->run->input->path, y->run->input->path);
}

static char *describe_size(const HrReduced *run)
{
    guint ranks = run->ranks, threads = run->threads;
    if (threads > ranks && ranks > 1 && threads % ranks == 0)
        return g_strdup_printf(_("%u ranks of %u threads"), ranks, threads / ranks);
    return threads == ranks
               ? g_strdup_printf(ngettext("%u rank", "%u ranks", ranks), ranks)
               : g_strdup_printf(ngettext("%u thread", "%u threads", threads), threads);
}

/* A run of one thread is called that where the others are threads too. */
static void name_members(HrStudyRun *members, guint n)
{
    const char *first = members->run->input->path;
    gsize common = strlen(first);
    gboolean one_rank = TRUE;
    for (HrStudyRun *member = members; member < members + n; member++) {
        const char *path = member->run->input->path;
        while (common > 0 && (first[common - 1] != '/' || strncmp(first, path, common) != 0))
            common--;
        one_rank &= member->reduced->ranks == 1;
    }
    for (HrStudyRun *member = members; member < members + n; member++) {
        member->name = g_filename_display_name(member->run->input->path + common);
        member->size = one_rank && member->reduced->threads == 1 ? g_strdup(_("1 thread"))
                                                                 : describe_size(member->reduced);
    }
}

HrStudyRun *hr_study_runs_new(const HrQuery *query)
{
    guint n = query->study->len;
    HrStudyRun *members = g_new0(HrStudyRun, n);
    for (guint i = 0; i < n; i++)
        members[i] = (HrStudyRun){query->study->pdata[i], hr_reduced_of(query->study->pdata[i])};
    qsort(members, n, sizeof(HrStudyRun), compare_members);
    name_members(members, n);
    return members;
}

void hr_study_runs_free(HrStudyRun *members, guint n)
{
    for (guint i = 0; i < n; i++) {
        g_free(members[i].name);
        g_free(members[i].size);
    }
    g_free(members);
}

char *hr_study_label(const HrQuery *query)
{
    guint n = query->study->len, i = 0;
    HrStudyRun *members = hr_study_runs_new(query);
    while (i < n && !g_str_equal(members[i].run->input->path, query->run->input->path))
        i++;
    char *label = i < n ? g_strdup_printf(_("%s, on %s"), members[i].name, members[i].size)
                        : g_strdup(query->run->input->name);
    hr_study_runs_free(members, n);
    return label;
}
