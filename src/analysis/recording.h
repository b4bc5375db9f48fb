/* What one pass over a trace collected. It does not depend on the platform, so the wizard reads
 * the file once. Shared by reference, and not changed once open. */
#pragma once

#include "base/progress.h"
#include "platform/mapping.h"

typedef struct HrArea HrArea;
typedef struct HrReadings HrReadings;

typedef enum {
    HR_RECORDING_ANALYSES = 1 << 0, /* what every analysis needs, not just the memory counters */
    HR_RECORDING_SPARES = 1 << 1,   /* the mapping's unused counters too, so it can be edited */
} HrRecordingFlags;

typedef struct {
    HrTrace *trace;
    HrMapping *mapping;  /* the one it was read with */
    guint64 end;         /* of the header or the last record, whichever is later */
    gboolean *is_reader; /* per application: it only reads counters and is not the program */
    HrNotices *notices;  /* the trace's and the scan's */

    HrReadings *readings;
    GHashTable *stores;
} HrRecording;

/* Opens what a user named (see hr_trace_find), or text from `perf script`, with the mapping file
 * if one is given. */
HrRecording *hr_recording_open(const char *path, const char *mapping_path, HrRecordingFlags flags,
                               HrProgress *progress, GError **error);

/* Whether a file is of an area's own format, which only hr_recording_open() reads. */
gboolean hr_recording_is_foreign(const char *path);

/* The second half of hr_recording_open(), for callers that check the mapping before the wait. */
HrRecording *hr_recording_read(HrTrace *trace, const HrMapping *mapping, HrRecordingFlags flags,
                               HrProgress *progress, GError **error);

HrRecording *hr_recording_ref(HrRecording *recording);
void hr_recording_unref(HrRecording *recording);

/* What that area's collect() returned, or NULL. */
gpointer hr_recording_store(const HrRecording *recording, const HrArea *area);

/* A counter's counts over all nodes, first readings and garbage left out; NAN if it has none. */
double hr_recording_total(const HrRecording *recording, guint32 type);

/* The usual nanoseconds between two readings of one memory counter; 0 without any. */
guint64 hr_recording_period(const HrRecording *recording);

/* The number of tasks that are the program's. */
guint hr_recording_ranks(const HrRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRecording, hr_recording_unref)
