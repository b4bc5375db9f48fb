/* Which of a trace's counters measure memory traffic, and where. */
#pragma once

#include "platform/counters.h"
#include "platform/platform.h"

typedef struct {
    guint32 id; /* as in its HrCounterName */
    char *name;
    gboolean cumulative; /* it is the running total of another */
    char *family;        /* of the rule that knew it, or NULL */
    gboolean used;       /* FALSE for subsets, twins, unknown counters and what the user left out */
    char *reason;        /* why it is not used, or NULL */
    guint socket;
    HrMemoryKind memory;
    guint channel; /* from 0 within the socket's memory */
    HrExtent extent;
    HrDirection direction;
    double bytes_per_count; /* negative for a counter that is subtracted */
    gboolean per_core;      /* each thread counts its own traffic, so all threads are added */
    int cpu;                /* the cpu= value that its socket goes by, or -1 */
    double rule_bytes;  /* its rule's bytes per count; 0 without one, or if a file states them */
    gboolean duplicate; /* left out because a lower CPU of its socket reads the same */
    gboolean wanted;    /* a file says use="yes", so it counts even if it reads nothing */
} HrCounter;

typedef struct {
    char *owner;        /* the recording's name, for messages */
    GArray *counters;   /* HrCounter: all that are or might be memory counters */
    double write_share; /* 0 to 1, assumed for counters that are not split; NAN if not stated */
    HrNotices *notices;
    char *path;              /* the mapping file that was applied, or NULL */
    gboolean sockets_stated; /* by the user, so the readings do not change them */
    guint sockets;           /* of a node, as the file or the user states; 0 if neither does */
    guint cores;             /* of a socket, as the file states; 0 if it does not */

    /* What hr_mapping_refine() found in one trace's readings. No file keeps it. */
    char *doubt;                             /* why the number of sockets is unknown, or NULL */
    GHashTable *dead;                        /* see hr_mapping_is_dead() */
    guint live_channels[HR_CURVED_MEMORIES]; /* the most of any socket; 0 when unknown */
} HrMapping;

/* With no counters. See mapping-file.h for a recording's. */
HrMapping *hr_mapping_new_empty(const char *owner);
HrMapping *hr_mapping_copy(const HrMapping *mapping);
void hr_mapping_free(HrMapping *mapping);

static inline HrCounter *hr_mapping_counter(const HrMapping *mapping, guint index)
{
    return &g_array_index(mapping->counters, HrCounter, index);
}

/* The counter with that id, or NULL. */
HrCounter *hr_mapping_find(const HrMapping *mapping, guint32 id);
/* An offered counter, appended unused if it was not there. Appending moves the others. */
HrCounter *hr_mapping_ensure(HrMapping *mapping, const HrCounterName *offered);

/* Uses a counter, or leaves it out for the reason given. */
void hr_counter_use(HrCounter *counter);
void hr_counter_leave_out(HrCounter *counter, const char *reason);

/* Whether HrMapping.write_share applies to a counter in use. */
gboolean hr_mapping_needs_write_share(const HrMapping *mapping);

/* One more than the highest socket of a counter in use; 0 without any. */
guint hr_mapping_count_sockets(const HrMapping *mapping);

/* Whether a counter in use sums over a node's sockets. */
gboolean hr_mapping_sums_sockets(const HrMapping *mapping);
/* Fails with HR_ERROR_CHOICE if one does and their number is unknown, so that no curves apply. */
gboolean hr_mapping_check_sum(const HrMapping *mapping, GError **error);

/* Whether any counter in use is of that kind. */
gboolean hr_mapping_has(const HrMapping *mapping, HrMemoryKind memory);
/* Whether any is of a memory, and not of a link. */
gboolean hr_mapping_has_memory(const HrMapping *mapping);

/* Whether a counter belongs to a channel that reads only zero or garbage on that node. */
gboolean hr_mapping_is_dead(const HrMapping *mapping, guint node, const HrCounter *counter);
void hr_mapping_set_dead(HrMapping *mapping, guint node, const HrCounter *counter);

/* The cpu= values (int, rising) through which the counters in use and their duplicates are read. */
GArray *hr_mapping_cpus(const HrMapping *mapping);

/* Fails with HR_ERROR_CHOICE when the sockets are in doubt, and with HR_ERROR_INPUT for a counter
 * that cannot be used as it is. */
gboolean hr_mapping_check(const HrMapping *mapping, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrMapping, hr_mapping_free)
