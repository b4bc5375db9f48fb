/* A recording with its mapping and platforms: what tables, plots and output traces are made from.
 * Shared by reference and safe to use from several threads. See import/open.h for making one. */
#pragma once

#include "base/cache.h"
#include "model/recording.h"
#include "platform/curve-model.h"

typedef struct {
    HrRecording *recording;
    const HrInput *input;
    HrMapping *mapping;
    /* By HrMemoryKind, each with its platform. A memory without one has bandwidth, but no latency
     * or stress. */
    HrCurveModel *models[HR_CURVED_MEMORIES];
    gboolean classic;
    GStrv files;    /* the input, mapping and platform files, which no output may replace */
    HrCache *cache; /* what the analyses worked out from it */
} HrRun;

/* Takes the mapping. */
HrRun *hr_run_new(HrRecording *recording, HrMapping *mapping,
                  HrPlatform *const platforms[HR_CURVED_MEMORIES], gboolean classic);
HrRun *hr_run_ref(HrRun *run);
void hr_run_unref(HrRun *run);

/* Fails with HR_ERROR_CHOICE unless each of its memories has a platform. */
gboolean hr_run_require_curves(const HrRun *run, GError **error);
/* What hr_platform_describe() says of each of its platforms. */
GStrv hr_run_platforms(const HrRun *run);
/* The notices about its input, mapping and platforms. Free with g_ptr_array_unref(). */
HrNotices *hr_run_input_notices(const HrRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRun, hr_run_unref)
