/* Chooses PDF or HTML by the file's name, and saves the report. */
#include "report/report.h"

#include "plot/export.h"

/* How many rows of a table it shows. */
#define PDF_ROWS 24

static gboolean is_pdf(const char *path, gboolean *pdf, GError **error)
{
    static const char *const suffixes[] = {".pdf", ".html", ".htm", NULL};
    guint index;
    gboolean known = hr_suffix_find(path, suffixes, &index);
    *pdf = index == 0;
    return known ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Cannot tell the format of %s. End its name in .pdf or .html."), path);
}

gboolean hr_report_check_path(const char *path, GError **error)
{
    gboolean pdf;
    return is_pdf(path, &pdf, error);
}

gboolean hr_report_save(const HrQuery *query, const HrStyle *style, const char *path,
                        HrProgress *progress, GError **error)
{
    gboolean pdf;
    if (!is_pdf(path, &pdf, error))
        return FALSE;

    g_autoptr(HrContents) contents =
        hr_contents_new(query, pdf ? PDF_ROWS : HR_HTML_ROWS, progress, error);
    if (!contents)
        return FALSE;

    g_autoptr(GBytes) file = (pdf ? hr_pdf_render : hr_html_render)(contents, style, error);
    return file && hr_query_check(query, error) && hr_progress_report(progress, 1, error) &&
           hr_query_save(query, path, file, error);
}
