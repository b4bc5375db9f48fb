/* Finds the accesses that threads of one process make to one cache line at about the same time. */
#pragma once

#include "analysis/objects/accesses.h"

/* PerfMemPlus's: accesses further apart do not disturb each other. */
#define HR_SHARING_WINDOW 5000000

/* Fills in every process's pairs. Each access is paired with at most two earlier ones, the nearest
 * at its own address and the nearest at another, so a hot line takes no longer than any other. */
gboolean hr_accesses_pair(HrAccesses *accesses, const HrTrace *trace, HrProgress *progress,
                          GError **error);
