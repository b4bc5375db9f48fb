/* The imaginary program's computation: how long it takes, and the traffic that it causes. */
#include "sample/machine.h"
#include "sample/run.h"

const HrWork hr_sample_spinning = {HR_SITE_NONE, {2.1, HR_SAMPLE_GHZ, 0.00002, 0.1, 0.02, 0.01}};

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
                        const HrSampleBurst *burst)
{
    guint n_threads = machine->options.threads;
    double ipc = kernel->ipc * hr_random_between(&machine->detail, 0.95, 1.05);
    HrWork work = {kernel->site,
                   {ipc * HR_SAMPLE_GHZ, HR_SAMPLE_GHZ, burst->read / 64 / n_threads}};
    for (guint i = 0; i < G_N_ELEMENTS(kernel->stalls); i++)
        work.rates[HR_COUNT_LOAD_STALLS + i] = kernel->stalls[i] * HR_SAMPLE_GHZ;

    hr_thread_advance(machine, threads, &hr_sample_spinning, burst->begin);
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

void hr_sample_compute(Run *run, const Kernel *kernel)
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
        HrSampleBurst burst = {state->now + takes(run, 400, 2000)};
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
