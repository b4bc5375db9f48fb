/* The event types in which Extrae says what a program does. */
#include "import/paraver/activity-state.h"

#define MAX_CALLER_DEPTH 100
#define FIRST_POLLING_TYPE 50000300  /* a count and a time for each polled call */
#define ONE_SIDED_SIZE_TYPE 50001000 /* the next is the target */

/* The preferred one first. */
static const char *const counter_names[N_CORE_COUNTERS][8] = {
    {"PAPI_TOT_INS", "INSTRUCTIONS_RETIRED", "INST_RETIRED:ANY_P", "INST_RETIRED"},
    {"PAPI_TOT_CYC", "UNHALTED_CORE_CYCLES", "CPU_CLK_UNHALTED:THREAD_P", "CPU_CYCLES"},
    {"PAPI_L3_TCM", "LONGEST_LAT_CACHE:MISS", "LLC_MISSES", "LAST_LEVEL_CACHE_MISSES",
     "PAPI_L3_DCM", "LL_CACHE_MISS_RD", "MEM_LOAD_RETIRED:L3_MISS"},
};

const HrRegionType hr_region_types[] = {
    {60000019, 60000119, HR_TRACK_FUNCTIONS}, {HR_ROUTINE_TYPE, 60000120, HR_TRACK_FUNCTIONS},
    {60000018, 60000118, HR_TRACK_OPENMP},    {60000023, 60000123, HR_TRACK_OPENMP, TRUE},
    {60012, 60013, HR_TRACK_OPENMP},          {60018, 60019, HR_TRACK_OPENMP, TRUE},
};

/* The older OpenMP backend marks the end of a loop only if its schedule is not static. Creating a
 * task counts as a chunk, and an ordered section as a lock. */
static const struct {
    guint32 type;
    Construct construct;
} constructs[] = {
    {40000003, CONSTRUCT_FLUSH},    {60000006, CONSTRUCT_LOCK},  {60000007, CONSTRUCT_LOCK},
    {60000011, CONSTRUCT_CHUNK},    {60000016, CONSTRUCT_CHUNK}, {60000024, CONSTRUCT_CHUNK},
    {60015, CONSTRUCT_CHUNK},       {60000033, CONSTRUCT_LOCK},  {60004, CONSTRUCT_SYNCHRONISATION},
    {60003, CONSTRUCT_WORKSHARING},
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

static void want(HrScan *scan, guint consumer, guint32 type, Role role, guint index)
{
    hr_scan_want(scan, consumer, type, role << ROLE_SHIFT | index);
}

static gboolean want_counter(HrScan *scan, guint consumer, const HrOffer *offer, guint counter)
{
    for (const char *const *name = counter_names[counter]; *name; name++) {
        const HrCounterName *found = hr_offer_find(offer, *name);
        if (found) {
            want(scan, consumer, found->id, ROLE_COUNTER, counter);
            return TRUE;
        }
    }
    return FALSE;
}

void hr_activity_want_events(Collector *collector, HrScan *scan, guint id)
{
    for (guint counter = 0; counter < N_CORE_COUNTERS; counter++)
        if (want_counter(scan, id, collector->trace->input.counters, counter))
            collector->recording->contents |= HR_NEED_INSTRUCTIONS << counter;

    choose_depths(collector->trace->labels, collector->depths);
    for (guint i = 0; i < HR_SITE_FRAMES; i++) {
        want(scan, id, HR_CALLER_TYPE + collector->depths[i], ROLE_CALLER, 2 * i);
        want(scan, id, HR_CALLER_LINE_TYPE + collector->depths[i], ROLE_CALLER, 2 * i + 1);
    }
    for (guint i = 0; i <= HR_LAST_MPI_TYPE - HR_FIRST_MPI_TYPE; i++)
        want(scan, id, HR_FIRST_MPI_TYPE + i, ROLE_CALL, i);
    for (guint i = 0; i < G_N_ELEMENTS(hr_region_types); i++) {
        want(scan, id, hr_region_types[i].function, ROLE_REGION, i);
        want(scan, id, hr_region_types[i].line, ROLE_REGION_LINE, i);
    }
    want(scan, id, HR_SAMPLED_TYPE, ROLE_SAMPLE, 0);
    want(scan, id, HR_SAMPLED_LINE_TYPE, ROLE_SAMPLE, 1);
    for (guint i = 0; i < HR_SITE_FRAMES; i++) {
        want(scan, id, HR_SAMPLED_TYPE + 1 + i, ROLE_SAMPLE_CALLER, 2 * i);
        want(scan, id, HR_SAMPLED_LINE_TYPE + 1 + i, ROLE_SAMPLE_CALLER, 2 * i + 1);
    }
    want(scan, id, HR_PTHREAD_TYPE, ROLE_PTHREAD, 0);
    for (guint i = 0; i < 2 * N_POLLED_CALLS; i++)
        want(scan, id, FIRST_POLLING_TYPE + i, ROLE_POLLING, i);
    for (guint i = 0; i < 2; i++)
        want(scan, id, ONE_SIDED_SIZE_TYPE + i, ROLE_ONE_SIDED, i);
    for (guint i = 0; i < G_N_ELEMENTS(constructs); i++)
        want(scan, id, constructs[i].type, ROLE_CONSTRUCT, constructs[i].construct);
    want(scan, id, HR_ROOT_TYPE, ROLE_ROOT, 0);
    want(scan, id, HR_COMMUNICATOR_TYPE, ROLE_COMMUNICATOR, 0);
    want(scan, id, HR_COUNTER_SET_TYPE, ROLE_COUNTER_SET, 0);
    want(scan, id, HR_CPU_TYPE, ROLE_CPU, 0);
    want(scan, id, HR_TRACING_MODE_TYPE, ROLE_MODE, 0);
}
