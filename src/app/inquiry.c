/* Runs an inquiry as a job, and drops its answer if nobody waits for it any more. */
#include "app/inquiry.h"

typedef struct {
    const HrInquiryKind *kind;
    HrInquiry inquiry;
} Running;

static gboolean work(gpointer data, HrProgress *progress, GError **error)
{
    Running *running = data;
    g_set_object(&running->inquiry.query->cancellable, progress->cancellable);
    running->inquiry.answer = running->kind->work(&running->inquiry, error);
    return *error == NULL;
}

static void done(gpointer owner, gpointer data, const GError *error)
{
    const Running *running = data;
    if (hr_query_check(running->inquiry.query, NULL))
        running->kind->done(owner, &running->inquiry, error);
}

static void running_free(gpointer data)
{
    Running *running = data;
    if (running->inquiry.answer && running->kind->free_answer)
        running->kind->free_answer(running->inquiry.answer);
    hr_query_free(running->inquiry.query);
    g_free(running);
}

void hr_inquiry_start(const HrInquiryKind *kind, gpointer owner, const HrQuery *query,
                      gpointer data, GCancellable *cancellable)
{
    static const HrJobKind job = {work, done, running_free};
    Running *running = g_new(Running, 1);
    *running = (Running){kind, {hr_query_copy(query), data}};
    hr_job_start(&job, owner, running, cancellable);
}
