#include "analysis/objects/stalls.h"

#include "analysis/program/meter.h"
#include "analysis/program/placement.h"

/* Above any processor's, so that more is garbage. Counters are not read at quite one instant. */
#define MOST_SLOTS_PER_NS 100
#define MOST_OF_WHOLE 1.1

typedef enum {
    CYCLES,
    SLOTS,
    MEMORY_SLOTS,
    LOADS,
    L1_MISSES,
    L2_MISSES,
    L3_MISSES,
    STORES,
    N_COUNTERS,
} Counter;

/* The first name that a trace has is used. */
static const char *const names[N_COUNTERS][6] = {
    [CYCLES] = {"PAPI_TOT_CYC", "CPU_CLK_UNHALTED:THREAD", "CPU_CLK_UNHALTED:THREAD_P",
                "UNHALTED_CORE_CYCLES", "CPU_CLK_THREAD_UNHALTED:THREAD_P"},
    [SLOTS] = {"TOPDOWN:SLOTS", "TOPDOWN:SLOTS_P"},
    [MEMORY_SLOTS] = {"TOPDOWN:MEMORY_BOUND_SLOTS"},
    [LOADS] = {"EXE_ACTIVITY:BOUND_ON_LOADS", "CYCLE_ACTIVITY:STALLS_MEM_ANY",
               "CYCLE_ACTIVITY:STALLS_LDM_PENDING"},
    [L1_MISSES] = {"MEMORY_ACTIVITY:STALLS_L1D_MISS", "CYCLE_ACTIVITY:STALLS_L1D_MISS",
                   "CYCLE_ACTIVITY:STALLS_L1D_PENDING"},
    [L2_MISSES] = {"MEMORY_ACTIVITY:STALLS_L2_MISS", "CYCLE_ACTIVITY:STALLS_L2_MISS",
                   "CYCLE_ACTIVITY:STALLS_L2_PENDING"},
    [L3_MISSES] = {"MEMORY_ACTIVITY:STALLS_L3_MISS", "CYCLE_ACTIVITY:STALLS_L3_MISS"},
    [STORES] = {"EXE_ACTIVITY:BOUND_ON_STORES", "RESOURCE_STALLS:SB"},
};

/* Counts since the thread's reading before; negative for a counter that was not read. */
typedef struct {
    guint64 time;
    float counts[N_COUNTERS];
} Reading;

struct HrStalls {
    guint n_threads;
    GArray **readings; /* per thread, or NULL */
};

/* Names may start with their unit, as in "skx::", and have dots for colons. */
static char *plain_name(const char *label)
{
    g_autofree char *name = hr_label_counter_name(label);
    const char *unit = g_str_has_prefix(name, "Absolute ") ? NULL : strstr(name, "::");
    return g_strdelimit(g_ascii_strup(unit ? unit + 2 : name, -1), ".", ':');
}

static void find_counters(const HrLabels *labels, guint32 *types)
{
    guint ranks[N_COUNTERS] = {0};
    for (guint i = 0; i < labels->types->len; i++) {
        const HrEventType *type = &g_array_index(labels->types, HrEventType, i);
        g_autofree char *name = plain_name(type->label);
        for (Counter counter = 0; counter < N_COUNTERS; counter++)
            for (guint rank = 0; names[counter][rank]; rank++)
                if (g_str_equal(name, names[counter][rank]) &&
                    (!types[counter] || rank < ranks[counter])) {
                    types[counter] = type->type;
                    ranks[counter] = rank;
                }
    }
}

static void consume(const HrBatch *batch, gpointer data)
{
    HrStalls *stalls = data;
    for (const HrEvent *event = batch->events; event < batch->events + batch->n_events; event++) {
        GArray *readings = stalls->readings[event->thread];
        if (!readings)
            readings = stalls->readings[event->thread] = g_array_new(FALSE, FALSE, sizeof(Reading));
        if (readings->len == 0 ||
            g_array_index(readings, Reading, readings->len - 1).time != event->time)
            g_array_append_vals(readings, &(Reading){event->time, {-1, -1, -1, -1, -1, -1, -1, -1}},
                                1);
        float *count = &g_array_index(readings, Reading, readings->len - 1).counts[event->tag];
        *count = MAX(*count, 0) + (float)event->value;
    }
}

HrStalls *hr_stalls_collect(const HrTrace *trace, HrScan *scan)
{
    guint32 types[N_COUNTERS] = {0};
    find_counters(trace->labels, types);
    gboolean any = FALSE;
    for (Counter counter = MEMORY_SLOTS; counter < N_COUNTERS; counter++)
        any |= types[counter] != 0;
    if (!any)
        return NULL;

    HrStalls *stalls = g_new(HrStalls, 1);
    *stalls = (HrStalls){trace->n_threads, g_new0(GArray *, trace->n_threads)};
    guint consumer = hr_scan_add(scan, HR_SCAN_ORDERED, consume, stalls);
    for (Counter counter = 0; counter < N_COUNTERS; counter++)
        if (types[counter])
            hr_scan_want(scan, consumer, types[counter], counter);
    return stalls;
}

void hr_stalls_free(HrStalls *stalls)
{
    for (guint i = 0; i < stalls->n_threads; i++)
        g_clear_pointer(&stalls->readings[i], g_array_unref);
    g_free(stalls->readings);
    g_free(stalls);
}

/* A counter and the cycles or slots read with it, since counter sets can take turns. */
typedef struct {
    double part, whole;
} Ratio;

static void add_thread(const GArray *readings, const GArray *spans, Ratio *ratios)
{
    HrMeter meter;
    hr_meter_init(&meter, NULL, spans);
    for (guint i = 1; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        double length = reading->time - reading[-1].time;
        double selected = hr_meter_add(&meter, reading[-1].time, reading->time, &(HrExposure){0});
        for (Counter counter = MEMORY_SLOTS; selected > 0 && counter < N_COUNTERS; counter++) {
            double part = reading->counts[counter];
            double whole = reading->counts[counter == MEMORY_SLOTS ? SLOTS : CYCLES];
            if (part < 0 || part > MOST_OF_WHOLE * whole || whole > MOST_SLOTS_PER_NS * length)
                continue;
            ratios[counter].part += part * selected / length;
            ratios[counter].whole += whole * selected / length;
        }
    }
}

/* The percentages of each counter; NAN for one that was not read. */
static gboolean measure(const HrQuery *query, const HrStalls *stalls, double *percent,
                        GError **error)
{
    g_autoptr(HrPlacement) placement = hr_placement_new(query, error);
    if (!placement)
        return FALSE;
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    Ratio ratios[N_COUNTERS] = {0};
    for (guint i = 0; i < placement->n_selected; i++) {
        if (stalls->readings[placement->selected[i]])
            add_thread(stalls->readings[placement->selected[i]], spans, ratios);
        if (g_cancellable_set_error_if_cancelled(query->cancellable, error))
            return FALSE;
    }
    for (Counter counter = 0; counter < N_COUNTERS; counter++)
        percent[counter] =
            ratios[counter].whole > 0 ? 100 * ratios[counter].part / ratios[counter].whole : NAN;
    return TRUE;
}

static char *counters_to_record(void)
{
    return g_strdup_printf(
        _("Add PAPI_TOT_CYC, %s, %s, %s, %s and %s to a set under <counters> in extrae.xml. On "
          "Sapphire Rapids, the first of those stall counters is called %s."),
        names[LOADS][1], names[L1_MISSES][1], names[L2_MISSES][1], names[L3_MISSES][1],
        names[STORES][0], names[LOADS][0]);
}

static const HrColumn columns[] = {
    {"metric", N_("Metric"), NULL, HR_COLUMN_TEXT},
    {"percent", N_("Share"), "%", HR_COLUMN_REAL, 1},
    {"threshold_percent", N_("Threshold"), "%", HR_COLUMN_REAL, 0},
    {"meaning", N_("Meaning"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
};

/* The names are Intel's, and are what users search for, so they are not translated. */
static const struct {
    const char *name;
    double threshold;
    const char *meaning;
} metrics[] = {
    {"Memory Bound", 20, N_("The cores wait for loads or stores.")},
    {"L1 Bound", 10, N_("Loads wait without missing the L1: on the TLB, a lock or a store.")},
    {"L2 Bound", 5, N_("Loads wait for the L2.")},
    {"L3 Bound", 5, N_("Loads wait for the L3, or for another core’s cache.")},
    {"DRAM Bound", 10, N_("Loads miss every cache and wait for main memory.")},
    {"Store Bound", 20,
     N_("The store buffer is full, as with streams of stores or false sharing.")},
};

HrTable *hr_memory_bound_table(const HrQuery *query, const HrStalls *stalls, GError **error)
{
    g_autofree char *remedy = counters_to_record();
    double stalled[N_COUNTERS];
    if (!stalls) {
        hr_fail(error, HR_ERROR_MISSING,
                _("%s has no stall counters, which Memory Bound needs. %s"),
                query->run->trace->name, remedy);
        return NULL;
    }
    if (!measure(query, stalls, stalled, error))
        return NULL;

    gboolean by_slots = !isnan(stalled[MEMORY_SLOTS]);
    const double values[] = {
        by_slots ? stalled[MEMORY_SLOTS] : stalled[LOADS] + stalled[STORES],
        stalled[LOADS] - stalled[L1_MISSES],
        stalled[L1_MISSES] - stalled[L2_MISSES],
        stalled[L2_MISSES] - stalled[L3_MISSES],
        stalled[L3_MISSES],
        stalled[STORES],
    };
    HrTable *table = hr_table_new(_("Memory Bound"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < G_N_ELEMENTS(metrics); i++) {
        gsize row =
            hr_table_append(table, HR_TEXT(metrics[i].name), HR_REAL(CLAMP(values[i], 0, 100)),
                            HR_REAL(metrics[i].threshold), HR_TEXT(_(metrics[i].meaning)));
        hr_table_edit_info(table, row)->depth = i > 0;
        /* A part matters only if the whole does. */
        if (values[i] > metrics[i].threshold && !(values[0] <= metrics[0].threshold))
            hr_table_highlight(table, row, "percent", _("This is above its threshold."));
        if (isnan(values[i]))
            hr_notices_add(table->notices, "missing-stalls",
                           _("Some stall counters were not read in this selection. %s"), remedy);
    }
    if (!by_slots && !isnan(values[0]))
        hr_notices_add(table->notices, "bound-by-cycles",
                       _("Memory Bound is the share of cycles stalled on loads or stores. With "
                         "TOPDOWN:SLOTS and TOPDOWN:MEMORY_BOUND_SLOTS in the trace, it is the "
                         "share of pipeline slots."));
    return table;
}
