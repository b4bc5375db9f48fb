/* Which socket each logical CPU of a node belongs to, from an hwloc XML file (`lstopo node.xml`).
 */
#pragma once

#include "platform/mapping.h"

typedef struct {
    guint n_sockets;
    GArray *sockets; /* int, by the operating system's CPU number; -1 where there is no such CPU */
} HrTopology;

HrTopology *hr_topology_read(const char *path, GError **error);
void hr_topology_free(HrTopology *topology);

/* The socket, from 0, or -1. */
int hr_topology_socket(const HrTopology *topology, guint cpu);

/* Renumbers the sockets of counters that go by cpu=, and leaves out those that read one socket's
 * controllers a second time (sub-NUMA clustering). A CPU that the topology lacks is an error, and
 * leaves the mapping as it was. */
gboolean hr_topology_apply(const HrTopology *topology, HrMapping *mapping, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTopology, hr_topology_free)
