/* A platform's curves prepared for look-up: from bandwidth and read share to latency and stress.
 * docs/metrics.md defines every figure. */
#pragma once

#include "platform/platform.h"

typedef struct HrModelIndex HrModelIndex;

typedef struct {
    double read_percent;
    guint n_points;
    HrPoint *line; /* the latency line */
    double max_bandwidth, lead_off_latency, max_latency;
    double saturation; /* the lowest bandwidth that is at the limit */
} HrModelCurve;

typedef struct {
    HrPlatform *platform;
    guint n_curves;
    HrModelCurve *curves; /* in the platform's order */
    /* Without one, the curves end where the measuring cores could draw no more, and their limit is
     * the cores' and not saturation. */
    gboolean has_knee;
    HrModelIndex *index;
} HrModel;

typedef struct {
    double latency, stress;
    gboolean at_limit; /* see HrModel.has_knee */
} HrLoad;

/* With `classic`, the curves' noise is kept, as in Mess-Paraver. */
HrModel *hr_model_new(HrPlatform *platform, gboolean classic);
void hr_model_free(HrModel *model);

/* The curve whose read percentage is nearest; a tie goes to the higher. */
guint hr_model_nearest(const HrModel *model, double read_percent);

/* `bandwidth` is a whole socket's, in GB/s. */
HrLoad hr_model_load(const HrModel *model, guint curve, double bandwidth);

/* The highest latency of any curve at that bandwidth. */
double hr_model_worst_latency(const HrModel *model, double bandwidth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrModel, hr_model_free)
