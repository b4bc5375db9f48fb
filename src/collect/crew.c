#include "collect/crew.h"

#include "base/text-file.h"
#include "collect/controllers.h"
#include "collect/kernels.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* For the threads to wake and find their pace, and for the memory's queues to fill. */
#define SETTLE_NS 6e6
/* The load goes on a little after the window, while the controllers are read. */
#define TAIL_NS 500000
/* The work between two looks at the clock: some tens of microseconds, so that looking is free. */
#define ROUND_BLOCKS 64
#define ROUND_HOPS 1024
#define ROUND_CYCLES 100000
/* The part of its error that a round's correction of the pause takes away. */
#define GAIN 0.5

/* The timer's own interrupts take under 1% of a CPU. */
#define LEAST_SHARE 0.97
/* Other work may keep this many CPUs busy, or this share of the seats: daemons do that much. */
#define BYSTANDER_CPUS 0.75
#define BYSTANDER_SHARE 0.05
/* A few small pages among the huge ones add under 1% to the latency. */
#define HUGE_SHARE 0.95

typedef struct {
    HrCrew *crew;
    const HrSeat *seat;
    GThread *thread;
    char *mapping, *buffer; /* the buffer starts at the mapping's first huge page */
    gsize mapped;
    GError *error;

    double full_round_ns; /* at the last full load */
    /* Of the last sample. */
    double lines_per_ns, share, clock_ghz;
    HrTraffic counted;
} Member;

struct HrCrew {
    const HrHost *host;
    const HrSeating *seating;
    Member *members;
    guint n_members;
    pthread_barrier_t barrier;  /* the members and their caller, before and after each sample */
    HrControllers *controllers; /* or NULL; the first member reads them */

    /* The caller sets these between the barriers. */
    gboolean dismissed;
    guint stores;
    double load, clock_ghz;
    gint64 begin, end;
};

static gint64 now_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * (gint64)HR_SECOND + time.tv_nsec;
}

static double time_clock(void)
{
    double ghz = 0;
    for (guint i = 0; i < 3; i++) {
        gint64 before = now_on(CLOCK_MONOTONIC);
        hr_spin(ROUND_CYCLES);
        ghz = fmax(ghz, (double)ROUND_CYCLES / (now_on(CLOCK_MONOTONIC) - before));
    }
    return ghz;
}

/* What a thread keeps to itself from one round to the next. */
typedef struct {
    gboolean chases;
    void *link;
    HrSweep sweep;
    double pause; /* cycles after each block */
    gint64 now;
} Work;

/* Does rounds, at least one, until that time, and returns how many lines they moved. */
static double work_until(const Member *member, Work *work, gint64 until)
{
    const HrCrew *crew = member->crew;
    double lines = 0;
    do {
        if (work->chases) {
            work->link = hr_chase(work->link, ROUND_HOPS);
            lines += ROUND_HOPS;
        } else if (crew->load > 0) {
            hr_sweep_run(&work->sweep, ROUND_BLOCKS, crew->stores, work->pause);
            lines += ROUND_BLOCKS * HR_SWEEP_BLOCK;
        } else {
            hr_spin(ROUND_CYCLES);
        }
        gint64 before = work->now;
        work->now = now_on(CLOCK_MONOTONIC);
        if (crew->load > 0 && crew->load < 1) {
            double early = member->full_round_ns / crew->load - (work->now - before);
            work->pause = MAX(work->pause + GAIN * early * crew->clock_ghz / ROUND_BLOCKS, 0);
        }
    } while (work->now < until);
    return lines;
}

/* Of the socket, since the last call. */
static HrTraffic read_traffic(HrCrew *crew)
{
    HrControllers *controllers = crew->controllers;
    guint64 before = controllers->time;
    hr_controllers_read(controllers);
    for (guint i = 0; i < controllers->counters->len; i++)
        if (g_array_index(controllers->counters, HrController, i).share == 0)
            return (HrTraffic){NAN, NAN};
    int socket = crew->seating->socket;
    double bytes = hr_controllers_bytes(controllers, socket, HR_DIRECTION_BOTH);
    return (HrTraffic){bytes / (controllers->time - before),
                       100 * hr_controllers_bytes(controllers, socket, HR_DIRECTION_READ) / bytes};
}

/* A thread that starts or ends late was not running, so its share is of the whole window. */
static void take_part(Member *member, Work *work)
{
    HrCrew *crew = member->crew;
    work->pause = 0;
    work->now = now_on(CLOCK_MONOTONIC);
    work_until(member, work, crew->begin);

    gint64 used = now_on(CLOCK_THREAD_CPUTIME_ID);
    if (work->chases && crew->controllers)
        read_traffic(crew);
    gint64 begin = work->now = now_on(CLOCK_MONOTONIC);
    double lines = work_until(member, work, crew->end + (work->chases ? 0 : TAIL_NS));
    used = now_on(CLOCK_THREAD_CPUTIME_ID) - used;
    member->counted =
        work->chases && crew->controllers ? read_traffic(crew) : (HrTraffic){NAN, NAN};
    member->share = (double)used / (work->now - crew->begin);
    member->lines_per_ns = lines / (work->now - begin);
    if (crew->load == 1)
        member->full_round_ns = ROUND_BLOCKS * HR_SWEEP_BLOCK / member->lines_per_ns;
}

/* Where no node was asked for, touching the pages places them just as well, so a system that
 * forbids binding is no obstacle. */
static gboolean settle_in(Member *member, GError **error)
{
    const HrHost *host = member->crew->host;
    const HrSeat *seat = member->seat;
    if (hwloc_set_cpubind(host->topology, seat->cpu, HWLOC_CPUBIND_THREAD) != 0)
        return hr_fail_errno(error, _("Pinning a thread"));
    gsize page = host->huge_page && host->huge_page <= seat->size ? host->huge_page : 1;
    member->mapping =
        mmap(NULL, seat->size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (member->mapping == MAP_FAILED)
        return hr_fail_errno(error, _("Reserving memory"));
    member->mapped = seat->size + page;
    char *buffer = member->buffer = member->mapping + -(guintptr)member->mapping % page;
    madvise(buffer, seat->size, MADV_HUGEPAGE);
    hwloc_membind_policy_t policy =
        hwloc_bitmap_weight(seat->nodes) > 1 ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_BIND;
    if (hwloc_set_area_membind(host->topology, buffer, seat->size, seat->nodes, policy,
                               HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_STRICT) != 0 &&
        !member->crew->seating->usual)
        return hr_fail_errno(error, _("Binding memory to a node"));
    /* Every page differs, so that the host of a virtual machine cannot merge them. */
    if (member == member->crew->members)
        hr_chase_link(buffer, seat->size);
    else
        for (gsize at = 0; at < seat->size; at += HR_CACHE_LINE)
            *(char **)(buffer + at) = buffer + at;
    return TRUE;
}

static gpointer run_member(gpointer data)
{
    Member *member = data;
    HrCrew *crew = member->crew;
    settle_in(member, &member->error);
    Work work = {member == crew->members, member->buffer, {member->buffer, member->seat->size}};
    while (TRUE) {
        if (work.chases)
            crew->members->clock_ghz = time_clock();
        pthread_barrier_wait(&crew->barrier);
        pthread_barrier_wait(&crew->barrier);
        if (crew->dismissed)
            return NULL;
        take_part(member, &work);
    }
}

/* The share of the buffer's mapping, which may have merged with its neighbours, on huge pages. */
static double huge_share(const char *buffer)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/smaps", &text, NULL, NULL);
    guint64 size = 0;
    for (char *cursor = text, *line; cursor && (line = hr_text_next_line(&cursor));) {
        char *rest = NULL;
        guint64 from = g_ascii_strtoull(line, &rest, 16);
        guint64 to = *rest == '-' ? g_ascii_strtoull(rest + 1, NULL, 16) : 0;
        if (from <= (guintptr)buffer && (guintptr)buffer < to)
            size = to - from;
        if (size && g_str_has_prefix(line, "AnonHugePages:"))
            return 1024 * g_ascii_strtod(strchr(line, ':') + 1, NULL) / size;
    }
    return 0;
}

HrCrew *hr_crew_new(const HrHost *host, const HrSeating *seating, GError **error)
{
    g_autoptr(HrCrew) crew = g_new(HrCrew, 1);
    guint n = seating->seats->len;
    *crew = (HrCrew){host, seating, g_new0(Member, n), n};
    crew->controllers = seating->remote ? NULL : hr_controllers_open(host, NULL);
    pthread_barrier_init(&crew->barrier, NULL, n + 1);
    for (guint i = 0; i < n; i++) {
        crew->members[i] = (Member){crew, &g_array_index(seating->seats, HrSeat, i)};
        crew->members[i].thread = g_thread_new("measure", run_member, &crew->members[i]);
    }
    pthread_barrier_wait(&crew->barrier);
    for (guint i = 0; i < n; i++) {
        if (crew->members[i].error) {
            g_propagate_error(error, g_steal_pointer(&crew->members[i].error));
            return NULL;
        }
    }
    return g_steal_pointer(&crew);
}

void hr_crew_free(HrCrew *crew)
{
    crew->dismissed = TRUE;
    pthread_barrier_wait(&crew->barrier);
    for (Member *member = crew->members; member < crew->members + crew->n_members; member++) {
        g_thread_join(member->thread);
        if (member->mapped)
            munmap(member->mapping, member->mapped);
        g_clear_error(&member->error);
    }
    pthread_barrier_destroy(&crew->barrier);
    g_clear_pointer(&crew->controllers, hr_controllers_free);
    g_free(crew->members);
    g_free(crew);
}

gboolean hr_crew_has_huge_pages(const HrCrew *crew)
{
    return huge_share(crew->members->buffer) >= HUGE_SHARE;
}

/* The nanoseconds that those CPUs have spent on programs and in the kernel. */
static double busy_time(hwloc_const_bitmap_t cpus)
{
    g_autofree char *text = NULL;
    if (hwloc_bitmap_iszero(cpus) || !g_file_get_contents("/proc/stat", &text, NULL, NULL))
        return 0;
    double ticks = 0;
    for (char *at = text; (at = strstr(at, "\ncpu"));) {
        gboolean counts = hwloc_bitmap_isset(cpus, g_ascii_strtoull(at + strlen("\ncpu"), &at, 10));
        for (guint field = 0; counts && field < 3; field++) /* user, nice, system */
            ticks += g_ascii_strtoull(at, &at, 10);
    }
    return ticks * HR_SECOND / sysconf(_SC_CLK_TCK);
}

HrCrewSample hr_crew_sample(HrCrew *crew, guint stores, double load, double window_ns)
{
    double busy = busy_time(crew->seating->bystanders);
    gint64 started = now_on(CLOCK_MONOTONIC);
    crew->stores = stores;
    crew->load = load;
    crew->clock_ghz = crew->members->clock_ghz;
    crew->begin = started + SETTLE_NS;
    crew->end = crew->begin + window_ns;
    pthread_barrier_wait(&crew->barrier);
    pthread_barrier_wait(&crew->barrier);

    busy = (busy_time(crew->seating->bystanders) - busy) / (now_on(CLOCK_MONOTONIC) - started);
    HrCrewSample sample = {
        .latency = 1 / crew->members->lines_per_ns,
        .clock_ghz = crew->members->clock_ghz,
        .counted = crew->members->counted,
        .disturbed = busy > MAX(BYSTANDER_CPUS, BYSTANDER_SHARE * crew->n_members),
    };
    /* A store reads its line too. */
    double written = (double)stores / HR_SWEEP_BLOCK;
    sample.own.read_percent = 100 / (1 + written);
    for (guint i = 0; i < crew->n_members; i++) {
        const Member *member = &crew->members[i];
        sample.own.gb_s += HR_CACHE_LINE * member->lines_per_ns * (i > 0 ? 1 + written : 1);
        sample.disturbed |= member->share < LEAST_SHARE;
    }
    return sample;
}
