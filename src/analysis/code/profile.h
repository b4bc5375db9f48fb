/* How long each piece of code ran within a selection, and under what load on the memory. */
#pragma once

#include "analysis/code/groups.h"
#include "analysis/scope/ledger.h"
#include "analysis/scope/scope.h"

/* Sums of core counters. The ratios come only from readings that had both of their counters. */
typedef struct {
    double instructions, cycles, counted_time;
    double misses, instructions_with_misses, misses_with_instructions;
    gboolean has_misses;
} HrCounted;

/* NAN where the counters were not read. */
double hr_counted_ipc(const HrCounted *counted);
double hr_counted_read_gb(const HrCounted *counted);

typedef struct {
    HrExposure exposure;
    HrCounted counted;
    guint64 count;
    double resolved; /* the time in stretches that outlast a reading of the memory counters */
    guint64 carried; /* only in a ledger: see hr_ledger_carry() */
} HrTally;

void hr_tally_merge(HrTally *sum, const HrTally *more);

/* With fewer samples, a share of the time is uncertain by about half of itself. */
#define HR_ENOUGH_SAMPLES 20

typedef struct {
    HrGrouping grouping;
    const HrGroups *groups;
    HrTally *tallies; /* by group, each with those below it */
    HrTally total;
} HrProfile;

/* `thread_spans`, if not NULL, narrows the scope's times for each thread of the trace; a thread
 * with none is left out. */
HrProfile *hr_profile_new(const HrScope *scope, HrGrouping grouping, GArray *const *thread_spans,
                          GError **error);
HrProfile *hr_profile_of(const HrScope *scope, const HrGroups *groups, GArray *const *thread_spans,
                         GError **error);
void hr_profile_free(HrProfile *profile);

/* The part of a tally that ranks it. */
typedef struct {
    double time, saturated;
    guint64 count;
} HrWeight;

/* One for each group, without those below it. The caller frees them. */
HrWeight *hr_profile_weigh(const HrScope *scope, const HrGroups *groups,
                           GArray *const *thread_spans);

/* Fewer groups, for a profile that would be too large: at least the `most` costliest top groups and
 * all below them. They go by time, or by saturated time first. NULL if they are few already. */
HrGroups *hr_groups_costliest(const HrScope *scope, const HrGroups *groups,
                              GArray *const *thread_spans, gboolean by_saturation, gsize most);

/* All of a grouping's code together, in one tally or in one for each thread of the trace. Free them
 * with g_free(). */
HrTally *hr_profile_total(const HrScope *scope, HrGrouping grouping, GError **error);
HrTally *hr_profile_threads(const HrScope *scope, HrGrouping grouping, GError **error);

/* Adds one thread's share to tallies that are indexed by `group_of_id`, or all to the first if
 * that is NULL. */
void hr_profile_thread(const HrScope *scope, HrGrouping grouping, guint thread, HrMeter *meter,
                       const guint32 *group_of_id, HrTally *tallies);

/* The same to a ledger of HrTally, whose rows `row_of_id` gives. `resolved` means nothing there. */
void hr_profile_steps(const HrScope *scope, HrGrouping grouping, guint thread,
                      const guint32 *row_of_id, HrLedger *ledger);

/* The scope's selection, narrowed to the times at which a selected thread ran the code that
 * hr_groups_mark() marked. */
HrSelection *hr_profile_evidence(const HrScope *scope, HrGrouping grouping, const guint32 *marks);

/* Says what the times of sampled code are. */
void hr_samples_explain(const HrRun *run, HrNotices *notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrProfile, hr_profile_free)
