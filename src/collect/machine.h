/* The machine that this process runs on, and the part of it that the job was given. Sockets count
 * from 0 in hwloc's order. CPUs and memory nodes have the numbers that Linux gives them. */
#pragma once

#include "base/common.h"

#include <hwloc.h>

typedef struct {
    hwloc_topology_t topology; /* of the whole machine, also where the job may not run */
    char *model;               /* "AMD EPYC 7742 64-Core Processor" */
    /* The model with its numbers and cores: equal on machines of the same kind. It is what
     * HrInput.processor and HrMeasurement.processor hold. */
    char *processor;
    guint n_sockets, n_memory_nodes;
    guint cores;          /* of one socket */
    hwloc_bitmap_t cpus;  /* that the job may use */
    guint64 memory_limit; /* the bytes that are free and within the job's limits */
    gsize huge_page;      /* the size of a transparent huge page, or 0 */
} HrHost;

HrHost *hr_host_new(GError **error);
void hr_host_free(HrHost *host);

/* -1 for a CPU that the machine does not have. */
int hr_host_socket_of(const HrHost *host, guint cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrHost, hr_host_free)
