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

/* What a run shows of one memory of a socket; NULL or 0 where it does not. */
typedef struct {
    HrMemoryKind memory;
    const char *family;
    guint cores, channels;
} HrSocketFacts;

/* From a mapping that hr_mapping_refine() has seen. */
HrSocketFacts hr_socket_facts(const HrMapping *mapping, HrMemoryKind memory);

/* The platforms of `library`, borrowed, that the facts leave possible. `certain` (or NULL) gets the
 * one that may be used unasked: the only one left, if its cores are known to match. */
GPtrArray *hr_platforms_narrow(const GPtrArray *library, HrSocketFacts facts, HrPlatform **certain);

typedef struct {
    const char *const *specs; /* NULL-terminated, at most one per memory; may be NULL */
    const char *hint;         /* the id that a synthetic trace names, or NULL */
    double clock_ghz;         /* 0 when not given */
    gboolean insist;          /* accept a platform that is made for other counters */
} HrPlatformWish;

/* Gives each memory a new reference to the platform that the wish names, or
 * else NULL. It needs no readings. A misfit is an HR_ERROR_CHOICE that lists the candidates. A
 * config's bytes per count are applied to `mapping`, which also gets the notices about the choice.
 * Without any memory counters, a platform that was asked for is kept, since address samples can use
 * its latency. */
gboolean hr_platforms_settle(const HrPlatformWish *wish, HrMapping *mapping,
                             HrPlatform *platforms[HR_CURVED_MEMORIES], GError **error);

/* The sentences that end a request to choose, with the candidates. */
char *hr_platforms_offer(const GPtrArray *library, HrSocketFacts facts);

/* Whether `spec` is the launcher config that means "let me choose in the wizard".
 * hr_platforms_settle() treats it as if it had not been given. */
gboolean hr_spec_asks_user(const char *spec);
