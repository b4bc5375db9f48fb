/* The importer of what other tools wrote while they read the memory counters.
 * docs/reference/counter-files.md lists them. */
#pragma once

#include "model/input.h"

/* The names under which such files are looked for. One of any name opens. */
#define HR_COUNTER_PATTERNS "*.csv *.tsv *.txt *.out *.err *.log *.json *.gz"

extern const HrImporter hr_counter_file_importer;

/* Whether a search is to list the file: it is of such a format, and no companion of another. */
gboolean hr_counter_file_is_listed(const char *path);
