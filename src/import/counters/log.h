/* Reading what a counter tool printed, plain or gzipped: its lines, and numbers as any locale or
 * spreadsheet spells them. */
#pragma once

#include "base/gzip.h"

/* Of the unpacked text. */
#define HR_MAX_LOG ((guint64)1 << 30)

typedef struct {
    char *path;
    guint64 line;  /* the number of the last one given, from 1 */
    gboolean cut;  /* that line lacks its end, so the file may stop inside it */
    GError *error; /* the first one, after which there are no more lines */

    int fd;
    HrGzip *gzip;
    guint64 size, taken;
    char *buffer, *at, *end;
    gsize capacity;
    char line_end;
} HrLog;

/* Never NULL: a failure is in `error`. */
HrLog *hr_log_open(const char *path);
void hr_log_free(HrLog *log);

/* The next line without its end, or NULL. The caller may change it, until the next call. */
char *hr_log_next(HrLog *log);
/* Before any line is taken: the text's first part, or all of it. */
const char *hr_log_head(HrLog *log);
const char *hr_log_whole(HrLog *log);
/* Where hr_fail() is to put an error: NULL if there is one already. */
static inline GError **hr_log_error(HrLog *log)
{
    return log->error ? NULL : &log->error;
}

/* Reads a number and returns its end, or else returns NULL. `separator` is never part of it. In a
 * `whole` number, a single point or comma before three digits groups them. */
const char *hr_number_read(const char *text, char separator, gboolean whole, double *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrLog, hr_log_free)
