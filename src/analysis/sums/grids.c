/* Fills all of a table's grids in one pass. Places are summed side by side and added in their
 * order, so that rounding does not depend on the cores. */
#include "analysis/sums/grids.h"

#include "base/parallel.h"

#define MOST_STEPS 500
#define LEAST_STEPS 100
#define FEW_CUTS (1 << 19)
#define MOST_SUMS (1 << 20) /* in a grid */
#define MOST_WORKERS 8      /* each has a ledger as large as a grid */

static const struct {
    const char *name;
    HrAdderInit *init;
} adders[] = {
    {"budget", hr_budget_adder},
    {"computations", hr_code_adder},
    {"functions", hr_code_adder},
    {"openmp", hr_code_adder},
    {"lines", hr_code_adder},
    {"mpi", hr_code_adder},
    {"call-sites", hr_code_adder},
    {"waits", hr_waits_adder},
    {"objects", hr_objects_adder},
    {"accesses", hr_objects_adder},
    {"code-by-function", hr_code_adder},
};

static HrAdderInit *find_adder(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(adders); i++)
        if (g_str_equal(adders[i].name, name))
            return adders[i].init;
    return NULL;
}

gboolean hr_grids_offered(const char *name)
{
    return find_adder(name) != NULL;
}

HrSpan hr_query_time(const HrQuery *query)
{
    guint64 from = query->selection->from;
    return (HrSpan){from, MAX(MIN(query->selection->to, query->run->recording->end), from + 1)};
}

static gsize cell_of(const HrGrid *grid, guint place, guint step, guint row)
{
    return (place * hr_steps_count(&grid->steps) + step) * grid->n_rows + row;
}

gboolean hr_grid_sum(const HrGrid *grid, guint place, guint row, guint first, guint end,
                     double fields[HR_MOST_FIELDS])
{
    gboolean any = FALSE;
    gsize cell = cell_of(grid, place, first, row);
    for (guint step = first; step < end; step++, cell += grid->n_rows) {
        if (!grid->filled[cell])
            continue;
        if (!any)
            memset(fields, 0, grid->n_fields * sizeof *fields);
        for (guint field = step == first ? 0 : HR_FIELD_CARRIED + 1; field < grid->n_fields;
             field++)
            fields[field] += grid->sums[cell * grid->n_fields + field];
        any = TRUE;
    }
    return any;
}

typedef struct {
    HrGrids *grids;
    const HrThreadPlaces *places;
    const GArray *parts;                      /* the places that are summed one at a time */
    const guint32 *parents;                   /* of each row; past the grids' rows for none */
    guint16 step_in[HR_N_SPLITS][MOST_STEPS]; /* of each of the ledger's steps, in each grid */
} Job;

/* A row of a tree has the sums of those below it too. */
static void pour(const Job *job, const HrLedger *ledger, guint index, const HrThreadPlace *place)
{
    HrGrid *grid = &job->grids->grids[index];
    const guint16 *step_in = job->step_in[index];
    gsize first_cell = cell_of(grid, place->in[grid->split], 0, 0);
    guint n_fields = grid->n_fields;
    double fields[HR_MOST_FIELDS] = {0};
    for (guint32 i = 0; i < ledger->used.n; i++) {
        guint32 used = ledger->used.at[i], step = used / ledger->n_rows;
        job->grids->adder.read(ledger->cells + used * ledger->size, fields);
        if (step > 0 && step_in[step] == step_in[step - 1])
            fields[HR_FIELD_CARRIED] = 0;
        for (guint32 row = used % ledger->n_rows; row < grid->n_rows; row = job->parents[row]) {
            gsize cell = first_cell + (gsize)step_in[step] * grid->n_rows + row;
            double *sums = grid->sums + cell * n_fields;
            grid->filled[cell] = TRUE;
            for (guint field = 0; field < n_fields; field++)
                sums[field] += fields[field];
        }
    }
}

static void mark_threads(const HrPlacement *placement, gboolean selected)
{
    for (guint i = 0; i < placement->n_selected; i++)
        placement->is_selected[placement->selected[i]] = selected;
}

static gboolean work(HrPipeline *pipeline, gpointer data, GError **error)
{
    const Job *job = data;
    HrGrids *grids = job->grids;
    const HrAdder *adder = &grids->adder;
    g_auto(HrLedger) ledger =
        hr_ledger_new(grids->grids[0].steps, hr_adder_unlisted(adder) + 1, adder->size);
    g_autofree guint8 *marks = g_malloc0(adder->scope->query->run->input->n_threads);
    HrPlacement placement = *adder->scope->placement;
    HrScope part = *adder->scope;
    part.placement = &placement;
    placement.is_selected = marks;

    for (guint64 ticket; (ticket = hr_pipeline_ticket(pipeline)) < job->parts->len;) {
        const HrThreadPlace *place = &g_array_index(job->parts, HrThreadPlace, ticket);
        placement.selected = job->places->threads + place->first;
        placement.n_selected = place->n_threads;
        mark_threads(&placement, TRUE);
        adder->add(adder, &part, &ledger);
        mark_threads(&placement, FALSE);
        if (!hr_query_check(part.query, error))
            return FALSE;

        for (guint i = 0; i < grids->n_grids; i++) {
            if (!hr_pipeline_enter(pipeline, i, ticket))
                return FALSE;
            pour(job, &ledger, i, place);
            hr_pipeline_leave(pipeline, i);
        }
        hr_ledger_wipe(&ledger);
    }
    return TRUE;
}

/* Each thread's time is cut at every step. With very many threads that do little, that would be
 * most of a report's work. */
static guint affordable_steps(const HrScope *scope)
{
    const HrPlacement *placement = scope->placement;
    guint64 slices = 0;
    for (guint i = 0; scope->activity && i < placement->n_selected; i++)
        slices += hr_activity_count(scope->activity, placement->selected[i], HR_TRACK_COMPUTING);
    return CLAMP(MAX(slices, FEW_CUTS) / MAX(placement->n_selected, 1), LEAST_STEPS, MOST_STEPS);
}

/* A split gets a grid if it tells apart more than the one before, and one step of it fits. */
static void plan(HrGrids *grids, const HrThreadPlaces *places)
{
    const HrAdder *adder = &grids->adder;
    guint steps = affordable_steps(adder->scope);
    for (HrSplit split = 0; split < HR_N_SPLITS; split++) {
        HrGrid grid = {split, .n_places = places->places[split]->len, hr_adder_all(adder) + 1,
                       adder->n_fields};
        gsize cells = (gsize)grid.n_places * grid.n_rows;
        guint most = cells > 0 ? MIN(MOST_SUMS / (cells * grid.n_fields), steps) : 0;
        if (most == 0 || grid.n_places > HR_MOST_PLACES)
            return;
        if (split > 0 && grid.n_places == places->places[split - 1]->len)
            continue;
        grid.steps = hr_steps_fit(hr_query_time(adder->scope->query),
                                  split > 0 ? grids->grids[0].steps.length : 1, most);
        cells *= hr_steps_count(&grid.steps);
        grid.sums = g_new0(double, cells *grid.n_fields);
        grid.filled = g_malloc0(cells);
        grids->grids[grids->n_grids++] = grid;
    }
}

static guint32 *find_parents(const HrAdder *adder, const HrTable *table)
{
    guint32 *parents = g_new(guint32, hr_adder_unlisted(adder));
    for (guint row = 0; row < hr_adder_unlisted(adder); row++) {
        guint depth = row < table->n_rows ? hr_table_info(table, row)->depth : 0;
        parents[row] = depth > 0 && row > 0 ? row - 1 : G_MAXUINT32;
        while (parents[row] < row && hr_table_info(table, parents[row])->depth >= depth)
            parents[row] = parents[parents[row]];
    }
    return parents;
}

HrGrids *hr_grids_new(const HrQuery *query, const HrThreadPlaces *places, const char *name,
                      const HrTable *table, GError **error)
{
    g_autoptr(HrGrids) grids = g_new0(HrGrids, 1);
    HrAdderInit *init = find_adder(name);
    grids->adder.n_rows = table->n_rows;
    if (init && table->n_rows > 0 && !init(&grids->adder, query, name, table, error))
        return NULL;
    if (grids->adder.add)
        plan(grids, places);
    if (grids->n_grids == 0)
        return g_steal_pointer(&grids);

    g_autofree guint32 *parents = find_parents(&grids->adder, table);
    Job job = {grids, places,
               places->places[MAX(grids->grids[grids->n_grids - 1].split, HR_SPLIT_SOCKETS)],
               parents};
    const HrTimeSteps *finest = &grids->grids[0].steps;
    for (guint i = 0; i < grids->n_grids; i++)
        for (guint step = 0; step < hr_steps_count(finest); step++)
            job.step_in[i][step] =
                hr_steps_find(&grids->grids[i].steps, hr_steps_edge(finest, step));
    guint workers = MIN(hr_jobs(), MIN(job.parts->len, MOST_WORKERS));
    return hr_pipeline_run(workers, work, &job, error) ? g_steal_pointer(&grids) : NULL;
}

void hr_grids_free(HrGrids *grids)
{
    for (guint i = 0; i < grids->n_grids; i++) {
        g_free(grids->grids[i].sums);
        g_free(grids->grids[i].filled);
    }
    g_clear_pointer(&grids->adder.scope, hr_scope_free);
    g_free(grids->adder.row_of);
    g_free(grids);
}
