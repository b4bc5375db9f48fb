#include "analysis/program/event-types.h"

#define MAX_CALLER_DEPTH 100

/* The preferred one first. */
static const char *const counter_names[HR_N_CORE_COUNTERS][8] = {
    {"PAPI_TOT_INS", "INSTRUCTIONS_RETIRED", "INST_RETIRED:ANY_P", "INST_RETIRED"},
    {"PAPI_TOT_CYC", "UNHALTED_CORE_CYCLES", "CPU_CLK_UNHALTED:THREAD_P", "CPU_CYCLES"},
    {"PAPI_L3_TCM", "LONGEST_LAT_CACHE:MISS", "LLC_MISSES", "LAST_LEVEL_CACHE_MISSES",
     "PAPI_L3_DCM", "LL_CACHE_MISS_RD", "MEM_LOAD_RETIRED:L3_MISS"},
};

const HrRegionType hr_region_types[] = {
    {60000019, 60000119, HR_REGION_FUNCTION}, {HR_ROUTINE_TYPE, 60000120, HR_REGION_FUNCTION},
    {60000018, 60000118, HR_REGION_OPENMP},   {60000023, 60000123, HR_REGION_OPENMP},
    {60012, 60013, HR_REGION_OPENMP},         {60018, 60019, HR_REGION_OPENMP},
};

/* The innermost depths that the labels name or, without labels, the innermost of all. */
static void choose_depths(const HrLabels *labels, guint *depths)
{
    guint n = 0;
    for (guint depth = 1; depth <= MAX_CALLER_DEPTH && n < HR_SITE_FRAMES; depth++)
        if (hr_labels_type(labels, HR_CALLER_TYPE + depth) ||
            hr_labels_type(labels, HR_CALLER_LINE_TYPE + depth))
            depths[n++] = depth;
    for (; n < HR_SITE_FRAMES; n++)
        depths[n] = n > 0 ? depths[n - 1] + 1 : 1;
}

static void want(HrScan *scan, guint consumer, guint32 type, HrRole role, guint index)
{
    hr_scan_want(scan, consumer, type, role << 8 | index);
}

static gboolean want_counter(HrScan *scan, guint consumer, const HrLabels *labels, guint counter)
{
    for (const char *const *name = counter_names[counter]; *name; name++) {
        guint32 type = hr_labels_find_counter(labels, *name);
        if (type) {
            want(scan, consumer, type, HR_ROLE_COUNTER, counter);
            return TRUE;
        }
    }
    return FALSE;
}

void hr_program_want_events(HrProgramStore *store, const HrLabels *labels, HrScan *scan, guint id)
{
    store->program.has_instructions = want_counter(scan, id, labels, HR_CORE_INSTRUCTIONS);
    store->program.has_cycles = want_counter(scan, id, labels, HR_CORE_CYCLES);
    store->program.has_misses = want_counter(scan, id, labels, HR_CORE_MISSES);

    choose_depths(labels, store->depths);
    for (guint i = 0; i < HR_SITE_FRAMES; i++) {
        want(scan, id, HR_CALLER_TYPE + store->depths[i], HR_ROLE_CALLER, 2 * i);
        want(scan, id, HR_CALLER_LINE_TYPE + store->depths[i], HR_ROLE_CALLER, 2 * i + 1);
    }
    for (guint i = 0; i <= HR_LAST_MPI_TYPE - HR_FIRST_MPI_TYPE; i++)
        want(scan, id, HR_FIRST_MPI_TYPE + i, HR_ROLE_CALL, i);
    for (guint i = 0; i < G_N_ELEMENTS(hr_region_types); i++) {
        want(scan, id, hr_region_types[i].function, HR_ROLE_REGION, i);
        want(scan, id, hr_region_types[i].line, HR_ROLE_REGION_LINE, i);
    }
    want(scan, id, HR_SAMPLED_TYPE, HR_ROLE_SAMPLE, 0);
    want(scan, id, HR_SAMPLED_LINE_TYPE, HR_ROLE_SAMPLE, 1);
    want(scan, id, HR_PTHREAD_TYPE, HR_ROLE_PTHREAD, 0);
    want(scan, id, HR_ROOT_TYPE, HR_ROLE_ROOT, 0);
    want(scan, id, HR_COMMUNICATOR_TYPE, HR_ROLE_COMMUNICATOR, 0);
    want(scan, id, HR_COUNTER_SET_TYPE, HR_ROLE_COUNTER_SET, 0);
    want(scan, id, HR_CPU_TYPE, HR_ROLE_CPU, 0);
    want(scan, id, HR_TRACING_MODE_TYPE, HR_ROLE_MODE, 0);
}
