#include "collect/controllers.h"

#include "base/order.h"
#include "collect/pmu.h"
#include "platform/rules.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* No controller has more hardware counters than this. */
#define MAX_GROUP 8

/* What read() gives for a group of events. */
typedef struct {
    guint64 n, enabled, running, counts[MAX_GROUP];
} Totals;

/* The events of one channel, which one system call reads together. */
typedef struct {
    guint first, n; /* among the counters */
    int cpu;        /* through which Linux reads them */
    int fds[MAX_GROUP];
    Totals last;
} Group;

typedef struct {
    const HrHost *host;
    const char *family; /* the processor's, or NULL */
    HrControllers *controllers;
    guint channels[HR_MAX_SOCKETS]; /* so far, of the memory being opened */
} Opening;

static HrController *counter_at(const HrControllers *controllers, guint index)
{
    return &g_array_index(controllers->counters, HrController, index);
}

void hr_controllers_free(HrControllers *controllers)
{
    if (CPU_COUNT(&controllers->range) > 0)
        sched_setaffinity(0, sizeof controllers->range, &controllers->range);
    for (guint i = 0; i < controllers->groups->len; i++) {
        const Group *group = &g_array_index(controllers->groups, Group, i);
        for (guint k = 0; k < group->n; k++) {
            close(group->fds[k]);
            g_free(counter_at(controllers, group->first + k)->name);
        }
    }
    g_array_unref(controllers->groups);
    g_array_unref(controllers->counters);
    g_free(controllers);
}

static const char *family_of(const HrHost *host, const HrRules *rules)
{
    const char *numbers = g_strrstr(host->processor, ", family ");
    char family[8], model[8];
    if (!numbers || sscanf(numbers, ", family %7[0-9], model %7[0-9]", family, model) != 2)
        return NULL;
    g_autofree char *key = g_strconcat(family, "-", model, NULL);
    return g_hash_table_lookup(rules->families, key);
}

static gboolean fail_refused(const char *name, GError **error)
{
    int code = errno, paranoia = hr_pmu_paranoia();
    if (code != EACCES && code != EPERM)
        return hr_fail(error, HR_ERROR_SYSTEM, _("Linux cannot count %s: %s."), name,
                       g_strerror(code));
    if (paranoia > 0)
        return hr_fail(error, HR_ERROR_SYSTEM,
                       _("You may not read the memory controllers, because perf_event_paranoid is "
                         "%d. Ask the administrator for “sysctl kernel.perf_event_paranoid=0”, or "
                         "for the capability CAP_PERFMON."),
                       paranoia);
    return hr_fail(error, HR_ERROR_SYSTEM,
                   _("A container or a security policy forbids reading the memory controllers. Ask "
                     "the administrator to allow the system call perf_event_open."));
}

static gboolean fail_absent(const HrHost *host, GError **error)
{
    g_autofree char *processors = NULL;
    g_file_get_contents("/proc/cpuinfo", &processors, NULL, NULL);
    if (processors && strstr(processors, " hypervisor"))
        return hr_fail(error, HR_ERROR_MISSING,
                       _("This is a virtual machine, and its host does not pass on the memory "
                         "controllers’ counters. Ask for a bare-metal node."));
    return hr_fail(error, HR_ERROR_MISSING,
                   _("%s lists no known memory controller for this processor (%s). Ask the "
                     "administrator to load the driver: intel-uncore, amd-uncore (Linux 6.7 for "
                     "Zen 4), arm-cmn, nvidia_cspmu or hisi_uncore_ddrc_pmu. If it is loaded, "
                     "the processor needs a newer Linux or a counter rule."),
                   hr_pmu_folder(), host->model);
}

static gboolean offers(const char *unit, const HrPmu *pmu)
{
    gboolean all = pmu->events->len > 0 && fnmatch(pmu->name, unit, 0) == 0;
    for (guint i = 0; all && i < pmu->events->len; i++)
        all = hr_pmu_encode(unit, g_array_index(pmu->events, HrPmuEvent, i).terms,
                            &(struct perf_event_attr){0});
    return all;
}

static gboolean open_unit(Opening *opening, const HrPmu *pmu, const char *unit, guint cpu,
                          GError **error)
{
    HrControllers *controllers = opening->controllers;
    guint socket = CLAMP(hr_host_socket_of(opening->host, cpu), 0, HR_MAX_SOCKETS - 1);
    const HrPmuEvent *events = (const HrPmuEvent *)pmu->events->data;
    Group *group = NULL;
    for (guint i = 0; i < pmu->events->len; i++) {
        gboolean new_channel = i == 0 || events[i].channel != events[i - 1].channel;
        opening->channels[socket] += new_channel;
        if (new_channel || group->n == MAX_GROUP) {
            g_array_append_vals(controllers->groups,
                                &(Group){controllers->counters->len, .cpu = (int)cpu}, 1);
            group = &g_array_index(controllers->groups, Group, controllers->groups->len - 1);
        }
        struct perf_event_attr attr = {.read_format = PERF_FORMAT_GROUP |
                                                      PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                      PERF_FORMAT_TOTAL_TIME_RUNNING};
        /* An event that joins a group which is counting already may never start. */
        attr.disabled = group->n == 0;
        hr_pmu_encode(unit, events[i].terms, &attr);
        g_autofree char *name = g_strdup_printf("%s/%s/", unit, events[i].terms);
        int fd = hr_pmu_open(&attr, -1, (int)cpu, group->n ? group->fds[0] : -1);
        if (fd < 0)
            return fail_refused(name, error);

        group->fds[group->n++] = fd;
        HrMeasure measure = {
            .bytes_per_count = events[i].bytes,
            .direction = events[i].direction,
            .extent = pmu->whole_socket ? HR_EXTENT_SOCKET : HR_EXTENT_CHANNEL,
            .socket = socket,
            .channel = opening->channels[socket] - 1,
            .memory = pmu->memory,
            .family = g_intern_string(pmu->family ? pmu->family : opening->family),
        };
        HrController counter = {g_steal_pointer(&name), measure, attr.type, attr.config};
        g_array_append_val(controllers->counters, counter);
    }
    return TRUE;
}

/* A unit stands for one controller on each CPU of its cpumask. */
static gboolean open_on_its_cpus(Opening *opening, const HrPmu *pmu, const char *unit,
                                 GError **error)
{
    g_autofree char *list = hr_pmu_read(unit, "cpumask");
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(cpus, list ? list : "0");
    gboolean ok = TRUE;
    for (int cpu = -1; ok && (cpu = hwloc_bitmap_next(cpus, cpu)) >= 0;)
        ok = open_unit(opening, pmu, unit, cpu, error);
    hwloc_bitmap_free(cpus);
    return ok;
}

static gboolean open_memory(Opening *opening, const HrRules *rules, HrMemoryKind memory,
                            struct dirent **units, int n_units, GError **error)
{
    guint before = opening->controllers->counters->len;
    memset(opening->channels, 0, sizeof opening->channels);
    for (guint i = 0; i < rules->pmus->len && opening->controllers->counters->len == before; i++) {
        const HrPmu *pmu = rules->pmus->pdata[i];
        gboolean fits = !pmu->families[0] ||
                        (opening->family &&
                         g_strv_contains((const char *const *)pmu->families, opening->family));
        for (int k = 0; fits && pmu->memory == memory && k < n_units; k++)
            if (offers(units[k]->d_name, pmu) &&
                !open_on_its_cpus(opening, pmu, units[k]->d_name, error))
                return FALSE;
    }
    return TRUE;
}

static int compare_cpus(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const Group *)a)->cpu, ((const Group *)b)->cpu);
}

HrControllers *hr_controllers_open(const HrHost *host, GError **error)
{
    g_autoptr(HrRules) rules = hr_rules_load(error);
    if (!rules)
        return NULL;
    g_autoptr(HrControllers) controllers = g_new0(HrControllers, 1);
    controllers->counters = g_array_new(FALSE, FALSE, sizeof(HrController));
    controllers->groups = g_array_new(FALSE, FALSE, sizeof(Group));
    Opening opening = {host, family_of(host, rules), controllers};

    struct dirent **units = NULL;
    int n_units = scandir(hr_pmu_folder(), &units, NULL, versionsort);
    gboolean ok = TRUE;
    for (HrMemoryKind memory = 0; ok && memory <= HR_MEMORY_LINK; memory++)
        ok = open_memory(&opening, rules, memory, units, n_units, error);
    for (int i = 0; i < n_units; i++)
        free(units[i]);
    free(units);

    if (!ok || (controllers->counters->len == 0 && !fail_absent(host, error)))
        return NULL;
    g_array_sort(controllers->groups, compare_cpus);
    for (guint i = 0; i < controllers->groups->len; i++)
        ioctl(g_array_index(controllers->groups, Group, i).fds[0], PERF_EVENT_IOC_ENABLE, 0);
    hr_controllers_read(controllers);
    return g_steal_pointer(&controllers);
}

/* This thread can be held up between two system calls, so each group's own time gives its rate. */
static void read_group(const HrControllers *controllers, Group *group, double elapsed)
{
    Totals now, *last = &group->last;
    if (read(group->fds[0], &now, sizeof now) <= 0)
        now = *last;
    guint64 enabled = now.enabled - last->enabled, running = now.running - last->running;
    for (guint k = 0; k < group->n; k++) {
        HrController *counter = counter_at(controllers, group->first + k);
        counter->share = enabled ? (double)running / (double)enabled : 0;
        counter->count = running ? (guint64)round((double)(now.counts[k] - last->counts[k]) *
                                                  elapsed / (double)running)
                                 : 0;
    }
    *last = now;
}

void hr_controllers_roam(HrControllers *controllers)
{
    sched_getaffinity(0, sizeof controllers->range, &controllers->range);
}

/* It starts with the groups of the CPU that it is on, so two sockets take one move. */
void hr_controllers_read(HrControllers *controllers)
{
    guint64 before = controllers->time;
    controllers->time = hr_clock_read(CLOCK_MONOTONIC);
    Group *groups = &g_array_index(controllers->groups, Group, 0);
    guint n = controllers->groups->len, first = 0;
    int here = sched_getcpu();
    while (first < n && groups[first].cpu != here)
        first++;

    for (guint i = first; i < first + n; i++) {
        Group *group = &groups[i % n];
        if (group->cpu != here && CPU_ISSET(group->cpu, &controllers->range)) {
            cpu_set_t there;
            CPU_ZERO(&there);
            here = group->cpu;
            CPU_SET(here, &there);
            sched_setaffinity(0, sizeof there, &there);
        }
        read_group(controllers, group, (double)(controllers->time - before));
    }
}

double hr_controllers_bytes(const HrControllers *controllers, int socket, HrDirection direction)
{
    double bytes = 0;
    for (guint i = 0; i < controllers->counters->len; i++) {
        const HrController *counter = counter_at(controllers, i);
        const HrMeasure *measure = &counter->measure;
        if (measure->memory == HR_MEMORY_LINK || (socket >= 0 && measure->socket != (guint)socket))
            continue;
        if (direction == HR_DIRECTION_BOTH || direction == measure->direction)
            bytes += (double)counter->count * measure->bytes_per_count;
        else if (measure->direction == HR_DIRECTION_BOTH)
            return NAN;
    }
    return bytes;
}
