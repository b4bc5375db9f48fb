/* Cases of threads taking a cache line from each other. */
#pragma once

#include "analysis/objects/access-sums.h"

typedef struct {
    gboolean same_address;      /* true sharing; otherwise false sharing */
    gboolean between;           /* two objects, or two blocks of one */
    gboolean confirmed;         /* by HITM; otherwise suspected */
    const HrObject *objects[2]; /* by address; the same twice unless it is between two objects */
    const HrPlace *place;       /* of most of the stores */
    guint64 pairs;
    guint64 costly; /* pairs with a HITM or, where none is recorded, a store miss or a slow load */

    /* A typical line: the one with most of the pairs, if one has most. */
    guint32 task;
    guint64 line_address;
} HrSharing;

/* The HrSharing in scope, most pairs first. The caller may not change them. */
GArray *hr_sharing_find(const HrScope *scope, GError **error);

/* "false-sharing" or "true-sharing". */
const char *hr_sharing_kind(const HrSharing *sharing);

/* Its object's name, or both. */
char *hr_sharing_subject(const HrSharing *sharing);

/* As in "Suspected false sharing". */
const char *hr_sharing_title(const HrSharing *sharing);

HrTable *hr_sharing_table(const HrQuery *query, GError **error);
