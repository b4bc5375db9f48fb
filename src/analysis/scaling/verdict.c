/* Says in a few lines what limits a program's scaling, how it scales, and whether memory has a
 * part. */
#include "analysis/scaling/study.h"

#include "analysis/code/culprit.h"
#include "analysis/findings/findings.h"
#include "base/units.h"

/* A smaller share of a run's time is within the noise between runs. */
#define NOTABLE_LOSS 0.02
/* Code is named if it has this share of its factor's loss. */
#define NOTABLE_CODE 0.1

G_GNUC_PRINTF(2, 3) static void say(GString *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append(text, text->len && text->str[text->len - 1] != '\n' ? " " : "");
    g_string_append_vprintf(text, format, args);
    va_end(args);
}

static void end_line(GString *text)
{
    g_string_append(text, text->len && text->str[text->len - 1] != '\n' ? "\n" : "");
}

static double of_last(const HrStudy *study, HrPart part, const char *name)
{
    return hr_study_figure(study, study->last, part, name);
}

/* What the user waits for includes start-up, unless only the loop is asked about. */
static HrPart outer_part(const HrStudy *study)
{
    return study->basis == HR_PART_LOOP ? HR_PART_LOOP : HR_PART_WHOLE;
}

static void say_speedups(const HrStudy *study, GString *text)
{
    g_autofree char *caption = hr_study_caption(study);
    const char *kind = study->basis == HR_PART_LOOP ? caption
                       : study->weak                ? _("Weak scaling")
                                                    : _("Strong scaling");
    double outer = of_last(study, outer_part(study), "speedup"),
           judged = of_last(study, study->basis, "speedup"),
           ideal = hr_study_ideal_speedup(study, study->last);
    int decimals = hr_speedup_decimals(outer);
    say(text, _("%s from %s to %s: the speed-up is %.*f, against an ideal %.4g."), kind,
        study->first->size, study->last->size, decimals, outer, ideal);
    if (fabs(judged / outer - 1) >= NOTABLE_LOSS)
        say(text, _("Without start-up it is %.*f."), decimals, judged);
    if (study->basis != HR_PART_LOOP && study->has_loop)
        say(text, _("In the main loop it is %.*f."), decimals,
            of_last(study, HR_PART_LOOP, "speedup"));
}

/* A category's loss in nanoseconds of the largest run, and the code with most of it or NULL. */
typedef struct {
    HrSpent category;
    double time;
    const HrExpense *code;
    double share; /* the code's */
} Loss;

static Loss largest_loss(const HrStudy *study, const GArray *growths, HrSpent except)
{
    Loss losses[HR_N_SPENT] = {0}, largest = {0};
    for (guint i = 0; i < growths->len; i++) {
        const HrGrowth *growth = &g_array_index(growths, HrGrowth, i);
        Loss *loss = &losses[growth->expense.category];
        double time = (growth->expense.time - growth->ideal) / study->last->reduced->threads;
        if (!loss->code && growth->expense.code)
            *loss = (Loss){growth->expense.category, loss->time, &growth->expense, time};
        loss->time += time;
    }
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        Loss loss = losses[category];
        double share = loss.share / loss.time;
        if (category != except && loss.time > largest.time)
            largest = (Loss){category, loss.time, share >= NOTABLE_CODE ? loss.code : NULL, share};
    }
    return largest;
}

/* The format takes the factor, the time lost, and perhaps the largest run's time and size. */
static void say_loss(const HrStudy *study, Loss loss, const char *format, GString *text)
{
    HrPart part = outer_part(study);
    double iterations = study->last->reduced->parts[part].iterations;
    g_autofree char *lost = hr_format_time(loss.time / iterations);
    g_autofree char *all = hr_format_time(of_last(study, part, "seconds") * HR_SECOND / iterations);
    const char *subject = _(hr_study_limiter(study, loss.category).subject);
    g_autofree char *initial = g_utf8_strdown(subject, g_utf8_next_char(subject) - subject);
    g_autofree char *factor = g_strconcat(initial, g_utf8_next_char(subject), NULL);
    say(text, format, factor, lost, all, study->last->size);
    if (loss.code)
        say(text,
            loss.category == HR_SPENT_WAITING
                ? loss.share > HR_MOSTLY ? _("Most of that is waiting for %s.")
                                         : _("The largest part of that is waiting for %s.")
            : loss.share > HR_MOSTLY ? _("Most of that is in %s.")
                                     : _("The largest part of that is in %s."),
            loss.code->code);
}

static gboolean is_notable(const HrStudy *study, Loss loss, HrPart part)
{
    return loss.time >= NOTABLE_LOSS * of_last(study, part, "seconds") * HR_SECOND;
}

/* Returns the loss that limits scaling, which has no time if nothing does. */
static Loss say_limit(const HrStudy *study, const GArray *growths, GString *text)
{
    HrPart outer = outer_part(study);
    Loss loss = largest_loss(study, growths, HR_N_SPENT);
    if (!is_notable(study, loss, outer)) {
        say(text, _("Nothing limits scaling up to %s."), study->last->size);
        return (Loss){0};
    }
    say_loss(study, loss,
             outer == HR_PART_LOOP
                 ? _("What limits scaling most is %s, which costs %s of an iteration’s %s on %s.")
                 : _("What limits scaling most is %s, which costs %s of the %s on %s."),
             text);
    return loss;
}

static void say_next(const HrStudy *study, const GArray *growths, Loss limit, GString *text)
{
    Loss next = largest_loss(study, growths, limit.category);
    if (limit.time > 0 && is_notable(study, next, study->basis))
        say_loss(study, next, _("The next limit is %s, with %s."), text);
}

static const HrBusiest *busiest(const HrStudy *study, const HrStudyRun *member)
{
    return &member->reduced->parts[study->basis].busiest;
}

/* The smallest run in which a socket is often saturated, or else at its cores' limit; or NULL. */
static const HrStudyRun *first_at_limit(const HrStudy *study, gboolean cores)
{
    for (const HrStudyRun *member = study->members; member < study->members + study->n; member++)
        if (!member->stranger && hr_is_often(cores ? busiest(study, member)->core_limit
                                                   : busiest(study, member)->saturated))
            return member;
    return NULL;
}

static void say_ipc(const HrStudy *study, gboolean falls, GString *text)
{
    double from = hr_study_figure(study, study->first, study->basis, "ipc"),
           to = of_last(study, study->basis, "ipc");
    const HrBusiest *first = busiest(study, study->first), *last = busiest(study, study->last);
    if (!falls)
        say(text,
            hr_study_ipc_falls(study, outer_part(study))
                ? _("IPC does not fall, though start-up makes it seem to: it goes from %.2f to "
                    "%.2f.")
                : _("IPC does not fall: it goes from %.2f to %.2f."),
            from, to);
    else if (!isnan(first->stress + last->stress))
        say(text,
            _("IPC falls from %.2f to %.2f, while the busiest socket goes from %.1f to %.1f GB/s "
              "and its stress from %.2f to %.2f."),
            from, to, first->bandwidth, last->bandwidth, first->stress, last->stress);
    else if (!isnan(first->bandwidth + last->bandwidth))
        say(text,
            _("IPC falls from %.2f to %.2f, while the busiest socket goes from %.1f to %.1f GB/s. "
              "It takes a platform to tell whether that saturates it."),
            from, to, first->bandwidth, last->bandwidth);
    else
        say(text,
            _("IPC falls from %.2f to %.2f. It takes memory counters to tell whether memory is the "
              "cause."),
            from, to);
}

static void say_saturation(const HrStudy *study, gboolean suspected, GString *text)
{
    const HrStudyRun *saturated = first_at_limit(study, FALSE),
                     *member = saturated ? saturated : first_at_limit(study, TRUE);
    if (!member) {
        if (suspected && !isnan(busiest(study, study->last)->stress))
            say(text, "%s", _("No socket saturates."));
        return;
    }
    const HrBusiest *socket = busiest(study, member);
    gboolean already = member->reduced->threads == study->first->reduced->threads;
    say(text,
        !saturated
            ? _("From %s on, a socket is at the most that its cores can draw, in that run for "
                "%.0f%% of the time.")
        : socket->at_worst
            ? _("A socket may saturate from %s on, in that run for up to %.0f%% of the "
                "time.")
        : already ? _("A socket saturates already with %s, for %.0f%% of the time.")
                  : _("A socket saturates from %s on, in that run for %.0f%% of the time."),
        member->size, 100 * (saturated ? socket->saturated : socket->core_limit));
    if (socket->threads < member->reduced->threads)
        say(text, _("That socket runs %.0f of the threads."), socket->threads);
}

static void say_memory(const HrStudy *study, Loss limit, GString *text)
{
    double ipc = of_last(study, study->basis, "ipc_scalability");
    gboolean falls = hr_study_ipc_falls(study, study->basis);
    gboolean slower = limit.time > 0 && limit.category == HR_SPENT_COMPUTING;
    if (!isnan(ipc))
        say_ipc(study, falls, text);
    else if (slower)
        say(text, "%s",
            _("It takes counters of instructions and cycles to tell more work from slower work."));
    say_saturation(study, isnan(ipc) ? slower : falls, text);
}

static void say_doubt(const HrStudy *study, GString *text)
{
    if (study->doubtful)
        say(text, "%s", _("That holds only if the runs cover like work, which they may not."));
}

static void say_no_series(const HrStudy *study, GString *text)
{
    if (study->n == 1)
        say(text, "%s", _("One run shows no scaling. Add runs with more ranks or threads."));
    else if (study->members[study->n - 1].reduced->threads > study->first->reduced->threads)
        say(text, "%s", _("These seem to be runs of different programs, so they show no scaling."));
    else
        say(text, "%s",
            _("All these runs have the same number of threads, so they show no scaling. A "
              "comparison of two of them says why one is faster."));
}

HrTable *hr_scaling_summary(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"text", N_("Verdict"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"scaling", N_("Scaling"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"factor", N_("Factor"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"code", N_("Code"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"saturated_from_ranks", N_("Ranks"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"saturated_from_threads", N_("Threads"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    };
    g_autoptr(HrStudy) study = hr_study_new(query, error);
    if (!study)
        return NULL;

    g_autoptr(GArray) growths = hr_study_growths(study);
    g_autoptr(GString) text = g_string_new(NULL);
    Loss limit = {0};
    if (study->last == study->first) {
        say_no_series(study, text);
    } else {
        limit = say_limit(study, growths, text);
        say_doubt(study, text);
        end_line(text);
        say_speedups(study, text);
        end_line(text);
        say_memory(study, limit, text);
        end_line(text);
        say_next(study, growths, limit, text);
    }

    const HrStudyRun *saturated = first_at_limit(study, FALSE);
    g_autofree char *title = g_strdup_printf(
        ngettext("Scaling over %u run", "Scaling over %u runs", study->n), study->n);
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    hr_table_append(table, HR_TEXT(g_strchomp(text->str)), HR_TEXT(study->weak ? "weak" : "strong"),
                    HR_TEXT(limit.time > 0 ? hr_study_limiter(study, limit.category).name : NULL),
                    HR_TEXT(limit.code ? limit.code->code : NULL),
                    HR_INTEGER(saturated ? saturated->reduced->ranks : HR_NO_INTEGER),
                    HR_INTEGER(saturated ? saturated->reduced->threads : HR_NO_INTEGER));
    hr_notices_extend(table->notices, study->notices);
    return table;
}
