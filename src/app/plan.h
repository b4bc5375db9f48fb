/* The answers to the wizard's questions for one trace, and carrying them out. No widgets. A plan
 * belongs to one thread at a time. */
#pragma once

#include "analysis/query.h"
#include "app/request.h"
#include "paraver/convert.h"

#define HR_PLAN_RECORDING (HR_RECORDING_ANALYSES | HR_RECORDING_SPARES)

/* How a memory got its platform. */
typedef enum {
    HR_SOURCE_GUESS, /* it alone fits the trace, or is the compared run's; no one has confirmed it
                      */
    HR_SOURCE_REMEMBERED,
    HR_SOURCE_STATED, /* by the user, or by a synthetic trace */
} HrPlatformSource;

typedef struct {
    HrRecording *recording;
    HrMapping *mapping;
    HrPlatform *platforms[HR_CURVED_MEMORIES]; /* NULL for bandwidth alone */
    HrPlatformSource sources[HR_CURVED_MEMORIES];
    gboolean classic, unchecked; /* as in HrSetup */

    char *output; /* the Paraver trace */
    gboolean write, per_channel, keep_original, thread_stress;

    GPtrArray *library; /* HrPlatform, or NULL until hr_plan_load_library() */
    HrNotices *notices; /* about the library and what was remembered */
    HrRun *run;         /* see hr_plan_run() */
} HrPlan;

/* Starts from what the request states, then from what is remembered of the machine, then from
 * what fits. `hint` (or NULL) is a run whose platforms are the best guess. Can take time. */
HrPlan *hr_plan_new(HrRecording *recording, const HrRequest *request, const HrRun *hint,
                    HrProgress *progress, GError **error);

/* The plan that leads to that run. */
HrPlan *hr_plan_of_run(HrRun *run, const HrRequest *request);

HrPlan *hr_plan_copy(const HrPlan *plan);
void hr_plan_free(HrPlan *plan);

/* Can take time. */
void hr_plan_load_library(HrPlan *plan);

/* Call it after editing `mapping` or `classic`. A memory that is new in the mapping gets the
 * platform that alone fits it, if there is one. */
void hr_plan_changed(HrPlan *plan);

/* A file or folder, as for hr_convert_target(). */
void hr_plan_set_output(HrPlan *plan, const char *output);

/* `platform` may be NULL. */
void hr_plan_choose(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform);

gboolean hr_plan_has_memory(const HrPlan *plan);

/* Whether the user has yet to choose that memory's platform, or to go without. */
gboolean hr_plan_is_open(const HrPlan *plan, HrMemoryKind memory);

/* Whether that memory's platform would be used. Address samples are judged against one even
 * without counters. */
gboolean hr_plan_uses_platform(const HrPlan *plan, HrMemoryKind memory);

/* Whether it has memory counters, and a platform for each memory. */
gboolean hr_plan_has_curves(const HrPlan *plan);

/* Whether it has curves and none of them is a guess, so that there is nothing to ask. */
gboolean hr_plan_is_settled(const HrPlan *plan);

/* The run for the present answers. The plan keeps it until they change, so that what a preview
 * computed is not computed again. */
HrRun *hr_plan_run(HrPlan *plan, GError **error);

/* The name of a file that the output would replace although it is not of an earlier result, or
 * NULL. */
char *hr_plan_endangered(const HrPlan *plan);

/* Writes the Paraver trace. `query` gives the options that place threads on sockets. */
HrConverted *hr_plan_convert(const HrPlan *plan, const HrQuery *query, HrProgress *progress,
                             GError **error);

/* Keeps the mapping, and the platforms that are not guesses, for this machine's next trace. */
gboolean hr_plan_remember(const HrPlan *plan, GError **error);

/* Where a trace's results go by default: its own folder or, if that is read-only or the sample's
 * cache, the user's. */
char *hr_results_folder(const HrTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPlan, hr_plan_free)
