/* Reads the text that `perf script` prints of a `perf mem` or `perf c2c` recording. */
#pragma once

#include "model/recording.h"

#define HR_PERF_COMMAND                                                                            \
    "perf script --ns --full-source-path --show-mmap-events --show-task-events -F "                \
    "pid,tid,time,event,addr,data_src,weight,ip,sym,dso,srcline > samples.txt"

extern const HrImporter hr_perf_importer;
