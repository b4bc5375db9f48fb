/* Progress and cancellation of a long job. Every function accepts a NULL progress. */
#pragma once

#include "base/common.h"

/* Called at most ten times a second, from any of the job's threads, one call at a time. */
typedef void (*HrProgressFunc)(const char *stage, double fraction, gpointer data);

/* Set the first three fields and leave the others zero. */
typedef struct {
    GCancellable *cancellable;
    HrProgressFunc func;
    gpointer data;

    GMutex lock;
    const char *stage;
    double from, to;
    gint64 reported_at;
} HrProgress;

/* Names the next stage and gives it the part of the bar from where the last one ended to `to`. */
void hr_progress_stage(HrProgress *progress, const char *stage, double to);

/* For a step too small to have a share of the bar: a progress that only notices cancellation. */
#define HR_PROGRESS_SILENT(progress) (&(HrProgress){(progress) ? (progress)->cancellable : NULL})

/* Reports how much of the current stage is done. Returns FALSE, with G_IO_ERROR_CANCELLED, once
 * the job is cancelled. Safe from any thread. */
gboolean hr_progress_report(HrProgress *progress, double fraction, GError **error);

/* The same test, without a report. */
static inline gboolean hr_progress_check(HrProgress *progress, GError **error)
{
    return !progress || !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}
