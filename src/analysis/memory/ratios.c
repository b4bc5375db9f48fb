/* The formulas of the memory's figures. */
#include "analysis/memory/ratios.h"

#define SECONDS "seconds", offsetof(HrSums, seconds)
#define READ "read", offsetof(HrSums, integral[HR_METRIC_READ])
#define WRITE "write", offsetof(HrSums, integral[HR_METRIC_WRITE])
#define LATENCY "latency", offsetof(HrSums, integral[HR_METRIC_LATENCY])
#define STRESS "stress", offsetof(HrSums, integral[HR_METRIC_STRESS])
#define SATURATED "saturated", offsetof(HrSums, saturated_seconds)
#define CORE_LIMIT "coreLimit", offsetof(HrSums, core_limit_seconds)
#define LIMIT "limit", offsetof(HrSums, limit_gb)
#define HEADROOM "headroom", offsetof(HrSums, headroom_gb)

const HrRatioKind hr_ratios[HR_N_RATIOS] = {
    [HR_RATIO_BANDWIDTH] = {"bandwidth", 1, {{READ}, {WRITE}}, {{SECONDS}}},
    [HR_RATIO_READ] = {"read", 1, {{READ}}, {{SECONDS}}},
    [HR_RATIO_WRITE] = {"write", 1, {{WRITE}}, {{SECONDS}}},
    [HR_RATIO_WRITES] = {"writes", 100, {{WRITE}}, {{READ}, {WRITE}}},
    [HR_RATIO_LATENCY] = {"latency", 1, {{LATENCY}}, {{SECONDS}}, TRUE},
    [HR_RATIO_STRESS] = {"stress", 1, {{STRESS}}, {{SECONDS}}, TRUE},
    [HR_RATIO_SATURATED] = {"saturated", 100, {{SATURATED}}, {{SECONDS}}, TRUE},
    [HR_RATIO_CORE_LIMIT] = {"coreLimit", 100, {{CORE_LIMIT}}, {{SECONDS}}, TRUE},
    [HR_RATIO_AT_LIMIT] = {"atLimit", 100, {{SATURATED}, {CORE_LIMIT}}, {{SECONDS}}, TRUE},
    [HR_RATIO_HEADROOM] = {"headroom", 100, {{HEADROOM}}, {{LIMIT}}, TRUE},
    [HR_RATIO_FREE] = {"free", 1, {{HEADROOM}}, {{SECONDS}}, TRUE},
};

static double add_terms(const HrSums *sums, const HrTerm terms[HR_MOST_TERMS])
{
    double total = 0;
    for (guint i = 0; i < HR_MOST_TERMS && terms[i].name; i++)
        total += G_STRUCT_MEMBER(const double, sums, terms[i].offset);
    return total;
}

double hr_sums_ratio(const HrSums *sums, HrRatio ratio)
{
    const HrRatioKind *kind = &hr_ratios[ratio];
    if (sums->seconds == 0)
        return NAN;
    double under = add_terms(sums, kind->under);
    return under == 0 ? 0 : kind->factor * add_terms(sums, kind->over) / under;
}
