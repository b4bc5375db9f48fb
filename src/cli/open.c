/* Opening a trace, with its mapping, platforms and selection, as the command line says. */
#include "cli/command.h"

#include "analysis/memory/refine.h"
#include "base/units.h"
#include "platform/choice.h"
#include "platform/topology.h"

#define READING_SHARE 0.8

const HrOption hr_second_options[] = {
    {"platform-b", "PLATFORM", N_("The second trace’s platform, if it is another")},
    {"clock-b", "GHZ", N_("The second trace’s clock")},
    {"mapping-b", "FILE", N_("The second trace’s counter mapping")},
    {"topology-b", "FILE", N_("The second trace’s topology")},
    {"write-share-b", "PERCENT", N_("The second trace’s share of writes")},
    {NULL},
};

static HrMapping *open_mapping(const HrInvocation *call, const HrTrace *trace, GError **error)
{
    double write_percent = NAN;
    if (!hr_options_number(call->options, "write-share", 0, 100, &write_percent, error))
        return NULL;
    g_autoptr(HrMapping) mapping = hr_mapping_new(trace, hr_call_get(call, "mapping"), error);
    if (!mapping)
        return NULL;
    if (!isnan(write_percent))
        mapping->write_share = write_percent / 100;

    const char *path = hr_call_get(call, "topology");
    g_autoptr(HrTopology) topology = path ? hr_topology_read(path, error) : NULL;
    if (path && (!topology || !hr_topology_apply(topology, mapping, error)))
        return NULL;
    return g_steal_pointer(&mapping);
}

static gboolean settle_platforms(const HrInvocation *call, const HrTrace *trace, HrMapping *mapping,
                                 HrPlatformRequest *request, HrSetup *setup, GError **error)
{
    *request =
        (HrPlatformRequest){hr_call_all(call, "platform"), 0, hr_call_get(call, "force") != NULL};
    return hr_options_number(call->options, "clock", HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ,
                             &request->clock_ghz, error) &&
           hr_platforms_settle(request, trace, mapping, setup->platforms, error);
}

/* What needs no curves goes ahead without them, unless the user asked for a platform. */
static gboolean pick_platforms(const HrPlatformRequest *request, const HrTrace *trace,
                               HrMapping *mapping, HrOpenFlags flags, HrSetup *setup,
                               GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (hr_platforms_pick(trace, mapping, request->clock_ghz, setup->platforms, &cause))
        return TRUE;
    if (flags & HR_OPEN_CURVES || request->specs ||
        !g_error_matches(cause, HR_ERROR, HR_ERROR_CHOICE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (!(flags & HR_OPEN_LENIENT))
        hr_notices_add(mapping->notices, "no-platform", _("Latency and stress are unknown. %s"),
                       cause->message);
    return TRUE;
}

static gboolean check_mapping(const HrTrace *trace, HrMapping *mapping, HrOpenFlags flags,
                              GError **error)
{
    gboolean has_memory =
        hr_mapping_has(mapping, HR_MEMORY_DDR) || hr_mapping_has(mapping, HR_MEMORY_HBM);
    if (flags & HR_OPEN_MEMORY && !has_memory)
        return hr_run_lacks_traffic(trace, mapping, NULL, error);

    g_autoptr(GError) cause = NULL;
    if (!(flags & HR_OPEN_LENIENT))
        return hr_mapping_check(mapping, trace, error);
    if (!hr_mapping_check(mapping, trace, &cause))
        hr_notices_add(mapping->notices, "open-question", "%s", cause->message);
    return TRUE;
}

static HrRun *open_trace(HrInvocation *call, const char *file, HrOpenFlags flags, HrSetup *setup,
                         GError **error)
{
    g_autoptr(HrTrace) trace = hr_trace_open(file, error);
    g_autoptr(HrMapping) mapping = trace ? open_mapping(call, trace, error) : NULL;
    HrPlatformRequest request;
    if (!mapping || !check_mapping(trace, mapping, flags, error) ||
        !settle_platforms(call, trace, mapping, &request, setup, error))
        return NULL;

    HrRecordingFlags wanted = flags & HR_OPEN_ANALYSES ? HR_RECORDING_ANALYSES : 0;
    g_autoptr(HrRecording) recording =
        hr_recording_read(trace, mapping, wanted, call->progress, error);
    if (!recording)
        return NULL;
    hr_mapping_refine(mapping, recording, setup->platforms);
    if (!check_mapping(trace, mapping, flags, error) ||
        !pick_platforms(&request, trace, mapping, trace->is_result ? HR_OPEN_LENIENT : flags, setup,
                        error))
        return NULL;
    setup->mapping = mapping;
    setup->unchecked = flags & HR_OPEN_LENIENT;
    return hr_run_new(recording, setup, error);
}

static HrRun *open_foreign(HrInvocation *call, const char *file, HrSetup *setup, GError **error)
{
    g_autoptr(HrRecording) recording =
        hr_recording_open(file, NULL, HR_RECORDING_ANALYSES, call->progress, error);
    g_autoptr(HrMapping) mapping = recording ? hr_mapping_copy(recording->mapping) : NULL;
    HrPlatformRequest request;
    if (!mapping || !settle_platforms(call, recording->trace, mapping, &request, setup, error))
        return NULL;
    return hr_run_new(recording, setup, error);
}

/* The last query's runs outlive the command, since ending the process frees them far sooner than we
 * could. A sanitizer's build keeps none, so that leaks show. */
static GSList *kept_runs;

HrRun *hr_call_open(HrInvocation *call, const char *path, HrOpenFlags flags, GError **error)
{
    g_autofree char *file = hr_trace_find(path, error);
    if (!file)
        return NULL;

    HrSetup setup = {.classic = hr_call_get(call, "classic") != NULL};
    HrRun *run = hr_recording_is_foreign(file) ? open_foreign(call, file, &setup, error)
                                               : open_trace(call, file, flags, &setup, error);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        g_clear_pointer(&setup.platforms[i], hr_platform_unref);
    if (run && !HR_SANITIZED)
        kept_runs = g_slist_prepend(kept_runs, hr_run_ref(run));
    return run;
}

static gboolean parse_times(const HrInvocation *call, HrSelection *selection, GError **error)
{
    const char *from = hr_call_get(call, "from"), *to = hr_call_get(call, "to");
    if ((from && !hr_parse_time(from, &selection->from, error)) ||
        (to && !hr_parse_time(to, &selection->to, error)))
        return FALSE;
    return selection->from < selection->to ||
           hr_fail(error, HR_ERROR_USAGE, _("--to must come after --from."));
}

/* Puts each node's number in the place of its name. */
static char *number_nodes(const HrTrace *trace, const char *list)
{
    g_auto(GStrv) parts = g_strsplit(list, ",", -1);
    for (GStrv part = parts; *part; part++)
        for (guint node = 0; node < trace->n_nodes; node++)
            if (g_str_equal(*part, trace->node_names[node])) {
                g_free(*part);
                *part = g_strdup_printf("%u", node);
                break;
            }
    return g_strjoinv(",", parts);
}

static gboolean parse_set(const char *option, const char *list, guint count, const HrTrace *trace,
                          GArray **set, GError **error)
{
    if (!list)
        return TRUE;
    *set = hr_selection_parse_set(list, error);
    guint highest = *set ? g_array_index(*set, guint, (*set)->len - 1) : 0;
    if (*set && highest >= count)
        return hr_fail(error, HR_ERROR_USAGE, _("--%s asks for number %u, but %s has %u, from 0."),
                       option, highest, trace->name, count);
    return *set != NULL;
}

static gboolean parse_places(const HrInvocation *call, const HrRun *run, HrSelection *selection,
                             GError **error)
{
    const HrTrace *trace = run->trace;
    const char *nodes = hr_call_get(call, "nodes");
    g_autofree char *numbers = nodes ? number_nodes(trace, nodes) : NULL;
    guint n_sockets = 0;
    for (guint i = 0; i < run->mapping->counters->len; i++)
        n_sockets = MAX(n_sockets, hr_mapping_counter(run->mapping, i)->socket + 1);

    g_autofree char *end = hr_format_time(run->recording->end);
    if (selection->from > 0 && selection->from >= run->recording->end)
        return hr_fail(error, HR_ERROR_INPUT, _("--from is past the end of %s, which lasts %s."),
                       trace->name, end);
    return parse_set("nodes", numbers, trace->n_nodes, trace, &selection->nodes, error) &&
           parse_set("sockets", hr_call_get(call, "sockets"), n_sockets, trace, &selection->sockets,
                     error) &&
           parse_set("ranks", hr_call_get(call, "ranks"), hr_recording_ranks(run->recording), trace,
                     &selection->ranks, error);
}

/* A table alone would not show that its latencies are not measurements of this run. */
static void notice_platforms(HrInvocation *call, const HrRun *run)
{
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++) {
        g_autofree char *platform =
            run->models[i] ? hr_platform_describe(run->models[i]->platform) : NULL;
        if (platform)
            hr_notices_add(call->notices, "platform",
                           _("Latency and stress are read from the curves of %s."), platform);
    }
}

HrQuery *hr_call_query(HrInvocation *call, const char *path, HrOpenFlags flags, GError **error)
{
    g_clear_slist(&kept_runs, (GDestroyNotify)hr_run_unref);
    g_autoptr(HrSelection) selection = hr_selection_new();
    g_autoptr(HrRun) run =
        parse_times(call, selection, error) ? hr_call_open(call, path, flags, error) : NULL;
    if (!run || !parse_places(call, run, selection, error))
        return NULL;

    g_autoptr(HrNotices) notices = flags & HR_OPEN_NO_SERIES ? NULL : hr_run_notices(run);
    hr_notices_extend(call->notices, notices);
    if (!(flags & (HR_OPEN_NO_SERIES | HR_OPEN_LENIENT)))
        notice_platforms(call, run);
    return hr_query_copy(
        &(HrQuery){run, NULL, selection, call->options, call->progress->cancellable});
}

/* Changes the call's options to B's, which are given as NAME-b. */
static HrRun *open_second(HrInvocation *call, const char *path, HrOpenFlags flags, GError **error)
{
    /* A's clock is that of A's curves. */
    if (hr_call_get(call, "platform-b"))
        g_hash_table_remove(call->options, "clock");
    for (const HrOption *option = hr_second_options; option->name; option++) {
        g_autofree char *name = g_strndup(option->name, strlen(option->name) - strlen("-b"));
        if (hr_call_all(call, option->name))
            hr_call_set(call, name, hr_call_all(call, option->name));
    }

    g_autoptr(GError) cause = NULL;
    HrRun *run = hr_call_open(call, path, flags, &cause);
    if (g_error_matches(cause, HR_ERROR, HR_ERROR_CHOICE))
        hr_fail(error, HR_ERROR_CHOICE,
                _("%s\nTo set an option for the second trace alone, add -b: --platform-b."),
                cause->message);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return run;
}

HrQuery *hr_call_query_pair(HrInvocation *call, GStrv paths, HrOpenFlags flags, GError **error)
{
    hr_progress_stage(call->progress, _("Reading"), paths[1] ? READING_SHARE / 2 : READING_SHARE);
    g_autoptr(HrQuery) query = hr_call_query(call, paths[0], flags, error);
    if (!query || !paths[1])
        return g_steal_pointer(&query);

    hr_progress_stage(call->progress, _("Reading"), READING_SHARE);
    query->other = open_second(call, paths[1], flags, error);
    if (!query->other)
        return NULL;
    g_autoptr(HrNotices) notices = hr_run_notices(query->other);
    hr_call_notice_all(call, query->other->trace->name, notices);
    notice_platforms(call, query->other);
    return g_steal_pointer(&query);
}
