/* Everything that a query can be asked, in one file: a PDF, or an interactive HTML page. */
#pragma once

#include "plot/plot.h"

/* Fails with HR_ERROR_USAGE unless the path ends in .pdf, .html or .htm. */
gboolean hr_report_check_path(const char *path, GError **error);

/* Reports into the progress's current stage. A PDF is always light. A page starts dark if the style
 * is, and otherwise as the reader's system prefers. */
gboolean hr_report_save(const HrQuery *query, const HrStyle *style, const char *path,
                        HrProgress *progress, GError **error);
