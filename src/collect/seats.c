#include "collect/seats.h"

#define MIB ((guint64)1 << 20)

/* A cache keeps a part of a sweep that is larger than itself, so a sweep is this many times the
 * caches. Where memory is short the lesser will do, as it does for Mess. */
#define AMPLE 8
#define ENOUGH 4
/* Some machines do not tell their caches' sizes, or have one that Linux does not know of. */
#define AMPLE_SWEEP (512 * MIB)
#define ENOUGH_SWEEP (64 * MIB)

static void seat_clear(gpointer data)
{
    HrSeat *seat = data;
    hwloc_bitmap_free(seat->cpu);
    hwloc_bitmap_free(seat->nodes);
}

void hr_seating_free(HrSeating *seating)
{
    g_array_unref(seating->seats);
    hwloc_bitmap_free(seating->nodes);
    hwloc_bitmap_free(seating->bystanders);
    g_free(seating);
}

/* The socket's cores (hwloc_obj_t) that the job has a CPU of. */
static GPtrArray *cores_of(const HrHost *host, hwloc_obj_t socket)
{
    GPtrArray *cores = g_ptr_array_new();
    int depth = hwloc_get_type_or_below_depth(host->topology, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_inside_cpuset_by_depth(
                                       host->topology, socket->cpuset, depth, core));)
        if (hwloc_bitmap_intersects(core->cpuset, host->cpus))
            g_ptr_array_add(cores, core);
    return cores;
}

static hwloc_obj_t nth_socket(const HrHost *host, guint index)
{
    return hwloc_get_obj_by_depth(
        host->topology, hwloc_get_type_or_above_depth(host->topology, HWLOC_OBJ_PACKAGE), index);
}

static guint best_socket(const HrHost *host, hwloc_const_bitmap_t nodes)
{
    guint best = 0, best_score = 0;
    for (guint i = 0; i < host->n_sockets; i++) {
        hwloc_obj_t socket = nth_socket(host, i);
        g_autoptr(GPtrArray) cores = cores_of(host, socket);
        gboolean near = nodes && cores->len >= 2 && hwloc_bitmap_intersects(nodes, socket->nodeset);
        guint score = cores->len + (near ? G_MAXUINT16 : 0);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* Linux numbers the nodes that have cores before those of HBM or CXL, and uses them first. */
static void add_seat(HrSeating *seating, const HrHost *host, hwloc_obj_t core,
                     hwloc_const_bitmap_t wanted)
{
    HrSeat seat = {hwloc_bitmap_alloc(), hwloc_bitmap_alloc()};
    hwloc_bitmap_and(seat.cpu, core->cpuset, host->cpus);
    hwloc_bitmap_singlify(seat.cpu);

    hwloc_const_bitmap_t nodes =
        wanted ? wanted : hwloc_topology_get_allowed_nodeset(host->topology);
    hwloc_bitmap_and(seat.nodes, nodes, core->nodeset);
    if (hwloc_bitmap_iszero(seat.nodes))
        hwloc_bitmap_and(seat.nodes, nodes, nth_socket(host, seating->socket)->nodeset);
    else if (!wanted)
        hwloc_bitmap_singlify(seat.nodes);
    if (hwloc_bitmap_iszero(seat.nodes))
        hwloc_bitmap_copy(seat.nodes, nodes);

    seating->usual &= hwloc_bitmap_weight(seat.nodes) == 1 &&
                      hwloc_bitmap_first(seat.nodes) == hwloc_bitmap_first(core->nodeset);
    hwloc_bitmap_or(seating->nodes, seating->nodes, seat.nodes);
    hwloc_bitmap_andnot(seating->bystanders, seating->bystanders, seat.cpu);
    g_array_append_val(seating->seats, seat);
}

/* The bytes of all caches that serve any of those seats. Their levels need not hold the same. */
static guint64 caches_of(const HrHost *host, const HrSeat *seats, guint n)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint64 size = 0;
    for (guint i = 0; i < n; i++)
        for (hwloc_obj_t part =
                 hwloc_get_pu_obj_by_os_index(host->topology, hwloc_bitmap_first(seats[i].cpu));
             part; part = part->parent)
            if (hwloc_obj_type_is_dcache(part->type) && g_hash_table_add(seen, part))
                size += part->attr->cache.size;
    return size;
}

/* Half of what there is, so that neither the job nor a node runs out. */
static guint64 room_for(const HrHost *host, hwloc_const_bitmap_t nodes)
{
    guint64 total = 0;
    for (int i = hwloc_bitmap_first(nodes); i >= 0; i = hwloc_bitmap_next(nodes, i))
        total += hwloc_get_numanode_obj_by_os_index(host->topology, i)->attr->numanode.local_memory;
    return MIN(host->memory_limit, total ? total : G_MAXUINT64) / 2;
}

static gboolean size_buffers(HrSeating *seating, const HrHost *host, GError **error)
{
    HrSeat *seats = (HrSeat *)seating->seats->data;
    guint loaders = seating->seats->len - 1;
    guint64 own = caches_of(host, seats, 1), theirs = caches_of(host, seats + 1, loaders);
    guint64 chase = MAX(AMPLE * own, AMPLE_SWEEP), sweep = MAX(AMPLE * theirs, AMPLE_SWEEP);
    guint64 least_chase = MAX(ENOUGH * own, ENOUGH_SWEEP);
    guint64 least_sweep = MAX(ENOUGH * theirs, ENOUGH_SWEEP);

    /* The loaders have one sweep for loads and one for stores. */
    guint64 room = room_for(host, seating->nodes);
    guint64 least = least_chase + 2 * least_sweep, ample = chase + 2 * sweep;
    if (room < least)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("Measuring needs %.0f MiB of free memory to get past the caches, and has "
                         "%.0f. Raise the job’s limit."),
                       2.0 * least / MIB, 2.0 * room / MIB);
    double plenty = MIN(1, (double)(room - least) / (ample - least));
    chase = least_chase + plenty * (chase - least_chase);
    sweep = least_sweep + plenty * (sweep - least_sweep);
    if (host->huge_page && chase - chase % host->huge_page >= least_chase)
        chase -= chase % host->huge_page;
    for (guint i = 0; i <= loaders; i++)
        seats[i].size = MAX((i ? 2 * sweep / loaders : chase) / MIB, 1) * MIB;
    return TRUE;
}

static gboolean check_choice(const HrHost *host, int socket, hwloc_const_bitmap_t nodes,
                             GError **error)
{
    if (socket >= (int)host->n_sockets)
        return hr_fail(error, HR_ERROR_USAGE, _("There is no socket %d. The last is %u."), socket,
                       host->n_sockets - 1);
    hwloc_const_bitmap_t allowed = hwloc_topology_get_allowed_nodeset(host->topology);
    if (!nodes || hwloc_bitmap_isincluded(nodes, allowed))
        return TRUE;
    g_autofree char *list = NULL;
    hwloc_bitmap_list_asprintf(&list, allowed);
    return hr_fail(error, HR_ERROR_USAGE, _("This job can use only these memory nodes: %s."), list);
}

HrSeating *hr_seating_new(const HrHost *host, int socket, hwloc_const_bitmap_t nodes, guint most,
                          GError **error)
{
    if (!check_choice(host, socket, nodes, error))
        return NULL;
    guint index = socket < 0 ? best_socket(host, nodes) : (guint)socket;
    hwloc_obj_t package = nth_socket(host, index);
    g_autoptr(GPtrArray) cores = cores_of(host, package);
    guint n = MIN(cores->len, most);
    if (n < 2) {
        hr_fail(error, HR_ERROR_LIMIT,
                _("Measuring needs two cores of one socket, and this job has %u of socket %u. Ask "
                  "for a whole node, as with “srun --exclusive -n 1”."),
                n, index);
        return NULL;
    }

    g_autoptr(HrSeating) seating = g_new(HrSeating, 1);
    *seating = (HrSeating){g_array_new(FALSE, FALSE, sizeof(HrSeat)), index, hwloc_bitmap_alloc(),
                           hwloc_bitmap_dup(package->cpuset), .usual = TRUE};
    g_array_set_clear_func(seating->seats, seat_clear);
    /* Spread out, since a group of cores has a way to the memory of its own. */
    for (guint i = 0; i < n; i++)
        add_seat(seating, host, cores->pdata[i * cores->len / n], nodes);
    seating->remote = !hwloc_bitmap_isincluded(seating->nodes, package->nodeset);
    return size_buffers(seating, host, error) ? g_steal_pointer(&seating) : NULL;
}
