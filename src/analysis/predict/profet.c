/* Solves the model's equations along the target memory's curve. */
#include "analysis/predict/profet.h"

/* A stretch lasts `base + per_ns * latency` times as long on a memory with that latency. */
typedef struct {
    double base, per_ns;
} Response;

/* How many misses are served at once: those in the window, within the bounds that the possible CPIs
 * without misses allow. The lower bound is that of the lowest such CPI. The upper one is infinite
 * unless the window hides the whole penalty; that is decided by rounding at the last step, and
 * PROFET's published figures depend on it. Unlike PROFET, this never gives less than one. */
static double parallelism(const HrCore *core, double cpi, double misses, double penalty,
                          double window)
{
    double best_cpi = 1 / core->ipc_max;
    double least =
        cpi > best_cpi ? misses * (penalty - best_cpi * window) / (cpi - best_cpi) : INFINITY;
    double likely = penalty > cpi * window ? 1 + misses * window : 1;
    return MIN(MAX(likely, least), core->miss_registers);
}

/* The traffic that would be moved in the stretch's new duration at that load. */
static double traffic(Response response, HrPoint load)
{
    return load.bandwidth * (response.base + response.per_ns * load.latency);
}

/* The load that moves `wanted`. `*place` is where the search starts and ends: a point's number. */
static HrPoint find_load(const HrCurveModelCurve *curve, Response response, double wanted,
                         guint *place)
{
    const HrPoint *line = curve->line;
    guint next = *place;
    while (next > 0 && line[next - 1].bandwidth > 0 && traffic(response, line[next - 1]) >= wanted)
        next--;
    while (next < curve->n_points &&
           (line[next].bandwidth <= 0 || traffic(response, line[next]) < wanted))
        next++;
    *place = next;
    if (next == curve->n_points)
        return line[next - 1];

    HrPoint high = line[next], low = next > 0 ? line[next - 1] : (HrPoint){0, high.latency};
    if (low.bandwidth == high.bandwidth) {
        double latency = (wanted / high.bandwidth - response.base) / response.per_ns;
        return (HrPoint){high.bandwidth, latency};
    }

    /* Along a segment the traffic is a x² + b x, for the bandwidth x. */
    double slope = (high.latency - low.latency) / (high.bandwidth - low.bandwidth);
    double a = response.per_ns * slope;
    double b = response.base + response.per_ns * (low.latency - slope * low.bandwidth);
    double root = sqrt(b * b + 4 * a * wanted);
    double x = b > 0 ? 2 * wanted / (root + b) : a > 0 ? (root - b) / (2 * a) : 0;
    return (HrPoint){x, low.latency + slope * (x - low.bandwidth)};
}

void hr_profet_solve(const HrCore *core, const HrWorkload *stretch, const HrCurveModelCurve *target,
                     HrOutcome outcomes[HR_PROFET_STEPS])
{
    double best_cpi = 1 / core->ipc_max, cpi = MAX(stretch->cycles_per_instruction, best_cpi);
    double misses = stretch->misses_per_instruction, wanted = stretch->load.bandwidth;
    double penalty = MAX(stretch->load.latency * stretch->clock_ghz - core->llc_cycles, 0);
    double widest = MIN(core->reorder_buffer, penalty * (1 / stretch->cycles_per_instruction));
    double shortest = 1 - stretch->busy * (1 - best_cpi / cpi);

    guint place = 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++) {
        double window = widest * (step / (HR_PROFET_STEPS - 1.0));
        double per_ns = stretch->busy * misses * stretch->clock_ghz /
                        (parallelism(core, cpi, misses, penalty, window) * cpi);
        Response response = {1 - per_ns * stretch->load.latency, per_ns};
        HrPoint load = find_load(target, response, wanted, &place);

        /* The core's width or the memory's peak can hold it back more than latency does. */
        double duration = MAX(response.base + per_ns * load.latency, shortest);
        duration = MAX(duration, wanted / target->max_bandwidth);
        outcomes[step] = (HrOutcome){duration, {wanted / duration, load.latency}};
    }
}
