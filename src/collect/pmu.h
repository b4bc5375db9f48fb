/* Linux's description of the units that count events: a folder for each, with its number, its CPUs,
 * its named events, and the bits that each term of an event takes. */
#pragma once

#include "base/common.h"

#include <linux/perf_event.h>

/* /sys/bus/event_source/devices, or the folder that HEADROOM_PMU_DIR names. */
const char *hr_pmu_folder(void);

/* The text of a unit's file, such as "cpumask" or "events/NAME", without the line end; or NULL. */
char *hr_pmu_read(const char *unit, const char *file);

/* Sets `type` and the `config` fields from terms such as "cas_count_read" or "event=0x0a,umask=1".
 * FALSE if the unit does not know a term, or a value does not fit its bits. */
gboolean hr_pmu_encode(const char *unit, const char *terms, struct perf_event_attr *attr);

/* perf_event_open(2), closed on exec. */
int hr_pmu_open(struct perf_event_attr *attr, int pid, int cpu, int group);

static inline guint64 hr_clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * (guint64)HR_SECOND + now.tv_nsec;
}

/* The value of perf_event_paranoid. */
int hr_pmu_paranoia(void);
