/* A table as aligned text, CSV or JSON. Its title and notices are left to the caller. */
#pragma once

#include "base/table.h"

#include <stdio.h>

typedef enum {
    HR_FORMAT_TEXT,
    HR_FORMAT_CSV,
    HR_FORMAT_JSON,
} HrFormat;

/* From a path's .txt, .csv or .json, in any case. Anything else fails with HR_ERROR_USAGE. */
gboolean hr_format_for_path(const char *path, HrFormat *format, GError **error);

/* In CSV and JSON, a grouped table gains a first column, "depth". */
void hr_table_format(const HrTable *table, HrFormat format, GString *out);

/* The same, a block at a time. Text is wrapped to the width of a terminal. */
gboolean hr_table_print(const HrTable *table, HrFormat format, FILE *stream, GError **error);
/* What a drain took, as CSV or JSON. Printing the table itself then gives the rest. */
gboolean hr_table_print_part(const HrTable *part, HrFormat format, FILE *stream, GError **error);
