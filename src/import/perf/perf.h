/* Reads the text that `perf script` prints of a `perf mem` or `perf c2c` recording. */
#pragma once

#include "import/perf/perf-line.h"
#include "model/recording.h"

#define HR_PERF_COMMAND                                                                            \
    "perf script --ns --full-source-path --show-mmap-events --show-task-events -F "                \
    "pid,tid,time,event,addr,data_src,weight,ip,sym,dso,srcline > samples.txt"

extern const HrImporter hr_perf_importer;

/* Where a sample goes in the model. */
typedef struct {
    guint32 process, thread; /* the thread within its process */
    guint64 time;
} HrPerfPlace;

typedef HrPerfPlace (*HrPerfPlacer)(const HrPerfLine *sample, gpointer data);

/* Adds the accesses of one of a run's several texts, unsorted, to those that the recording has. */
gboolean hr_perf_read_part(const char *path, HrRecording *recording, HrPerfPlacer place,
                           gpointer data, HrProgress *progress, GError **error);

/* Adds a notice if the record says that perf lost samples. */
void hr_perf_note_loss(const char *record, HrNotices *notices);
