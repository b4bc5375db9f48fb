/* Work done off the main thread on behalf of a widget. */
#pragma once

#include "base/progress.h"

#include <gtk/gtk.h>

/* `data` carries the job's input and its result. Only work() runs on another thread. */
typedef struct {
    gboolean (*work)(gpointer data, HrProgress *progress, GError **error);
    /* `error` is NULL on success. Not called once the owner is destroyed. */
    void (*done)(gpointer owner, gpointer data, const GError *error);
    GDestroyNotify free;
    /* May be NULL. Not called once the job is cancelled. */
    void (*progress)(gpointer owner, const char *stage, double fraction);
} HrJobKind;

/* Takes `data`. `cancellable` may be NULL; destroying the owner widget cancels the job too. The
 * application waits a moment for a cancelled job, so that it can clean up. */
void hr_job_start(const HrJobKind *kind, gpointer owner, gpointer data, GCancellable *cancellable);

/* Cancels what `*cancellable` stands for, if anything, and returns a new one, kept there. */
GCancellable *hr_job_renew(GCancellable **cancellable);

gboolean hr_job_was_cancelled(const GError *error);
