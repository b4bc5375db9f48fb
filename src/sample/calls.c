/* The imaginary program's MPI calls: when they return, and their records. */
#include "sample/run.h"

static const Call mpi_isend = {HR_POINT_TO_POINT_TYPE, 3, 10};
static const Call mpi_irecv = {HR_POINT_TO_POINT_TYPE, 4, 11};
static const Call mpi_waitall = {HR_POINT_TO_POINT_TYPE, 6, 8};
const Call hr_sample_bcast = {HR_COLLECTIVE_TYPE, 7, 13};
const Call hr_sample_barrier = {HR_COLLECTIVE_TYPE, 8, 5};
const Call hr_sample_reduce = {HR_COLLECTIVE_TYPE, 9, 13};
const Call hr_sample_allreduce = {HR_COLLECTIVE_TYPE, 10, 13};
const Call hr_sample_comm_rank = {HR_OTHER_MPI_TYPE, 19, 15};
const Call hr_sample_comm_size = {HR_OTHER_MPI_TYPE, 20, 15};
const Call hr_sample_init = {HR_OTHER_MPI_TYPE, 31, 15};
static const Call mpi_finalize = {HR_OTHER_MPI_TYPE, 32, 15};

static void end_running(HrMachine *machine, HrSampleThread *thread, guint64 time)
{
    hr_thread_advance(machine, thread, &hr_sample_spinning, time);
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
    if (call->type == HR_COLLECTIVE_TYPE) {
        gboolean root = rank == 0 && (call == &hr_sample_bcast || call == &hr_sample_reduce);
        gboolean all = call == &hr_sample_allreduce;
        out = hr_put_event(out, 50100001,
                           all || call == (root ? &hr_sample_bcast : &hr_sample_reduce) ? 8 : 0);
        out = hr_put_event(out, 50100002,
                           all || call == (root ? &hr_sample_reduce : &hr_sample_bcast) ? 8 : 0);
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
    hr_thread_advance(machine, thread, &hr_sample_spinning, end);
    thread->running = end;
    char *out = hr_put_event(hr_thread_event(machine, thread), call->type, 0);
    hr_spool_end(machine->spool, hr_put_counters(out, machine, thread));
}

guint64 hr_sample_quick_call(Run *run, guint rank, const Call *call, const Callers *callers)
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

gboolean hr_sample_gather(Run *run, const Call *call, Callers callers, GError **error)
{
    HrMachine *machine = &run->machine;
    guint64 release = last_arrival(run) + (guint64)4000 * g_bit_storage(machine->n_ranks);
    if (call == &hr_sample_init)
        release += (guint64)2 * HR_SAMPLE_PERIOD;

    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        Rank *state = &run->ranks[rank];
        state->now = release + takes(run, 100, 3000);
        enter_call(run, rank, call, &callers, state->waiting, state->now);
        if (written(run, rank))
            hr_thread_advance(machine, written(run, rank), &hr_sample_spinning, release);
    }
    if (!flush(run, release, error))
        return FALSE;
    for (guint rank = 0; rank < machine->n_ranks; rank++)
        leave_call(run, rank, call, run->ranks[rank].now);
    return TRUE;
}

void hr_sample_rooted_call(Run *run, const Call *call, Callers callers)
{
    guint64 last = last_arrival(run);
    guint64 root = run->ranks[0].waiting;
    for (guint rank = 0; rank < run->machine.n_ranks; rank++) {
        guint64 begin = run->ranks[rank].waiting;
        guint64 ready = call == &hr_sample_bcast ? MAX(root, begin) : rank == 0 ? last : begin;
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

void hr_sample_exchange(Run *run, HrSampleSite site, guint sides)
{
    const Callers receive = {{HR_SITE_IRECV, site, HR_SITE_CALL_STEP}},
                  send = {{HR_SITE_ISEND, site, HR_SITE_CALL_STEP}},
                  wait = {{HR_SITE_WAITALL, site, HR_SITE_CALL_STEP}};
    for (guint rank = 0; rank < run->machine.n_ranks; rank++) {
        Rank *state = &run->ranks[rank];
        for (guint side = 0; side < sides; side++)
            state->posted[side] = hr_sample_quick_call(run, rank, &mpi_irecv, &receive);
        for (guint side = 0; side < sides; side++) {
            state->sent[side][0] = hr_sample_quick_call(run, rank, &mpi_isend, &send);
            state->sent[side][1] = state->now;
        }
    }
    for (guint rank = 0; rank < run->machine.n_ranks; rank++)
        wait_for_halo(run, rank, sides, &wait);
}

gboolean hr_sample_finalise(Run *run, guint64 *end, GError **error)
{
    HrMachine *machine = &run->machine;
    if (!hr_sample_gather(run, &mpi_finalize, (Callers){{HR_SITE_FINALIZE}}, error))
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
