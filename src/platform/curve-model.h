/* A platform's curves prepared for look-up: from bandwidth and read share to latency and stress.
 * docs/reference/metrics.md defines every figure. */
#pragma once

#include "platform/platform.h"

typedef struct HrCurveModelIndex HrCurveModelIndex;

typedef struct {
    double read_percent;
    guint n_points;
    HrPoint *line; /* the latency line */
    double max_bandwidth, lead_off_latency, max_latency;
    double saturation; /* the lowest bandwidth that is at the limit */
} HrCurveModelCurve;

typedef struct {
    HrPlatform *platform;
    guint n_curves;
    HrCurveModelCurve *curves; /* in the platform's order */
    /* Without one, the curves end where the measuring cores could draw no more, and their limit is
     * the cores' and not saturation. */
    gboolean has_knee;
    HrCurveModelIndex *index;
} HrCurveModel;

typedef struct {
    double latency, stress;
    gboolean at_limit; /* see HrCurveModel.has_knee */
} HrLoad;

/* With `classic`, the curves' noise is kept, as in Mess-Paraver. */
HrCurveModel *hr_curve_model_new(HrPlatform *platform, gboolean classic);
void hr_curve_model_free(HrCurveModel *model);

/* The curve whose read percentage is nearest; a tie goes to the higher. */
guint hr_curve_model_nearest(const HrCurveModel *model, double read_percent);

/* `bandwidth` is a whole socket's, in GB/s. */
HrLoad hr_curve_model_load(const HrCurveModel *model, guint curve, double bandwidth);

/* The highest latency of any curve at that bandwidth. */
double hr_curve_model_worst_latency(const HrCurveModel *model, double bandwidth);

/* The curves that fare worst and best at one bandwidth. Being at the limit counts before stress. */
typedef struct {
    guint8 most_stressed, least_stressed, quickest;
} HrExtremes;

HrExtremes hr_curve_model_extremes(const HrCurveModel *model, double bandwidth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCurveModel, hr_curve_model_free)
