/* What every source file needs: GLib, translations and the error domain. */
#pragma once

#include "config.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>

/* Times are nanoseconds from the start of the trace, whatever unit its header uses. */
#define HR_SECOND 1e9
#define HR_TIME_END G_MAXUINT64

#define HR_CACHE_LINE 64
/* 2^64 over the golden ratio: multiplying by it spreads a key over the high bits. */
#define HR_GOLDEN G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

#define HR_ERROR (hr_error_quark())

typedef enum {
    HR_ERROR_INPUT,   /* a file is malformed or unusable */
    HR_ERROR_MISSING, /* the trace lacks what was asked for; the message says how to record it */
    HR_ERROR_LIMIT,   /* a stated limit is exceeded */
    HR_ERROR_CHOICE,  /* the user has to choose: a platform, a clock, a write share, a trace */
    HR_ERROR_USAGE,   /* an option or argument is wrong; exit status 2 */
    HR_ERROR_SYSTEM,  /* the system refused: permissions, a full disk */
} HrError;

GQuark hr_error_quark(void);

/* Sets `error` and returns FALSE. File names in the message may be in any encoding. */
gboolean hr_fail(GError **error, HrError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets `error` to "PATH: strerror(errno)" and returns FALSE. */
gboolean hr_fail_errno(GError **error, const char *path);

/* Whether a loop should stop; it only looks now and then, by the number of the step. */
static inline gboolean hr_interrupted(GCancellable *cancellable, guint32 step)
{
    return G_UNLIKELY((step & 0xffff) == 0xffff) && g_cancellable_is_cancelled(cancellable);
}

/* Sets up the locale, translations, signals and the allocator; every main() calls it first. Numbers
 * always use a decimal point, so printf and strtod are safe for files. */
void hr_init(void);

/* An absolute path to the same file. Its folder is resolved, since ".." after a link cannot be
 * tidied away as text; its last part is kept, since companions are found by that name. */
char *hr_absolute_path(const char *path);

/* Which of the NULL-terminated lower-case suffixes the path has, in any case. */
gboolean hr_suffix_find(const char *path, const char *const *suffixes, guint *index);
