/* Reads the text that `perf script` prints of a `perf mem` or `perf c2c` recording. */
#pragma once

#include "analysis/objects/accesses.h"

#define HR_PERF_COMMAND                                                                            \
    "perf script --ns --full-source-path --show-mmap-events --show-task-events -F "                \
    "pid,tid,time,event,addr,data_src,weight,ip,sym,dso,srcline > samples.txt"

/* Whether the file is perf's, even if it lacks what is needed: hr_perf_read() then says what. */
gboolean hr_perf_recognise(const char *path);

HrAccesses *hr_perf_read(const char *path, HrTrace **trace, HrProgress *progress, GError **error);
