/* Sums a prediction over the run and its phases, into tables and a headline. */
#include "analysis/predict/predict.h"

#include "analysis/flow/phases.h"
#include "analysis/predict/cost.h"
#include "analysis/predict/inputs.h"
#include "analysis/predict/prediction.h"

/* Less of the computation than this without counters is only the ragged edge of a trace. */
#define NOTABLE_SHARE 0.05

static const HrColumn predict_columns[] = {
    {"phase", N_("Phase"), NULL, HR_COLUMN_TEXT},
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3},
    {"predicted_seconds", N_("New time"), "s", HR_COLUMN_REAL, 3},
    {"speedup", N_("Speed-up"), NULL, HR_COLUMN_REAL, 3, 0,
     N_("The measured time over the estimated time. Below 1 is slower.")},
    {"speedup_low", N_("Low"), NULL, HR_COLUMN_REAL, 3},
    {"speedup_high", N_("High"), NULL, HR_COLUMN_REAL, 3},
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1, 0,
     N_("Of one socket, while the program computes.")},
    {"predicted_bandwidth_gb_s", N_("New bandwidth"), "GB/s", HR_COLUMN_REAL, 1},
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 0},
    {"predicted_latency_ns", N_("New latency"), "ns", HR_COLUMN_REAL, 0},
    {"computing_percent", N_("Computing"), "%", HR_COLUMN_REAL, 0, 0,
     N_("The share of the ranks’ time that is computation. The rest is not scaled.")},
    {"from_ns", N_("From"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"to_ns", N_("To"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
};

static const HrColumn core_columns[] = {
    {"parameter", N_("Option"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"title", N_("Parameter"), NULL, HR_COLUMN_TEXT},
    {"value", N_("Value"), NULL, HR_COLUMN_REAL, 1},
    {"source", N_("Source"), NULL, HR_COLUMN_TEXT},
};

/* Times are nanoseconds of ranks. */
typedef struct {
    double time, busy, unpredicted_busy;
    double new_time[HR_PROFET_STEPS];

    /* Over the windows that have a prediction. */
    double known, new_known, traffic, latency, new_latency;
} Totals;

static void add_window(const HrWindow *window, double weight, gpointer data)
{
    Totals *totals = data;
    double new_time = 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++) {
        totals->new_time[step] += weight * window->duration[step];
        new_time += weight * window->duration[step] / HR_PROFET_STEPS;
    }
    totals->time += weight;
    totals->busy += weight * window->busy;
    if (!window->predicted) {
        totals->unpredicted_busy += weight * window->busy;
        return;
    }
    totals->known += weight;
    totals->new_known += new_time;
    totals->traffic += weight * window->bandwidth;
    totals->latency += weight * window->latency;
    totals->new_latency += new_time * window->new_latency;
}

static HrSelection *narrow(const HrSelection *selection, HrSpan span)
{
    HrSelection *part = hr_selection_copy(selection);
    part->from = MAX(part->from, span.from);
    part->to = MAX(MIN(part->to, span.to), part->from);
    return part;
}

/* Adds no row for a span in which nothing is selected, or nothing could be predicted. */
static Totals add_row(HrTable *table, const HrPrediction *prediction, const guint *weights,
                      const HrSelection *selection, const char *name, HrSpan span)
{
    g_autoptr(HrSelection) part = narrow(selection, span);
    g_autoptr(GArray) spans = hr_selection_spans(part);
    Totals totals = {0};
    hr_prediction_visit(prediction, weights, spans, add_window, &totals);
    if (totals.known == 0)
        return totals;

    double seconds = (double)hr_spans_length(spans, HR_TIME_END) / HR_SECOND;
    double mean = 0, low = INFINITY, high = 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++) {
        double speedup = totals.time / totals.new_time[step];
        mean += speedup;
        low = MIN(low, speedup);
        high = MAX(high, speedup);
    }
    mean /= HR_PROFET_STEPS;

    hr_table_append(
        table, HR_TEXT(name), HR_REAL(seconds), HR_REAL(seconds / mean), HR_REAL(mean),
        HR_REAL(low), HR_REAL(high), HR_REAL(totals.traffic / totals.known),
        HR_REAL(totals.traffic / totals.new_known), HR_REAL(totals.latency / totals.known),
        HR_REAL(totals.new_latency / totals.new_known), HR_REAL(100 * totals.busy / totals.time),
        HR_INTEGER(part->from), HR_INTEGER(part->to));
    return totals;
}

static HrTable *build_predict(const HrQuery *query, GError **error)
{
    g_autoptr(HrPrediction) prediction = hr_prediction_get(query, error);
    g_autofree guint *weights = prediction ? hr_prediction_weights(prediction, query, error) : NULL;
    if (!weights)
        return NULL;

    g_autofree char *title =
        g_strdup_printf(_("Estimate for the memory of %s"), prediction->target->platform->name);
    g_autoptr(HrTable) table = hr_table_new(title, predict_columns, G_N_ELEMENTS(predict_columns));
    hr_notices_extend(table->notices, prediction->notices);
    const char *whole = hr_selection_is_all(query->selection) ? _("Whole run") : _("Selection");
    Totals totals =
        add_row(table, prediction, weights, query->selection, whole, (HrSpan){0, prediction->end});
    if (totals.known == 0) {
        hr_fail(
            error, HR_ERROR_MISSING,
            _("No selected moment of %s has memory traffic, instructions, cycles and "
              "last-level cache misses. Select more, or record the three core counters together."),
            query->run->input->name);
        return NULL;
    }
    if (totals.unpredicted_busy > NOTABLE_SHARE * totals.busy)
        hr_notices_add(table->notices, "estimate-coverage",
                       _("%.0f%% of the computation lacks counters, and keeps its time."),
                       100 * totals.unpredicted_busy / totals.busy);

    /* A program without MPI calls has no phases. */
    const GArray *phases =
        hr_recording_has(query->run->recording, HR_NEED_CALLS) ? hr_phases_get(query, NULL) : NULL;
    for (guint i = 0; phases && phases->len > 1 && i < phases->len; i++) {
        const HrPhase *phase = &g_array_index(phases, HrPhase, i);
        add_row(table, prediction, weights, query->selection, phase->name,
                (HrSpan){phase->span.from, MIN(phase->span.to, prediction->end)});
    }
    return hr_query_check(query, error) ? g_steal_pointer(&table) : NULL;
}

static HrSelection *select_phase(const HrQuery *query, const HrTable *table, gsize row)
{
    HrSpan span = {(guint64)hr_table_number(table, row, "from_ns"),
                   (guint64)hr_table_number(table, row, "to_ns")};
    return row > 0 ? narrow(query->selection, span) : NULL;
}

static HrTable *build_core(const HrQuery *query, GError **error)
{
    const HrPlatform *own = hr_predict_own_platform(query->run);
    HrCore core = hr_predict_core(query, own);
    HrTable *table =
        hr_table_new(_("The core in the estimate"), core_columns, G_N_ELEMENTS(core_columns));
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++) {
        const HrCoreParameter *parameter = &hr_core_parameters[i];
        double value = *hr_core_value(&core, i);
        const char *source = hr_query_get(query, hr_predict_options[i].name) ? _("Your setting")
                             : value > 0                                     ? own->name
                                                                             : NULL;
        hr_table_append(table, HR_TEXT(hr_predict_options[i].name), HR_TEXT(_(parameter->title)),
                        HR_REAL(value > 0 ? value : NAN), HR_TEXT(source));
    }
    if (own->core.source)
        hr_notices_add(table->notices, "core-source", "%s: %s", own->name, own->core.source);
    return table;
}

char *hr_predict_headline(const HrTable *table)
{
    double speedup = hr_table_number(table, 0, "speedup"), longer = 100 * (1 / speedup - 1);
    double from = hr_table_number(table, 0, "latency_ns");
    double to = hr_table_number(table, 0, "predicted_latency_ns");
    g_autofree char *range = g_strdup_printf(
        _("That is a speed-up of about %.2f, between %.2f and %.2f."), speedup,
        hr_table_number(table, 0, "speedup_low"), hr_table_number(table, 0, "speedup_high"));
    const char *format = longer > 0 ? _("On that memory the run would take about %.0f%% longer, as "
                                        "latency goes from %.0f to %.0f ns.")
                                    : _("On that memory the run would take about %.0f%% less time, "
                                        "as latency goes from %.0f to %.0f ns.");
    g_autofree char *change = fabs(longer) < 1
                                  ? g_strdup(_("On that memory the run would take about as long."))
                                  : g_strdup_printf(format, fabs(longer), from, to);
    return g_strconcat(change, " ", range, NULL);
}

static const HrTableKind tables[] = {
    {"predict", N_("Estimated speed-up on another memory, for the run and each phase"),
     HR_NEED_PREDICTION, build_predict, select_phase},
    {"predict-core", N_("The core’s parameters in that estimate, with their source"),
     HR_NEED_STRESS | HR_NEED_TARGET, build_core},
    {"memory-cost", N_("The time that each socket’s ranks would save at unloaded latency"),
     HR_NEED_STRESS | HR_NEED_CORE_COUNTERS, hr_cost_table, .flags = HR_TABLE_UNREPORTED},
    {NULL},
};

const HrArea hr_predict_area = {tables, hr_predict_options};
