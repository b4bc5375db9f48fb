#include "sample/data.h"

#define MIB ((guint64)1 << 20)
#define STATICS 0x604000
#define UNLOADED_CYCLES 196 /* the platform's 85 ns */

/* Object ids 1 and 2 stand for unknown ones. */
#define FIRST_OBJECT_ID 3

typedef enum {
    STRAIN,
    FORCE,
    VELOCITY,
    SMALL_PRESSURE,
    PRESSURE,
    BINS,
    SCRATCH,
    EOS_TABLE,
    TOTAL_ENERGY,
    HOT_CELLS,
    COLD_CELLS,
    STAGE,
    CLOCK_TIME,
    N_OBJECTS,
    STACK = N_OBJECTS,
} Object;

/* Every process has them at the same addresses. */
static const struct {
    const char *symbol; /* or else it is on the heap */
    HrSampleSite site;
    guint64 offset, size;
} objects[N_OBJECTS + 1] = {
    [STRAIN] = {NULL, HR_SITE_NEW_STRAIN, 0, 256 * MIB},
    [FORCE] = {NULL, HR_SITE_NEW_FORCE, 260 * MIB, 96 * MIB},
    [VELOCITY] = {NULL, HR_SITE_NEW_VELOCITY, 360 * MIB, 96 * MIB},
    [SMALL_PRESSURE] = {NULL, HR_SITE_NEW_PRESSURE, 460 * MIB, 16 * MIB},
    [PRESSURE] = {NULL, HR_SITE_GROW_PRESSURE, 480 * MIB, 32 * MIB},
    [BINS] = {NULL, HR_SITE_NEW_BINS, 516 * MIB, 32768},
    [SCRATCH] = {NULL, HR_SITE_NEW_SCRATCH, 517 * MIB, 65536},
    [EOS_TABLE] = {"eos_table", 0, 0x1000, 32768},
    [TOTAL_ENERGY] = {"total_energy", 0, 0x40, 8},
    [HOT_CELLS] = {"hot_cells", 0, 0xb0, 8},
    [COLD_CELLS] = {"cold_cells", 0, 0xb8, 8},
    [STAGE] = {"stage", 0, 0x100, 64},
    [CLOCK_TIME] = {"clock_time", 0, 0x140, 8},
    [STACK] = {NULL, 0, 8192 * MIB, 8192},
};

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

static guint64 object_address(const HrSampleOptions *options, Object object)
{
    if (!objects[object].symbol) {
        guint64 seed = options->seed;
        return 0x7f0000000040 + (hr_random(&seed) % (1 << 24) << 12) + objects[object].offset;
    }
    gboolean padded =
        object == COLD_CELLS && !(options->problems & HR_SAMPLE_FALSE_SHARING_BETWEEN);
    return STATICS + objects[object].offset + (padded ? 8 : 0);
}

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
                       object_address(&machine->options, access.object) + access.offset);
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
    guint64 part = objects[object].size / pass->machine->options.threads / 128 * 128;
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
        out = hr_put_event(out, 40000042, object_address(&machine->options, freed));
    if (made != N_OBJECTS) {
        out = hr_put_event(out, 40000041, objects[made].size);
        out = hr_put_site(out, HR_CALLER_TYPE + 1, HR_CALLER_LINE_TYPE + 1, objects[made].site);
        out = hr_put_event(out, 32000009, FIRST_OBJECT_ID + made);
    }
    hr_spool_end(machine->spool, out);

    hr_thread_advance(machine, thread, pass->work, thread->time + 800);
    out = hr_thread_event(machine, thread);
    if (made != N_OBJECTS)
        out = hr_put_event(out, 40000043, object_address(&machine->options, made));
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

static void append_site(GString *text, HrSampleSite site)
{
    g_string_append_printf(text, "%s:%u", hr_sample_site_file(site), hr_sample_site_line(site));
}

static void append_object_label(GString *pcf, Object object, gboolean new_labels)
{
    g_string_append_printf(pcf, "%u ", FIRST_OBJECT_ID + object);
    if (objects[object].symbol) {
        g_string_append_printf(pcf, "%s\n", objects[object].symbol);
        return;
    }
    g_autoptr(GString) path = g_string_new(NULL);
    append_site(path, objects[object].site);
    g_string_append(path, " > ");
    append_site(path, object == SCRATCH ? HR_SITE_CALL_STEP : HR_SITE_CALL_ALLOCATE);
    if (new_labels)
        g_string_append_printf(pcf, "%s\n", path->str);
    else if (object == SCRATCH)
        g_string_append_printf(pcf, "(%.8s..%s) [%s]\n", path->str, path->str + path->len - 8,
                               path->str);
    else
        g_string_append_printf(pcf, "(%s)\n", path->str);
}

/* Newer versions leave the last address out of the range. */
static void append_symbols(GString *pcf, const HrSampleOptions *options)
{
    gboolean open = options->new_labels;
    g_string_append_printf(pcf, "\n\nEVENT_TYPE\n0 41000000 %s for task 1.1\nVALUES\n",
                           open ? "Symbol table" : "Object addresses");
    for (Object object = EOS_TABLE; object < N_OBJECTS; object++) {
        guint address = object_address(options, object);
        g_string_append_printf(pcf, "%u %s [0x%08x-0x%08x%c\n", object - EOS_TABLE + 1,
                               objects[object].symbol, address,
                               address + (guint)objects[object].size - !open, open ? ')' : ']');
    }
}

void hr_sample_data_labels(GString *pcf, const HrSampleOptions *options)
{
    g_string_append(
        pcf, "\n\nEVENT_TYPE\n6    40000040    Dynamic memory calls\nVALUES\n"
             "0      End\n1      malloc()\n2      free()\n3      realloc()\n4      calloc()\n"
             "\n\nEVENT_TYPE\n6    40000041    Requested size in dynamic memory call\n"
             "6    40000042    In pointer (free, realloc)\n"
             "6    40000043    Out pointer (malloc, calloc, realloc)\n"
             "\n\nEVENT_TYPE\n6    32000000    Sampled address (load)\n"
             "6    32000001    Sampled address (store)\n"
             "\n\nEVENT_TYPE\n6    32000002    Memory hierarchy location for sampled address\n"
             "VALUES\n0 other (uncacheable or I/O)\n1 L1 cache\n2 Line Fill Buffer (LFB)\n"
             "3 L2 cache\n4 L3 cache\n5 Remote cache (1 hop)\n6 Remote cache (2 hops)\n"
             "7 DRAM (local)\n8 DRAM (remote, 1 hop)\n9 DRAM (remote, 2 hops)\n"
             "\n\nEVENT_TYPE\n6    32000003    Memory hierarchy location for sampled address hit?\n"
             "6    32000005    TLB hierarchy location for sampled address hit?\n"
             "VALUES\n0 N/A\n1 hit\n2 miss\n"
             "\n\nEVENT_TYPE\n6    32000004    TLB hierarchy location for sampled address\n"
             "VALUES\n0 other (hw walker or OS fault handler)\n1 L1 TLB\n2 L2 TLB\n"
             "\n\nEVENT_TYPE\n6    32000006    Memory reference cost in core cycles\n"
             "\n\nEVENT_TYPE\n0    32000007    Memory object referenced by sampled address\n"
             "0    32000009    Allocation memory object\nVALUES\n0 End\n");
    g_string_append(pcf, options->new_labels ? "1 ??\n2 ??\n" : "1 (Unresolved)\n2 Unresolved\n");
    for (Object object = 0; object < N_OBJECTS; object++)
        append_object_label(pcf, object, options->new_labels);
    append_symbols(pcf, options);
}

HrSamplePlant hr_sample_plant(HrSampleProblem problem)
{
    static const struct {
        HrSampleSite site;
        Object object;
    } plants[] = {
        {HR_SITE_FORCE_GATHER, STRAIN},      {HR_SITE_INTEGRATE_LOAD, VELOCITY},
        {HR_SITE_TALLY_BINS, BINS},          {HR_SITE_TALLY_CELLS, HOT_CELLS},
        {HR_SITE_TALLY_TOTAL, TOTAL_ENERGY},
    };
    guint index = g_bit_nth_lsf(problem, -1);
    g_assert(index < G_N_ELEMENTS(plants));
    HrSampleSite site = plants[index].site;
    HrSamplePlant plant = {hr_sample_function_name(hr_sample_site_function(site)),
                           hr_sample_site_file(site), hr_sample_site_line(site)};

    g_autoptr(GString) name = g_string_new(objects[plants[index].object].symbol);
    if (name->len == 0)
        append_site(name, objects[plants[index].object].site);
    g_strlcpy(plant.object, name->str, sizeof plant.object);
    return plant;
}
