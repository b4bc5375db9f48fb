/* One thread's walk for a profile. Private to its files. */
#pragma once

#include "analysis/code/profile.h"
#include "analysis/scope/digest.h"

/* Tallies one group at a time, and keeps only its weight. */
typedef struct {
    HrWeight *weights;
    guint32 group;
    HrTally tally;
} HrScales;

/* Adds the tally to its group's weight, and gives it to that group. */
HrTally *hr_scales_next(HrScales *scales, guint32 group);

typedef struct {
    const HrScope *scope;
    guint thread;
    HrMeter *meter;
    const guint32 *group_of_id;
    HrTally *tallies;
    HrLedger *ledger; /* in their place, where time is divided into steps */
    HrScales *scales; /* or where groups are too many */
    HrSummer *summer; /* or NULL; it says where the tallies are, `offset` bytes into its sums */
    gsize offset;
} HrWalk;

void hr_walk_thread(HrWalk *walk, HrGrouping grouping);
