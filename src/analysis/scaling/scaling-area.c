/* The tables `scaling` and `scaling-code`, and the area's list. */
#include "analysis/scaling/study.h"

#include "analysis/findings/findings.h"

/* Code that changes the largest run's time by a smaller share is not listed. */
#define LEAST_CHANGE 1e-3

static const HrColumn before_factors[] = {
    {"ranks", N_("Ranks"), NULL, HR_COLUMN_INTEGER},
    {"threads", N_("Threads"), NULL, HR_COLUMN_INTEGER, 0, 0, N_("Of all ranks together.")},
    {"seconds", N_("Elapsed"), "s", HR_COLUMN_REAL, 3},
    {"iterations", N_("Iterations"), NULL, HR_COLUMN_INTEGER},
    {"seconds_per_iteration", N_("Iteration"), "s", HR_COLUMN_REAL, 4},
    {"speedup", N_("Speed-up"), NULL, HR_COLUMN_REAL, 2, 0,
     N_("The smallest run’s elapsed time over this run’s.")},
    {"ideal_speedup", N_("Ideal speed-up"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2, 0,
     N_("Instructions per cycle during useful time.")},
    {"worst_bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1, 0,
     N_("Of the busiest socket, like the stress and the time saturated.")},
    {"worst_latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
    {"worst_stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
    {"worst_saturated_percent", N_("Saturated"), "%", HR_COLUMN_REAL, 1},
    {"own_read_gb_s", N_("Reads ≥"), "GB/s", HR_COLUMN_REAL, 1, 0,
     N_("Without memory counters: what the busiest node read by its threads’ cache misses.")},
};

static const HrColumn after_factors[] = {
    {"serial_percent", N_("Serial"), "%", HR_COLUMN_REAL, 1, 0,
     N_("The share of all threads’ time in which they idle while their master computes alone.")},
    {"frequency_ghz", N_("Frequency"), "GHz", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"scaling", N_("Scaling"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"trace", N_("Trace"), NULL, HR_COLUMN_TEXT},
};

static HrTable *table_new(const HrStudy *study)
{
    const HrTable *efficiency = study->first->reduced->parts[study->part].efficiency;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(HrColumn));
    g_array_append_vals(columns, before_factors, G_N_ELEMENTS(before_factors));
    for (const HrFactor *factor = hr_factors; factor->name; factor++) {
        int known = hr_table_column(efficiency, factor->name);
        HrColumn column = {factor->name,
                           factor->heading ? factor->heading : factor->title,
                           "%",
                           HR_COLUMN_REAL,
                           1,
                           factor->heading && hr_study_shows(study, factor) ? 0 : HR_COLUMN_DETAIL,
                           known >= 0 ? efficiency->columns[known].help : factor->help};
        g_array_append_val(columns, column);
    }
    g_array_append_vals(columns, after_factors, G_N_ELEMENTS(after_factors));
    g_autofree char *title = hr_study_caption(study);
    return hr_table_new(title, (HrColumn *)(gpointer)columns->data, columns->len);
}

static void add_run(HrTable *table, const HrStudy *study, const HrStudyRun *member)
{
    HrPart part = study->part;
    const HrPartFigures *own = &member->reduced->parts[part];
    const HrBusiest *socket = &own->busiest;
    double seconds = hr_study_figure(study, member, part, "seconds");
    const HrCell before[G_N_ELEMENTS(before_factors)] = {
        HR_INTEGER(member->reduced->ranks),
        HR_INTEGER(member->reduced->threads),
        HR_REAL(seconds),
        hr_integer_if(part == HR_PART_LOOP, (guint64)own->iterations),
        HR_REAL(part == HR_PART_LOOP ? seconds / own->iterations : NAN),
        HR_REAL(hr_study_figure(study, member, part, "speedup")),
        HR_REAL(hr_study_ideal_speedup(study, member)),
        HR_REAL(hr_study_figure(study, member, part, "ipc")),
        HR_REAL(socket->bandwidth),
        HR_REAL(socket->latency),
        HR_REAL(socket->stress),
        HR_REAL(100 * socket->saturated),
        HR_REAL(socket->own_reads),
    };
    const HrCell after[G_N_ELEMENTS(after_factors)] = {
        HR_REAL(100 * own->serial),
        HR_REAL(hr_study_figure(study, member, part, "frequency_ghz")),
        HR_TEXT(study->weak ? "weak" : "strong"),
        HR_TEXT(member->name),
    };
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(HrCell));
    g_array_append_vals(cells, before, G_N_ELEMENTS(before));
    for (const HrFactor *factor = hr_factors; factor->name; factor++)
        g_array_append_vals(cells, &HR_REAL(hr_study_figure(study, member, part, factor->name)), 1);
    g_array_append_vals(cells, after, G_N_ELEMENTS(after));
    gsize row = hr_table_append_cells(table, (HrCell *)(gpointer)cells->data, cells->len);

    for (const HrFactor *factor = hr_factors; factor->name; factor++)
        if (round(10 * hr_table_number(table, row, factor->name)) < 1000 * HR_GOOD_EFFICIENCY)
            hr_table_highlight(table, row, factor->name,
                               _("Below the 80 per cent that counts as good."));
    if (hr_is_often(socket->saturated))
        hr_table_highlight(table, row, "worst_saturated_percent",
                           _("Memory was saturated for at least a twentieth of its time."));
}

/* The table is wide, so people get only the columns that say something of these runs. */
static void hide_needless(HrTable *table, const HrStudy *study)
{
    gboolean threaded = FALSE, ranked = FALSE, serial = FALSE;
    for (const HrStudyRun *member = study->members; member < study->members + study->n; member++) {
        threaded |= member->reduced->threads != member->reduced->ranks;
        ranked |= member->reduced->ranks > 1;
        serial |= member->reduced->parts[study->part].serial > 0;
    }
    hr_table_hide_if(table, "threads", !threaded);
    hr_table_hide_if(table, "ranks", threaded && !ranked);
    hr_table_hide_if(table, "serial_percent", !serial);
    hr_table_hide_if(table, "own_read_gb_s", !hr_study_ipc_falls(study, study->part));
    hr_table_hide_unknown(table);
}

static HrTable *build_runs(const HrQuery *query, GError **error)
{
    g_autoptr(HrStudy) study = hr_study_new(query, error);
    if (!study)
        return NULL;
    HrTable *table = table_new(study);
    for (guint i = 0; i < study->n; i++)
        add_run(table, study, &study->members[i]);
    hide_needless(table, study);
    hr_notices_extend(table->notices, study->notices);
    return table;
}

static HrTable *build_code(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"factor", N_("Factor"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"title", N_("Lost to"), NULL, HR_COLUMN_TEXT},
        {"lost_seconds", N_("Lost"), "s", HR_COLUMN_REAL, 3, 0,
         N_("Of the largest run’s elapsed time. A gain is negative.")},
        {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3, 0,
         N_("In the largest run, summed over threads. Waiting is charged to the code that is "
            "waited for.")},
        {"ideal_seconds", N_("Ideal"), "s", HR_COLUMN_REAL, 3, 0,
         N_("What that would be if the smallest run scaled perfectly.")},
        {"code", N_("Code"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"file", N_("File"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    };
    g_autoptr(HrStudy) study = hr_study_new(query, error);
    if (!study)
        return NULL;
    g_autofree char *title = g_strdup_printf(_("What does not scale to %s"), study->last->size);
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) growths = hr_study_growths(study);
    double least = LEAST_CHANGE * hr_study_figure(study, study->last, study->basis, "seconds");
    for (guint i = 0; i < growths->len; i++) {
        const HrGrowth *growth = &g_array_index(growths, HrGrowth, i);
        const HrExpense *expense = &growth->expense;
        double lost = (expense->time - growth->ideal) / study->last->reduced->threads / HR_SECOND;
        if (fabs(lost) < least)
            continue;
        /* Which of the three counters' factors it is, is known only of all computing together. */
        HrLimiter limiter = expense->category == HR_SPENT_COMPUTING
                                ? (HrLimiter){"computation_scalability", N_("Computing")}
                                : hr_study_limiter(study, expense->category);
        gsize row = hr_table_append(
            table, HR_TEXT(limiter.name), HR_TEXT(_(limiter.subject)), HR_REAL(lost),
            HR_REAL(expense->time / HR_SECOND), HR_REAL(growth->ideal / HR_SECOND),
            HR_TEXT(expense->code ? expense->code : _("elsewhere")), HR_TEXT(expense->file),
            hr_integer_if(expense->line, expense->line));
        hr_table_set_source(table, row, expense->file, expense->line);
    }
    hr_notices_extend(table->notices, study->notices);
    return table;
}

static const HrTableKind tables[] = {
    {"scaling-summary", N_("What limits scaling over several runs"), HR_NEED_STUDY,
     hr_scaling_summary, .flags = HR_TABLE_HEADLINE},
    {"scaling", N_("Speed-up and POP’s factors for each of several runs"), HR_NEED_STUDY,
     build_runs},
    {"scaling-code", N_("The code in which the largest of several runs loses time"), HR_NEED_STUDY,
     build_code},
    {NULL},
};

static const HrOption options[] = {
    {"scaling", "auto|strong|weak",
     N_("Whether the runs of a study solve one problem, or one that grows with them"),
     HR_OPTION_CHOICE},
    {NULL},
};

const HrArea hr_scaling_area = {tables, options};
