/* Living within the process's memory limit, and ending with a message when that is not possible. */
#pragma once

#include "base/common.h"

/* Part of hr_init(). */
void hr_resources_init(void);

/* The bytes that `ulimit -v` or `ulimit -d` allows, or 0 without a limit. Under one, memory that is
 * reserved counts even if it is never touched, so do not reserve far ahead. */
guint64 hr_memory_limit(void);

/* Says so and exits with status 1. GLib's allocators end here too. Safe from any thread. */
G_NORETURN void hr_out_of_memory(void);

/* Ends the same way unless the memory limit leaves this much free, for work that must not fail. */
void hr_memory_require(gsize size);
