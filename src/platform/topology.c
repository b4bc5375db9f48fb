/* Reads sockets from an hwloc file, and regroups a mapping's counters by them. */
#include "platform/topology.h"

#include "platform/rules.h"

#define MAX_CPUS (1u << 16)
#define NO_SOCKET (-1)

/* The processing units under one package. */
typedef struct {
    guint first_cpu;
    GArray *cpus; /* guint */
} Package;

static void package_clear(gpointer data)
{
    g_array_unref(((Package *)data)->cpus);
}

static int compare_packages(gconstpointer a, gconstpointer b)
{
    guint left = ((const Package *)a)->first_cpu, right = ((const Package *)b)->first_cpu;
    return (left > right) - (left < right);
}

static gboolean add_cpu(const xmlNode *node, Package *package, GError **error)
{
    guint cpu = 0;
    g_autofree char *index = hr_xml_get(node, "os_index");
    if (!index)
        return hr_xml_fail(node, error, _("This processing unit has no “os_index”."));
    if (!hr_xml_index(node, "os_index", MAX_CPUS, &cpu, error))
        return FALSE;
    g_array_append_val(package->cpus, cpu);
    package->first_cpu = MIN(package->first_cpu, cpu);
    return TRUE;
}

/* hwloc called a package a socket before its version 1.11. */
static gboolean collect(xmlNode *parent, gboolean in_package, GArray *packages, GError **error)
{
    for (xmlNode *node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node)) {
        g_autofree char *type = hr_xml_is(node, "object") ? hr_xml_get(node, "type") : NULL;
        if (!type)
            continue;
        gboolean starts =
            g_ascii_strcasecmp(type, "Package") == 0 || g_ascii_strcasecmp(type, "Socket") == 0;
        if (starts) {
            Package package = {G_MAXUINT, g_array_new(FALSE, FALSE, sizeof(guint))};
            g_array_append_val(packages, package);
        }
        if (in_package && g_ascii_strcasecmp(type, "PU") == 0 &&
            !add_cpu(node, &g_array_index(packages, Package, packages->len - 1), error))
            return FALSE;
        if (!collect(node, in_package || starts, packages, error))
            return FALSE;
    }
    return TRUE;
}

HrTopology *hr_topology_new(void)
{
    return g_memdup2(&(HrTopology){0, g_array_new(FALSE, FALSE, sizeof(int))}, sizeof(HrTopology));
}

void hr_topology_add_socket(HrTopology *topology, const GArray *cpus)
{
    for (guint i = 0; i < cpus->len; i++) {
        guint cpu = g_array_index(cpus, guint, i);
        for (int none = NO_SOCKET; topology->sockets->len <= cpu;)
            g_array_append_val(topology->sockets, none);
        g_array_index(topology->sockets, int, cpu) = (int)topology->n_sockets;
    }
    topology->n_sockets += cpus->len > 0;
}

HrTopology *hr_topology_read(const char *path, GError **error)
{
    g_autoptr(xmlDoc) doc = hr_xml_read(path, "topology", 0, error);
    g_autoptr(GArray) packages = g_array_new(FALSE, FALSE, sizeof(Package));
    g_array_set_clear_func(packages, package_clear);
    if (!doc || !collect(xmlDocGetRootElement(doc), FALSE, packages, error))
        return NULL;

    /* By rising CPU number, as sockets are numbered without a topology. */
    g_array_sort(packages, compare_packages);
    g_autoptr(HrTopology) topology = hr_topology_new();
    for (guint i = 0; i < packages->len; i++)
        hr_topology_add_socket(topology, g_array_index(packages, Package, i).cpus);
    if (topology->n_sockets > 0)
        return g_steal_pointer(&topology);

    hr_fail(error, HR_ERROR_INPUT,
            _("%s lists no sockets with their CPUs. Write it on a compute node with "
              "“lstopo --whole-system node.xml”."),
            path);
    return NULL;
}

void hr_topology_free(HrTopology *topology)
{
    g_array_unref(topology->sockets);
    g_free(topology);
}

int hr_topology_socket(const HrTopology *topology, guint cpu)
{
    return cpu < topology->sockets->len ? g_array_index(topology->sockets, int, cpu) : NO_SOCKET;
}

/* Whether a counter in use reads the same thing as `counter`, through a lower CPU of its socket. */
static gboolean is_duplicate(const HrMapping *mapping, const HrCounter *counter)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *other = hr_mapping_counter(mapping, i);
        if (other->used && other->cpu >= 0 && other->cpu < counter->cpu &&
            other->socket == counter->socket && hr_same_but_for_cpu(other->name, counter->name))
            return TRUE;
    }
    return FALSE;
}

void hr_mapping_group(HrMapping *mapping, const GArray *cpus, const guint *sockets)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->duplicate)
            hr_counter_use(counter);
        for (guint k = 0; k < cpus->len; k++)
            if (g_array_index(cpus, int, k) == counter->cpu)
                counter->socket = sockets[k];
    }
    for (guint i = 0; i < mapping->counters->len; i++) {
        HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->used && is_duplicate(mapping, counter)) {
            hr_counter_leave_out(counter,
                                 _("It reads a controller that another counter reads already."));
            counter->duplicate = TRUE;
        }
    }
    g_clear_pointer(&mapping->doubt, g_free);
    hr_notices_remove(mapping->notices, "sub-numa");
}

gboolean hr_mapping_state_sockets(HrMapping *mapping, guint n_sockets)
{
    g_autoptr(GArray) cpus = hr_mapping_cpus(mapping);
    if (n_sockets == 0 || cpus->len % n_sockets != 0)
        return FALSE;
    g_autofree guint *sockets = g_new(guint, cpus->len);
    for (guint i = 0; i < cpus->len; i++)
        sockets[i] = i * n_sockets / cpus->len;
    hr_mapping_group(mapping, cpus, sockets);
    mapping->sockets = n_sockets;
    mapping->sockets_stated = TRUE;
    return TRUE;
}

gboolean hr_topology_apply(const HrTopology *topology, HrMapping *mapping, GError **error)
{
    g_autoptr(GArray) cpus = hr_mapping_cpus(mapping);
    g_autofree guint *sockets = g_new(guint, cpus->len);
    for (guint i = 0; i < cpus->len; i++) {
        int cpu = g_array_index(cpus, int, i), socket = hr_topology_socket(topology, cpu);
        if (socket == NO_SOCKET)
            return hr_fail(
                error, HR_ERROR_INPUT,
                _("The topology has no CPU %d, which the trace’s counters name. Write it "
                  "on a node of the machine that ran the trace, with “lstopo "
                  "--whole-system node.xml”."),
                cpu);
        sockets[i] = socket;
    }
    hr_mapping_group(mapping, cpus, sockets);
    mapping->sockets = topology->n_sockets;
    mapping->sockets_stated = TRUE;
    return TRUE;
}
