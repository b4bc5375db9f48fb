/* Decides how many workers to use, runs them, and gives them their turns in order. */
#include "base/parallel.h"

#include "base/resources.h"

#include <sched.h>
#include <stdatomic.h>

/* A turn usually comes within one chunk's work, which is less than a sleep and a wake-up cost. */
#define YIELDS_BEFORE_SLEEP 4000
/* A worker's stack and buffers take a few MiB. This keeps them well within a memory limit. */
#define LIMIT_PER_JOB (32.0 * (1 << 20))

struct HrPipeline {
    HrWorker worker;
    gpointer data;
    _Atomic guint64 next_ticket;
    _Atomic guint64 turns[HR_PIPELINE_LANES];
    atomic_bool failed;
    GMutex lock;
    GCond changed;
    GError *error;
};

static atomic_uint chosen_jobs;

static guint cap_jobs(guint jobs, double cap)
{
    return cap > 0 && cap < jobs ? (guint)ceil(cap) : jobs;
}

static guint granted_cpus(void)
{
    cpu_set_t mask;
    guint jobs = sched_getaffinity(0, sizeof mask, &mask) == 0 ? (guint)CPU_COUNT(&mask)
                                                               : g_get_num_processors();

    g_autofree char *limit = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL)) {
        char *period = NULL;
        double quota = g_ascii_strtod(limit, &period);
        jobs = cap_jobs(jobs, quota / g_ascii_strtod(period, NULL));
    }
    const char *slurm = g_getenv("SLURM_CPUS_PER_TASK");
    return slurm ? cap_jobs(jobs, g_ascii_strtod(slurm, NULL)) : jobs;
}

guint hr_jobs(void)
{
    if (!chosen_jobs)
        chosen_jobs = granted_cpus();
    return cap_jobs(chosen_jobs, hr_memory_limit() / LIMIT_PER_JOB);
}

void hr_set_jobs(guint jobs)
{
    chosen_jobs = jobs;
}

static gpointer run_worker(gpointer data)
{
    HrPipeline *pipeline = data;
    g_autoptr(GError) error = NULL;
    if (pipeline->worker(pipeline, pipeline->data, &error))
        return NULL;

    g_mutex_lock(&pipeline->lock);
    if (!pipeline->error)
        pipeline->error = g_steal_pointer(&error);
    pipeline->failed = TRUE;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
    return NULL;
}

gboolean hr_pipeline_run(guint workers, HrWorker worker, gpointer data, GError **error)
{
    HrPipeline pipeline = {.worker = worker, .data = data};
    g_mutex_init(&pipeline.lock);
    g_cond_init(&pipeline.changed);

    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 1; i < workers; i++) {
        /* Under a process or memory limit, fewer threads do the same work. */
        GThread *thread = g_thread_try_new("worker", run_worker, &pipeline, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    run_worker(&pipeline);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);

    g_cond_clear(&pipeline.changed);
    g_mutex_clear(&pipeline.lock);
    if (pipeline.error)
        g_propagate_error(error, pipeline.error);
    return !pipeline.failed;
}

guint64 hr_pipeline_ticket(HrPipeline *pipeline)
{
    return pipeline->next_ticket++;
}

gboolean hr_pipeline_enter(HrPipeline *pipeline, guint lane, guint64 ticket)
{
    for (guint i = 0; i < YIELDS_BEFORE_SLEEP && pipeline->turns[lane] != ticket; i++)
        g_thread_yield();

    if (pipeline->turns[lane] != ticket) {
        g_mutex_lock(&pipeline->lock);
        while (pipeline->turns[lane] != ticket && !pipeline->failed)
            g_cond_wait(&pipeline->changed, &pipeline->lock);
        g_mutex_unlock(&pipeline->lock);
    }
    return !pipeline->failed;
}

void hr_pipeline_leave(HrPipeline *pipeline, guint lane)
{
    g_mutex_lock(&pipeline->lock);
    pipeline->turns[lane]++;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
}

typedef struct {
    gsize n;
    void (*func)(gsize index, gpointer data);
    gpointer data;
} Loop;

static gboolean run_loop(HrPipeline *pipeline, gpointer data, GError **error)
{
    const Loop *loop = data;
    for (guint64 index; (index = hr_pipeline_ticket(pipeline)) < loop->n;)
        loop->func(index, loop->data);
    return TRUE;
}

void hr_parallel_for(gsize n, void (*func)(gsize index, gpointer data), gpointer data)
{
    Loop loop = {n, func, data};
    hr_pipeline_run(MIN(hr_jobs(), n), run_loop, &loop, NULL);
}
