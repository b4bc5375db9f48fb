/* Finding a source file that a trace names, usually on another machine than it was built on. */
#pragma once

#include "analysis/query/query.h"

/* The path of `file`: under the option `sources` (a folder), else where the trace says it is, else
 * near the trace. Among files of that name, the one whose folders agree most with the trace's is
 * taken. Fails with HR_ERROR_MISSING if there is none. */
char *hr_source_find(const HrQuery *query, const char *file, GError **error);
