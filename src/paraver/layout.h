/* The applications, tasks and threads of a result trace, and the texts that declare them. */
#pragma once

#include "import/paraver/trace.h"
#include "paraver/event-types.h"
#include "paraver/feed.h"

#define HR_APP_DROPPED G_MAXUINT32

typedef struct {
    guint32 app;
    guint n_threads;
    guint node;
    const HrSource *rows; /* its threads' sources; NULL for a task of the original */
    guint32 original;     /* otherwise, its place in the input's tasks */
} HrOutputTask;

typedef struct {
    const HrRun *run;
    gboolean keep_original;
    guint32 *app_numbers; /* per application of the input: its number in the output, from 0 */
    guint n_kept_apps, n_apps;
    GArray *tasks; /* HrOutputTask, the original's first */
    guint64 n_threads;
    gboolean has_links, has_thread_stress, has_budget, has_iterations;
} HrLayout;

/* Numbers the feed's sources, whose rows must come first, in order. */
HrLayout *hr_layout_new(const HrRun *run, HrFeed *feed, gboolean keep_original);
void hr_layout_free(HrLayout *layout);

/* The .prv up to its first record, the .pcf and the .row. */
GString *hr_layout_header(const HrLayout *layout);
GString *hr_layout_labels(const HrLayout *layout);
GString *hr_layout_rows(const HrLayout *layout);

static inline const HrOutputTask *hr_layout_task(const HrLayout *layout, guint index)
{
    return &g_array_index(layout->tasks, HrOutputTask, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrLayout, hr_layout_free)

/* What the name of an event type or of its view must add to be true of this run; often "". */
const char *hr_label_remark(const HrRun *run, HrResultEvent type);
