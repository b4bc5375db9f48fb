/* Finds the accesses that threads of one process make to one cache line at about the same time. */
#pragma once

#include "analysis/query/query.h"

/* PerfMemPlus's: accesses further apart do not disturb each other. */
#define HR_SHARING_WINDOW 5000000

/* Two of a process's accesses to one cache line, close in time, by different threads, of which at
 * least one is a store. */
typedef struct {
    guint32 earlier, later;
} HrAccessPair;

/* For each process, a GArray of its HrAccessPair by the later; owned by the run. Each access is
 * paired with at most two earlier ones, the nearest at its own address and the nearest at another,
 * so a hot line takes no longer than any other. Fails only when the query is cancelled. */
const GPtrArray *hr_access_pairs_get(const HrQuery *query, GError **error);
