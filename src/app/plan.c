#include "app/plan.h"

#include "analysis/memory/refine.h"
#include "analysis/objects/objects.h"
#include "analysis/program/placement.h"
#include "analysis/remap.h"
#include "platform/choice.h"
#include "platform/machines.h"

#include <glib/gstdio.h>

char *hr_results_folder(const HrTrace *trace)
{
    g_autofree char *own = g_path_get_dirname(trace->path);
    const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);
    gboolean hidden = trace->synthetic && g_str_has_prefix(own, g_get_user_cache_dir());
    const char *folders[] = {hidden ? NULL : own, documents};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && g_access(folders[i], W_OK | X_OK) == 0)
            return g_strdup(folders[i]);
    return g_strdup(g_get_home_dir());
}

void hr_plan_set_output(HrPlan *plan, const char *output)
{
    g_autofree char *target = hr_convert_target(plan->recording->trace, output);
    g_free(plan->output);
    plan->output = g_canonicalize_filename(target, NULL);
}

static HrPlan *plan_alloc(HrRecording *recording, const HrMapping *mapping,
                          const HrRequest *request)
{
    HrPlan *plan = g_new0(HrPlan, 1);
    plan->recording = hr_recording_ref(recording);
    plan->mapping = hr_mapping_copy(mapping);
    plan->notices = hr_notices_new();
    plan->classic = request->classic;
    plan->per_channel = request->per_channel;
    plan->keep_original = request->keep_original;

    g_autofree char *folder = hr_results_folder(recording->trace);
    hr_plan_set_output(plan, request->output ? request->output : folder);
    return plan;
}

void hr_plan_load_library(HrPlan *plan)
{
    if (!plan->library)
        plan->library = hr_library_list(plan->notices);
}

static void set_platform(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform,
                         HrPlatformSource source)
{
    g_autoptr(HrPlatform) before = plan->platforms[memory];
    plan->platforms[memory] = platform ? hr_platform_ref(platform) : NULL;
    plan->sources[memory] = source;
}

static void list_confirmed(const HrPlan *plan, HrPlatform *confirmed[HR_CURVED_MEMORIES])
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        confirmed[memory] =
            plan->sources[memory] == HR_SOURCE_GUESS ? NULL : plan->platforms[memory];
}

gboolean hr_plan_is_open(const HrPlan *plan, HrMemoryKind memory)
{
    return hr_mapping_has(plan->mapping, memory) && !plan->platforms[memory] &&
           plan->sources[memory] == HR_SOURCE_GUESS;
}

/* Only what the user confirmed may say how many cores a socket has. */
static void refine(HrPlan *plan)
{
    HrPlatform *confirmed[HR_CURVED_MEMORIES];
    list_confirmed(plan, confirmed);
    hr_mapping_refine(plan->mapping, plan->recording, confirmed);
}

static void pick_platforms(HrPlan *plan)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        if (!hr_plan_is_open(plan, memory))
            continue;
        HrPlatform *certain = NULL;
        g_ptr_array_unref(
            hr_platforms_narrow(plan->library, hr_socket_facts(plan->mapping, memory), &certain));
        set_platform(plan, memory, certain, HR_SOURCE_GUESS);
    }
}

static void follow_hint(HrPlan *plan, const HrRun *hint)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        HrPlatform *platform = hint->models[memory] ? hint->models[memory]->platform : NULL;
        if (platform && hr_plan_is_open(plan, memory) &&
            hr_platform_fit(platform, plan->mapping) != HR_FIT_NO)
            set_platform(plan, memory, platform, HR_SOURCE_GUESS);
    }
}

/* A mapping file on the command line goes before the remembered one. */
static void recall(HrPlan *plan, gboolean keep_mapping)
{
    g_autoptr(GError) error = NULL;
    HrMapping *mapping = hr_machine_recall(plan->recording->trace, plan->platforms, &error);
    if (error)
        hr_notices_add(plan->notices, "machine-unreadable", "%s", error->message);
    if (!mapping)
        return;

    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (plan->platforms[memory])
            plan->sources[memory] = HR_SOURCE_REMEMBERED;
    hr_mapping_free(keep_mapping ? mapping : plan->mapping);
    if (!keep_mapping)
        plan->mapping = mapping;
}

static gboolean settle(HrPlan *plan, const HrRequest *request, GError **error)
{
    HrPlatformRequest wish = {(const char *const *)request->platforms, request->clock_ghz,
                              request->force};
    if (!hr_platforms_settle(&wish, plan->recording->trace, plan->mapping, plan->platforms, error))
        return FALSE;
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (plan->platforms[memory])
            plan->sources[memory] = HR_SOURCE_STATED;
    return TRUE;
}

HrPlan *hr_plan_new(HrRecording *recording, const HrRequest *request, const HrRun *hint,
                    HrProgress *progress, GError **error)
{
    g_autoptr(HrPlan) plan = plan_alloc(recording, recording->mapping, request);
    if (request->platforms) {
        if (!settle(plan, request, error))
            return NULL;
    } else if (recording->trace->platform_hint) {
        settle(plan, request, NULL);
    } else {
        recall(plan, request->mapping != NULL);
    }
    if (!isnan(request->write_percent))
        plan->mapping->write_share = request->write_percent / 100;
    if (hint)
        follow_hint(plan, hint);

    g_autoptr(HrRecording) first = plan->recording;
    plan->recording =
        hr_recording_for_mapping(first, plan->mapping, HR_PLAN_RECORDING, progress, error);
    if (!plan->recording)
        return NULL;
    refine(plan);
    if (!hr_plan_is_settled(plan)) {
        hr_plan_load_library(plan);
        pick_platforms(plan);
    }
    return g_steal_pointer(&plan);
}

HrPlan *hr_plan_of_run(HrRun *run, const HrRequest *request)
{
    HrPlan *plan = plan_alloc(run->recording, run->mapping, request);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        set_platform(plan, memory, run->models[memory] ? run->models[memory]->platform : NULL,
                     HR_SOURCE_STATED);
    plan->classic = run->classic;
    plan->run = hr_run_ref(run);
    return plan;
}

HrPlan *hr_plan_copy(const HrPlan *plan)
{
    HrPlan *copy = g_memdup2(plan, sizeof *plan);
    hr_recording_ref(copy->recording);
    copy->mapping = hr_mapping_copy(plan->mapping);
    copy->output = g_strdup(plan->output);
    copy->notices = hr_notices_new();
    hr_notices_extend(copy->notices, plan->notices);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (copy->platforms[memory])
            hr_platform_ref(copy->platforms[memory]);
    if (copy->library)
        g_ptr_array_ref(copy->library);
    if (copy->run)
        hr_run_ref(copy->run);
    return copy;
}

void hr_plan_free(HrPlan *plan)
{
    g_clear_pointer(&plan->run, hr_run_unref);
    g_clear_pointer(&plan->recording, hr_recording_unref);
    g_clear_pointer(&plan->library, g_ptr_array_unref);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        g_clear_pointer(&plan->platforms[memory], hr_platform_unref);
    hr_mapping_free(plan->mapping);
    g_ptr_array_unref(plan->notices);
    g_free(plan->output);
    g_free(plan);
}

void hr_plan_changed(HrPlan *plan)
{
    g_clear_pointer(&plan->run, hr_run_unref);
    refine(plan);
    pick_platforms(plan);
}

void hr_plan_choose(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform)
{
    set_platform(plan, memory, platform, HR_SOURCE_STATED);
    hr_mapping_withdraw(plan->mapping, "platform-picked");
    hr_mapping_withdraw(plan->mapping, "platform-misfit");
    hr_plan_changed(plan);
}

gboolean hr_plan_has_memory(const HrPlan *plan)
{
    return hr_mapping_has(plan->mapping, HR_MEMORY_DDR) ||
           hr_mapping_has(plan->mapping, HR_MEMORY_HBM);
}

gboolean hr_plan_uses_platform(const HrPlan *plan, HrMemoryKind memory)
{
    if (hr_plan_has_memory(plan))
        return hr_mapping_has(plan->mapping, memory);
    return memory == HR_MEMORY_DDR && hr_recording_store(plan->recording, &hr_objects_area);
}

gboolean hr_plan_has_curves(const HrPlan *plan)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (hr_mapping_has(plan->mapping, memory) && !plan->platforms[memory])
            return FALSE;
    return hr_plan_has_memory(plan);
}

gboolean hr_plan_is_settled(const HrPlan *plan)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (hr_mapping_has(plan->mapping, memory) && plan->sources[memory] == HR_SOURCE_GUESS)
            return FALSE;
    return hr_plan_has_curves(plan) &&
           hr_mapping_check(plan->mapping, plan->recording->trace, NULL);
}

static void note_choice(const HrPlan *plan, HrMemoryKind memory, HrNotices *notices)
{
    const HrPlatform *platform = plan->platforms[memory];
    if (plan->sources[memory] == HR_SOURCE_GUESS)
        hr_platform_note_picked(platform, notices);
    else if (hr_plan_has_memory(plan) && hr_platform_fit(platform, plan->mapping) == HR_FIT_NO &&
             !hr_notices_find(notices, "platform-misfit"))
        hr_notices_add(notices, "platform-misfit",
                       _("%s is made for other counters than the trace’s. Latency and stress are "
                         "not those of the machine that ran it."),
                       platform->name);
}

HrRun *hr_plan_run(HrPlan *plan, GError **error)
{
    if (plan->run)
        return plan->run;

    g_autoptr(HrMapping) mapping = hr_mapping_copy(plan->mapping);
    HrSetup setup = {mapping, .classic = plan->classic, .unchecked = plan->unchecked};
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        if (plan->platforms[memory] && hr_plan_uses_platform(plan, memory)) {
            setup.platforms[memory] = plan->platforms[memory];
            note_choice(plan, memory, mapping->notices);
        }
    }
    plan->run = hr_run_new(plan->recording, &setup, error);
    return plan->run;
}

char *hr_plan_endangered(const HrPlan *plan)
{
    g_autoptr(HrTrace) earlier = hr_trace_open(plan->output, NULL);
    if (earlier && earlier->is_result)
        return NULL;

    /* Labels without a .prv may be those of a gzipped trace. */
    g_autofree char *stem = hr_trace_stem(plan->output);
    for (const char *const *suffix = (const char *[]){".prv", ".pcf", ".row", NULL}; *suffix;
         suffix++) {
        g_autofree char *path = g_strconcat(stem, *suffix, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_filename_display_name(path);
    }
    return NULL;
}

HrConverted *hr_plan_convert(const HrPlan *plan, const HrQuery *query, HrProgress *progress,
                             GError **error)
{
    hr_progress_stage(progress, _("Writing the Paraver trace"), 1);
    g_autoptr(HrPlacement) placement = plan->thread_stress ? hr_placement_new(query, error) : NULL;
    if (plan->thread_stress && !placement)
        return NULL;

    HrConvertOptions options = {plan->per_channel, plan->keep_original,
                                placement ? placement->series : NULL};
    return hr_convert(query->run, plan->output, &options, progress, error);
}

gboolean hr_plan_remember(const HrPlan *plan, GError **error)
{
    HrPlatform *confirmed[HR_CURVED_MEMORIES];
    list_confirmed(plan, confirmed);
    return !hr_plan_has_memory(plan) ||
           hr_machine_remember(plan->recording->trace, plan->mapping, confirmed, error);
}
