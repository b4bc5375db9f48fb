/* Opens runs and selects in them as the command line says. */
#include "cli/command.h"

#include "analysis/compare/summary-file.h"
#include "analysis/flow/main-loop.h"
#include "base/units.h"
#include "report/saved-analysis.h"

#define READING_SHARE 0.8

const HrOption hr_selection_options[] = {
    {"from", "TIME", N_("Start here, as in 1.5s or 20ms"), HR_OPTION_TIME},
    {"to", "TIME", N_("End here"), HR_OPTION_TIME},
    {"main-loop", NULL, N_("Only the whole iterations of each run’s main loop")},
    {"nodes", "LIST", N_("Only these nodes, by name or by number from 0, as in 0,2,4-7")},
    {"sockets", "LIST", N_("Only these sockets of each node")},
    {"ranks", "LIST", N_("Only these ranks, from 0")},
    {NULL},
};

/* Each is parsed as the option without its "-b". */
const HrOption hr_second_options[] = {
    {"platform-b", "PLATFORM", N_("The second trace’s platform, if it is another")},
    {"clock-b", "GHZ", N_("The second trace’s clock")},
    {"mapping-b", "FILE", N_("The second trace’s counter mapping")},
    {"counters-b", "RECORDING", N_("The second trace’s recording")},
    {"placement-b", "PLACEMENT", N_("The second trace’s placement")},
    {"topology-b", "FILE", N_("The second trace’s topology")},
    {"write-share-b", "PERCENT", N_("The second trace’s share of writes")},
    {"node-sockets-b", "N", N_("The second trace’s sockets per node")},
    {NULL},
};

static gboolean read_times(const HrOptions *options, HrSelection *selection, GError **error)
{
    selection->from = hr_options_number(options, "from", 0);
    if (hr_options_given(options, "to"))
        selection->to = hr_options_number(options, "to", 0);
    return selection->from < selection->to ||
           hr_fail(error, HR_ERROR_USAGE, _("--to must come after --from."));
}

/* Puts each node's number in the place of its name. */
static char *number_nodes(const HrInput *input, const char *list)
{
    g_auto(GStrv) parts = g_strsplit(list, ",", -1);
    for (GStrv part = parts; *part; part++)
        for (guint node = 0; node < input->n_nodes; node++)
            if (g_str_equal(*part, input->node_names[node])) {
                g_free(*part);
                *part = g_strdup_printf("%u", node);
                break;
            }
    return g_strjoinv(",", parts);
}

static gboolean parse_set(const char *option, const char *list, guint count, const HrInput *input,
                          GArray **set, GError **error)
{
    if (!list)
        return TRUE;
    *set = hr_selection_parse_set(list, error);
    guint highest = *set ? g_array_index(*set, guint, (*set)->len - 1) : 0;
    if (*set && highest >= count)
        return hr_fail(error, HR_ERROR_USAGE, _("--%s asks for number %u, but %s has %u, from 0."),
                       option, highest, input->name, count);
    return *set != NULL;
}

static gboolean parse_places(const HrInvocation *call, const HrRun *run, HrSelection *selection,
                             GError **error)
{
    const HrInput *input = run->input;
    const char *nodes = hr_call_get(call, "nodes");
    g_autofree char *numbers = nodes ? number_nodes(input, nodes) : NULL;
    guint n_sockets = hr_mapping_count_sockets(run->mapping);

    g_autofree char *end = hr_format_time(run->recording->end);
    if (selection->from > 0 && selection->from >= run->recording->end)
        return hr_fail(error, HR_ERROR_INPUT, _("--from is past the end of %s, which lasts %s."),
                       input->name, end);
    return parse_set("nodes", numbers, input->n_nodes, input, &selection->nodes, error) &&
           parse_set("sockets", hr_call_get(call, "sockets"), n_sockets, input, &selection->sockets,
                     error) &&
           parse_set("ranks", hr_call_get(call, "ranks"), hr_recording_ranks(run->recording), input,
                     &selection->ranks, error);
}

/* A table alone would not show that its latencies are not measurements of this run. */
static void notice_platforms(HrInvocation *call, const HrRun *run)
{
    g_auto(GStrv) platforms = hr_run_platforms(run);
    for (GStrv platform = platforms; *platform; platform++)
        hr_notices_add(call->notices, "platform",
                       _("Latency and stress are read from the curves of %s."), *platform);
}

/* What is read of a run besides what the command uses. */
static HrNeeds selection_uses(const HrInvocation *call)
{
    return hr_call_get(call, "main-loop") ? HR_NEED_ACTIVITY : 0;
}

/* Headroom's own files are easily given in the place of a trace. */
static gboolean check_is_run(const char *path, GError **error)
{
    if (hr_saved_analysis_named(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("%s is a saved analysis, which only the window opens. Name its trace."),
                       path);
    return hr_summary_file_refuse(path, error);
}

HrQuery *hr_call_open(HrInvocation *call, HrRequest request, GError **error)
{
    request.options = call->options;
    request.uses |= selection_uses(call);
    g_autoptr(HrSelection) selection = hr_selection_new();
    g_autoptr(HrRun) run =
        read_times(call->options, selection, error) && check_is_run(request.path, error)
            ? hr_open(&request, call->progress, error)
            : NULL;
    if (!run || !parse_places(call, run, selection, error))
        return NULL;

    g_autoptr(HrQuery) query = hr_query_new(run, call->options);
    hr_query_select(query, selection);
    return !hr_call_get(call, "main-loop") || hr_main_loop_select(query, error)
               ? g_steal_pointer(&query)
               : NULL;
}

HrQuery *hr_call_query(HrInvocation *call, const char *path, HrNeeds needs, HrNeeds uses,
                       GError **error)
{
    HrQuery *query = hr_call_open(call, (HrRequest){path, .needs = needs, uses}, error);
    if (query) {
        g_autoptr(HrNotices) notices = hr_run_notices(query->run);
        hr_notices_extend(call->notices, notices);
        notice_platforms(call, query->run);
    }
    return query;
}

/* B shares A's options, but for those that are true of one run and those that it has itself. */
static HrOptions *options_of_second(const HrOptions *first, GError **error)
{
    g_autoptr(HrOptions) options = hr_options_shared(first);
    /* A's clock is that of A's curves. */
    if (hr_options_given(first, "platform-b"))
        hr_options_set(options, "clock", NULL, NULL);
    for (const HrOption *option = hr_second_options; option->name; option++) {
        g_autofree char *name = g_strndup(option->name, strlen(option->name) - strlen("-b"));
        const char *const *own = hr_options_texts(first, option->name);
        if (own && !hr_options_set_all(options, name, own, error)) {
            g_prefix_error(error, "--%s: ", option->name);
            return NULL;
        }
    }
    return g_steal_pointer(&options);
}

static HrRun *open_second(const HrRequest *request, HrProgress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    HrRun *run = check_is_run(request->path, &cause) ? hr_open(request, progress, &cause) : NULL;
    if (g_error_matches(cause, HR_ERROR, HR_ERROR_CHOICE))
        hr_fail(error, HR_ERROR_CHOICE,
                _("%s\nTo set an option for the second trace alone, add -b: --platform-b."),
                cause->message);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return run;
}

/* With one trace to open, the plain options are its own. */
static gboolean check_alone(const HrInvocation *call, gboolean beside_summary, GError **error)
{
    for (const HrOption *option = hr_second_options; option->name; option++)
        if (hr_options_given(call->options, option->name))
            return hr_fail(
                error, HR_ERROR_USAGE,
                beside_summary
                    ? _("Beside a summary, options are the trace’s. Leave the “-b” off --%s.")
                    : _("--%s is for a second trace, and there is none."),
                option->name);
    return TRUE;
}

HrQuery *hr_call_query_pair(HrInvocation *call, GStrv paths, HrNeeds needs, HrNeeds uses,
                            GError **error)
{
    gboolean saved = paths[1] && hr_summary_file_probe(paths[0]);
    if (((saved || !paths[1]) && !check_alone(call, saved, error)) ||
        (saved && !hr_options_set(call->options, "baseline", *paths++, error)))
        return NULL;

    hr_progress_stage(call->progress, _("Reading"), paths[1] ? READING_SHARE / 2 : READING_SHARE);
    g_autoptr(HrOptions) options = options_of_second(call->options, error);
    g_autoptr(HrQuery) query = options ? hr_call_query(call, paths[0], needs, uses, error) : NULL;
    if (!query || !paths[1])
        return g_steal_pointer(&query);

    hr_progress_stage(call->progress, _("Reading"), READING_SHARE);
    g_autoptr(HrRun) second = open_second(
        &(HrRequest){paths[1], options, needs, uses | selection_uses(call)}, call->progress, error);
    if (!second)
        return NULL;
    hr_query_put_run(query, 1, second, options);
    g_autoptr(HrQuery) side = hr_query_side(query, 1, error);
    if (!side)
        return NULL;
    g_autoptr(HrNotices) notices = hr_run_notices(second);
    hr_notices_extend_named(call->notices, second->input->name, notices);
    notice_platforms(call, second);
    return g_steal_pointer(&query);
}
