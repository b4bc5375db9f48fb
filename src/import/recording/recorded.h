/* The importer for a folder that `headroom-cli record` wrote, and what its parts share. */
#pragma once

#include "model/recording.h"

extern const HrImporter hr_recorded_importer;

/* As the DNS has it. */
#define HR_MAX_NODE_NAME 255

/* What one process of the job recorded. Times are on its node's monotonic clock. */
typedef struct {
    char *path, *stem;
    guint64 rank;
    guint node;
    guint64 start, date; /* one instant on that clock, and in nanoseconds since 1970 */
    gint64 shift;        /* added to a time, it gives the run's */
    guint64 period;      /* of the code's samples */
    int cpu;             /* one of the socket that it was bound to, or -1 */

    GArray *counters;      /* guint32: the id of each column of its readings */
    guint64 first_reading; /* or 0 */
} HrPart;

typedef struct {
    HrInput input;
    GArray *parts;      /* HrPart, by rank */
    GPtrArray *by_node; /* for each node, a GPtrArray of its parts in the order of their readings */
    GHashTable *lacks;  /* "no-counters", "no-code" or "no-addresses", to the recorder's reason */
} HrRecorded;

/* Reads what the parts say before their readings. */
HrInput *hr_recorded_describe(const char *path, HrProgress *progress, GError **error);
void hr_recorded_clear(gpointer data);

static inline const HrPart *hr_recorded_part(const HrRecorded *recorded, guint index)
{
    return &g_array_index(recorded->parts, HrPart, index);
}

/* Where a recorded node's readings go. */
typedef struct {
    guint node;
    gint64 shift;     /* as in HrPart */
    guint64 end;      /* what lies outside 0 to this is left out */
    guint32 first_id; /* added to the counters' ids */
} HrReadingsTarget;

/* Adds a node's readings. `span` gets the first and the last time that its parts know of. */
gboolean hr_recorded_read_node(const HrRecorded *recorded, guint node, HrReadingsTarget target,
                               HrRecording *into, HrSpan *span, HrProgress *progress,
                               GError **error);

/* Adds the samples of code and data, and makes a rank of each process that has any. */
gboolean hr_recorded_read_samples(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                                  GError **error);

/* Moves the accesses that fell on the parts' allocations to those. `ranks` has each rank's part in
 * its upper half, and its process id in the lower. */
gboolean hr_recorded_name_objects(HrRecording *recording, const HrInterner *ranks,
                                  HrProgress *progress, GError **error);
