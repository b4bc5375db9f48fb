/* What a prediction starts from: the two memories and the core. */
#pragma once

#include "analysis/query.h"

typedef struct {
    const char *option; /* that overrides it */
    const char *title;  /* marked with N_() */
    gsize offset;       /* in HrCore */
    double min, max;
} HrCoreParameter;

#define HR_CORE_PARAMETERS 4
extern const HrCoreParameter hr_core_parameters[HR_CORE_PARAMETERS];

static inline double *hr_core_value(HrCore *core, guint parameter)
{
    return G_STRUCT_MEMBER_P(core, hr_core_parameters[parameter].offset);
}

/* The platform of the memory that carried most of the run's traffic, which is the one replaced. */
HrPlatform *hr_predict_own_platform(HrRun *run, GError **error);

/* Fails with HR_ERROR_USAGE unless the option "on" is set. */
gboolean hr_predict_require_target(const HrQuery *query, GError **error);

/* A new reference to the platform that it names. */
HrPlatform *hr_predict_target(const HrQuery *query, HrPlatform *own, GError **error);

/* The platform's core with the query's changes; 0 for a figure that neither gives. */
gboolean hr_predict_core(const HrQuery *query, const HrPlatform *own, HrCore *core, GError **error);

/* Fails with HR_ERROR_MISSING, naming the core counters that the trace lacks. */
gboolean hr_predict_require_counters(const HrRun *run, GError **error);
