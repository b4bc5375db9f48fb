/* Trace lines written in any order, and put out in time order a stretch at a time. */
#pragma once

#include "base/digits.h"
#include "base/file-set.h"

typedef struct HrSpool HrSpool;

/* ":cpu:app:task:thread:" */
typedef struct {
    char text[40];
    guint size;
} HrSpoolOwner;

/* Without a file, lines are only measured. */
HrSpool *hr_spool_new(HrFile *file);
void hr_spool_free(HrSpool *spool);

/* The numbers count from 0. */
HrSpoolOwner hr_spool_owner(guint cpu, guint app, guint task, guint thread);

/* Starts a line of kind 1, 2 or 3, up to and with `time`, and returns where it goes on. The line
 * sorts at `place`, which is within two seconds after the last flush's time. */
char *hr_spool_begin(HrSpool *spool, guint kind, const HrSpoolOwner *owner, guint64 time,
                     guint64 place);
void hr_spool_end(HrSpool *spool, char *out);

/* Puts out all lines so far. Later ones must not lie before `time`. */
gboolean hr_spool_flush(HrSpool *spool, guint64 time, GError **error);
gboolean hr_spool_finish(HrSpool *spool, GError **error);

/* The bytes flushed so far. */
guint64 hr_spool_size(const HrSpool *spool);

static inline char *hr_put_field(char *out, guint64 value)
{
    *out = ':';
    return hr_put_digits(out + 1, value);
}

static inline char *hr_put_event(char *out, guint32 type, guint64 value)
{
    return hr_put_field(hr_put_field(out, type), value);
}

static inline char *hr_put_owner(char *out, const HrSpoolOwner *owner)
{
    memcpy(out, owner->text, sizeof owner->text);
    return out + owner->size;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSpool, hr_spool_free)
