/* What a prediction starts from: the two memories and the core. */
#pragma once

#include "analysis/scope/needs.h"

#define HR_NEED_PREDICTION (HR_NEED_STRESS | HR_NEED_CORE_COUNTERS | HR_NEED_TARGET)
#define HR_CORE_PARAMETERS 4

/* The first override the core's parameters. Then "on" names the other memory. */
extern const HrOption hr_predict_options[];

typedef struct {
    const char *title; /* marked with N_() */
    gsize offset;      /* in HrCore */
} HrCoreParameter;

extern const HrCoreParameter hr_core_parameters[HR_CORE_PARAMETERS];

static inline double *hr_core_value(HrCore *core, guint parameter)
{
    return G_STRUCT_MEMBER_P(core, hr_core_parameters[parameter].offset);
}

/* The platform of the memory that carried most of the run's traffic, which is the one replaced. The
 * run must have HR_NEED_STRESS. */
HrPlatform *hr_predict_own_platform(HrRun *run);
/* A new reference to the platform that the option "on" names. */
HrPlatform *hr_predict_target(const HrQuery *query, HrPlatform *own, GError **error);
/* The platform's core with the query's changes; 0 for a figure that neither gives. */
HrCore hr_predict_core(const HrQuery *query, const HrPlatform *own);
