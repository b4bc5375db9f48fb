#include "import/counters/rates.h"

#include "base/order.h"
#include "base/units.h"
#include "model/readings-builder.h"

/* Room for values, of which there may be half as many. A column counts as this many more. */
#define MAX_CELLS 200000000
#define COLUMN_CELLS 200
/* Thirty years, which still fit in nanoseconds. */
#define MAX_SECONDS 1e9
/* A step that is this many times as long as it should be covers a lost row too. */
#define LATE_STEPS 1.5
/* Most programs' phases are shorter than this many seconds. */
#define COARSE_STEP 0.25

static void column_free(gpointer data)
{
    HrRateColumn *column = data;
    if (!column)
        return;
    g_free((char *)column->name);
    g_free(column->values);
    g_free(column);
}

HrRates *hr_rates_new(HrInput *input, const char *path, HrProgress *progress)
{
    HrRates rates = {input, hr_log_open(path, progress), g_ptr_array_new_with_free_func(g_free),
                     .columns = g_ptr_array_new_with_free_func(column_free)};
    return g_memdup2(&rates, sizeof rates);
}

void hr_rates_free(HrRates *rates)
{
    g_clear_pointer(&rates->log, hr_log_free);
    g_ptr_array_unref(rates->nodes);
    hr_list_clear(rates->steps);
    g_ptr_array_unref(rates->columns);
    g_free(rates);
}

static gboolean take_cells(HrRates *rates, guint64 n)
{
    return (rates->cells += n) <= MAX_CELLS ||
           hr_fail(
               hr_log_error(rates->log), HR_ERROR_LIMIT,
               _("%s has more than the limit of 100 million readings. Keep a part of its rows."),
               rates->log->path);
}

HrRateColumn *hr_rates_add_column(HrRates *rates, HrRateColumn column)
{
    take_cells(rates, COLUMN_CELLS);
    column.name = g_utf8_make_valid(column.name, -1);
    g_ptr_array_add(rates->columns, g_memdup2(&column, sizeof column));
    return rates->columns->pdata[rates->columns->len - 1];
}

static HrRateStep *step_at(const HrRates *rates, gsize index)
{
    return &rates->steps.at[index];
}

/* Its values would be spread over the lost row's time too. */
static gboolean covers_lost_row(const HrRates *rates, double took)
{
    return rates->length > 0 ? rates->after_gap && took > LATE_STEPS * rates->length
                             : rates->after_damage && !isnan(took);
}

gboolean hr_rates_step(HrRates *rates, double time, double length)
{
    if (!(time >= 0 && time < MAX_SECONDS)) {
        hr_rates_skip(rates, TRUE);
        return FALSE;
    }
    if (time < rates->time)
        return hr_fail(hr_log_error(rates->log), HR_ERROR_INPUT,
                       _("%s, line %llu: the time goes back. Keep one run in a file, with its rows "
                         "in the order in which they were written."),
                       rates->log->path, (unsigned long long)rates->log->line);
    if (time == rates->time) {
        rates->repeats += rates->steps.n > 0;
        return FALSE;
    }

    HrRateStep step = {rates->time, time};
    double took = time - step.from;
    if (length > 0 && took > LATE_STEPS * length)
        step.from = time - length;
    else if (!(length > 0) && covers_lost_row(rates, took))
        step.from = time;
    rates->length = step.to - step.from;
    *hr_list_push(rates->steps, 2) = step;
    rates->time = time;
    rates->after_gap = rates->after_damage = FALSE;
    return take_cells(rates, 2);
}

void hr_rates_skip(HrRates *rates, gboolean damaged)
{
    rates->after_gap = TRUE;
    rates->after_damage |= damaged;
    if (damaged && rates->unreadable++ == 0)
        rates->first_unreadable = rates->log->line;
}

gboolean hr_rates_advance(HrRates *rates, HrRateColumn *column, gsize step)
{
    if (step < column->n)
        return FALSE;
    if (step >= column->capacity) {
        if (!take_cells(rates, 2 * step + 1 - column->capacity))
            return FALSE;
        column->capacity = 2 * step + 1;
        column->values = g_renew(double, column->values, column->capacity);
    }
    while (column->n < step)
        column->values[column->n++] = NAN;
    return TRUE;
}

static HrRateColumn *column_at(const HrRates *rates, guint index)
{
    return rates->columns->pdata[index];
}

/* Drops the columns that are no longer marked as counted, and the others' spare room. */
static void drop_uncounted(HrRates *rates)
{
    guint kept = 0;
    for (guint i = 0; i < rates->columns->len; i++) {
        HrRateColumn *column = g_steal_pointer(&rates->columns->pdata[i]);
        if (!column->counted) {
            column_free(column);
            continue;
        }
        column->values = g_renew(double, column->values, column->capacity = column->n);
        rates->columns->pdata[kept++] = column;
    }
    g_ptr_array_set_size(rates->columns, kept);
}

/* Leaves one account of a memory's traffic, or none if that memory reads only zero. */
static void choose_columns(HrRates *rates, HrMemoryKind memory)
{
    const guint split = 1u << HR_DIRECTION_READ | 1u << HR_DIRECTION_WRITE;
    const guint total = 1u << HR_DIRECTION_BOTH;
    guint best = G_MAXUINT, directions = 0;
    for (guint i = 0; i < rates->columns->len; i++)
        if (column_at(rates, i)->measure.memory == memory && column_at(rates, i)->busy)
            best = MIN(best, column_at(rates, i)->rank);
    for (guint i = 0; i < rates->columns->len; i++) {
        const HrRateColumn *column = column_at(rates, i);
        if (column->measure.memory == memory && column->counted && column->rank == best)
            directions |= 1u << column->measure.direction;
    }

    guint used = (directions & split) == split || !(directions & total) ? split : total;
    for (guint i = 0; i < rates->columns->len; i++) {
        HrRateColumn *column = column_at(rates, i);
        if (column->measure.memory == memory)
            column->counted &= column->rank == best && used & 1u << column->measure.direction;
    }
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    const HrRateColumn *x = *(HrRateColumn *const *)a, *y = *(HrRateColumn *const *)b;
    return HR_COMPARE(x->measure.socket, y->measure.socket);
}

/* One CPU of each socket carries its counters, and any others show zeros. */
static void number_sockets(HrRates *rates)
{
    g_ptr_array_sort(rates->columns, compare_places);
    for (guint first = 0, end = 0, socket = 0; first < rates->columns->len; first = end) {
        gboolean busy = FALSE;
        for (guint place = column_at(rates, first)->measure.socket;
             end < rates->columns->len && column_at(rates, end)->measure.socket == place; end++)
            busy |= column_at(rates, end)->busy;
        for (guint i = first; i < end; i++) {
            column_at(rates, i)->measure.socket = socket;
            column_at(rates, i)->counted = busy;
        }
        socket += busy;
    }
    drop_uncounted(rates);
}

static gboolean offer_counters(HrRates *rates, GError **error)
{
    HrOffer *offer = rates->input->counters;
    g_autoptr(GHashTable) offered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rates->columns->len; i++) {
        HrRateColumn *column = column_at(rates, i);
        HrMeasure measure = column->measure;
        if (offer->names->len == HR_MAX_COUNTERS || measure.socket >= HR_MAX_SOCKETS ||
            measure.channel >= HR_MAX_CHANNELS)
            return hr_fail(error, HR_ERROR_LIMIT,
                           _("%s is past the limit of %d counters, %d sockets or %d channels."),
                           rates->input->path, HR_MAX_COUNTERS, HR_MAX_SOCKETS, HR_MAX_CHANNELS);

        measure.bytes_per_count = 1;
        measure.family =
            measure.family || measure.memory != HR_MEMORY_DDR ? measure.family : rates->family;
        if (measure.extent == HR_EXTENT_NODE)
            measure.socket = measure.channel = 0;
        if (measure.extent == HR_EXTENT_NODE && offer->sockets == 1)
            measure.extent = HR_EXTENT_SOCKET;
        const HrRateColumn *first = g_hash_table_lookup(offered, column->name);
        column->id = first ? first->id : hr_offer_state(offer, column->name, measure);
        g_hash_table_insert(offered, (char *)column->name, column);
    }
    return TRUE;
}

/* The first row of a wall clock is taken to be as long as the second, and starts the run. */
static void start_clock(HrRates *rates)
{
    double start = step_at(rates, 0)->to - (step_at(rates, 1)->to - step_at(rates, 1)->from);
    step_at(rates, 0)->from = start;
    for (guint i = 0; i < rates->steps.n; i++) {
        step_at(rates, i)->from -= start;
        step_at(rates, i)->to -= start;
    }
}

static void add_notices(const HrRates *rates)
{
    HrNotices *notices = rates->input->notices;
    if (rates->log->gzip && hr_gzip_cut_short(rates->log->gzip))
        hr_notices_add(notices, "truncated", _("%s is cut short, and only its start is used."),
                       rates->log->path);
    if (rates->unreadable > 0)
        hr_notices_add(notices, "malformed",
                       ngettext("%llu row is damaged and left out: line %llu.",
                                "%llu rows are damaged and left out, the first at line %llu.",
                                rates->unreadable),
                       (unsigned long long)rates->unreadable,
                       (unsigned long long)rates->first_unreadable);

    const HrRateStep *usual = step_at(rates, (rates->steps.n - 1) / 2);
    g_autofree char *step = hr_format_time((usual->to - usual->from) * HR_SECOND);
    if (usual->to - usual->from >= COARSE_STEP)
        hr_notices_add(notices, "coarse-step",
                       _("Each reading is a mean over %s, which hides shorter peaks. Memory may "
                         "have been saturated for more of the time than is shown."),
                       step);
}

/* Why there is nothing to analyse, as a format for the file's name and its first damaged line; or
 * NULL. */
static const char *find_lack(const HrRates *rates)
{
    gboolean counted = FALSE, busy = FALSE;
    for (guint i = 0; i < rates->columns->len; i++) {
        counted |= column_at(rates, i)->counted;
        busy |= column_at(rates, i)->busy;
    }
    if (rates->unreadable > 0 && (rates->steps.n == 0 || (rates->columns->len > 0 && !counted)))
        return _("%s has no row that can be read, from line %llu on. Values must be as the tool "
                 "wrote them. Decimal commas need a separator other than the comma.");
    if (rates->steps.n == 0)
        return _("%s holds no readings over time.");
    if (rates->columns->len == 0)
        return _("%s has no counters of memory traffic.");
    if (!busy)
        return _("%s names memory counters, but they read only zero or were not counted. Most "
                 "likely the tool was denied them: they need perf_event_paranoid at 0 or lower, or "
                 "root, and most virtual machines have none. “headroom-cli doctor” tells which.");
    if (rates->steps.n == 1 && !(step_at(rates, 0)->to > step_at(rates, 0)->from))
        return _("%s has a single row, which does not tell how long it took.");
    if (rates->repeats > rates->steps.n / 2 + 1)
        return _("%s has many rows with the same time, as when a spreadsheet drops the fractions "
                 "of seconds. Use the file as the tool wrote it.");
    return NULL;
}

gboolean hr_rates_finish(HrRates *rates, const char *advice, GError **error)
{
    HrInput *input = rates->input;
    if (rates->log->error) {
        g_propagate_error(error, g_steal_pointer(&rates->log->error));
        return FALSE;
    }
    const char *lack = find_lack(rates);
    g_autofree char *cause =
        lack ? g_strdup_printf(lack, input->path, (unsigned long long)rates->first_unreadable)
             : NULL;
    if (cause)
        return hr_fail(error, HR_ERROR_MISSING, "%s %s", cause, advice);

    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        choose_columns(rates, memory);
    drop_uncounted(rates);
    if (rates->renumber)
        number_sockets(rates);
    if (isnan(step_at(rates, 0)->from))
        start_clock(rates);
    add_notices(rates);
    g_clear_pointer(&rates->log, hr_log_free);

    input->duration = llround(step_at(rates, rates->steps.n - 1)->to * HR_SECOND);
    input->anonymous = rates->nodes->len == 0;
    if (input->anonymous)
        g_ptr_array_add(rates->nodes, g_strdup("node1"));
    g_ptr_array_add(rates->nodes, NULL);
    hr_input_set_nodes(input, (GStrv)g_ptr_array_steal(rates->nodes, NULL));
    return offer_counters(rates, error);
}

static void fill_stream(const HrRates *rates, const HrRateColumn *column, HrReadings *readings,
                        HrStream *stream, gsize first)
{
    for (gsize i = first, end = MIN(column->n, first + HR_STEPS_UNREPORTED); i < end; i++) {
        const HrRateStep *step = step_at(rates, i);
        gint64 from = llrint(step->from * HR_SECOND), to = llrint(step->to * HR_SECOND);
        double bytes = column->values[i] * column->measure.bytes_per_count *
                       (column->per_second ? step->to - step->from : 1);
        /* What is too large stays so, and is found to be garbage later. */
        if (to > from && !isnan(bytes))
            hr_stream_add(readings, stream, from, to, bytes < 0x1p62 ? llrint(bytes) : G_MAXINT64);
    }
}

gboolean hr_rates_fill(const HrRates *rates, HrReadings *readings, HrProgress *progress,
                       GError **error)
{
    for (guint i = 0; i < rates->columns->len; i++) {
        const HrRateColumn *column = column_at(rates, i);
        HrStream *stream = hr_readings_node_stream(readings, column->node, column->id);
        for (gsize step = 0; stream && step < column->n; step += HR_STEPS_UNREPORTED) {
            double done = (i + (double)step / column->n) / rates->columns->len;
            if (!hr_progress_report(progress, HR_LOG_SHARE + (1 - HR_LOG_SHARE) * done, error))
                return FALSE;
            fill_stream(rates, column, readings, stream, step);
        }
    }
    return TRUE;
}
