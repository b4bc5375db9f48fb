/* Settling which platforms go with a trace, the same way for the command line and the wizard. */
#pragma once

#include "platform/library.h"
#include "platform/mapping.h"

typedef enum {
    HR_FIT_NO,      /* made for other counters, or for a memory that the trace does not measure */
    HR_FIT_UNKNOWN, /* the platform or the counters have no known family */
    HR_FIT_YES,
} HrFit;

HrFit hr_platform_fit(const HrPlatform *platform, const HrMapping *mapping);

/* The library's platforms (HrPlatform) that are HR_FIT_YES, the user's first. */
GPtrArray *hr_platforms_fitting(const HrMapping *mapping, HrNotices *notices);

typedef struct {
    const char *const *specs; /* NULL-terminated, at most one per memory; may be NULL */
    double clock_ghz;         /* 0 when not given */
    gboolean insist;          /* accept a platform that is made for other counters */
} HrPlatformRequest;

/* Gives each memory that the mapping uses a new reference to its platform, and the others NULL.
 * One that was not asked for is picked only if it alone fits, or a synthetic trace names it;
 * otherwise, and for a misfit, the error is HR_ERROR_CHOICE and lists the candidates. A config's
 * bytes per count are applied to `mapping`, which also gets the notices about the choice. Without
 * any memory counters, a platform that was asked for is kept, since address samples can use its
 * latency. */
gboolean hr_platforms_settle(const HrPlatformRequest *request, const HrTrace *trace,
                             HrMapping *mapping, HrPlatform *platforms[HR_CURVED_MEMORIES],
                             GError **error);

/* Whether `spec` is the launcher config that means "let me choose in the wizard".
 * hr_platforms_settle() treats it as if it had not been given. */
gboolean hr_spec_asks_user(const char *spec);
