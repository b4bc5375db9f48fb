/* The tables of phases and iterations, with the memory load during each. */
#include "analysis/flow/phases.h"
#include "analysis/flow/tables.h"
#include "base/table.h"

// clang-format off
#define SPAN_COLUMNS \
    {"start_ns", N_("Start"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL}, \
    {"end_ns", N_("End"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL}, \
    {"start_s", N_("Start"), "s", HR_COLUMN_REAL, 3}, \
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3, 0, N_("The part of it that is selected")}
// clang-format on

#define SPAN_CELLS(span, exposure)                                                                 \
    HR_INTEGER((span).from), HR_INTEGER((span).to), HR_REAL((span).from / HR_SECOND),              \
        HR_REAL((exposure)->time / HR_SECOND)

static const HrColumn phase_columns[] = {
    {"name", N_("Phase"), NULL, HR_COLUMN_TEXT},
    {"iterations", N_("Iterations"), NULL, HR_COLUMN_INTEGER, 0, 0,
     N_("Those whose last call begins in the selected time")},
    SPAN_COLUMNS,
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1},
    HR_FLOW_MEMORY_COLUMNS,
};

static const HrColumn iteration_columns[] = {
    {"loop", N_("Loop"), NULL, HR_COLUMN_TEXT},
    {"iteration", N_("Iteration"), NULL, HR_COLUMN_INTEGER},
    SPAN_COLUMNS,
    {"calls", N_("Calls"), NULL, HR_COLUMN_INTEGER},
    {"last_call", N_("Ends with"), NULL, HR_COLUMN_TEXT},
    HR_FLOW_MEMORY_COLUMNS,
};

typedef struct {
    const HrSeries *series;
    guint threads;
} Memory;

/* Each Memory that selected threads ran on, once. */
static GArray *find_memories(const HrPlacement *placement)
{
    GArray *memories = g_array_new(FALSE, FALSE, sizeof(Memory));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < placement->n_selected; i++) {
        Memory memory = {hr_placement_series(placement)[placement->selected[i]], 0};
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, memory.series));
        if (!place) {
            place = g_array_append_val(memories, memory)->len;
            g_hash_table_insert(places, (gpointer)memory.series, GUINT_TO_POINTER(place));
        }
        g_array_index(memories, Memory, place - 1).threads++;
    }
    return memories;
}

/* What the average selected thread ran under during each item, whose HrSpan is at `offset`. */
static HrExposure *measure(const HrFlowFocus *focus, GArray *items, gsize offset, GError **error)
{
    g_autofree HrExposure *sums = g_new0(HrExposure, items->len + 1);
    g_autoptr(GArray) memories = find_memories(focus->scope->placement);
    gsize size = g_array_get_element_size(items);

    for (guint m = 0; m < memories->len; m++) {
        if (!hr_query_check(focus->scope->query, error))
            return NULL;
        const Memory *memory = &g_array_index(memories, Memory, m);
        HrMeter meter;
        hr_meter_init(&meter, memory->series, focus->scope->spans);
        for (guint i = 0; i < items->len && !hr_scope_interrupted(focus->scope, i); i++) {
            HrSpan span = G_STRUCT_MEMBER(HrSpan, items->data, i * size + offset);
            HrExposure part = {0};
            hr_meter_add(&meter, span.from, span.to, &part);
            hr_exposure_add(&sums[i], &part,
                            (double)memory->threads / focus->scope->placement->n_selected);
        }
    }
    return hr_query_check(focus->scope->query, error) ? g_steal_pointer(&sums) : NULL;
}

static HrTable *finish_table(HrTable *table, const HrFlowFocus *focus)
{
    hr_notices_add(table->notices, "lead-rank",
                   _("Phases and iterations are cut by the calls of rank %u."), focus->lead->task);
    return hr_flow_table_finish(table, focus);
}

/* How many of a phase's iterations are selected. `*next` is the first of them, and moves past. */
static guint count_selected(const HrFlowFocus *focus, const HrPhase *phase,
                            const GArray *iterations, guint *next)
{
    HrMeter meter;
    hr_meter_init(&meter, NULL, focus->scope->spans);
    guint count = 0;
    for (guint i = 0; i < phase->n_iterations; i++)
        count += hr_meter_selects(&meter,
                                  g_array_index(iterations, HrIteration, (*next)++).ending.begin);
    return count;
}

HrTable *hr_phases_table(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    if (!focus)
        return NULL;
    g_autoptr(GArray) phases = hr_flow_phases(focus->lead, query->run->recording->end);
    g_autofree HrExposure *sums = measure(focus, phases, offsetof(HrPhase, span), error);
    if (!sums)
        return NULL;

    double total = 0;
    for (guint i = 0; i < phases->len; i++)
        total += sums[i].time;

    HrTable *table = hr_table_new(_("Phases"), phase_columns, G_N_ELEMENTS(phase_columns));
    g_autoptr(GArray) iterations = hr_flow_iterations(focus->lead, 0);
    for (guint i = 0, next = 0; i < phases->len; i++) {
        const HrPhase *phase = &g_array_index(phases, HrPhase, i);
        guint count = count_selected(focus, phase, iterations, &next);
        if (sums[i].time == 0)
            continue;
        hr_table_append(table, HR_TEXT(phase->name), hr_integer_if(phase->loop, count),
                        SPAN_CELLS(phase->span, &sums[i]), HR_REAL(100 * sums[i].time / total),
                        HR_FLOW_MEMORY_CELLS(focus, &sums[i], phase->span.to - phase->span.from));
    }
    return finish_table(table, focus);
}

static GArray *find_iterations(const HrFlowFocus *focus, GError **error)
{
    const char *number = hr_query_get(focus->scope->query, HR_OPTION_LOOP);
    guint32 loop = number ? hr_nest_find(focus->group->nest, number) : 0;
    if (loop != HR_FLOW_NONE)
        return hr_flow_iterations(focus->lead, loop);
    hr_fail(error, HR_ERROR_USAGE,
            _("Rank group %u has no loop “%s”. The table of loops lists them."),
            focus->group->number, number);
    return NULL;
}

HrTable *hr_iterations_table(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    g_autoptr(GArray) iterations = focus ? find_iterations(focus, error) : NULL;
    g_autofree HrExposure *sums =
        iterations ? measure(focus, iterations, offsetof(HrIteration, span), error) : NULL;
    if (!sums)
        return NULL;

    HrTable *table =
        hr_table_new(_("Iterations"), iteration_columns, G_N_ELEMENTS(iteration_columns));
    if (iterations->len == 0) {
        hr_notices_add(table->notices, "no-loops",
                       _("The MPI calls form no loop that takes a notable part of the run."));
    }
    for (guint i = 0; i < iterations->len; i++) {
        const HrIteration *iteration = &g_array_index(iterations, HrIteration, i);
        if (sums[i].time == 0 || hr_query_omits_row(query, table))
            continue;
        const HrSite *last = &focus->flow->names->sites.at[iteration->ending.site];
        hr_table_append(
            table, HR_TEXT(hr_nest_loop(focus->group->nest, iteration->loop)->number),
            HR_INTEGER(iteration->number), SPAN_CELLS(iteration->span, &sums[i]),
            HR_INTEGER(iteration->last - iteration->first + 1), HR_TEXT(last->name),
            HR_FLOW_MEMORY_CELLS(focus, &sums[i], iteration->span.to - iteration->span.from));
    }
    return finish_table(table, focus);
}

HrSelection *hr_phases_select(const HrQuery *query, const HrTable *table, gsize row)
{
    HrSelection *selection = hr_selection_copy(query->selection);
    selection->from = hr_table_cell(table, row, hr_table_column(table, "start_ns")).integer;
    selection->to = hr_table_cell(table, row, hr_table_column(table, "end_ns")).integer;
    return selection;
}
