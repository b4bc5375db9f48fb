/* From what a user named or dropped to the files meant, and to the importer for each. */
#pragma once

#include "model/input.h"

/* The files that `path` stands for, sorted: itself, the trace of a .pcf or .row, or all traces in a
 * folder and its subfolders; without any, the counter files there. Fails when there is none. */
GPtrArray *hr_inputs_find(const char *path, GCancellable *cancellable, GError **error);
/* The one file that `path` stands for. In a folder, results that Headroom or Mess-Paraver wrote and
 * traces in subfolders count only when there is no other. Several give HR_ERROR_CHOICE. */
char *hr_inputs_find_one(const char *path, GError **error);

/* Describes a file with the first importer that knows its format. */
HrInput *hr_input_describe(const char *path, HrProgress *progress, GError **error);
/* Whether the file is a result that Headroom or Mess-Paraver wrote. */
gboolean hr_input_is_result(const char *path);
