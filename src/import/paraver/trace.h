/* A Paraver trace's description: its header, labels and rows. The records stay on disk; see
 * scan.h. Nothing here changes once the trace is open. All numbers count from 0. */
#pragma once

#include "import/paraver/labels.h"
#include "model/input.h"

/* Threads and nodes take memory even without records. Past this many, a file needs a byte for each,
 * which is less than one record takes even when gzipped. */
#define HR_MAX_UNUSED (1u << 17)
#define HR_MAX_COMPANION ((gsize)512 << 20)

/* Starts a comment that marks a generated trace: "#SYNTHETIC:PLATFORM-ID:free text". */
#define HR_SYNTHETIC_MARK "#SYNTHETIC:"

/* The event type by which a result trace is known: its bandwidth. */
#define HR_RESULT_TYPE 94000002

typedef struct {
    guint32 first_task, n_tasks;
} HrApp;

typedef struct {
    guint32 app;
    guint64 id;
    GArray *tasks; /* guint32, into HrInput.ranks */
} HrCommunicator;

typedef struct {
    HrInput input; /* its applications are the programs, and its tasks the ranks */
    gboolean compressed;
    guint64 tick;    /* nanoseconds per unit of time in the file */
    char *resources; /* the header's field, as written */
    HrApp *apps;
    GArray *communicators; /* HrCommunicator */

    HrLabels *labels; /* empty without a .pcf */
    GHashTable *rows; /* the .row file: level ("THREAD") to a GPtrArray of labels */

    GPtrArray *preamble; /* the communicator and comment lines before the first record */
    guint64 body_offset; /* where that record starts, in the unpacked text */
    guint64 body_line;   /* and its line, from 1 */
} HrTrace;

extern const HrImporter hr_paraver_importer;

/* Reads the header and companions of a .prv or .prv.gz. */
HrTrace *hr_trace_open(const char *path, GError **error);
/* HrImporter.clear. */
void hr_trace_clear(gpointer data);

/* The trace that an input is, or NULL for another format. */
static inline const HrTrace *hr_trace_of(const HrInput *input)
{
    return input->importer == &hr_paraver_importer ? (const HrTrace *)input : NULL;
}

/* Nanoseconds per unit of time in the input, and so in a result that is made from it. */
static inline guint64 hr_trace_tick(const HrInput *input)
{
    return hr_trace_of(input) ? hr_trace_of(input)->tick : 1;
}

static inline void hr_trace_unref(HrTrace *trace)
{
    hr_input_unref(&trace->input);
}

/* The .row file's label for an object of a level; NULL without one, or without a trace. */
const char *hr_trace_row_label(const HrTrace *trace, const char *level, guint index);

/* A trace's path without .prv or .prv.gz, or NULL for another name. */
char *hr_trace_stem(const char *path);

/* Fills in everything that the header, communicators and leading comments tell. */
gboolean hr_header_read(HrTrace *trace, GError **error);

/* Parses a .row file. Adds each level's labels to `levels` (see HrTrace.rows), changing `text`. It
 * goes by the lines that are there, whatever a block's SIZE claims. */
void hr_rows_parse(char *text, GHashTable *levels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTrace, hr_trace_unref)
