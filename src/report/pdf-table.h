/* A table on pages: fitted to their width, with its headings repeated on each. */
#pragma once

#include "base/table.h"
#include "report/pages.h"

void hr_pages_table(HrPages *pages, const HrTable *table);

/* About how tall it will be. */
double hr_pages_table_height(gsize n_rows);
