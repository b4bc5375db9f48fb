/* The one way to open a run. The command line, the window and a saved analysis each fill a request,
 * which gives a plan; the wizard lets the user change that plan; and the plan gives the run. */
#pragma once

#include "base/options.h"
#include "model/run.h"

/* --platform, --mapping and the others that a request follows. */
extern const HrOption hr_open_options[];

/* Who settles what neither the file nor the request does: a platform, or the sockets. */
typedef enum {
    HR_OPEN_STRICTLY,  /* no one: it is an HR_ERROR_CHOICE, unless the needs allow going without */
    HR_OPEN_LENIENTLY, /* no one: it is a notice, and those counters have no values */
    HR_OPEN_ASKING,    /* the user, whose earlier answers for this machine are the start */
    HR_OPEN_AS_SAVED,  /* the request's own mapping and platforms are all there is */
} HrOpenManner;

typedef struct {
    const char *path;         /* see hr_inputs_find_one() */
    const HrOptions *options; /* or NULL */
    HrNeeds needs;            /* a lack that shows early is refused before the file is read */
    HrNeeds uses;             /* what else to read, if it is there */
    HrOpenManner manner;
    const HrRun *like; /* or NULL: a run whose platforms are the best guess */

    /* For HR_OPEN_AS_SAVED: a mapping file's text, where that is from, and platforms or NULL. */
    const char *mapping_text, *saved_in;
    HrPlatform *platforms[HR_CURVED_MEMORIES];
} HrRequest;

/* How a memory got its platform. */
typedef enum {
    HR_CHOSEN_BY_GUESS,     /* it alone fits, or is the other run's; no one has confirmed it */
    HR_CHOSEN_BY_PROCESSOR, /* it was measured on the kind of machine that the input names */
    HR_CHOSEN_EARLIER,
    HR_CHOSEN_NOW, /* by the user, or by a synthetic trace */
} HrChosen;

/* A recording, and the answers that make a run of it. It belongs to one thread at a time. */
typedef struct {
    HrRecording *recording;
    HrMapping *mapping;
    HrPlatform *platforms[HR_CURVED_MEMORIES]; /* NULL for bandwidth alone */
    HrChosen chosen[HR_CURVED_MEMORIES];
    gboolean classic;
    double clock_ghz; /* that a guessed platform gets; 0 for its own */
    gboolean lenient; /* an open question does not stop hr_plan_run() */

    GPtrArray *library; /* HrPlatform, or NULL until hr_plan_load_library() */
    HrNotices *notices; /* about the library and what was remembered */
    HrRun *run;         /* see hr_plan_run() */
} HrPlan;

/* Reads the file, and reports into the progress's current stage. */
HrPlan *hr_plan_new(const HrRequest *request, HrProgress *progress, GError **error);
/* The run for the present answers. The plan keeps it until they change, so that what a preview
 * computed is not computed again. */
HrRun *hr_plan_run(HrPlan *plan, GError **error);
/* Both at once, giving a new reference. */
HrRun *hr_open(const HrRequest *request, HrProgress *progress, GError **error);

/* The plan that leads to that run. */
HrPlan *hr_plan_of_run(HrRun *run);
HrPlan *hr_plan_copy(const HrPlan *plan);
void hr_plan_free(HrPlan *plan);

/* Can take time. */
void hr_plan_load_library(HrPlan *plan);
/* Call it after editing `mapping` or `classic`. A memory that is new in the mapping gets the
 * platform that alone fits it, if there is one. */
void hr_plan_changed(HrPlan *plan);
/* Reads the file again if the mapping now uses a counter that was not read. */
gboolean hr_plan_catch_up(HrPlan *plan, HrProgress *progress, GError **error);
/* `platform` may be NULL. The second is the user's choice, with all that follows from it. */
void hr_plan_set_platform(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform, HrChosen how);
void hr_plan_choose(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform);
/* Keeps the mapping, and the platforms that are not guesses, for this machine's next trace. */
gboolean hr_plan_remember(const HrPlan *plan, GError **error);

/* Whether the user has yet to choose that memory's platform, or to go without. */
gboolean hr_plan_is_open(const HrPlan *plan, HrMemoryKind memory);
/* Whether that memory's platform is worth asking for. Address samples are judged against one even
 * without counters. */
gboolean hr_plan_uses_platform(const HrPlan *plan, HrMemoryKind memory);

/* Whether it has memory counters, and a platform for each memory. */
gboolean hr_plan_has_curves(const HrPlan *plan);
/* Whether it has curves and none of them is a guess, so that there is nothing to ask. */
gboolean hr_plan_is_settled(const HrPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPlan, hr_plan_free)
