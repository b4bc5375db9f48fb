/* Gives an Extrae trace the memory counters of a recording of the same run. Both use each node's
 * monotonic clock, whose value Extrae notes when a process starts and ends. */
#pragma once

#include "model/recording.h"

/* The HrOptionParser for a recording's path. */
gpointer hr_join_parse(const char *path, GError **error);

/* Before the trace is mapped: adds the recording's counters, processor and topology. */
gboolean hr_join_offer(HrInput *trace, const char *path, HrProgress *progress, GError **error);

/* Once the trace is read: adds their readings. It does nothing without hr_join_offer(). */
gboolean hr_join_readings(HrRecording *recording, HrProgress *progress, GError **error);
