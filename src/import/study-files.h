/* From what a user named or dropped to the runs of a scaling study. */
#pragma once

#include "base/common.h"

/* The files that the paths stand for, each once and absolute, with the most threads last. Results
 * that Headroom or Mess-Paraver wrote count only when there is no other. `sizes_differ`, which may
 * be NULL, tells whether their headers give more than one number of threads. */
GPtrArray *hr_study_files(const char *const *paths, gboolean *sizes_differ,
                          GCancellable *cancellable, GError **error);
