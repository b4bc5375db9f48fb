/* Which of a trace's counters measure memory traffic, and where. */
#pragma once

#include "platform/platform.h"
#include "trace/trace.h"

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
    guint32 type;
    char *name;
    char *family;  /* of the rule that knew it, or NULL */
    gboolean used; /* FALSE for subsets, twins, unknown counters and what the user left out */
    char *reason;  /* why it is not used, or NULL */
    guint socket;
    HrMemoryKind memory;
    guint channel; /* from 0 within the socket's memory */
    HrDirection direction;
    double bytes_per_count; /* negative for a counter that is subtracted */
    gboolean per_core;      /* each thread counts its own traffic, so all threads are added */
    int cpu;                /* the cpu= value that its socket goes by, or -1 */
    double rule_bytes;  /* its rule's bytes per count; 0 without one, or if a file states them */
    gboolean duplicate; /* left out because a lower CPU of its socket reads the same */
    gboolean wanted;    /* a file says use="yes", so it counts even if it reads nothing */
} HrCounter;

typedef struct {
    GArray *counters;   /* HrCounter: all that are or might be memory counters */
    double write_share; /* 0 to 1, assumed for counters that are not split; NAN if not stated */
    HrNotices *notices;
    char *path;              /* the mapping file that was applied, or NULL */
    gboolean sockets_stated; /* by the user, so the readings do not change them */

    /* What hr_mapping_refine() found in one trace's readings. No file keeps it. */
    char *doubt;                             /* why the number of sockets is unknown, or NULL */
    GHashTable *dead;                        /* see hr_mapping_is_dead() */
    guint live_channels[HR_CURVED_MEMORIES]; /* the most of any socket; 0 when unknown */
} HrMapping;

/* Applies the counter rules to the trace's labels, then the mapping file if `path` is not NULL. A
 * trace without memory counters gives a mapping with none in use. */
HrMapping *hr_mapping_new(const HrTrace *trace, const char *path, GError **error);
HrMapping *hr_mapping_copy(const HrMapping *mapping);
void hr_mapping_free(HrMapping *mapping);

/* The same from a mapping file's text; `name` says in messages where that came from. */
HrMapping *hr_mapping_new_from_text(const HrTrace *trace, const char *text, const char *name,
                                    GError **error);
char *hr_mapping_to_text(const HrMapping *mapping);

/* Never replaces one of the trace's files. */
gboolean hr_mapping_save(const HrMapping *mapping, const HrTrace *trace, const char *path,
                         GError **error);

static inline HrCounter *hr_mapping_counter(const HrMapping *mapping, guint index)
{
    return &g_array_index(mapping->counters, HrCounter, index);
}

/* The counter of that event type, or NULL. */
HrCounter *hr_mapping_find(const HrMapping *mapping, guint32 type);

/* The counter for one of the trace's event types, appended unused if it was not there. Appending
 * moves the others. */
HrCounter *hr_mapping_ensure(HrMapping *mapping, const HrTrace *trace, guint32 type);

/* Withdraws the notices of one kind, once the user has answered them. */
void hr_mapping_withdraw(HrMapping *mapping, const char *kind);

/* Uses a counter, or leaves it out for the reason given. */
void hr_counter_use(HrCounter *counter);
void hr_counter_leave_out(HrCounter *counter, const char *reason);

/* "read", "write" or "both", as in files. */
const char *hr_direction_name(HrDirection direction);
gboolean hr_direction_parse(const char *name, HrDirection *direction);

/* Whether a counter in use needs HrMapping.write_share. */
gboolean hr_mapping_needs_write_share(const HrMapping *mapping);

/* Whether any counter in use is of that kind. */
gboolean hr_mapping_has(const HrMapping *mapping, HrMemoryKind memory);

/* Whether a counter belongs to a channel that reads only zero or garbage on that node. */
gboolean hr_mapping_is_dead(const HrMapping *mapping, guint node, const HrCounter *counter);
void hr_mapping_set_dead(HrMapping *mapping, guint node, const HrCounter *counter);

/* The cpu= values (int, rising) through which the counters in use and their duplicates are read. */
GArray *hr_mapping_cpus(const HrMapping *mapping);

/* Fails with HR_ERROR_CHOICE when a write share is needed and not stated or the sockets are in
 * doubt, and with HR_ERROR_INPUT for a counter that cannot be used as it is. */
gboolean hr_mapping_check(const HrMapping *mapping, const HrTrace *trace, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrMapping, hr_mapping_free)
