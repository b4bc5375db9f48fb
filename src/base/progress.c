/* Scales a stage's progress to the whole job's, and checks for cancellation. */
#include "base/progress.h"

#define REPORT_PERIOD_US (G_USEC_PER_SEC / 10)

void hr_progress_stage(HrProgress *progress, const char *stage, double to)
{
    if (!progress)
        return;
    progress->stage = stage;
    progress->from = progress->to < to ? progress->to : 0;
    progress->to = to;
}

gboolean hr_progress_report(HrProgress *progress, double fraction, GError **error)
{
    if (!progress)
        return TRUE;
    if (progress->func && g_mutex_trylock(&progress->lock)) {
        gint64 now = g_get_monotonic_time();
        if (now - progress->reported_at >= REPORT_PERIOD_US) {
            double to = progress->stage ? progress->to : 1;
            progress->reported_at = now;
            progress->func(progress->stage ? progress->stage : "",
                           progress->from + CLAMP(fraction, 0, 1) * (to - progress->from),
                           progress->data);
        }
        g_mutex_unlock(&progress->lock);
    }
    return hr_progress_check(progress, error);
}
