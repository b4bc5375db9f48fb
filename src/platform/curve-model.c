/* Derives each curve's outline, knee and saturation, and indexes them by bandwidth. */
#include "platform/curve-model.h"

#define LATENCY_WEIGHT 0.8
#define ANGLE_WEIGHT 0.2
#define SATURATED_LATENCY 2.0
#define SATURATED_BANDWIDTH 0.9
/* At a knee, latency rises by more than this share of the unloaded latency over a curve's last
 * tenth. The steepest curve of each measured DDR machine has over 0.6, and of Xeon Max's HBM 0.24.
 */
#define KNEE_RISE 0.4

/* The index from a bandwidth to a curve's segment has this many equal steps. */
#define SEGMENT_STEPS 256
/* The worst latency is interpolated over such steps where it varies by less than the tolerance. */
#define WORST_STEPS 2048
#define WORST_TOLERANCE 1.004
/* The best and the worst curve are known at the ends of this many steps. */
#define EXTREME_STEPS 8192
/* Keeps a tie between two curves a tie, whatever rounding did to the read share. */
#define TIE_MARGIN 1e-9

/* From one point of the latency line to the next. */
typedef struct {
    double bandwidth, latency, slope;
    double angle_stress; /* the outline's share of the stress here */
} Segment;

typedef struct {
    Segment *segments; /* one per point */
    double steps_per_gb;
    double stress_per_ns;
    guint16 first_segment[SEGMENT_STEPS + 1];
} CurveIndex;

/* From the first to before the end. */
typedef struct {
    guint16 first, end;
} Curves;

struct HrCurveModelIndex {
    CurveIndex *curves;
    guint8 curve_at_percent[101];
    double worst_steps_per_gb;
    float worst[WORST_STEPS + 1];
    Curves steep[WORST_STEPS]; /* those that may be the worst in a step that is too steep */
    HrExtremes *extremes;      /* NULL until a run needs them */
};

/* Whether b lies on or above the straight line from a to c. */
static gboolean is_above(HrPoint a, HrPoint b, HrPoint c)
{
    return (b.latency - a.latency) * (c.bandwidth - a.bandwidth) >=
           (c.latency - a.latency) * (b.bandwidth - a.bandwidth);
}

/* The outline's corners are points of the line, so each segment lies under a single angle. */
static void set_angles(const HrCurveModelCurve *curve, Segment *segments, double ghz,
                       gboolean classic)
{
    const HrPoint *line = curve->line;
    g_autofree guint *corners = g_new(guint, curve->n_points);
    guint n = 0;
    for (guint i = 0; i < curve->n_points; i++) {
        while (!classic && n >= 2 && is_above(line[corners[n - 2]], line[corners[n - 1]], line[i]))
            n--;
        corners[n++] = i;
    }

    for (guint corner = 0; corner + 1 < n; corner++) {
        HrPoint from = line[corners[corner]], to = line[corners[corner + 1]];
        double angle = atan2((to.latency - from.latency) * ghz, to.bandwidth - from.bandwidth);
        for (guint i = corners[corner]; i < corners[corner + 1]; i++)
            segments[i].angle_stress = ANGLE_WEIGHT * angle / G_PI_2;
    }
}

static double find_saturation(const HrCurveModelCurve *curve)
{
    double limit = SATURATED_BANDWIDTH * curve->max_bandwidth;
    double latency = SATURATED_LATENCY * curve->lead_off_latency;
    for (guint i = 1; i < curve->n_points; i++) {
        HrPoint from = curve->line[i - 1], to = curve->line[i];
        if (to.latency >= latency && from.latency < latency)
            return MIN(limit, from.bandwidth + (to.bandwidth - from.bandwidth) *
                                                   (latency - from.latency) /
                                                   (to.latency - from.latency));
    }
    return limit;
}

static void prepare_line(HrCurveModelCurve *curve, const HrCurve *source, gboolean classic)
{
    curve->read_percent = source->read_percent;
    curve->n_points = source->n_points;
    curve->line = g_memdup2(source->points, source->n_points * sizeof(HrPoint));
    curve->lead_off_latency = curve->max_latency = curve->line[0].latency;
    for (guint i = 0; i < curve->n_points; i++) {
        curve->max_latency = MAX(curve->max_latency, curve->line[i].latency);
        if (!classic)
            curve->line[i].latency = curve->max_latency;
    }
    curve->max_bandwidth = curve->line[curve->n_points - 1].bandwidth;
    curve->saturation = find_saturation(curve);
}

static void index_curve(CurveIndex *index, const HrCurveModelCurve *curve, double ghz,
                        gboolean classic)
{
    const HrPoint *line = curve->line;
    index->segments = g_new0(Segment, curve->n_points);
    for (guint i = 0; i < curve->n_points; i++) {
        double width = i + 1 < curve->n_points ? line[i + 1].bandwidth - line[i].bandwidth : 0;
        index->segments[i] =
            (Segment){line[i].bandwidth, line[i].latency,
                      width > 0 ? (line[i + 1].latency - line[i].latency) / width : 0, 0};
    }
    set_angles(curve, index->segments, ghz, classic);

    double rise = curve->max_latency - curve->lead_off_latency;
    index->stress_per_ns = rise > 0 ? LATENCY_WEIGHT / rise : 0;
    index->steps_per_gb = SEGMENT_STEPS / curve->max_bandwidth;
    for (guint step = 0, i = 0; step <= SEGMENT_STEPS; step++) {
        while (i + 2 < curve->n_points && line[i + 1].bandwidth * index->steps_per_gb < step)
            i++;
        index->first_segment[step] = i;
    }
}

/* A curve on its way through the steps, with its bounds in the latest. */
typedef struct {
    const HrPoint *next;
    double latency, low, high;
} Bounds;

static void bound_step(const HrCurveModel *model, guint curve, double edge, Bounds *bounds)
{
    const HrPoint *end = model->curves[curve].line + model->curves[curve].n_points;
    double left = bounds->latency, right = hr_curve_model_load(model, curve, edge).latency;
    *bounds = (Bounds){bounds->next, right, MIN(left, right), MAX(left, right)};
    for (; bounds->next < end && bounds->next->bandwidth <= edge; bounds->next++) {
        bounds->low = MIN(bounds->low, bounds->next->latency);
        bounds->high = MAX(bounds->high, bounds->next->latency);
    }
}

/* Bounds each curve within each step, to find the steps that are too steep to interpolate. */
static void index_worst_latency(HrCurveModel *model)
{
    HrCurveModelIndex *index = model->index;
    g_autofree Bounds *bounds = g_new0(Bounds, model->n_curves);
    double highest = 0;
    for (guint i = 0; i < model->n_curves; i++) {
        highest = MAX(highest, model->curves[i].max_bandwidth);
        bounds[i] = (Bounds){model->curves[i].line, model->curves[i].lead_off_latency};
        index->worst[0] = MAX(index->worst[0], bounds[i].latency);
    }
    index->worst_steps_per_gb = WORST_STEPS / highest;

    for (guint step = 0; step < WORST_STEPS; step++) {
        double least = 0, most = 0;
        for (guint i = 0; i < model->n_curves; i++) {
            bound_step(model, i, highest * (step + 1) / WORST_STEPS, &bounds[i]);
            least = MAX(least, bounds[i].low);
            most = MAX(most, bounds[i].high);
            index->worst[step + 1] = MAX(index->worst[step + 1], bounds[i].latency);
        }
        Curves *steep = &index->steep[step];
        for (guint i = 0; most > least * WORST_TOLERANCE && i < model->n_curves; i++)
            if (bounds[i].high >= least)
                *steep = (Curves){steep->end > 0 ? steep->first : i, i + 1};
    }
}

static guint nearest_from(const HrCurveModel *model, guint curve, double read_percent)
{
    const HrCurveModelCurve *curves = model->curves;
    while (curve + 1 < model->n_curves &&
           2 * read_percent + TIE_MARGIN >=
               curves[curve].read_percent + curves[curve + 1].read_percent)
        curve++;
    return curve;
}

/* One curve with a knee shows that the cores can saturate the memory; the others then end at the
 * memory's limit too, however gently. */
static gboolean has_knee(const HrCurveModel *model)
{
    for (guint i = 0; i < model->n_curves; i++) {
        const HrCurveModelCurve *curve = &model->curves[i];
        double before =
            hr_curve_model_load(model, i, SATURATED_BANDWIDTH * curve->max_bandwidth).latency;
        if (curve->max_latency >= SATURATED_LATENCY * curve->lead_off_latency ||
            curve->max_latency - before > KNEE_RISE * curve->lead_off_latency)
            return TRUE;
    }
    return FALSE;
}

HrCurveModel *hr_curve_model_new(HrPlatform *platform, gboolean classic)
{
    HrCurveModel *model = g_new(HrCurveModel, 1);
    model->platform = hr_platform_ref(platform);
    model->n_curves = platform->n_curves;
    model->curves = g_new0(HrCurveModelCurve, model->n_curves);
    model->index = g_new0(HrCurveModelIndex, 1);
    model->index->curves = g_new0(CurveIndex, model->n_curves);

    for (guint i = 0; i < model->n_curves; i++) {
        prepare_line(&model->curves[i], &platform->curves[i], classic);
        index_curve(&model->index->curves[i], &model->curves[i], platform->clock_ghz, classic);
    }
    for (guint percent = 0; percent <= 100; percent++)
        model->index->curve_at_percent[percent] = nearest_from(model, 0, percent);
    index_worst_latency(model);
    model->has_knee = has_knee(model);
    return model;
}

void hr_curve_model_free(HrCurveModel *model)
{
    for (guint i = 0; i < model->n_curves; i++) {
        g_free(model->curves[i].line);
        g_free(model->index->curves[i].segments);
    }
    g_free(model->index->extremes);
    g_free(model->index->curves);
    g_free(model->index);
    g_free(model->curves);
    hr_platform_unref(model->platform);
    g_free(model);
}

guint hr_curve_model_nearest(const HrCurveModel *model, double read_percent)
{
    guint whole = read_percent > 0 ? (guint)MIN(read_percent, 100) : 0;
    return nearest_from(model, model->index->curve_at_percent[whole], read_percent);
}

HrLoad hr_curve_model_load(const HrCurveModel *model, guint curve, double bandwidth)
{
    const HrCurveModelCurve *shape = &model->curves[curve];
    const CurveIndex *index = &model->index->curves[curve];
    gboolean near_peak = bandwidth >= SATURATED_BANDWIDTH * shape->max_bandwidth;
    if (!(bandwidth > 0) || bandwidth < index->segments[0].bandwidth)
        return (HrLoad){shape->lead_off_latency, 0, near_peak};
    if (bandwidth >= shape->max_bandwidth)
        return (HrLoad){shape->max_latency, 1, TRUE};

    const Segment *segment =
        &index->segments[index->first_segment[(guint)(bandwidth * index->steps_per_gb)]];
    while (segment[1].bandwidth <= bandwidth)
        segment++;

    double latency = segment->latency + (bandwidth - segment->bandwidth) * segment->slope;
    double stress =
        (latency - shape->lead_off_latency) * index->stress_per_ns + segment->angle_stress;
    return (HrLoad){latency, CLAMP(stress, 0, 1),
                    near_peak || latency >= SATURATED_LATENCY * shape->lead_off_latency};
}

double hr_curve_model_worst_latency(const HrCurveModel *model, double bandwidth)
{
    const HrCurveModelIndex *index = model->index;
    double place = MAX(bandwidth, 0) * index->worst_steps_per_gb;
    if (!(place < WORST_STEPS))
        return index->worst[WORST_STEPS];

    guint step = place;
    Curves steep = index->steep[step];
    if (steep.first == steep.end)
        return index->worst[step] + (place - step) * (index->worst[step + 1] - index->worst[step]);

    double worst = 0;
    for (guint i = steep.first; i < steep.end; i++)
        worst = fmax(worst, hr_curve_model_load(model, i, bandwidth).latency);
    return worst;
}

static HrExtremes find_extremes(const HrCurveModel *model, double bandwidth)
{
    HrExtremes found = {0};
    double most = -INFINITY, least = INFINITY, quickest = INFINITY;
    for (guint i = 0; i < model->n_curves; i++) {
        HrLoad load = hr_curve_model_load(model, i, bandwidth);
        double strain = load.at_limit + load.stress;
        found = (HrExtremes){strain > most ? i : found.most_stressed,
                             strain < least ? i : found.least_stressed,
                             load.latency < quickest ? i : found.quickest};
        most = MAX(most, strain);
        least = MIN(least, strain);
        quickest = MIN(quickest, load.latency);
    }
    return found;
}

/* Curves seldom cross, so those that are extreme at both ends of a step are taken for all of it. */
HrExtremes hr_curve_model_extremes(const HrCurveModel *model, double bandwidth)
{
    HrCurveModelIndex *index = model->index;
    double steps_per_gb = index->worst_steps_per_gb * EXTREME_STEPS / WORST_STEPS;
    if (g_once_init_enter(&index->extremes)) {
        HrExtremes *all = g_new(HrExtremes, EXTREME_STEPS + 1);
        for (guint step = 0; step <= EXTREME_STEPS; step++)
            all[step] = find_extremes(model, step < EXTREME_STEPS ? step / steps_per_gb : INFINITY);
        g_once_init_leave(&index->extremes, all);
    }
    double place = bandwidth > 0 ? bandwidth * steps_per_gb : 0;
    const HrExtremes *ends = &index->extremes[(guint)MIN(place, EXTREME_STEPS)];
    return place >= EXTREME_STEPS || memcmp(ends, ends + 1, sizeof *ends) == 0
               ? *ends
               : find_extremes(model, bandwidth);
}
