/* The socket of each logical CPU of a node, from an hwloc XML file (`lstopo node.xml`). */
#pragma once

#include "base/options.h"
#include "platform/mapping.h"

typedef struct {
    guint n_sockets;
    GArray *sockets; /* int, by the operating system's CPU number; -1 where there is no such CPU */
} HrTopology;

/* The option whose value is an HrTopology. */
#define HR_TOPOLOGY_OPTION                                                                         \
    {                                                                                              \
        "topology", "FILE", N_("A node’s hwloc XML file, which tells each CPU’s socket"),          \
            .parse = (HrOptionParser)hr_topology_read, .free = (GDestroyNotify)hr_topology_free,   \
            .of_run = TRUE                                                                         \
    }

HrTopology *hr_topology_read(const char *path, GError **error);
/* An empty one, and adding the next socket with its CPUs (guint). */
HrTopology *hr_topology_new(void);
void hr_topology_add_socket(HrTopology *topology, const GArray *cpus);
void hr_topology_free(HrTopology *topology);

/* The socket, from 0, or -1. */
int hr_topology_socket(const HrTopology *topology, guint cpu);

/* Sub-NUMA clustering splits a socket into at most this many NUMA nodes. */
#define HR_MAX_CLUSTERS 4

/* Gives the counters read through each of hr_mapping_cpus() the socket at the same place in
 * `sockets`, and leaves out those that read a socket's controllers a second time. */
void hr_mapping_group(HrMapping *mapping, const GArray *cpus, const guint *sockets);

/* The same for the user's word that the CPUs, in order, make that many equal sockets, which the
 * readings then do not overrule. Returns whether they can. */
gboolean hr_mapping_state_sockets(HrMapping *mapping, guint n_sockets);

/* Likewise by a topology. A CPU that it lacks is an error, and leaves the mapping as it was. */
gboolean hr_topology_apply(const HrTopology *topology, HrMapping *mapping, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTopology, hr_topology_free)
