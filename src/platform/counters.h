/* The counters that a recording offers, by name, before anything is known of what they measure. */
#pragma once

#include "base/notices.h"

/* Counters are compared in pairs. A node has a few hundred at the very most. */
#define HR_MAX_COUNTERS 4096
#define HR_MAX_SOCKETS 1024
#define HR_MAX_CHANNELS 1024
#define HR_MAX_COUNT_BYTES 1e9

typedef enum {
    HR_DIRECTION_READ,
    HR_DIRECTION_WRITE,
    HR_DIRECTION_BOTH, /* not split: needs HrMapping.write_share. Links use this and need none. */
} HrDirection;

typedef struct {
    guint32 id;  /* the importer's number for it */
    char *name;  /* as users see it */
    char *label; /* the name with any description, which a mapping file may give too */
    /* For a running total of another counter, that one's name, within `name`; otherwise NULL. */
    const char *total_of;
} HrCounterName;

typedef struct {
    const char *owner; /* the recording's name, for messages */
    GArray *names;     /* HrCounterName */
} HrOffer;

HrOffer *hr_offer_new(const char *owner);
void hr_offer_free(HrOffer *offer);
/* The counter of that name, in any case, or NULL. */
const HrCounterName *hr_offer_find(const HrOffer *offer, const char *name);

/* "read", "write" or "both", as in files. */
const char *hr_direction_name(HrDirection direction);
gboolean hr_direction_parse(const char *name, HrDirection *direction);
