/* Measuring this machine's bandwidth-latency curves, and keeping them as a platform. */
#pragma once

#include "base/options.h"
#include "base/progress.h"
#include "platform/platform.h"

/* --id, --memory-node and the others that a measurement follows. */
extern const HrOption hr_measure_options[];

/* Takes a reference to the curves so far. It is called on the measuring thread, between points. */
typedef void (*HrMeasureWatcher)(HrPlatform *so_far, gpointer data);

/* Measures on at most hr_jobs() cores, in under a minute, and returns the platform as it now is in
 * the user's library. A machine that stays busy is an error. `options` and `watcher` may be NULL.
 */
HrPlatform *hr_measure(const HrOptions *options, HrMeasureWatcher watcher, gpointer data,
                       HrProgress *progress, GError **error);
