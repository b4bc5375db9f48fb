/* Follows a program's large allocations through the library in preload.c, and names the call paths
 * that made them. The log has a line for each of these, with times on the monotonic clock:
 *
 *   @ OFFSET MODULE<tab>OFFSET MODULE…   the next call path, from 0, innermost frame first
 *   + TIME PID ADDRESS SIZE PATH         an allocation
 *   - TIME PID ADDRESS                   a release */
#pragma once

#include "base/common.h"

typedef struct {
    int pipe;        /* readable when there is something to take */
    GStrv variables; /* for the program's environment */

    int log;
    GString *unread;
    GHashTable *paths;
} HrAllocations;

/* The library's path; or NULL, with the reason. */
char *hr_allocations_library(GError **error);

HrAllocations *hr_allocations_start(const char *stem, GError **error);
/* Moves what the program has told into the log. FALSE if that cannot be written. */
gboolean hr_allocations_take(HrAllocations *allocations);
void hr_allocations_free(HrAllocations *allocations);

/* A line for each call path in the log: its name, and the function, file and line of its first
 * frame, with tabs between them. */
char *hr_allocations_name_paths(const char *stem);
