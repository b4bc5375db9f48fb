/* Runs the imaginary program, one operation at a time on all ranks. An operation that brings all
 * ranks together lets the records before it go out. */
#include "sample/machine.h"
#include "sample/run.h"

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

static gboolean start_program(Run *run, GError **error)
{
    HrMachine *machine = &run->machine;
    if (!hr_sample_gather(run, &hr_sample_init, (Callers){{HR_SITE_MPI_INIT}}, error))
        return FALSE;
    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        hr_sample_quick_call(run, rank, &hr_sample_comm_rank, &(Callers){{HR_SITE_COMM_RANK}});
        hr_sample_quick_call(run, rank, &hr_sample_comm_size, &(Callers){{HR_SITE_COMM_SIZE}});
    }
    hr_sample_rooted_call(run, &hr_sample_bcast, (Callers){{HR_SITE_BCAST}});
    for (guint rank = 0; rank < machine->n_ranks; rank++) {
        if (written(run, rank) && machine->options.addresses > 0)
            hr_sample_allocate(machine, written(run, rank), &hr_sample_spinning);
        run->ranks[rank].now += HR_SAMPLE_ALLOCATION_TIME;
    }
    hr_sample_compute(run, &init_mesh);
    return hr_sample_gather(run, &hr_sample_barrier, (Callers){{HR_SITE_BARRIER}}, error);
}

static gboolean run_step(Run *run, GError **error)
{
    hr_sample_compute(run, &calc_force);
    hr_sample_exchange(run, HR_SITE_FORCE_HALO, MAX_SIDES);
    hr_sample_compute(run, &integrate);
    for (guint sweep = 0; sweep < HR_SAMPLE_SWEEPS; sweep++) {
        hr_sample_compute(run, &relax);
        hr_sample_exchange(run, HR_SITE_SWEEP_HALO, 2);
        if (!hr_sample_gather(run, &hr_sample_allreduce,
                              (Callers){{HR_SITE_RESIDUAL, HR_SITE_CALL_STEP}}, error))
            return FALSE;
    }
    hr_sample_compute(run, &calc_energy);
    hr_sample_compute(run, &tally);
    if (!hr_sample_gather(run, &hr_sample_allreduce,
                          (Callers){{HR_SITE_TIME_INCREMENT, HR_SITE_CALL_STEP}}, error))
        return FALSE;

    if (++run->step % HR_SAMPLE_CHECKPOINT_STEPS == 0) {
        hr_sample_rooted_call(run, &hr_sample_reduce, (Callers){{HR_SITE_REDUCE}});
        hr_sample_compute(run, &checkpoint);
    }
    return TRUE;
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
                    .n_counters = options->stalls ? HR_N_SAMPLE_COUNTERS : HR_COUNT_LOAD_STALLS,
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
    going = going && hr_sample_finalise(&run, end, error);
    hr_readers_free(run.machine.readers);
    return going;
}
