/* Trace lines written in any order, and put out in time order a stretch at a time. */
#pragma once

#include "base/digits.h"
#include "base/file-set.h"

typedef struct HrRecords HrRecords;

/* ":cpu:app:task:thread:" */
typedef struct {
    char text[40];
    guint size;
} HrRecordOwner;

/* Without a file, lines are only measured. */
HrRecords *hr_records_new(HrFile *file);
void hr_records_free(HrRecords *records);

/* The numbers count from 0. */
HrRecordOwner hr_record_owner(guint cpu, guint app, guint task, guint thread);

/* Starts a line of kind 1, 2 or 3, up to and with `time`, and returns where it goes on. The line
 * sorts at `place`, which is within two seconds after the last flush's time. */
char *hr_records_begin(HrRecords *records, guint kind, const HrRecordOwner *owner, guint64 time,
                       guint64 place);
void hr_records_end(HrRecords *records, char *out);

/* Puts out all lines so far. Later ones must not lie before `time`. */
gboolean hr_records_flush(HrRecords *records, guint64 time, GError **error);
gboolean hr_records_finish(HrRecords *records, GError **error);

/* The bytes flushed so far. */
guint64 hr_records_size(const HrRecords *records);

static inline char *hr_put_field(char *out, guint64 value)
{
    *out = ':';
    return hr_put_digits(out + 1, value);
}

static inline char *hr_put_event(char *out, guint32 type, guint64 value)
{
    return hr_put_field(hr_put_field(out, type), value);
}

static inline char *hr_put_owner(char *out, const HrRecordOwner *owner)
{
    memcpy(out, owner->text, sizeof owner->text);
    return out + owner->size;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRecords, hr_records_free)
