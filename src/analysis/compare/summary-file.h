/* A run's summary as a JSON file, which stands in for a baseline's trace. */
#pragma once

#include "analysis/compare/summary.h"

/* Measures whatever is not measured yet, and gives the file's text. */
GBytes *hr_summary_file_format(HrRunSummary *summary, GError **error);

/* Whether a file is meant to be one, by its name or its content. It may still be damaged. */
gboolean hr_summary_file_probe(const char *path);

/* Fails for a summary, where a trace is wanted. */
gboolean hr_summary_file_refuse(const char *path, GError **error);

/* An HrOptionParser that gives an HrRunSummary. */
gpointer hr_summary_file_read(const char *path, GError **error);
