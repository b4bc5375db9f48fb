/* The event types of a result trace. The first nine are Mess-Paraver's. */
#pragma once

typedef enum {
    HR_EVENT_WRITE_RATIO = 94000001,
    HR_EVENT_BANDWIDTH,
    HR_EVENT_MAX_BANDWIDTH,
    HR_EVENT_LATENCY,
    HR_EVENT_LEAD_OFF_LATENCY,
    HR_EVENT_MAX_LATENCY,
    HR_EVENT_STRESS,
    HR_EVENT_READS,
    HR_EVENT_WRITES,
    HR_EVENT_WORST_LATENCY,
    HR_EVENT_LINK_BANDWIDTH,
    HR_EVENT_THREAD_STRESS,
    HR_EVENT_BUDGET, /* these two are whole numbers, and are not scaled */
    HR_EVENT_ITERATION,
} HrResultEvent;

/* A memory row's record has the types up to HR_EVENT_WORST_LATENCY. */
#define HR_ROW_EVENTS 10

/* Values are written times this, under PRECISION 8. */
#define HR_EVENT_SCALE 1e8
