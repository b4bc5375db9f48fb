/* Which of perf's events count memory traffic. */
#pragma once

#include "platform/rules.h"

typedef struct {
    HrMeasure measure; /* of one socket, or of one channel if the event names its unit */
    guint rank;        /* as in HrRateColumn */
    int socket;        /* where the unit's name tells it; otherwise -1 */
    /* Intel's event 0x04 with mask 0x0f: reads on Ice Lake, but reads and writes before it. */
    gboolean ambiguous;
} HrPerfEvent;

/* Knows "UNIT/EVENT/", "EVENT" and "EVENT [UNIT]", by perf's own names or else by the rules. */
gboolean hr_perf_event_find(const char *name, const HrRules *rules, HrPerfEvent *event);
