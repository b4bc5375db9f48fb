/* From a request to a plan: reads the file, maps its counters and settles its platforms. */
#include "import/open.h"

#include "import/inputs.h"
#include "import/recording/join.h"
#include "platform/choice.h"
#include "platform/machines.h"
#include "platform/mapping-file.h"
#include "platform/topology.h"

const HrOption hr_open_options[] = {
    {"platform", "PLATFORM",
     N_("A platform’s id, a Mess-Paraver config, or a curve file or folder; give it twice for DDR "
        "and HBM")},
    HR_CLOCK_OPTION("clock", N_("The processor’s clock, for curves that do not state it")),
    {"force", NULL, N_("Accept a platform that is made for other counters")},
    {"mapping", "FILE", N_("A counter mapping, applied on top of the built-in rules")},
    {"counters", "RECORDING", N_("Take the memory counters from this recording of the same run"),
     .parse = hr_join_parse, .free = g_free, .of_run = TRUE},
    HR_TOPOLOGY_OPTION,
    {"write-share", "PERCENT",
     N_("The share of writes to assume for counters that do not split them from reads"),
     HR_OPTION_NUMBER, 0, 100},
    {"node-sockets", "N", N_("How many sockets a node has, where the counters do not show it"),
     HR_OPTION_COUNT, 1, HR_MAX_SOCKETS},
    {"classic", NULL, N_("Keep the curves’ noise, as Mess-Paraver does")},
    {NULL},
};

static gboolean check_options(const HrInput *input, const HrOptions *options, GError **error)
{
    const char *const names[] = {"mapping", "write-share", "node-sockets"};
    for (guint i = 0; i < G_N_ELEMENTS(names) && !(input->importer->offers & HR_NEED_TRAFFIC); i++)
        if (hr_options_given(options, names[i]))
            return hr_fail(error, HR_ERROR_USAGE,
                           _("--%s is about memory counters, and a file like %s has none."),
                           names[i], input->name);
    return TRUE;
}

/* What the user answered for an earlier trace of this machine, or NULL. */
static HrMapping *recall(HrPlan *plan, const HrInput *input)
{
    if (input->synthetic || input->anonymous || input->counters->names->len == 0)
        return NULL;
    g_autoptr(GError) error = NULL;
    HrMapping *mapping =
        hr_machine_recall(input->counters, input->node_names[0], plan->platforms, &error);
    if (error)
        hr_notices_add(plan->notices, "machine-unreadable", "%s", error->message);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        plan->chosen[memory] = plan->platforms[memory] ? HR_CHOSEN_EARLIER : HR_CHOSEN_BY_GUESS;
    return mapping;
}

/* A mapping that the request gives goes before a remembered one, and that before the rules'. */
static gboolean map_counters(HrPlan *plan, const HrInput *input, const HrRequest *request,
                             GError **error)
{
    const HrOptions *options = request->options;
    const char *path = hr_options_text(options, "mapping");
    gboolean recalls = request->manner == HR_OPEN_ASKING && !hr_options_given(options, "platform");
    g_autoptr(HrMapping) remembered = recalls ? recall(plan, input) : NULL;
    if (request->mapping_text)
        plan->mapping = hr_mapping_new_from_text(input->counters, request->mapping_text,
                                                 request->saved_in, error);
    else if (remembered && !path)
        plan->mapping = g_steal_pointer(&remembered);
    else
        plan->mapping = hr_mapping_new(input->counters, path, error);
    if (!plan->mapping)
        return FALSE;
    if (hr_options_given(options, "write-share"))
        plan->mapping->write_share = hr_options_number(options, "write-share", 0) / 100;
    guint sockets = hr_options_number(options, "node-sockets", 0);
    if (sockets > 0 && !hr_mapping_state_sockets(plan->mapping, sockets))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("The CPUs that the counters of %s name cannot make %u equal sockets."),
                       input->name, sockets);
    const HrTopology *topology = hr_options_value(options, "topology");
    return !topology || hr_topology_apply(topology, plan->mapping, error);
}

/* The platforms that the request or a synthetic trace names. */
static gboolean state_platforms(HrPlan *plan, const HrRequest *request, GError **error)
{
    const HrOptions *options = request->options;
    gboolean saved = request->manner == HR_OPEN_AS_SAVED;
    HrPlatformWish wish = {
        hr_options_texts(options, "platform"), saved ? NULL : plan->recording->input->platform_hint,
        hr_options_number(options, "clock", 0), hr_options_given(options, "force")};
    HrPlatform *stated[HR_CURVED_MEMORIES] = {0};
    if (!hr_platforms_settle(&wish, plan->mapping, stated, error))
        return FALSE;
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        g_autoptr(HrPlatform) named = stated[memory];
        const HrCurveModel *other = request->like ? request->like->models[memory] : NULL;
        if (named || saved)
            hr_plan_set_platform(plan, memory, saved ? request->platforms[memory] : named,
                                 HR_CHOSEN_NOW);
        else if (other && hr_plan_is_open(plan, memory) &&
                 hr_platform_fit(other->platform, plan->mapping) != HR_FIT_NO)
            hr_plan_set_platform(plan, memory, other->platform, HR_CHOSEN_BY_GUESS);
    }
    return TRUE;
}

/* Whether the mapping can be used, as far as the request insists on that. */
static gboolean check_mapping(HrPlan *plan, const HrRequest *request, GError **error)
{
    g_autoptr(GError) question = NULL;
    if (request->manner == HR_OPEN_ASKING ||
        hr_mapping_check(plan->mapping, plan->lenient ? &question : error))
        return TRUE;
    if (question)
        hr_notices_add(plan->mapping->notices, "open-question", "%s", question->message);
    return plan->lenient;
}

/* What the user has to say before curves apply, or NULL. */
static char *open_question(const HrPlan *plan)
{
    g_autoptr(GError) sum = NULL;
    hr_mapping_check_sum(plan->mapping, &sum);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        if (!hr_plan_is_open(plan, memory))
            continue;
        g_autofree char *offer =
            hr_platforms_offer(plan->library, hr_socket_facts(plan->mapping, memory));
        g_autofree char *text =
            g_strdup_printf(_("%s does not say which platform its %s memory belongs to. %s"),
                            plan->recording->input->name, hr_memory_kind_name(memory), offer);
        return g_strjoin("\n", text, sum ? sum->message : NULL, NULL);
    }
    return sum ? g_strdup(sum->message) : NULL;
}

/* What needs no curves goes ahead without them, unless the user asked for a platform. */
static gboolean check_platforms(HrPlan *plan, const HrRequest *request, GError **error)
{
    gboolean strict = request->manner == HR_OPEN_STRICTLY && !plan->recording->input->is_result;
    g_autofree char *text = request->manner == HR_OPEN_ASKING ? NULL : open_question(plan);
    if (text && ((strict && request->needs & HR_NEED_CURVES) ||
                 hr_options_given(request->options, "platform")))
        return hr_fail(error, HR_ERROR_CHOICE, "%s", text);
    if (text && strict)
        hr_notices_add(plan->mapping->notices, "no-platform",
                       _("Latency and stress are unknown. %s"), text);
    return TRUE;
}

HrPlan *hr_plan_new(const HrRequest *request, HrProgress *progress, GError **error)
{
    g_autofree char *file = hr_inputs_find_one(request->path, error);
    g_autoptr(HrInput) input = file ? hr_input_describe(file, progress, error) : NULL;
    g_autoptr(HrPlan) plan = g_new(HrPlan, 1);
    *plan = (HrPlan){.classic = hr_options_given(request->options, "classic"),
                     .lenient = request->manner == HR_OPEN_LENIENTLY,
                     .clock_ghz = hr_options_number(request->options, "clock", 0),
                     .notices = hr_notices_new()};
    const char *counters = hr_options_text(request->options, "counters");
    if (!input || (counters && !hr_join_offer(input, counters, progress, error)) ||
        !check_options(input, request->options, error) ||
        !map_counters(plan, input, request, error))
        return NULL;

    plan->recording = hr_recording_new(input, plan->mapping, request->manner >= HR_OPEN_ASKING);
    if ((request->needs & (HR_NEED_TRAFFIC | HR_NEED_ANY_ONE)) == HR_NEED_TRAFFIC &&
        !hr_mapping_has_memory(plan->mapping)) {
        hr_recording_lacks_traffic(plan->recording, plan->mapping, NULL, error);
        return NULL;
    }
    /* A topology places threads by their CPUs, in whatever is about threads. */
    HrNeeds wanted = request->needs | request->uses;
    if (wanted & HR_NEED_ANYTHING &&
        (input->topology || hr_options_given(request->options, "topology")))
        wanted |= HR_NEED_CPUS;
    if (!check_mapping(plan, request, error) || !state_platforms(plan, request, error) ||
        !hr_recording_read(plan->recording, wanted, progress, error) ||
        !hr_join_readings(plan->recording, progress, error))
        return NULL;

    hr_plan_changed(plan);
    if (request->manner != HR_OPEN_ASKING)
        hr_notices_extend(plan->mapping->notices, plan->notices);
    return check_mapping(plan, request, error) && check_platforms(plan, request, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

HrRun *hr_open(const HrRequest *request, HrProgress *progress, GError **error)
{
    g_autoptr(HrPlan) plan = hr_plan_new(request, progress, error);
    return plan && hr_plan_run(plan, error) ? hr_run_ref(plan->run) : NULL;
}
