/* Things skipped, assumed or out of range. They travel with a result and are shown beside it. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *kind; /* static and untranslated, such as "garbage-readings" */
    char *text;
} HrNotice;

typedef GPtrArray HrNotices; /* of HrNotice */

HrNotices *hr_notices_new(void);

/* Adds a sentence, unless it is there already. Count repeats first and add one notice for all. */
void hr_notices_add(HrNotices *notices, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void hr_notices_extend(HrNotices *notices, const HrNotices *more);

/* The same, with each text after "NAME: ". */
void hr_notices_extend_named(HrNotices *notices, const char *name, const HrNotices *more);
void hr_notices_remove(HrNotices *notices, const char *kind);

/* The text of the first notice of that kind, or NULL. */
const char *hr_notices_find(const HrNotices *notices, const char *kind);

static inline const HrNotice *hr_notices_get(const HrNotices *notices, guint index)
{
    return g_ptr_array_index(notices, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrNotices, g_ptr_array_unref)
