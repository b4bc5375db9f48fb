/* One line of `perf script` text. */
#pragma once

#include "model/accesses.h"

typedef enum {
    HR_PERF_BLANK,  /* or a comment */
    HR_PERF_RECORD, /* of a mapping, a new thread or the like: only `record` */
    HR_PERF_SAMPLE,
    HR_PERF_BARE_SAMPLE, /* without an address and its data source */
    HR_PERF_FRAME,       /* of the last sample's call chain: only `function` */
    HR_PERF_SOURCE,      /* of the last sample or frame: only `file` and `line` */
    HR_PERF_INDENTED,    /* the fields that follow a call chain, or else malformed */
    HR_PERF_MALFORMED,
} HrPerfLineKind;

/* Texts point into the line, and are NULL where perf knew nothing. */
typedef struct {
    HrPerfLineKind kind;
    gboolean has_pid, has_snoop, from_spe;
    guint32 pid, tid, cpu;
    guint32 event; /* a hash of its name; 0 if there is none */
    guint64 time;  /* nanoseconds on perf's clock */
    guint64 address, source, cycles;
    HrLevel level;
    HrAccessFlags flags;
    const char *symbol, *mapping; /* of the address */
    const char *function, *file;
    const char *record; /* what follows "PERF_RECORD_" */
    guint line;
} HrPerfLine;

/* Reads `size` bytes of any kind, without their line end. It changes them and the byte after. */
void hr_perf_line_parse(char *text, gsize size, HrPerfLine *line);
/* The same for a recording of the code, whose fields are pid, tid, cpu, time, ip, sym, dso and
 * srcline. A sample is HR_PERF_BARE_SAMPLE, with its `function` and that one's `mapping`. */
void hr_perf_code_parse(char *text, HrPerfLine *line);
