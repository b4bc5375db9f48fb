/* Which cores take part in a measurement, and where and how large their buffers are. */
#pragma once

#include "collect/machine.h"

typedef struct {
    hwloc_bitmap_t cpu;   /* one CPU of a core of its own */
    hwloc_bitmap_t nodes; /* that hold its buffer */
    gsize size;
} HrSeat;

typedef struct {
    GArray *seats; /* HrSeat, at least two: the first times the memory and the others load it */
    guint socket;
    hwloc_bitmap_t nodes;      /* of all seats */
    hwloc_bitmap_t bystanders; /* the socket's other CPUs */
    gboolean usual;            /* each core has the node that Linux would give it */
    gboolean remote;           /* some node belongs to another socket */
} HrSeating;

/* Seats at most `most` cores of the job's on one socket. With a `socket` of -1, it is the one where
 * the job has the most cores, of those near the nodes. `nodes` may be NULL. */
HrSeating *hr_seating_new(const HrHost *host, int socket, hwloc_const_bitmap_t nodes, guint most,
                          GError **error);
void hr_seating_free(HrSeating *seating);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSeating, hr_seating_free)
