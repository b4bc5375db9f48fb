/* Writes the imaginary program's allocations and address samples, with the planted problems. */
#include "sample/machine.h"

#include "sample/objects.h"

#define UNLOADED_CYCLES 196 /* the platform's 85 ns */

typedef enum {
    LEVEL_OTHER = 0,
    LEVEL_L1 = 1,
    LEVEL_FILL_BUFFER = 2,
    LEVEL_L2 = 3,
    LEVEL_L3 = 4,
    LEVEL_DRAM = 7,
    LEVEL_REMOTE_DRAM = 8,
} Level;

typedef struct {
    HrSampleSite site;
    Object object;
    guint64 offset;
    gboolean store;
    Level level; /* a store misses unless this is LEVEL_L1 */
    double cycles;
} Access;

/* One thread's pass through a kernel. */
typedef struct {
    HrMachine *machine;
    HrSampleThread *thread;
    const HrWork *work;
    double done; /* from 0 to 1 */
} Pass;

static double chance(const Pass *pass)
{
    return hr_random_between(&pass->machine->detail, 0, 1);
}

static gboolean planted(const Pass *pass, HrSampleProblem problem)
{
    return (pass->machine->options.problems & problem) != 0;
}

static void write_access(const Pass *pass, Access access)
{
    HrMachine *machine = pass->machine;
    char *out = hr_put_site(hr_thread_event(machine, pass->thread), HR_SAMPLED_TYPE,
                            HR_SAMPLED_LINE_TYPE, access.site);
    out = hr_put_event(out, access.store ? 32000001 : 32000000,
                       hr_sample_address(&machine->options, access.object) + access.offset);
    out = hr_put_event(out, 32000007, access.object == STACK ? 1 : FIRST_OBJECT_ID + access.object);

    gboolean hidden = access.level == LEVEL_REMOTE_DRAM && machine->options.hide_remote;
    gboolean miss = access.store ? access.level != LEVEL_L1 : access.level >= LEVEL_DRAM && !hidden;
    out = hr_put_event(out, 32000002,
                       access.store ? LEVEL_L1
                       : hidden     ? LEVEL_OTHER
                                    : access.level);
    out = hr_put_event(out, 32000003, 1 + miss);
    if (!access.store) {
        gboolean walk = access.level >= LEVEL_DRAM && chance(pass) < 0.04;
        double spread = 0.8 + 0.6 * chance(pass) * chance(pass) + 0.1 * chance(pass);
        out = hr_put_event(hr_put_event(out, 32000004, walk ? 2 : 1), 32000005, 1 + walk);
        out = hr_put_event(out, 32000006, (guint)(access.cycles * spread) + 90 * walk);
    }
    hr_spool_end(machine->spool, out);
}

/* A load of the part of an array that the thread has reached. It misses every cache with the
 * chance `misses`, and then takes `slowdown` times the unloaded latency. */
static Access sweep(const Pass *pass, HrSampleSite site, Object object, double misses,
                    double slowdown)
{
    guint64 part = hr_sample_objects[object].size / pass->machine->options.threads / 128 * 128;
    guint64 offset = pass->thread->number * part + (guint64)(pass->done * (part - 64)) / 8 * 8;
    Access access = {site, object, offset, FALSE, LEVEL_DRAM, UNLOADED_CYCLES * slowdown};
    if (chance(pass) < misses)
        return access;

    static const struct {
        Level level;
        double cycles;
    } caches[] = {{LEVEL_L1, 8},  {LEVEL_L1, 8},  {LEVEL_FILL_BUFFER, 90},
                  {LEVEL_L2, 18}, {LEVEL_L2, 18}, {LEVEL_L3, 70}};
    guint cache = hr_random(&pass->machine->detail) % G_N_ELEMENTS(caches);
    access.level = caches[cache].level;
    access.cycles = caches[cache].cycles;
    return access;
}

static Access as_store(Access access)
{
    access.store = TRUE;
    return access;
}

/* What a line that other cores keep taking looks like: stores miss, and loads wait for the L3. */
static Access contended(const Pass *pass, HrSampleSite site, Object object, guint64 offset)
{
    return (Access){site, object, offset, chance(pass) < 0.6, LEVEL_L3, 150};
}

static Access touch_force(const Pass *pass)
{
    if (chance(pass) < 0.15)
        return as_store(sweep(pass, HR_SITE_FORCE_STORE, FORCE, 0.5, 1));
    /* In the clean twin the prefetchers fetch everything in time. */
    return sweep(pass, HR_SITE_FORCE_GATHER, STRAIN, planted(pass, HR_SAMPLE_CONTENTION) ? 0.6 : 0,
                 2.5);
}

static Access touch_integrate(const Pass *pass)
{
    double kind = chance(pass);
    if (kind < 0.2)
        return as_store(sweep(pass, HR_SITE_INTEGRATE_STORE, VELOCITY, 0, 1));
    if (kind < 0.4)
        return sweep(pass, HR_SITE_INTEGRATE_STORE, FORCE, 0.3, 1.2);

    Access access = sweep(pass, HR_SITE_INTEGRATE_LOAD, VELOCITY, 0.5, 1.2);
    if (access.level == LEVEL_DRAM && planted(pass, HR_SAMPLE_REMOTE) && chance(pass) < 0.8) {
        access.level = LEVEL_REMOTE_DRAM;
        access.cycles += 150;
    }
    return access;
}

static Access touch_relax(const Pass *pass)
{
    if (chance(pass) < 0.25)
        return as_store(sweep(pass, HR_SITE_RELAX_STORE, PRESSURE, 0, 1));
    return sweep(pass, HR_SITE_RELAX_STENCIL, PRESSURE, 0.25, 1.1);
}

/* All threads read the same few lines of the table, which harms nobody. */
static Access touch_energy(const Pass *pass)
{
    guint64 offset = hr_random(&pass->machine->detail) % 32 * 8;
    if (chance(pass) < 0.7)
        return (Access){HR_SITE_ENERGY_TABLE, EOS_TABLE, offset, FALSE, LEVEL_L2, 18};
    offset += 8 * MIB * pass->thread->number;
    return (Access){HR_SITE_ENERGY_POWER, STACK, offset, chance(pass) < 0.4, LEVEL_L1, 7};
}

static Access touch_tally(const Pass *pass)
{
    guint number = pass->thread->number;
    double kind = chance(pass);
    if (kind < 0.33) {
        guint64 stride = planted(pass, HR_SAMPLE_FALSE_SHARING) ? 8 : 64;
        return contended(pass, HR_SITE_TALLY_BINS, BINS, number * stride);
    }
    if (kind < 0.63 && number < 2)
        return contended(pass, HR_SITE_TALLY_CELLS, number ? COLD_CELLS : HOT_CELLS, 0);
    if (kind > 0.9 && number == 0)
        return contended(pass, HR_SITE_TALLY_CLOCK, CLOCK_TIME, 0);

    Access access = contended(pass, HR_SITE_TALLY_TOTAL, TOTAL_ENERGY, 0);
    access.store = access.store && planted(pass, HR_SAMPLE_TRUE_SHARING);
    return access;
}

/* A call of the allocator, which takes a microsecond. `call` is Extrae's number for it. */
static void write_allocation(const Pass *pass, guint call, Object freed, Object made)
{
    HrMachine *machine = pass->machine;
    HrSampleThread *thread = pass->thread;
    hr_thread_advance(machine, thread, pass->work, thread->time + 200);
    char *out = hr_put_event(hr_thread_event(machine, thread), 40000040, call);
    if (freed != N_OBJECTS)
        out = hr_put_event(out, 40000042, hr_sample_address(&machine->options, freed));
    if (made != N_OBJECTS) {
        out = hr_put_event(out, 40000041, hr_sample_objects[made].size);
        out = hr_put_site(out, HR_CALLER_TYPE + 1, HR_CALLER_LINE_TYPE + 1,
                          hr_sample_objects[made].site);
        out = hr_put_event(out, 32000009, FIRST_OBJECT_ID + made);
    }
    hr_spool_end(machine->spool, out);

    hr_thread_advance(machine, thread, pass->work, thread->time + 800);
    out = hr_thread_event(machine, thread);
    if (made != N_OBJECTS)
        out = hr_put_event(out, 40000043, hr_sample_address(&machine->options, made));
    hr_spool_end(machine->spool, hr_put_event(out, 40000040, 0));
}

enum {
    CALL_MALLOC = 1,
    CALL_FREE,
    CALL_REALLOC,
    CALL_CALLOC
};

void hr_sample_allocate(HrMachine *machine, HrSampleThread *thread, const HrWork *work)
{
    Pass pass = {machine, thread, work};
    write_allocation(&pass, CALL_MALLOC, N_OBJECTS, STRAIN);
    write_allocation(&pass, CALL_MALLOC, N_OBJECTS, FORCE);
    write_allocation(&pass, CALL_CALLOC, N_OBJECTS, VELOCITY);
    write_allocation(&pass, CALL_MALLOC, N_OBJECTS, SMALL_PRESSURE);
    write_allocation(&pass, CALL_REALLOC, SMALL_PRESSURE, PRESSURE);
    write_allocation(&pass, CALL_MALLOC, N_OBJECTS, BINS);
}

static void write_stores(const Pass *pass, HrSampleSite site, Object object)
{
    for (guint i = 0; i < 2; i++) {
        hr_thread_advance(pass->machine, pass->thread, pass->work, pass->thread->time + 500);
        write_access(pass,
                     (Access){site, object, 8 * (guint64)pass->thread->number, TRUE, LEVEL_L3});
    }
}

/* Two threads write to one line without sharing it: in `stage` far apart in time, and in the
 * scratch block one after the other has freed it. */
static void write_near_misses(const Pass *pass)
{
    HrSampleThread *thread = pass->thread;
    if (pass->work->site == HR_SITE_FORCE && thread->number == 0)
        write_stores(pass, HR_SITE_FORCE_STAGE, STAGE);
    if (pass->work->site != HR_SITE_ENERGY || thread->number > 1)
        return;

    hr_thread_advance(pass->machine, thread, pass->work,
                      thread->time + (guint64)20000 * thread->number);
    write_allocation(pass, CALL_MALLOC, N_OBJECTS, SCRATCH);
    write_stores(pass, HR_SITE_ENERGY_SCRATCH, SCRATCH);
    write_allocation(pass, CALL_FREE, SCRATCH, N_OBJECTS);
    if (thread->number == 1)
        write_stores(pass, HR_SITE_ENERGY_STAGE, STAGE);
}

/* Each kernel's share of a time step's samples. */
static const struct {
    Access (*touch)(const Pass *pass);
    double share;
} kernels[HR_N_FUNCTIONS] = {
    [HR_FUNCTION_FORCE] = {touch_force, 0.32},
    [HR_FUNCTION_INTEGRATE] = {touch_integrate, 0.22},
    [HR_FUNCTION_RELAX] = {touch_relax, 0.15 / HR_SAMPLE_SWEEPS},
    [HR_FUNCTION_ENERGY] = {touch_energy, 0.09},
    [HR_FUNCTION_TALLY] = {touch_tally, 0.22},
};

void hr_sample_touch(HrMachine *machine, HrSampleThread *thread, const HrWork *work, guint64 end)
{
    const HrSampleOptions *options = &machine->options;
    Pass pass = {machine, thread, work};
    write_near_misses(&pass);

    HrSampleFunction function = hr_sample_site_function(work->site);
    double mean = kernels[function].share * options->addresses / options->steps / machine->n_ranks /
                  options->threads;
    guint64 begin = thread->time;
    guint64 n = MIN((guint64)(mean + chance(&pass)), (end - begin) / 16);
    for (guint64 i = 0; i < n; i++) {
        pass.done = (i + 0.1 + 0.8 * chance(&pass)) / n;
        hr_thread_advance(machine, thread, work, begin + (guint64)(pass.done * (end - begin)));
        write_access(&pass, kernels[function].touch(&pass));
    }
}
