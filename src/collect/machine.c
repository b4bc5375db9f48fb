#include "collect/machine.h"

#include "base/resources.h"

#include <sys/utsname.h>
#include <unistd.h>

static const char *info_of(hwloc_obj_t socket, const char *name)
{
    for (hwloc_obj_t part = socket; part; part = part->parent)
        if (hwloc_obj_get_info_by_name(part, name))
            return hwloc_obj_get_info_by_name(part, name);
    return NULL;
}

/* Virtual machines often have a vague model, and Arm processors none, so the numbers count too. */
static void identify(HrHost *host, hwloc_obj_t socket)
{
    static const char *const numbers[][2] = {{"CPUFamilyNumber", "family"},
                                             {"CPUModelNumber", "model"},
                                             {"CPUImplementer", "implementer"},
                                             {"CPUPart", "part"}};
    struct utsname system;
    uname(&system);
    const char *model = info_of(socket, "CPUModel");
    host->model = g_strstrip(g_utf8_make_valid(model ? model : system.machine, -1));

    GString *text = g_string_new(host->model);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (info_of(socket, numbers[i][0]))
            g_string_append_printf(text, ", %s %s", numbers[i][1], info_of(socket, numbers[i][0]));
    g_string_append_printf(text, ", %u cores", host->cores);
    host->processor = g_string_free(text, FALSE);
}

/* The number after `key` in a file of the kernel's, or else `otherwise`. */
static guint64 read_figure(const char *folder, const char *name, const char *key, guint64 otherwise)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    const char *at = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    char *end = NULL;
    guint64 figure = at ? g_ascii_strtoull(at + strlen(key), &end, 10) : 0;
    return at && end > at + strlen(key) ? figure : otherwise;
}

/* The least room in the process's control group and those above it. Cached files give way, so only
 * anonymous memory counts as used. */
static guint64 room_in_groups(void)
{
    static const struct {
        const char *line, *root, *limit, *used;
    } versions[] = {
        {"0::", "/sys/fs/cgroup", "memory.max", "anon "},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
    };
    guint64 room = G_MAXUINT64;
    g_autofree char *groups = NULL;
    g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL);
    for (gsize i = 0; groups && i < G_N_ELEMENTS(versions); i++) {
        const char *at = strstr(groups, versions[i].line);
        if (!at)
            continue;
        at += strlen(versions[i].line);
        g_autofree char *folder =
            g_strdup_printf("%s%.*s", versions[i].root, (int)strcspn(at, "\n"), at);
        for (; strlen(folder) >= strlen(versions[i].root); *strrchr(folder, '/') = '\0') {
            guint64 limit = read_figure(folder, versions[i].limit, "", G_MAXUINT64);
            guint64 used = read_figure(folder, "memory.stat", versions[i].used, 0);
            room = MIN(room, limit - MIN(used, limit));
        }
    }
    return room;
}

static guint64 free_memory(void)
{
    guint64 room = room_in_groups();
    guint64 available = read_figure("/proc", "meminfo", "MemAvailable:", G_MAXUINT64 >> 10) << 10;
    guint64 limit = hr_memory_limit();
    guint64 mapped = read_figure("/proc/self", "statm", "", 0) * sysconf(_SC_PAGESIZE);
    return MIN(MIN(room, available), limit ? limit - MIN(mapped, limit) : G_MAXUINT64);
}

HrHost *hr_host_new(GError **error)
{
    g_autoptr(HrHost) host = g_new0(HrHost, 1);
    host->cpus = hwloc_bitmap_alloc();
    if (hwloc_topology_init(&host->topology) != 0 ||
        hwloc_topology_set_flags(host->topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
        hwloc_topology_load(host->topology) != 0 ||
        hwloc_get_cpubind(host->topology, host->cpus, HWLOC_CPUBIND_PROCESS) != 0) {
        hr_fail_errno(error, _("Reading this machine’s topology"));
        return NULL;
    }
    hwloc_topology_t topology = host->topology;
    hwloc_bitmap_and(host->cpus, host->cpus, hwloc_topology_get_allowed_cpuset(topology));

    int depth = hwloc_get_type_or_above_depth(topology, HWLOC_OBJ_PACKAGE);
    hwloc_obj_t socket = hwloc_get_obj_by_depth(topology, depth, 0);
    host->n_sockets = hwloc_get_nbobjs_by_depth(topology, depth);
    host->n_memory_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
    host->cores = hwloc_get_nbobjs_inside_cpuset_by_depth(
        topology, socket->cpuset, hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE));
    host->memory_limit = free_memory();
    host->huge_page = read_figure("/sys/kernel/mm/transparent_hugepage", "hpage_pmd_size", "", 0);
    identify(host, socket);
    return g_steal_pointer(&host);
}

void hr_host_free(HrHost *host)
{
    g_clear_pointer(&host->topology, hwloc_topology_destroy);
    hwloc_bitmap_free(host->cpus);
    g_free(host->model);
    g_free(host->processor);
    g_free(host);
}

int hr_host_socket_of(const HrHost *host, guint cpu)
{
    hwloc_obj_t unit = hwloc_get_pu_obj_by_os_index(host->topology, cpu);
    hwloc_obj_t socket =
        unit ? hwloc_get_ancestor_obj_by_type(host->topology, HWLOC_OBJ_PACKAGE, unit) : NULL;
    return socket ? (int)socket->logical_index : unit ? 0 : -1;
}
