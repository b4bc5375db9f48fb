/* Sums what the prediction for unloaded latency gains, for the ranks that share each memory. */
#include "analysis/predict/cost.h"

#include "analysis/predict/inputs.h"
#include "analysis/predict/prediction.h"
#include "base/units.h"

/* With counters for less of the computation than this, the gain says little about the whole. */
#define LEAST_COVERED 0.5

typedef struct {
    double seconds, low, high; /* of elapsed time */
    double share;              /* of the selected time */
} Cost;

/* In nanoseconds. */
typedef struct {
    double time, busy, covered;
    double gains[HR_PROFET_STEPS];
} Totals;

static void add_window(const HrWindow *window, double weight, gpointer data)
{
    Totals *totals = data;
    totals->time += weight;
    totals->busy += weight * window->busy;
    totals->covered += window->predicted ? weight * window->busy : 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++)
        totals->gains[step] += weight * MAX(0, 1 - window->duration[step]);
}

static gboolean cost_of_group(const HrPrediction *prediction, guint group, const GArray *spans,
                              Cost *cost)
{
    g_autofree guint *only = g_new0(guint, prediction->groups->len);
    only[group] = 1;
    Totals totals = {0};
    hr_prediction_visit(prediction, only, spans, add_window, &totals);
    *cost = (Cost){.low = INFINITY};
    for (guint step = 0; step < HR_PROFET_STEPS; step++) {
        double seconds = totals.gains[step] / HR_SECOND;
        cost->seconds += seconds / HR_PROFET_STEPS;
        cost->low = MIN(cost->low, seconds);
        cost->high = MAX(cost->high, seconds);
    }
    cost->share = cost->seconds * HR_SECOND / totals.time;
    return totals.covered > LEAST_COVERED * totals.busy;
}

/* For the selected ranks on a socket, or on its node if their sockets are unknown. */
static gboolean cost_of_socket(const HrQuery *query, const HrRow *socket, Cost *cost)
{
    if (!hr_query_require(query, HR_NEED_STRESS | HR_NEED_CORE_COUNTERS, NULL))
        return FALSE;
    g_autoptr(HrPrediction) prediction = hr_prediction_unloaded(query, NULL);
    g_autofree guint *weights = prediction ? hr_prediction_weights(prediction, query, NULL) : NULL;
    if (!weights || !socket->model || socket->model->platform != prediction->own->platform)
        return FALSE;

    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    for (guint i = 0; i < prediction->groups->len; i++) {
        const HrRow *row = &g_array_index(prediction->groups, HrTenants, i).series->row;
        if (weights[i] > 0 && row->node == socket->node &&
            (row->socket == socket->socket || row->socket == HR_WHOLE))
            return cost_of_group(prediction, i, spans, cost);
    }
    return FALSE;
}

void hr_cost_put_at_stake(const HrQuery *query, const HrRow *socket, HrFinding *finding)
{
    Cost cost;
    if (!cost_of_socket(query, socket, &cost))
        return;
    g_autofree char *mean = hr_format_time(cost.seconds * HR_SECOND);
    g_autofree char *low = hr_format_time(cost.low * HR_SECOND);
    g_autofree char *high = hr_format_time(cost.high * HR_SECOND);
    char *sentence = g_strdup_printf(_("At unloaded latency, the ranks on %s would save an "
                                       "estimated %s (%s to %s), or %.1f%% of the time."),
                                     socket->label, mean, low, high, 100 * cost.share);
    hr_finding_append(finding, sentence);
    finding->seconds = cost.seconds;
}

HrTable *hr_cost_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"node", N_("Node"), NULL, HR_COLUMN_TEXT},
        {"socket", N_("Socket"), NULL, HR_COLUMN_INTEGER},
        {"ranks", N_("Ranks"), NULL, HR_COLUMN_INTEGER},
        {"seconds", N_("Cost"), "s", HR_COLUMN_REAL, 4, 0,
         N_("The elapsed time that its ranks would save at the latency of idle memory.")},
        {"seconds_low", N_("Low"), "s", HR_COLUMN_REAL, 4},
        {"seconds_high", N_("High"), "s", HR_COLUMN_REAL, 4},
        {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1},
    };
    g_autoptr(HrPrediction) prediction = hr_prediction_unloaded(query, error);
    g_autofree guint *weights = prediction ? hr_prediction_weights(prediction, query, error) : NULL;
    if (!weights)
        return NULL;

    HrTable *table =
        hr_table_new(_("Estimated cost of the load on memory"), columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    for (guint i = 0; i < prediction->groups->len; i++) {
        const HrRow *row = &g_array_index(prediction->groups, HrTenants, i).series->row;
        Cost cost;
        if (weights[i] == 0)
            continue;
        if (!cost_of_group(prediction, i, spans, &cost))
            cost = (Cost){NAN, NAN, NAN, NAN};
        hr_table_append(table, HR_TEXT(query->run->input->node_names[row->node]),
                        hr_integer_if(row->socket != HR_WHOLE, row->socket), HR_INTEGER(weights[i]),
                        HR_REAL(cost.seconds), HR_REAL(cost.low), HR_REAL(cost.high),
                        HR_REAL(100 * cost.share));
    }
    hr_notices_extend(table->notices, prediction->notices);
    return table;
}
