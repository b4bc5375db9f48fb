/* Selected accesses summed by everything that a table may group them by. */
#pragma once

#include "analysis/memory/bands.h"
#include "analysis/objects/access-sums.h"

typedef enum {
    HR_ACCESS_BY_OBJECT,
    HR_ACCESS_BY_SITE, /* of allocation */
    HR_ACCESS_BY_FUNCTION,
    HR_ACCESS_BY_LINE,
    HR_ACCESS_BY_THREAD,
    HR_ACCESS_BY_BAND,
    HR_N_ACCESS_KEYS,
} HrAccessKey;

/* The band of an access made while its memory was not measured. */
#define HR_NO_BAND HR_N_BANDS

/* From the outermost, each at most once. */
typedef struct {
    guint n;
    HrAccessKey levels[HR_N_ACCESS_KEYS];
} HrAccessKeys;

/* As in the option `group-by`, NULL-terminated. */
extern const char *const hr_access_key_names[];

/* Gives that option its HrAccessKeys. */
gpointer hr_access_keys_parse(const char *text, GError **error);

typedef struct {
    guint32 keys[HR_N_ACCESS_KEYS]; /* by level; for objects, threads and bands, their number */
    guint32 context;
    HrContextSum sum;
} HrAccessCell;

/* HrAccessCell, in no order and in that of their keys. With the option `line`, only that line's. */
GArray *hr_accesses_cells(const HrScope *scope, const HrAccessKeys *groupings, GError **error);
GArray *hr_accesses_group(const HrScope *scope, const HrAccessKeys *groupings, GError **error);
