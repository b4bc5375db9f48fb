/* Collects the cores' stall counters. */
#include "import/paraver/collectors.h"

/* The first name that a trace has is used. */
static const char *const names[HR_N_STALLS][6] = {
    [HR_STALL_CYCLES] = {"PAPI_TOT_CYC", "CPU_CLK_UNHALTED:THREAD", "CPU_CLK_UNHALTED:THREAD_P",
                         "UNHALTED_CORE_CYCLES", "CPU_CLK_THREAD_UNHALTED:THREAD_P"},
    [HR_STALL_SLOTS] = {"TOPDOWN:SLOTS", "TOPDOWN:SLOTS_P"},
    [HR_STALL_MEMORY_SLOTS] = {"TOPDOWN:MEMORY_BOUND_SLOTS"},
    [HR_STALL_LOADS] = {"EXE_ACTIVITY:BOUND_ON_LOADS", "CYCLE_ACTIVITY:STALLS_MEM_ANY",
                        "CYCLE_ACTIVITY:STALLS_LDM_PENDING"},
    [HR_STALL_L1_MISSES] = {"MEMORY_ACTIVITY:STALLS_L1D_MISS", "CYCLE_ACTIVITY:STALLS_L1D_MISS",
                            "CYCLE_ACTIVITY:STALLS_L1D_PENDING"},
    [HR_STALL_L2_MISSES] = {"MEMORY_ACTIVITY:STALLS_L2_MISS", "CYCLE_ACTIVITY:STALLS_L2_MISS",
                            "CYCLE_ACTIVITY:STALLS_L2_PENDING"},
    [HR_STALL_L3_MISSES] = {"MEMORY_ACTIVITY:STALLS_L3_MISS", "CYCLE_ACTIVITY:STALLS_L3_MISS"},
    [HR_STALL_STORES] = {"EXE_ACTIVITY:BOUND_ON_STORES", "RESOURCE_STALLS:SB"},
};

/* Names may start with their unit, as in "skx::", and have dots for colons. */
static char *plain_name(const HrCounterName *counter)
{
    const char *unit = counter->total_of ? NULL : strstr(counter->name, "::");
    return g_strdelimit(g_ascii_strup(unit ? unit + 2 : counter->name, -1), ".", ':');
}

static void find_counters(const GArray *offered, guint32 *types)
{
    guint ranks[HR_N_STALLS] = {0};
    for (guint i = 0; i < offered->len; i++) {
        const HrCounterName *one = &g_array_index(offered, HrCounterName, i);
        g_autofree char *name = plain_name(one);
        for (HrStall counter = 0; counter < HR_N_STALLS; counter++)
            for (guint rank = 0; names[counter][rank]; rank++)
                if (g_str_equal(name, names[counter][rank]) &&
                    (!types[counter] || rank < ranks[counter])) {
                    types[counter] = one->id;
                    ranks[counter] = rank;
                }
    }
}

static void consume(const HrBatch *batch, gpointer data)
{
    HrActivity *activity = data;
    for (const HrEvent *event = batch->events; event < batch->events + batch->n_events; event++) {
        HrThreadActivity *thread = &activity->threads[event->thread];
        if (thread->stalls.n == 0 || thread->stalls.at[thread->stalls.n - 1].time != event->time)
            *hr_list_push(thread->stalls, 2) =
                (HrStallReading){event->time, {-1, -1, -1, -1, -1, -1, -1, -1}};
        float *count = &thread->stalls.at[thread->stalls.n - 1].counts[event->tag];
        *count = MAX(*count, 0) + (float)event->value;
    }
}

static gpointer start(HrRecording *recording, HrScan *scan)
{
    guint32 types[HR_N_STALLS] = {0};
    find_counters(recording->input->counters->names, types);
    gboolean any = FALSE;
    for (HrStall counter = HR_STALL_MEMORY_SLOTS; counter < HR_N_STALLS; counter++)
        any |= types[counter] != 0;
    guint consumer = any ? hr_scan_add(scan, HR_SCAN_ORDERED, consume, recording->activity) : 0;
    for (HrStall counter = 0; any && counter < HR_N_STALLS; counter++)
        if (types[counter])
            hr_scan_want(scan, consumer, types[counter], counter);
    return NULL;
}

const HrCollector hr_stalls_collector = {HR_NEED_STALLS, start};
