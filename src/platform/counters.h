/* The counters that a recording offers, by name, and what they measure if it says so. */
#pragma once

#include "platform/platform.h"

/* Counters are compared in pairs. A node has a few hundred at the very most. */
#define HR_MAX_COUNTERS 4096
#define HR_MAX_SOCKETS 1024
#define HR_MAX_CHANNELS 1024
#define HR_MAX_COUNT_BYTES 1e9

typedef enum {
    HR_DIRECTION_READ,
    HR_DIRECTION_WRITE,
    HR_DIRECTION_BOTH, /* not split: see HrMapping.write_share. Links use this too. */
} HrDirection;

/* How much of a node's memory one counter covers. */
typedef enum {
    HR_EXTENT_CHANNEL,
    HR_EXTENT_SOCKET,
    HR_EXTENT_NODE, /* the sum of all sockets */
} HrExtent;

/* What a format itself says that a counter measures. No counter rule is asked about it. */
typedef struct {
    double bytes_per_count; /* 0 where the format does not say */
    HrDirection direction;
    HrExtent extent;
    guint socket, channel; /* from 0; the channel within the socket's memory */
    HrMemoryKind memory;
    const char *family; /* as in the counter rules, or NULL; a static or interned string */
} HrMeasure;

typedef struct {
    guint32 id;  /* the importer's number for it */
    char *name;  /* as users see it */
    char *label; /* the name with any description, which a mapping file may give too */
    /* For a running total of another counter, that one's name, within `name`; otherwise NULL. */
    const char *total_of;
    HrMeasure stated;
} HrCounterName;

typedef struct {
    const char *owner; /* the recording's name, for messages */
    GArray *names;     /* HrCounterName */
    guint sockets;     /* of a node; 0 where the format does not say */
    guint cores;       /* of a socket, likewise */
} HrOffer;

HrOffer *hr_offer_new(const char *owner);
void hr_offer_free(HrOffer *offer);
/* Offers a counter that every node may have, and returns its id. Its name must be unique. */
guint32 hr_offer_state(HrOffer *offer, const char *name, HrMeasure measure);
/* The counter of that name, in any case, or NULL. */
const HrCounterName *hr_offer_find(const HrOffer *offer, const char *name);

/* "read", "write" or "both", as in files. */
const char *hr_direction_name(HrDirection direction);
gboolean hr_direction_parse(const char *name, HrDirection *direction);
