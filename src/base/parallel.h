/* Running work on all cores, with results that do not depend on how many there are. */
#pragma once

#include "base/common.h"

/* How many threads to use. The default, or 0, is the CPUs this process was given: its affinity
 * mask, capped by its cgroup quota and by SLURM_CPUS_PER_TASK. A memory limit caps any choice. */
guint hr_jobs(void);
void hr_set_jobs(guint jobs);

/* Calls func(0..n-1, data), each once, on up to hr_jobs() threads, and waits. */
void hr_parallel_for(gsize n, void (*func)(gsize index, gpointer data), gpointer data);

/* A pipeline's workers draw numbered tickets and work on them side by side. A lane is a section
 * that they pass one at a time, in ticket order; every ticket must pass every lane in use. */
typedef struct HrPipeline HrPipeline;

#define HR_PIPELINE_LANES 16

/* Loops over tickets until the work is done. Returning FALSE stops the other workers. */
typedef gboolean (*HrWorker)(HrPipeline *pipeline, gpointer data, GError **error);

/* Runs `worker` on that many threads, this one included, and reports the first error. */
gboolean hr_pipeline_run(guint workers, HrWorker worker, gpointer data, GError **error);

guint64 hr_pipeline_ticket(HrPipeline *pipeline);

/* Waits for the ticket's turn. FALSE means that another worker failed: return FALSE too, with no
 * error of your own. */
gboolean hr_pipeline_enter(HrPipeline *pipeline, guint lane, guint64 ticket);
void hr_pipeline_leave(HrPipeline *pipeline, guint lane);

#define HR_JOBS_OPTION                                                                             \
    {                                                                                              \
        "jobs", "N", N_("How many threads to use; by default, the CPUs that this job was given"),  \
            HR_OPTION_COUNT, 1, 4096, .letter = 'j'                                                \
    }
