/* The accesses that a query selects, and sums over them. */
#pragma once

#include "analysis/scope/scope.h"

/* Selected accesses of one process, in time order. */
typedef struct {
    guint32 task, first_thread;
    const HrAccess *begin, *end;
} HrAccessRun;

/* Hands over all selected accesses, process by process. Fails only when cancelled. */
gboolean hr_accesses_visit(const HrScope *scope,
                           void (*visit)(const HrAccessRun *run, gpointer data), gpointer data,
                           GError **error);

gboolean hr_accesses_selects(const HrScope *scope, guint32 task, const HrAccess *access);

/* Samples that have a context in common. */
typedef struct {
    guint64 n, cycles;
} HrContextSum;

/* One for each context. The caller frees it. */
HrContextSum *hr_accesses_sum(const HrScope *scope, GError **error);

/* Past these, a figure is highlighted and reported. Sampled loads take somewhat longer than a
 * benchmark's even from idle memory, hence the margin. */
#define HR_CONTENDED_SLOWDOWN 1.5 /* times the unloaded latency */
#define HR_REMOTE_SHARE 0.2       /* of the loads from DRAM */
#define HR_NOTABLE_SHARE 0.05     /* of some code's loads, or of all latency */

/* Figures of any set of samples. Start it zeroed. */
typedef struct {
    guint64 samples, loads, stores;
    guint64 timed, cycles; /* the loads that have a latency, and its sum */
    guint64 served[HR_N_LEVELS], served_cycles[HR_N_LEVELS];
    guint64 llc_misses, tlb_misses, store_misses, hitm;
} HrAccessTally;

void hr_access_tally_add(HrAccessTally *tally, const HrContext *context, HrContextSum sum);

/* The tally's part of a whole: of its latency or, where none was recorded, of its samples. */
double hr_access_tally_share(const HrAccessTally *tally, const HrAccessTally *whole);

/* One for each object, and after them one for all. The caller frees it. */
HrAccessTally *hr_accesses_tally_objects(const HrScope *scope, GError **error);

/* Warns, if the tally has loads of no known level, that they may be remote. */
void hr_accesses_notice_unclassified(const HrScope *scope, const HrAccessTally *all,
                                     HrNotices *notices);

#define HR_ALL_OBJECTS G_MAXUINT32

/* Reads the option `object`: a name, or a part that only one name has. Without the option,
 * `*object` becomes HR_ALL_OBJECTS. */
gboolean hr_accesses_chosen(const HrScope *scope, guint32 *object, GError **error);

/* The cycles that a load takes from idle memory that is `extra_ns` further away; NAN without a
 * platform. */
double hr_accesses_unloaded_cycles(const HrScope *scope, double extra_ns);
