/* A Paraver trace's description: its header, labels and rows. The records stay on disk; see
 * scan.h. Nothing here changes once the trace is open. All numbers count from 0. */
#pragma once

#include "base/notices.h"
#include "trace/labels.h"

#define HR_MAX_THREADS (1u << 24)
#define HR_MAX_NODES (1u << 20)
/* Threads and nodes take memory even without records. Past this many, a file needs a byte for each,
 * which is less than one record takes even when gzipped. */
#define HR_MAX_UNUSED (1u << 17)
#define HR_MAX_LINE ((gsize)64 << 20)
#define HR_MAX_COMPANION ((gsize)512 << 20)

/* Starts a comment that marks a generated trace: "#SYNTHETIC:PLATFORM-ID:free text". */
#define HR_SYNTHETIC_MARK "#SYNTHETIC:"

/* The event type by which a result trace is known: its bandwidth. */
#define HR_RESULT_TYPE 94000002

typedef struct {
    guint32 first_task, n_tasks;
} HrApp;

typedef struct {
    guint32 app, node;
    guint32 first_thread, n_threads;
} HrTask;

typedef struct {
    guint32 task; /* into HrTrace.tasks, which runs across all applications */
    guint32 app, node;
} HrThread;

typedef struct {
    guint32 app;
    guint64 id;
    GArray *tasks; /* guint32, into HrTrace.tasks */
} HrCommunicator;

typedef struct {
    char *path;  /* absolute */
    char *name;  /* the file name without .prv or .prv.gz, as UTF-8 */
    char *stem;  /* `path` without them */
    GStrv files; /* `path` and its companions' paths: what an output must never replace */
    gboolean compressed;
    guint64 size;    /* on disk */
    gint64 modified; /* when, in nanoseconds */

    char *date;
    guint64 duration; /* the header's end time; records may lie past it */
    guint64 tick;     /* nanoseconds per unit of time in the file */
    char *resources;  /* the header's field, as written */

    guint n_nodes, n_apps, n_tasks, n_threads;
    GStrv node_names;
    HrApp *apps;
    HrTask *tasks;
    HrThread *threads;
    GArray *communicators; /* HrCommunicator */

    HrLabels *labels; /* empty without a .pcf */
    GHashTable *rows; /* the .row file: level ("THREAD") to a GPtrArray of labels */

    GPtrArray *preamble; /* the communicator and comment lines before the first record */
    guint64 body_offset; /* where that record starts, in the unpacked text */
    guint64 body_line;   /* and its line, from 1 */

    char *cut_source;   /* the trace this one was cut from, or NULL */
    guint64 cut_offset; /* a time there is a time here plus this */

    gboolean is_result; /* Headroom or Mess-Paraver wrote it */
    gboolean synthetic;
    char *platform_hint; /* the platform that a synthetic trace imitates, or NULL */

    HrNotices *notices;
} HrTrace;

/* The traces that `path` stands for, sorted: itself, the trace of a .pcf or .row, or all those in
 * a folder and its subfolders. Fails when there is none. */
GPtrArray *hr_trace_find_all(const char *path, GCancellable *cancellable, GError **error);

/* The one trace that `path` stands for. In a folder, results that Headroom or Mess-Paraver wrote
 * and traces in subfolders count only when there is no other. Several give HR_ERROR_CHOICE. */
char *hr_trace_find(const char *path, GError **error);

/* Reads the header and companions of a .prv or .prv.gz. */
HrTrace *hr_trace_open(const char *path, GError **error);

/* Describes a recording that is not a Paraver trace: one node and one application, whose task i
 * has threads[i] threads. */
HrTrace *hr_trace_new_foreign(const char *path, guint64 duration, const guint32 *threads,
                              guint n_tasks);

/* The .row file's label for an object of a level, or NULL. */
const char *hr_trace_row_label(const HrTrace *trace, const char *level, guint index);

/* A trace's path without .prv or .prv.gz, or NULL for another name. */
char *hr_trace_stem(const char *path);

/* Fails if the file has changed since it was opened, so that two readings of it would not agree. */
gboolean hr_trace_check_unchanged(const HrTrace *trace, GError **error);

HrTrace *hr_trace_ref(HrTrace *trace);
void hr_trace_unref(HrTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTrace, hr_trace_unref)
