/* Everything that a query can be asked, in one file: a PDF, or an interactive HTML page. */
#pragma once

#include "plot/plot.h"
#include "report/contents.h"

/* How many rows of a table a page holds. */
#define HR_HTML_ROWS 200

/* Fails with HR_ERROR_USAGE unless the path ends in .pdf, .html or .htm. */
gboolean hr_report_check_path(const char *path, GError **error);

/* Reports into the progress's current stage. A PDF is always light. A page starts dark if the style
 * is, and otherwise as the reader's system prefers. */
gboolean hr_report_save(const HrQuery *query, const HrStyle *style, const char *path,
                        HrProgress *progress, GError **error);

/* The report as one HTML file that needs no server and no network. */
GBytes *hr_html_render(const HrContents *contents, const HrStyle *style, GError **error);

/* The report as a vector PDF. */
GBytes *hr_pdf_render(const HrContents *contents, const HrStyle *style, GError **error);
