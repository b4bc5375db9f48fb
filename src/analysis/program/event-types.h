/* The event types in which Extrae says what a program does, and the tags that they are given. */
#pragma once

#include "analysis/program/store.h"

/* A tag is a role, with an index in its low byte. */
typedef enum {
    HR_ROLE_COUNTER,
    HR_ROLE_CALLER,
    HR_ROLE_CALL,
    HR_ROLE_SAMPLE,
    HR_ROLE_COMMUNICATOR,
    HR_ROLE_ROOT,
    HR_ROLE_REGION,
    HR_ROLE_REGION_LINE,
    HR_ROLE_PTHREAD,
    HR_ROLE_COUNTER_SET,
    HR_ROLE_CPU,
    HR_ROLE_MODE,
} HrRole;

typedef enum {
    HR_CORE_INSTRUCTIONS,
    HR_CORE_CYCLES,
    HR_CORE_MISSES,
    HR_N_CORE_COUNTERS
} HrCoreCounter;

typedef struct {
    guint32 function, line;
    HrRegionKind kind;
} HrRegionType;

/* By the index in a region's tag. */
extern const HrRegionType hr_region_types[];

/* Asks the scan for them all, and notes in the store which counters and callers the trace has. */
void hr_program_want_events(HrProgramStore *store, const HrLabels *labels, HrScan *scan, guint id);
