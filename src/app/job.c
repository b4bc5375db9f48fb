/* Runs work in a GTask, and brings its progress and result back to the main thread. */
#include "app/job.h"

typedef struct {
    const HrJobKind *kind;
    GtkWidget *owner;
    gulong destroy_handler; /* 0 once the owner is destroyed */
    gpointer data;
    HrProgress progress;
    gboolean ended;
    GError *error;
} Job;

typedef struct {
    Job *job;
    char *stage;
    double fraction;
} Report;

static void job_clear(gpointer data)
{
    Job *job = data;
    g_object_unref(job->progress.cancellable);
    g_clear_error(&job->error);
}

static gboolean deliver_report(gpointer data)
{
    Report *report = data;
    Job *job = report->job;
    if (!job->ended && !g_cancellable_is_cancelled(job->progress.cancellable))
        job->kind->progress(job->owner, report->stage, report->fraction);

    g_atomic_rc_box_release_full(job, job_clear);
    g_free(report->stage);
    g_free(report);
    return G_SOURCE_REMOVE;
}

static void post_report(const char *stage, double fraction, gpointer data)
{
    Report *report = g_new(Report, 1);
    *report = (Report){g_atomic_rc_box_acquire(data), g_strdup(stage), fraction};
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver_report, report, NULL);
}

static void run(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    g_task_return_boolean(task, job->kind->work(job->data, &job->progress, &job->error));
}

static void finish(GObject *source, GAsyncResult *result, gpointer data)
{
    Job *job = data;
    job->ended = TRUE;
    if (job->destroy_handler) {
        g_clear_signal_handler(&job->destroy_handler, job->owner);
        job->kind->done(job->owner, job->data, job->error);
    }
    job->kind->free(job->data);
    g_object_unref(job->owner);
    g_atomic_rc_box_release_full(job, job_clear);
    g_application_release(g_application_get_default());
}

static void on_owner_destroyed(Job *job)
{
    g_clear_signal_handler(&job->destroy_handler, job->owner);
    g_cancellable_cancel(job->progress.cancellable);
}

void hr_job_start(const HrJobKind *kind, gpointer owner, gpointer data, GCancellable *cancellable)
{
    Job *job = g_atomic_rc_box_new0(Job);
    job->kind = kind;
    job->owner = g_object_ref(owner);
    job->data = data;
    job->progress.cancellable = cancellable ? g_object_ref(cancellable) : g_cancellable_new();
    job->progress.func = kind->progress ? post_report : NULL;
    job->progress.data = job;
    job->destroy_handler =
        g_signal_connect_swapped(owner, "destroy", G_CALLBACK(on_owner_destroyed), job);
    g_application_hold(g_application_get_default());

    g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, run);
}

GCancellable *hr_job_renew(GCancellable **cancellable)
{
    g_cancellable_cancel(*cancellable);
    g_clear_object(cancellable);
    *cancellable = g_cancellable_new();
    return *cancellable;
}

gboolean hr_job_was_cancelled(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
