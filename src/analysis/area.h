/* An area of analysis: what it collects from a trace, and the tables and findings it gives. Listing
 * an area in area.c puts its tables on the command line and in both reports. */
#pragma once

#include "analysis/query.h"
#include "base/table.h"
#include "trace/scan.h"

typedef enum {
    HR_TABLE_MEMORY_ONLY = 1 << 0, /* needs only the memory counters, so the scan is quicker */
    HR_TABLE_CURVES = 1 << 1,      /* the command line insists on a platform for it */
    HR_TABLE_UNREPORTED = 1 << 2,  /* too long or too raw for reports */
} HrTableFlags;

/* Lists end with a NULL name. */
typedef struct {
    const char *name;    /* as in `headroom-cli show NAME` */
    const char *summary; /* marked with N_() */
    HrTableFlags flags;

    /* Fails with HR_ERROR_MISSING, naming the Extrae setting, when the trace cannot feed it. */
    HrTable *(*build)(const HrQuery *query, GError **error);

    /* The selection that shows a row's evidence; the function or its result may be NULL. */
    HrSelection *(*select)(const HrQuery *query, const HrTable *table, gsize row);
} HrTableKind;

/* Any member may be NULL. */
struct HrArea {
    /* Signs up with the scan and returns the store that its consumer fills, or NULL if the labels
     * show that there is nothing to collect. */
    gpointer (*collect)(const HrTrace *trace, HrScan *scan);

    /* After the scan, in the order of the list, when the counter readers are known. May add to the
     * recording's notices. */
    gboolean (*finish)(gpointer store, HrRecording *recording, HrProgress *progress,
                       GError **error);
    GDestroyNotify free;

    /* For an area with a file format of its own: whether a file is of it, and reading one into a
     * store and the hr_trace_new_foreign() that describes it. finish() follows as after a scan. */
    gboolean (*recognise)(const char *path);
    gpointer (*import)(const char *path, HrTrace **trace, HrProgress *progress, GError **error);

    const HrTableKind *tables;
    const HrOption *options;

    /* Appends HrFinding for the query's selection. */
    gboolean (*find)(const HrQuery *query, GPtrArray *findings, GError **error);
};

/* NULL-terminated, in the order in which reports show them. */
const HrArea *const *hr_areas(void);

const HrTableKind *hr_table_kind_find(const char *name);

/* Builds a table by name. */
HrTable *hr_query_table(const HrQuery *query, const char *name, GError **error);
