/* Memory Bound and its parts, from the cores' stall counters. */
#include "analysis/objects/objects.h"

/* More than any processor can count, with room for counters that are not read at quite one instant.
 * Higher readings are garbage. */
#define MOST_SLOTS_PER_NS 100
#define MOST_OF_WHOLE 1.1

/* A counter and the cycles or slots read with it, since counter sets can take turns. */
typedef struct {
    double part, whole;
} Ratio;

static void add_thread(HrStallReadings readings, const GArray *spans, Ratio *ratios)
{
    HrMeter meter;
    hr_meter_init(&meter, NULL, spans);
    const HrStallReading *reading = hr_stall_readings_next(&readings);
    for (guint64 since = reading ? reading->time : 0; (reading = hr_stall_readings_next(&readings));
         since = reading->time) {
        double length = reading->time - since;
        double selected = hr_meter_add(&meter, since, reading->time, &(HrExposure){0});
        for (HrStall counter = HR_STALL_MEMORY_SLOTS; selected > 0 && counter < HR_N_STALLS;
             counter++) {
            double part = reading->counts[counter];
            double whole =
                reading
                    ->counts[counter == HR_STALL_MEMORY_SLOTS ? HR_STALL_SLOTS : HR_STALL_CYCLES];
            if (part < 0 || part > MOST_OF_WHOLE * whole || whole > MOST_SLOTS_PER_NS * length)
                continue;
            ratios[counter].part += part * selected / length;
            ratios[counter].whole += whole * selected / length;
        }
    }
}

/* The percentages of each counter; NAN for one that was not read. */
static gboolean measure(const HrQuery *query, double *percent, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return FALSE;
    Ratio ratios[HR_N_STALLS] = {0};
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        add_thread(hr_stall_readings(scope->activity, scope->placement->selected[i]), scope->spans,
                   ratios);
        if (!hr_query_check(scope->query, error))
            return FALSE;
    }
    for (HrStall counter = 0; counter < HR_N_STALLS; counter++)
        percent[counter] =
            ratios[counter].whole > 0 ? 100 * ratios[counter].part / ratios[counter].whole : NAN;
    return TRUE;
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

HrTable *hr_memory_bound_table(const HrQuery *query, GError **error)
{
    double stalled[HR_N_STALLS];
    if (!measure(query, stalled, error))
        return NULL;

    gboolean by_slots = !isnan(stalled[HR_STALL_MEMORY_SLOTS]);
    const double values[] = {
        by_slots ? stalled[HR_STALL_MEMORY_SLOTS]
                 : stalled[HR_STALL_LOADS] + stalled[HR_STALL_STORES],
        stalled[HR_STALL_LOADS] - stalled[HR_STALL_L1_MISSES],
        stalled[HR_STALL_L1_MISSES] - stalled[HR_STALL_L2_MISSES],
        stalled[HR_STALL_L2_MISSES] - stalled[HR_STALL_L3_MISSES],
        stalled[HR_STALL_L3_MISSES],
        stalled[HR_STALL_STORES],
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
            hr_recording_advise(query->run->recording, HR_NEED_STALLS, table->notices,
                                "missing-stalls",
                                _("Some stall counters were not read in this selection."));
    }

    if (!by_slots && !isnan(values[0]))
        hr_notices_add(table->notices, "bound-by-cycles",
                       _("Memory Bound is the share of cycles stalled on loads or stores. With "
                         "TOPDOWN:SLOTS and TOPDOWN:MEMORY_BOUND_SLOTS in the trace, it is the "
                         "share of pipeline slots."));
    return table;
}
