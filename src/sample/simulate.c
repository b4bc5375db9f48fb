/* Runs the imaginary program, one operation at a time on all ranks. An operation that brings all
 * ranks together lets the records before it go out. */
#include "sample/data.h"

#define MAX_SIDES 4

typedef struct {
    guint32 type, value, state;
} Call;

static const Call mpi_isend = {HR_POINT_TO_POINT_TYPE, 3, 10},
                  mpi_irecv = {HR_POINT_TO_POINT_TYPE, 4, 11},
                  mpi_waitall = {HR_POINT_TO_POINT_TYPE, 6, 8},
                  mpi_bcast = {HR_COLLECTIVE_TYPE, 7, 13}, mpi_barrier = {HR_COLLECTIVE_TYPE, 8, 5},
                  mpi_reduce = {HR_COLLECTIVE_TYPE, 9, 13},
                  mpi_allreduce = {HR_COLLECTIVE_TYPE, 10, 13},
                  mpi_comm_rank = {HR_OTHER_MPI_TYPE, 19, 15},
                  mpi_comm_size = {HR_OTHER_MPI_TYPE, 20, 15},
                  mpi_init = {HR_OTHER_MPI_TYPE, 31, 15},
                  mpi_finalize = {HR_OTHER_MPI_TYPE, 32, 15};

typedef struct {
    HrSampleSite site;
    double milliseconds;
    double imbalance;      /* how much longer the slowest rank takes */
    double gb_s;           /* of a socket while all its ranks are in the kernel */
    double swing;          /* by how much of it the bandwidth changes from step to step */
    double writes, remote; /* shares of the traffic */
    double ipc;
    double stalls[HR_N_CORE_COUNTERS - HR_CORE_LOAD_STALLS]; /* shares of the cycles */
} Kernel;

static const Kernel
    init_mesh = {HR_SITE_INIT, 45, 0.1, 34, 0.1, 0.47, 0.05, 1.1, {0.1, 0.08, 0.07, 0.06, 0.3}},
    calc_force =
        {HR_SITE_FORCE, 66, 0.04, 92, 0.025, 0.2, 0.03, 0.45, {0.7, 0.66, 0.63, 0.57, 0.04}},
    integrate =
        {HR_SITE_INTEGRATE, 34, 0.3, 56, 0.25, 0.36, 0.3, 0.9, {0.42, 0.38, 0.35, 0.3, 0.08}},
    relax = {HR_SITE_RELAX, 15, 0.08, 30, 0.35, 0.27, 0.03, 1.5, {0.26, 0.21, 0.17, 0.09, 0.03}},
    calc_energy =
        {HR_SITE_ENERGY, 30, 0.7, 4, 0.5, 0.12, 0.03, 2.6, {0.05, 0.02, 0.01, 0.004, 0.01}},
    tally = {HR_SITE_TALLY, 7, 0.05, 7, 0.3, 0.3, 0.03, 0.5, {0.45, 0.4, 0.39, 0.02, 0.25}},
    checkpoint = {HR_SITE_CHECKPOINT,           32, 0.05, 68, 0.12, 0.48, 0.1, 0.6,
                  {0.25, 0.23, 0.2, 0.18, 0.45}};

/* In a library, or between calls. */
static const HrWork spinning = {HR_SITE_NONE, {2.1, HR_SAMPLE_GHZ, 0.00002, 0.1, 0.02, 0.01}};

typedef struct {
    guint64 now;
    double weight; /* its place, from 0 to 1, between the quickest and the slowest rank */
    guint64 posted[MAX_SIDES], sent[MAX_SIDES][2], waiting;
} Rank;

typedef struct {
    HrMachine machine;
    Rank *ranks;
    guint step;
    HrProgress *progress;
} Run;

/* The callers of an MPI call, innermost first. */
typedef struct {
    HrSampleSite sites[3];
} Callers;

static guint64 takes(Run *run, double low, double high)
{
    return (gint64)hr_random_between(&run->machine.timing, low, high);
}

/* The rank's first thread, or NULL if the rank is not written. */
static HrSampleThread *written(Run *run, guint rank)
{
    const HrMachine *machine = &run->machine;
    guint per_node = machine->options.ranks;
    if (rank < machine->first_node * per_node || rank >= machine->end_node * per_node)
        return NULL;
    return &machine->threads[(gsize)rank * machine->options.threads];
}

static guint ranks_on_first_socket(const HrSampleOptions *options)
{
    return (options->ranks + 1) / 2;
}

static void end_running(HrMachine *machine, HrSampleThread *thread, guint64 time)
{
    hr_thread_advance(machine, thread, &spinning, time);
    hr_thread_state(machine, thread, thread->running, time, HR_STATE_RUNNING);
}

static void enter_call(Run *run, guint rank, const Call *call, const Callers *callers,
                       guint64 begin, guint64 end)
{
    HrMachine *machine = &run->machine;
    HrSampleThread *thread = written(run, rank);
    if (!thread)
        return;
    end_running(machine, thread, begin);
    hr_thread_state(machine, thread, begin, end, call->state);

    char *out = hr_put_event(hr_thread_event(machine, thread), call->type, call->value);
    if (call->type == mpi_allreduce.type) {
        gboolean root = rank == 0 && (call == &mpi_bcast || call == &mpi_reduce);
        gboolean all = call == &mpi_allreduce;
        out = hr_put_event(out, 50100001, all || call == (root ? &mpi_bcast : &mpi_reduce) ? 8 : 0);
        out = hr_put_event(out, 50100002, all || call == (root ? &mpi_reduce : &mpi_bcast) ? 8 : 0);
        out = hr_put_event(out, HR_COMMUNICATOR_TYPE, 1);
        if (root)
            out = hr_put_event(out, HR_ROOT_TYPE, 1);
    }
    out = hr_put_counters(out, machine, thread);
    for (guint depth = 0; depth < G_N_ELEMENTS(callers->sites) && callers->sites[depth]; depth++)
        out = hr_put_site(out, HR_CALLER_TYPE + 1 + depth, HR_CALLER_LINE_TYPE + 1 + depth,
                          callers->sites[depth]);
    hr_spool_end(machine->spool, out);
}

static void leave_call(Run *run, guint rank, const Call *call, guint64 end)
{
    HrMachine *machine = &run->machine;
    HrSampleThread *thread = written(run, rank);
    run->ranks[rank].now = end;
    if (!thread)
        return;
    hr_thread_advance(machine, thread, &spinning, end);
    thread->running = end;
    char *out = hr_put_event(hr_thread_event(machine, thread), call->type, 0);
    hr_spool_end(machine->spool, hr_put_counters(out, machine, thread));
}

/* A call that waits for nobody. Returns when it began. */
static guint64 quick_call(Run *run, guint rank, const Call *call, const Callers *callers)
{
    guint64 begin = run->ranks[rank].now + takes(run, 400, 2000);
    guint64 end = begin + takes(run, 2500, 7000);
    enter_call(run, rank, call, callers, begin, end);
    leave_call(run, rank, call, end);
    return begin;
}

static guint64 last_arrival(Run *run)
{
    guint64 last = 0;
    for (guint rank = 0; rank < run->machine.n_ranks; rank++) {
        run->ranks[rank].waiting = run->ranks[rank].now + takes(run, 400, 2000);
        last = MAX(last, run->ranks[rank].waiting);
    }
    return last;
}

static gboolean flush(Run *run, guint64 time, GError **error)
{
    HrMachine *machine = &run->machine;
    if (!machine->spool)
        return hr_progress_report(run->progress, 0, error);
    hr_readers_advance(machine, time);
    return hr_spool_flush(machine->spool, time, error) &&
           hr_progress_report(run->progress, (double)run->step / machine->options.steps, error);
}

/* A call that no rank leaves before all have entered. */
static gboolean gather_all(Run *run, const Call *call, Callers callers, GError **error)
{
    HrMachine *machine = &run->machine;
    guint64 release = last_arrival(run) + (guint64)4000 * g_bit_storage(machine->n_ranks);
    if (call == &mpi_init)
        release += (guint64)2 * HR_SAMPLE_PERIOD;

    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        Rank *state = &run->ranks[rank];
        state->now = release + takes(run, 100, 3000);
        enter_call(run, rank, call, &callers, state->waiting, state->now);
        if (written(run, rank))
            hr_thread_advance(machine, written(run, rank), &spinning, release);
    }
    if (!flush(run, release, error))
        return FALSE;
    for (guint rank = 0; rank < machine->n_ranks; rank++)
        leave_call(run, rank, call, run->ranks[rank].now);
    return TRUE;
}

/* In MPI_Bcast the others wait for rank 0; in MPI_Reduce it waits for them. */
static void rooted_call(Run *run, const Call *call, Callers callers)
{
    guint64 last = last_arrival(run);
    guint64 root = run->ranks[0].waiting;
    for (guint rank = 0; rank < run->machine.n_ranks; rank++) {
        guint64 begin = run->ranks[rank].waiting;
        guint64 ready = call == &mpi_bcast ? MAX(root, begin) : rank == 0 ? last : begin;
        guint64 end = ready + takes(run, 5000, 15000);
        enter_call(run, rank, call, &callers, begin, end);
        leave_call(run, rank, call, end);
    }
}

/* Ranks lie on a ring, and talk to those one and three places away. Side s faces side s ^ 1. */
static guint neighbour(const Run *run, guint rank, guint side)
{
    guint n = run->machine.n_ranks, distance = (side < 2 ? 1 : 3) % n;
    return (rank + (side & 1 ? n - distance : distance)) % n;
}

static guint64 message_bytes(guint side)
{
    return side < 2 ? 104544 : 1584;
}

static void write_message(Run *run, guint sender, guint side, guint receiver)
{
    HrMachine *machine = &run->machine;
    if (!written(run, sender))
        return;
    const guint64 *sent = run->ranks[sender].sent[side];
    char *out = hr_spool_begin(machine->spool, 3, &written(run, sender)->owner, sent[0], sent[1]);
    out = hr_put_owner(hr_put_field(out, sent[1]),
                       &machine->threads[(gsize)receiver * machine->options.threads].owner);
    out = hr_put_digits(out, run->ranks[receiver].posted[side ^ 1]);
    out = hr_put_field(out, run->ranks[receiver].now);
    hr_spool_end(machine->spool, hr_put_event(out, message_bytes(side), side));
}

static void wait_for_halo(Run *run, guint rank, guint sides, const Callers *callers)
{
    guint64 begin = run->ranks[rank].now + takes(run, 400, 2000), end = begin;
    for (guint side = 0; side < sides; side++) {
        const Rank *peer = &run->ranks[neighbour(run, rank, side)];
        end = MAX(end, peer->sent[side ^ 1][1] + message_bytes(side) / 5);
    }
    end += takes(run, 8000, 30000);
    enter_call(run, rank, &mpi_waitall, callers, begin, end);
    leave_call(run, rank, &mpi_waitall, end);
    for (guint side = 0; side < sides; side++)
        write_message(run, neighbour(run, rank, side), side ^ 1, rank);
}

static void exchange_halo(Run *run, HrSampleSite site, guint sides)
{
    const Callers receive = {{HR_SITE_IRECV, site, HR_SITE_CALL_STEP}},
                  send = {{HR_SITE_ISEND, site, HR_SITE_CALL_STEP}},
                  wait = {{HR_SITE_WAITALL, site, HR_SITE_CALL_STEP}};
    for (guint rank = 0; rank < run->machine.n_ranks; rank++) {
        Rank *state = &run->ranks[rank];
        for (guint side = 0; side < sides; side++)
            state->posted[side] = quick_call(run, rank, &mpi_irecv, &receive);
        for (guint side = 0; side < sides; side++) {
            state->sent[side][0] = quick_call(run, rank, &mpi_isend, &send);
            state->sent[side][1] = state->now;
        }
    }
    for (guint rank = 0; rank < run->machine.n_ranks; rank++)
        wait_for_halo(run, rank, sides, &wait);
}

/* The main thread marks a user function; the others, its parallel region. */
static void mark_function(HrMachine *machine, HrSampleThread *thread, HrSampleSite site)
{
    guint32 type = thread->number == 0 ? 60000019 : 60000018;
    char *out = hr_thread_event(machine, thread);
    out = site ? hr_put_site(out, type, type + 100, site)
               : hr_put_event(hr_put_event(out, type, 0), type + 100, 0);
    hr_spool_end(machine->spool, hr_put_counters(out, machine, thread));
}

static void run_threads(HrMachine *machine, HrSampleThread *threads, const Kernel *kernel,
                        const HrTraffic *burst)
{
    guint n_threads = machine->options.threads;
    double ipc = kernel->ipc * hr_random_between(&machine->detail, 0.95, 1.05);
    HrWork work = {kernel->site,
                   {ipc * HR_SAMPLE_GHZ, HR_SAMPLE_GHZ, burst->read / 64 / n_threads}};
    for (guint i = 0; i < G_N_ELEMENTS(kernel->stalls); i++)
        work.rates[HR_CORE_LOAD_STALLS + i] = kernel->stalls[i] * HR_SAMPLE_GHZ;

    hr_thread_advance(machine, threads, &spinning, burst->begin);
    for (HrSampleThread *thread = threads; thread < threads + n_threads; thread++) {
        thread->time = burst->begin;
        if (thread->number > 0)
            hr_thread_state(machine, thread, burst->begin, burst->end, HR_STATE_RUNNING);
        mark_function(machine, thread, kernel->site);
        if (machine->options.addresses > 0)
            hr_sample_touch(machine, thread, &work, burst->end);
        hr_thread_advance(machine, thread, &work, burst->end);
        mark_function(machine, thread, HR_SITE_NONE);
    }
}

static void compute(Run *run, const Kernel *kernel)
{
    HrMachine *machine = &run->machine;
    const HrSampleOptions *options = &machine->options;
    double gb_s = kernel->gb_s * (1 + kernel->swing * hr_random_between(&machine->timing, -1, 1));
    double writes = kernel->writes * hr_random_between(&machine->timing, 0.75, 1.04);
    double length = kernel->milliseconds * 1e6 * hr_random_between(&machine->timing, 0.92, 1.08);
    guint first = ranks_on_first_socket(options);

    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        Rank *state = &run->ranks[rank];
        double own = length * (1 + kernel->imbalance * state->weight);
        HrTraffic burst = {state->now + takes(run, 400, 2000)};
        state->now = burst.end = burst.begin + takes(run, 0.99 * own, 1.01 * own);
        if (!written(run, rank))
            continue;

        guint socket = rank % options->ranks >= first;
        double rate = (socket ? 0.975 * gb_s / (options->ranks - first) : gb_s / first) *
                      hr_random_between(&machine->detail, 0.98, 1.02);
        burst.read = rate * (1 - writes);
        burst.write = rate * writes;
        burst.remote = burst.read * kernel->remote;
        hr_readers_add(machine->readers, rank / options->ranks, socket, &burst);
        run_threads(machine, written(run, rank), kernel, &burst);
    }
}

static gboolean start_program(Run *run, GError **error)
{
    HrMachine *machine = &run->machine;
    if (!gather_all(run, &mpi_init, (Callers){{HR_SITE_MPI_INIT}}, error))
        return FALSE;
    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        quick_call(run, rank, &mpi_comm_rank, &(Callers){{HR_SITE_COMM_RANK}});
        quick_call(run, rank, &mpi_comm_size, &(Callers){{HR_SITE_COMM_SIZE}});
    }
    rooted_call(run, &mpi_bcast, (Callers){{HR_SITE_BCAST}});
    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        if (written(run, rank) && machine->options.addresses > 0)
            hr_sample_allocate(machine, written(run, rank), &spinning);
        run->ranks[rank].now += HR_SAMPLE_ALLOCATION_TIME;
    }
    compute(run, &init_mesh);
    return gather_all(run, &mpi_barrier, (Callers){{HR_SITE_BARRIER}}, error);
}

static gboolean run_step(Run *run, GError **error)
{
    compute(run, &calc_force);
    exchange_halo(run, HR_SITE_FORCE_HALO, MAX_SIDES);
    compute(run, &integrate);
    for (guint sweep = 0; sweep < HR_SAMPLE_SWEEPS; sweep++) {
        compute(run, &relax);
        exchange_halo(run, HR_SITE_SWEEP_HALO, 2);
        if (!gather_all(run, &mpi_allreduce, (Callers){{HR_SITE_RESIDUAL, HR_SITE_CALL_STEP}},
                        error))
            return FALSE;
    }
    compute(run, &calc_energy);
    compute(run, &tally);
    if (!gather_all(run, &mpi_allreduce, (Callers){{HR_SITE_TIME_INCREMENT, HR_SITE_CALL_STEP}},
                    error))
        return FALSE;

    if (++run->step % HR_SAMPLE_CHECKPOINT_STEPS == 0) {
        rooted_call(run, &mpi_reduce, (Callers){{HR_SITE_REDUCE}});
        compute(run, &checkpoint);
    }
    return TRUE;
}

static gboolean end_program(Run *run, guint64 *end, GError **error)
{
    HrMachine *machine = &run->machine;
    if (!gather_all(run, &mpi_finalize, (Callers){{HR_SITE_FINALIZE}}, error))
        return FALSE;
    *end = last_arrival(run);
    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        HrSampleThread *thread = written(run, rank);
        if (!thread)
            continue;
        end_running(machine, thread, run->ranks[rank].waiting);
        hr_spool_end(machine->spool, hr_put_event(hr_thread_event(machine, thread), 40000001, 0));
    }
    return flush(run, *end, error);
}

static void start_rank(Run *run, guint rank, guint64 start)
{
    HrMachine *machine = &run->machine;
    const HrSampleOptions *options = &machine->options;
    double draw = hr_random_between(&machine->timing, 0, 0.7);
    run->ranks[rank] = (Rank){start, rank % 8 == 2 ? 1 : draw * draw};

    guint node = rank / options->ranks, local = rank % options->ranks;
    guint node_cpus = options->ranks * options->threads + hr_readers_per_node(options);
    guint first = ranks_on_first_socket(options), socket = local >= first;
    for (guint i = 0; machine->spool && i < options->threads; i++) {
        HrSampleThread *thread = &machine->threads[(gsize)rank * options->threads + i];
        guint cpu = node * node_cpus + local * options->threads + i;
        *thread = (HrSampleThread){hr_spool_owner(cpu, 0, rank, i), i, start, start};
        guint core = ((local - socket * first) * options->threads + i) % HR_SAMPLE_CORES;
        if (written(run, rank))
            hr_thread_start(machine, thread, socket * HR_SAMPLE_CORES + core);
    }
}

gboolean hr_sample_simulate(const HrSampleOptions *options, HrSpool *spool, guint first_node,
                            guint end_node, guint64 start, guint64 *end, HrProgress *progress,
                            GError **error)
{
    guint n_ranks = options->nodes * options->ranks;
    g_autofree Rank *ranks = g_new(Rank, n_ranks);
    g_autofree HrSampleThread *threads = g_new(HrSampleThread, (gsize)n_ranks * options->threads);
    Run run = {
        .machine = {.options = *options,
                    .n_ranks = n_ranks,
                    .n_counters = options->stalls ? HR_N_CORE_COUNTERS : HR_CORE_LOAD_STALLS,
                    .threads = threads,
                    .spool = spool,
                    .first_node = first_node,
                    .end_node = end_node,
                    .timing = options->seed,
                    .detail = ~options->seed},
        .ranks = ranks,
        .progress = progress,
    };
    if (spool && !hr_spool_flush(spool, start, error))
        return FALSE;
    for (guint rank = 0; rank < n_ranks; rank++)
        start_rank(&run, rank, start);
    run.machine.readers = hr_readers_new(&run.machine, start);

    gboolean going = start_program(&run, error);
    while (going && run.step < options->steps)
        going = run_step(&run, error);
    going = going && end_program(&run, end, error);
    hr_readers_free(run.machine.readers);
    return going;
}
