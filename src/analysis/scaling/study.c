/* Settles what a study compares and how, and works out the factors. */
#include "analysis/scaling/study.h"

#include "analysis/compare/program.h"
#include "analysis/flow/main-loop.h"
#include "base/notice-weight.h"

/* Work that grows with the threads to at least this power is weak scaling. Fixed work gives 0, and
 * fixed work for each thread 1; halos and polling add to both. */
#define WEAK_EXPONENT 0.75

/* Work that changes by this factor more than either kind of scaling allows is another problem. */
#define STRAY_INSTRUCTIONS 1.5
#define STRAY_TIME 4

/* The first and the last iteration may count as whole in one run and not in another. */
#define HALF_ITERATIONS 2

/* IPC falls where its scalability is below this percentage. */
#define STEADY_IPC 95

#define MOST_NAMED 4

const HrFactor hr_factors[] = {
    {"global_efficiency", 0, N_("Global efficiency"), N_("Global"),
     N_("Parallel efficiency times computation scalability.")},
    {"parallel_efficiency", 1, N_("Parallel efficiency"), N_("Parallel")},
    {"load_balance", 2, N_("Load balance"), N_("Balance")},
    {"communication_efficiency", 2, N_("Communication efficiency"), N_("Communication")},
    {"serialisation_efficiency", 3, N_("Serialisation"), N_("Serialisation")},
    {"transfer_efficiency", 3, N_("Transfer"), N_("Transfer")},
    {"mpi_parallel_efficiency", 2, N_("MPI’s efficiency"), "MPI"},
    {"mpi_load_balance", 3, N_("MPI’s balance")},
    {"mpi_communication_efficiency", 3, N_("MPI’s communication")},
    {"openmp_efficiency", 2, N_("OpenMP’s efficiency"), "OpenMP"},
    {"computation_scalability", 1, N_("Computation scalability"), N_("Computation"),
     N_("The smallest run’s useful time over this run’s: in all for strong scaling, and for each "
        "thread for weak.")},
    {"instruction_scalability", 2, N_("Instruction scalability"), N_("Instructions"),
     N_("The same for the instructions of useful time.")},
    {"ipc_scalability", 2, N_("IPC scalability"), N_("IPC"),
     N_("This run’s instructions per cycle over the smallest run’s.")},
    {"frequency_scalability", 2, N_("Frequency scalability"), N_("Frequency"),
     N_("This run’s cycles per second of useful time over the smallest run’s.")},
    {NULL},
};

static double own(const HrStudyRun *member, HrPart part, const char *name)
{
    const HrTable *table = member->reduced->parts[part].efficiency;
    return table ? hr_table_number(table, 0, name) : NAN;
}

/* A run's time over the smallest's; of a loop, by iteration. */
static double time_ratio(const HrStudy *study, const HrStudyRun *member, HrPart part,
                         const char *name)
{
    return own(member, part, name) / member->reduced->parts[part].iterations /
           (own(study->first, part, name) / study->first->reduced->parts[part].iterations);
}

static double counter_ratio(const HrStudy *study, const HrStudyRun *member, HrPart part,
                            const char *name)
{
    return member->reduced->parts[part].counted && study->first->reduced->parts[part].counted
               ? own(member, part, name) / own(study->first, part, name)
               : NAN;
}

static double size_ratio(const HrStudy *study, const HrStudyRun *member)
{
    return (double)member->reduced->threads / study->first->reduced->threads;
}

double hr_study_ideal_speedup(const HrStudy *study, const HrStudyRun *member)
{
    return member->stranger ? NAN : study->weak ? 1 : size_ratio(study, member);
}

double hr_study_figure(const HrStudy *study, const HrStudyRun *member, HrPart part,
                       const char *name)
{
    const HrTable *table = member->reduced->parts[part].efficiency;
    if (!table || hr_table_column(table, name) >= 0)
        return own(member, part, name);
    if (member->stranger)
        return NAN;
    if (g_str_equal(name, "speedup"))
        return 1 / time_ratio(study, member, part, "seconds");

    double computation = 100 / time_ratio(study, member, part, "mean_useful_seconds") /
                         hr_study_ideal_speedup(study, member);
    double ipc = counter_ratio(study, member, part, "ipc"),
           frequency = counter_ratio(study, member, part, "frequency_ghz");
    return g_str_equal(name, "computation_scalability")   ? computation
           : g_str_equal(name, "instruction_scalability") ? computation / ipc / frequency
           : g_str_equal(name, "ipc_scalability")         ? 100 * ipc
           : g_str_equal(name, "frequency_scalability")
               ? 100 * frequency
               : computation * own(member, part, "parallel_efficiency") / 100;
}

gboolean hr_study_ipc_falls(const HrStudy *study, HrPart part)
{
    return hr_study_figure(study, study->last, part, "ipc_scalability") < STEADY_IPC;
}

gboolean hr_study_shows(const HrStudy *study, const HrFactor *factor)
{
    for (const HrStudyRun *member = study->members; member < study->members + study->n; member++) {
        const HrTable *table = member->reduced->parts[study->part].efficiency;
        int column = hr_table_column(table, factor->name);
        if (column >= 0 ? !(table->columns[column].flags & HR_COLUMN_DETAIL)
                        : !isnan(hr_study_figure(study, member, study->part, factor->name)))
            return TRUE;
    }
    return FALSE;
}

char *hr_study_caption(const HrStudy *study)
{
    static const char *const parts[] = {N_("%s, with start-up"), N_("%s, without start-up"),
                                        N_("%s of the main loop")};
    return g_strdup_printf(_(parts[study->part]),
                           study->weak ? _("Weak scaling") : _("Strong scaling"));
}

/* Appends the name that has that place in a list, if the list is not too long already. */
static void list_name(GString *list, guint place, const char *name)
{
    if (place <= MOST_NAMED)
        g_string_append_printf(list, "%s%s", place > 0 ? ", " : "",
                               place < MOST_NAMED ? name : "…");
}

static void find_strangers(HrStudy *study, gboolean told)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint n = 0;
    study->first = study->last = study->members;
    for (HrStudyRun *member = study->members + 1; member < study->members + study->n; member++) {
        member->stranger =
            !told && hr_programs_differ(study->first->reduced->names, member->reduced->names);
        if (member->stranger)
            list_name(names, n++, member->name);
        else if (member->reduced->threads > study->last->reduced->threads)
            study->last = member;
    }
    if (n > 0)
        hr_notices_add(study->notices, "other-program",
                       _("Runs that share no function or source file with %s are not set against "
                         "it: %s. If they are one program, say whether the scaling is strong or "
                         "weak."),
                       study->first->name, names->str);
    if (study->n > 1 && study->members[1].reduced->threads == study->first->reduced->threads)
        hr_notices_add(study->notices, "equal-sizes",
                       _("Of the runs with the fewest threads, %s is the reference."),
                       study->first->name);
}

/* The first run that lacks the smallest's main loop, or NULL. */
static const HrStudyRun *find_loopless(const HrStudy *study)
{
    const char *const *marks = (const char *const *)study->first->reduced->loop_marks;
    for (const HrStudyRun *member = study->members; member < study->members + study->n; member++)
        if (!member->reduced->parts[HR_PART_LOOP].efficiency ||
            (!member->stranger &&
             !hr_main_loops_match(marks, (const char *const *)member->reduced->loop_marks)))
            return member;
    return NULL;
}

/* Cuts never hold the same work, so they are compared by iteration wherever that can be done. */
static gboolean choose_part(HrStudy *study, const HrQuery *query, GError **error)
{
    const HrStudyRun *lacking = find_loopless(study);
    double iterations = study->first->reduced->parts[HR_PART_LOOP].iterations;
    gboolean cut = FALSE, unlike = FALSE, asked = hr_selection_is_loop(query->selection);
    for (HrStudyRun *member = study->members; member < study->members + study->n; member++) {
        double more = member->reduced->parts[HR_PART_LOOP].iterations - iterations;
        cut |= member->run->input->cut_source != NULL;
        unlike |= !member->stranger && fabs(more) > HALF_ITERATIONS;
    }
    if (asked && lacking)
        return hr_fail(error, HR_ERROR_INPUT,
                       lacking->reduced->parts[HR_PART_LOOP].efficiency
                           ? _("%s has another main loop than the smallest run.")
                           : _("%s has no main loop, so the runs cannot be compared by iteration."),
                       lacking->name);
    study->has_loop = !lacking;
    study->part = asked || (cut && !lacking)            ? HR_PART_LOOP
                  : hr_query_get(query, "with-startup") ? HR_PART_WHOLE
                                                        : HR_PART_JUDGED;
    study->basis = MAX(study->part, HR_PART_JUDGED);

    if (study->part == HR_PART_LOOP && !asked)
        hr_notices_add(study->notices, "by-iteration",
                       _("Some traces are cut from longer ones, so all are compared by one "
                         "iteration of the main loop."));
    else if (unlike && !lacking && !asked)
        hr_notices_add(study->notices, "unlike-loops",
                       _("The runs differ in how many iterations their main loop makes. "
                         "--main-loop compares them by iteration."));
    else if (cut && study->part != HR_PART_LOOP)
        hr_notices_add(study->notices, "unlike-cuts",
                       _("Some traces are cut from longer ones. They compare only if all cover "
                         "the same work."));
    if (study->part == HR_PART_JUDGED &&
        own(study->last, HR_PART_WHOLE, "seconds") > own(study->last, HR_PART_JUDGED, "seconds"))
        hr_notices_add(study->notices, "start-up",
                       _("The factors leave out start-up and shutdown. --with-startup counts it."));
    return TRUE;
}

/* Instructions tell how much work there is. Useful time also grows when the work goes slower. */
static double work_ratio(const HrStudy *study, const HrStudyRun *member, gboolean *counted)
{
    double scalability = hr_study_figure(study, member, study->basis, "instruction_scalability");
    *counted = !isnan(scalability);
    if (!*counted)
        scalability = hr_study_figure(study, member, study->basis, "computation_scalability");
    return 100 / scalability * size_ratio(study, member) / hr_study_ideal_speedup(study, member);
}

static void guess_kind(HrStudy *study)
{
    gboolean counted;
    double size = size_ratio(study, study->last), work = work_ratio(study, study->last, &counted);
    study->weak = size > 1 && log(work) >= WEAK_EXPONENT * log(size);
    if (size > 1)
        hr_notices_add(study->notices, "assumed",
                       counted
                           ? _("%s is assumed, since %.4g times the threads run %.2f times the "
                               "instructions. Set it with --scaling.")
                           : _("%s is assumed, since %.4g times the threads compute for %.2f times "
                               "as long in all. Set it with --scaling."),
                       study->weak ? _("Weak scaling") : _("Strong scaling"), size, work);
}

static void note_stray_work(HrStudy *study)
{
    for (const HrStudyRun *member = study->members; member < study->members + study->n; member++) {
        gboolean counted;
        double work = work_ratio(study, member, &counted),
               slack = counted ? STRAY_INSTRUCTIONS : STRAY_TIME;
        if (work * slack < 1 || work > slack * size_ratio(study, member)) {
            hr_notices_add(study->notices, "other-problem",
                           _("%s does %.3g times the work of %s, which fits neither strong nor "
                             "weak scaling. Check that they are one program with one input."),
                           member->name, work, study->first->name);
            return;
        }
    }
}

/* One notice for each kind: that of the largest run which has it, and which others do. */
static void gather_notice(HrStudy *study, const HrStudyRun *from, const HrNotice *notice)
{
    g_autoptr(GString) others = g_string_new(NULL);
    guint n_others = 0, n_same = 1;
    for (const HrStudyRun *member = study->members; member < from; member++) {
        const char *text = hr_notices_find(member->reduced->notices, notice->kind);
        n_same += g_strcmp0(text, notice->text) == 0;
        if (text)
            list_name(others, n_others++, member->name);
    }
    gboolean named = n_others == 0 && strstr(notice->text, from->run->input->stem);
    if (n_same == study->n || named || g_str_equal(notice->kind, HR_LEFT_OUT))
        hr_notices_add(study->notices, notice->kind, "%s", notice->text);
    else
        hr_notices_add(study->notices, notice->kind,
                       n_others ? _("%s: %s There is such a note on %s too.") : "%s: %s%s",
                       from->name, notice->text, others->str);
}

static void gather_notices(HrStudy *study)
{
    g_autoptr(GHashTable) givers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = study->n; i-- > 0;) {
        HrStudyRun *member = &study->members[i];
        for (guint k = 0; k < member->reduced->notices->len; k++) {
            const HrNotice *notice = hr_notices_get(member->reduced->notices, k);
            if (!g_hash_table_contains(givers, notice->kind))
                g_hash_table_insert(givers, (char *)notice->kind, member);
            if (g_hash_table_lookup(givers, notice->kind) == member)
                gather_notice(study, member, notice);
        }
        g_auto(GStrv) platforms = hr_run_platforms(member->run);
        for (GStrv platform = platforms; *platform; platform++)
            hr_notices_add(study->notices, "platform",
                           _("Latency and stress are read from the curves of %s."), *platform);
    }
}

HrStudy *hr_study_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrStudy) study = g_new(HrStudy, 1);
    *study = (HrStudy){query->study->len, hr_study_runs_new(query), .notices = hr_notices_new()};
    const char *kind = hr_query_get(query, "scaling");
    gboolean told = kind && !g_str_equal(kind, "auto");
    find_strangers(study, told);
    if (!choose_part(study, query, error))
        return NULL;
    if (told)
        study->weak = g_str_equal(kind, "weak");
    else
        guess_kind(study);
    note_stray_work(study);
    study->doubtful = hr_notices_find(study->notices, "other-problem") ||
                      hr_notices_find(study->notices, "unlike-loops") ||
                      hr_notices_find(study->notices, "unlike-cuts");
    if (!hr_selection_is_all(query->selection) && !hr_selection_is_loop(query->selection))
        hr_notices_add(study->notices, "unselected",
                       _("The study is of whole runs. It does not follow the selection."));
    gather_notices(study);
    g_autoptr(HrNotices) all = study->notices;
    study->notices = hr_notices_pick(all, TRUE);
    hr_notices_extend(study->notices, all);
    return g_steal_pointer(&study);
}

void hr_study_free(HrStudy *study)
{
    hr_study_runs_free(study->members, study->n);
    g_ptr_array_unref(study->notices);
    g_free(study);
}
