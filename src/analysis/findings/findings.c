/* Asks each area for its findings, and says what could not be checked. */
#include "analysis/findings/findings.h"

#include "analysis/findings/balance.h"
#include "analysis/findings/losses.h"
#include "analysis/objects/objects.h"
#include "analysis/query/selection.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/table.h"
#include "base/units.h"

/* Start-up is not the program's doing, so it leads only where it dwarfs all else. */
#define START_UP_WEIGHT 0.05

static double weight_of(const HrFinding *finding)
{
    return finding->seconds * (g_str_equal(finding->kind, "start-up") ? START_UP_WEIGHT : 1);
}

/* Most time at stake first, and unknown last. */
static int compare_findings(gconstpointer a, gconstpointer b)
{
    double x = weight_of(*(HrFinding *const *)a), y = weight_of(*(HrFinding *const *)b);
    if (isnan(x) || isnan(y))
        return !!isnan(x) - !!isnan(y);
    return HR_COMPARE(y, x);
}

static char *first_sentence(const char *text)
{
    for (const char *stop = text; (stop = strstr(stop, ". ")); stop++)
        if (!g_unichar_islower(g_utf8_get_char(stop + 2)))
            return g_strndup(text, stop + 1 - text);
    return g_strdup(text);
}

/* The most serious of each kind stands for the others, of which it quotes the next few. */
static void merge_kinds(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        HrFinding *first = findings->pdata[i];
        guint count = 1 + first->n_more;
        for (guint k = i + 1; k < findings->len; k++) {
            const HrFinding *other = findings->pdata[k];
            if (!g_str_equal(other->kind, first->kind))
                continue;
            g_autofree char *lead = first_sentence(other->text);
            if (count < HR_MOST_QUOTED)
                hr_finding_append(first, g_strdup_printf(_("Also: %s"), lead));
            count += 1 + other->n_more;
            first->seconds += isnan(other->seconds) ? 0 : other->seconds;
            g_ptr_array_remove_index(findings, k--);
        }
        if (count > HR_MOST_QUOTED)
            hr_finding_append(first,
                              g_strdup_printf(_("There are %u of this kind in all."), count));
    }
    g_ptr_array_sort(findings, compare_findings);
}

static void add_notices(const HrQuery *query, HrNotices *notices)
{
    g_autoptr(GError) lack = NULL;
    if (!hr_query_require(query, HR_NEED_TRAFFIC, &lack))
        hr_notices_add(notices, "unchecked", "%s", lack->message);
    else if (!hr_query_require(query, HR_NEED_STRESS, NULL))
        hr_notices_add(notices, "unchecked",
                       _("Saturation was not checked on memory for which no platform is chosen."));
}

static const char *explain_unjudged(const HrRecording *recording)
{
    if (hr_recording_has(recording, HR_NEED_COMPUTING))
        return _("Nothing could be judged: the selection holds only start-up or time that was not "
                 "traced.");
    if (hr_recording_has(recording, HR_NEED_SAMPLES))
        return _("Nothing could be judged without memory counters or traced waiting. The sampled "
                 "lines of code show where the time went.");
    if (hr_recording_has(recording, HR_NEED_ACCESSES))
        return _(
            "Nothing could be judged: the sampled addresses are not of loads or stores, so they "
            "show only which code touched an object.");
    if (recording->input->importer->offers & HR_NEED_SAMPLES &&
        !(recording->input->importer->offers & HR_NEED_COMPUTING))
        return _("Nothing could be judged: the recording has no memory counters and no samples of "
                 "the code. The run may have been too short for one.");
    return _("Nothing could be judged: the trace has no states, MPI calls or memory counters that "
             "Headroom reads. Its events may be another tracer’s.");
}

/* The all-clear, or why it cannot be given; NULL if the answer on memory says all. */
static char *say_nothing_found(const HrQuery *query, double lost, gboolean memory_answered)
{
    const HrRun *run = query->run;
    gboolean fair = lost < HR_FAIR_LOSS;
    if (run->recording->shared_cores > 0)
        return g_strdup(
            run->input->simulated_cores > 0
                ? _("This is a simulation of tasks, not a run on cores, so it is not judged.")
                : _("The threads come and go and do not stand for cores, so how they share the "
                    "work is not judged."));
    if (!fair && !hr_mapping_has_memory(run->mapping) &&
        !hr_accesses_have_loads_or_stores(run->recording->accesses))
        return g_strdup(explain_unjudged(run->recording));
    if (fair && lost >= HR_NOTABLE_LOSS)
        return g_strdup_printf(
            _("%.0f%% of the time is not spent computing, but no one cause of that stands out."),
            100 * lost);
    if (memory_answered)
        return fair ? g_strdup(_("Nothing is wrong with how the work is shared.")) : NULL;
    return g_strdup(
        fair ? _("Nothing is wrong with how the work is shared, but there are no memory readings "
                 "to tell whether memory was saturated.")
             : _("Nothing is wrong in what can be checked, but there are no memory readings or "
                 "computation here."));
}

/* Joins those of the sentences that are not NULL. */
static char *join(const char *first, const char *second, const char *third)
{
    GString *text = g_string_new(NULL);
    const char *const parts[] = {first, second, third};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append(g_string_append(text, text->len > 0 ? " " : ""), parts[i]);
    return g_string_free(text, FALSE);
}

/* The answer on memory, and then the most serious finding. On a page, that memory could not be
 * checked leads only where nothing was found. */
static void sum_up(const HrQuery *query, double lost, HrVerdict *verdict)
{
    const HrFinding *first = verdict->findings->len > 0 ? verdict->findings->pdata[0] : NULL;
    HrMemoryAnswer answer = hr_memory_answer(query);
    g_autofree char *memory = answer.text, *crowd = answer.crowd;
    g_autofree char *gist =
        first ? first_sentence(first->text) : say_nothing_found(query, lost, memory != NULL);
    g_autofree char *found = gist ? join(gist, first ? first->why : NULL, NULL) : NULL;
    verdict->sentence = join(memory, crowd, found);
    if (first && !answer.judged) {
        verdict->lead = g_strdup(gist);
        verdict->rest =
            join(first->why,
                 memory ? memory : _("Memory bandwidth could not be checked without its counters."),
                 crowd);
    } else {
        verdict->lead = g_strdup(memory ? memory : found);
        verdict->rest = join(crowd, memory ? found : NULL, NULL);
    }
}

const char *hr_finding_title(const HrFinding *finding)
{
    static const char *const titles[][2] = {
        {"bandwidth-saturation", N_("Memory saturation")},
        {"core-limit", N_("Bandwidth at the cores’ limit")},
        {"socket-imbalance", N_("Socket imbalance")},
        {"channel-imbalance", N_("Channel imbalance")},
        {"load-imbalance", N_("Load imbalance")},
        {"late-sender", N_("Waiting for a late sender")},
        {"late-receiver", N_("Waiting for a late receiver")},
        {"collective-wait", N_("Waiting at collective calls")},
        {"serial-code", N_("Serial code")},
        {"lock-contention", N_("Waiting for locks")},
        {"lost-time", N_("Other lost time")},
        {"start-up", N_("Start-up and shutdown")},
        {"bandwidth-contention", N_("Loads slowed by busy memory")},
        {"remote-memory", N_("Data on another socket")},
        {"unclassified-loads", N_("Loads of unknown source")},
        {"false-sharing", N_("False sharing")},
        {"true-sharing", N_("True sharing")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(titles[i][0], finding->kind))
            return _(titles[i][1]);
    return _("Finding");
}

char *hr_explain_past_end(const HrRun *run, const HrSelection *selection)
{
    g_autoptr(GArray) spans = hr_selection_spans(selection);
    guint64 start = spans->len > 0 ? g_array_index(spans, HrSpan, 0).from : 0;
    if (start == 0 || start < run->recording->end)
        return NULL;
    g_autofree char *end = hr_format_time(run->recording->end);
    return g_strdup_printf(_("The selection lies past the end of %s, which lasts %s."),
                           run->input->name, end);
}

/* Each has parts that only one thread can work on, so they are searched side by side. */
enum {
    IN_MEMORY,
    IN_TIME,
    IN_OBJECTS,
    N_SEARCHES
};

typedef struct {
    const HrQuery *query;
    GPtrArray *findings;
    HrNotices *notices;
    GError *error;
    double lost;
} Search;

static void run_search(gsize index, gpointer data)
{
    Search *own = (Search *)data + index;
    if (index == IN_TIME)
        hr_find_losses(own->query, own->findings, own->notices, &own->lost, &own->error);
    else if (index == IN_OBJECTS)
        hr_objects_find(own->query, own->findings, &own->error);
    else if (hr_find_saturation(own->query, own->findings, own->notices, &own->error))
        hr_find_imbalances(own->query, own->findings, own->notices);
}

static gboolean search(const HrQuery *query, HrVerdict *verdict, double *lost, GError **error)
{
    Search all[N_SEARCHES];
    for (guint i = 0; i < N_SEARCHES; i++)
        all[i] = (Search){query, hr_findings_new(), hr_notices_new()};
    hr_parallel_for(N_SEARCHES, run_search, all);

    *lost = all[IN_TIME].lost;
    gboolean ok = TRUE;
    for (Search *own = all; own < all + N_SEARCHES; own++) {
        g_ptr_array_extend_and_steal(verdict->findings, own->findings);
        hr_notices_extend(verdict->notices, own->notices);
        g_ptr_array_unref(own->notices);
        if (own->error)
            g_propagate_error(ok ? error : NULL, own->error);
        ok &= !own->error;
    }
    return ok && hr_query_check(query, error);
}

HrVerdict *hr_verdict_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrVerdict) verdict = g_new(HrVerdict, 1);
    *verdict = (HrVerdict){hr_explain_past_end(query->run, query->selection), hr_findings_new(),
                           hr_notices_new()};
    if (verdict->sentence) {
        verdict->lead = g_strdup(verdict->sentence);
        verdict->rest = g_strdup("");
        return g_steal_pointer(&verdict);
    }

    double lost = NAN;
    if (!hr_query_prepare_series(query, HR_ROWS_SOCKETS, error) ||
        !search(query, verdict, &lost, error))
        return NULL;

    g_ptr_array_sort(verdict->findings, compare_findings);
    merge_kinds(verdict->findings);
    sum_up(query, lost, verdict);
    add_notices(query, verdict->notices);
    return hr_query_check(query, error) ? g_steal_pointer(&verdict) : NULL;
}

void hr_verdict_free(HrVerdict *verdict)
{
    g_free(verdict->sentence);
    g_free(verdict->lead);
    g_free(verdict->rest);
    g_ptr_array_unref(verdict->findings);
    g_ptr_array_unref(verdict->notices);
    g_free(verdict);
}

/* Row i is finding i. */
static HrTable *verdict_table(const HrVerdict *verdict)
{
    static const HrColumn columns[] = {
        {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT},
        {"subject", N_("Subject"), NULL, HR_COLUMN_TEXT},
        {"seconds", N_("At stake"), "s", HR_COLUMN_REAL, 3, 0,
         N_("The most elapsed time that mending it could save.")},
        {"text", N_("Evidence"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"meaning", N_("What it means"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"advice", N_("What to try"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"function", N_("Function"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"file", N_("File"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    };
    HrTable *table = hr_table_new(_("Findings"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < verdict->findings->len; i++) {
        const HrFinding *finding = verdict->findings->pdata[i];
        hr_table_append(table, HR_TEXT(finding->kind), HR_TEXT(finding->subject),
                        HR_REAL(finding->seconds), HR_TEXT(finding->text),
                        HR_TEXT(finding->meaning), HR_TEXT(finding->advice),
                        HR_TEXT(finding->function), HR_TEXT(finding->file),
                        hr_integer_if(finding->line, finding->line));
        *hr_table_edit_info(table, i) =
            (HrRowInfo){i, .file = hr_table_intern(table, finding->file), .line = finding->line};
    }
    hr_notices_add(table->notices, "verdict", "%s", verdict->sentence);
    hr_notices_extend(table->notices, verdict->notices);
    return table;
}

static HrTable *build(const HrQuery *query, GError **error)
{
    g_autoptr(HrVerdict) verdict = hr_verdict_new(query, error);
    return verdict ? verdict_table(verdict) : NULL;
}

HrSelection *hr_verdict_evidence(const HrQuery *query, guint index)
{
    HrQuery thorough = *query;
    thorough.wants_moments = TRUE;
    g_autoptr(HrVerdict) verdict = hr_verdict_new(&thorough, NULL);
    if (!verdict || index >= verdict->findings->len)
        return NULL;
    HrFinding *finding = verdict->findings->pdata[index];
    return g_steal_pointer(&finding->evidence);
}

static HrSelection *select_evidence(const HrQuery *query, const HrTable *table, gsize row)
{
    return hr_verdict_evidence(query, hr_table_info(table, row)->key);
}

static const HrTableKind tables[] = {
    {"findings", N_("What is worth acting on, most serious first"), 0, build, select_evidence,
     HR_TABLE_UNREPORTED, HR_NEED_ACTIVITY | HR_NEED_ACCESSES},
    {"balance", N_("How evenly each node’s sockets and each socket’s channels are loaded"),
     HR_NEED_TRAFFIC, hr_balance_table, hr_balance_select, HR_TABLE_UNREPORTED},
    {NULL},
};

const HrArea hr_findings_area = {tables};
