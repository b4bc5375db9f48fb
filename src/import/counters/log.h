/* Reading what a counter tool printed, plain or gzipped, by lines or whole. */
#pragma once

#include "base/gzip.h"
#include "base/progress.h"

/* Of the unpacked text. */
#define HR_MAX_LOG ((guint64)1 << 30)
/* The part of the importer's progress that reading the text makes. */
#define HR_LOG_SHARE 0.8

typedef struct {
    char *path;
    guint64 line;  /* the number of the last one given, from 1 */
    gboolean cut;  /* that line lacks its end, so the file may stop inside it */
    GError *error; /* the first one, after which there are no more lines */

    HrProgress *progress;
    gboolean whole;
    int fd;
    HrGzip *gzip;
    guint64 size, taken;
    char *buffer, *at, *end;
    gsize capacity;
    char line_end;
} HrLog;

/* Never NULL: a failure is in `error`, and so is cancellation. */
HrLog *hr_log_open(const char *path, HrProgress *progress);
void hr_log_free(HrLog *log);

/* The next line without its end, or NULL. The caller may change it, until the next call. */
char *hr_log_next(HrLog *log);
/* Before any line is taken: the text's first part, or all of it. */
const char *hr_log_head(HrLog *log);
const char *hr_log_whole(HrLog *log);
/* Reports how far into that whole text the parser is. */
void hr_log_reach(HrLog *log, const char *at);
/* Where hr_fail() is to put an error: NULL if there is one already. */
static inline GError **hr_log_error(HrLog *log)
{
    return log->error ? NULL : &log->error;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrLog, hr_log_free)
