/* Changing a plan's answers, and making the run that they lead to. */
#include "import/open.h"

#include "import/recording/join.h"
#include "model/recording.h"
#include "platform/choice.h"
#include "platform/machines.h"
#include "platform/measurement.h"

void hr_plan_set_platform(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform, HrChosen how)
{
    g_autoptr(HrPlatform) before = plan->platforms[memory];
    plan->platforms[memory] = platform ? hr_platform_ref(platform) : NULL;
    plan->chosen[memory] = how;
}

HrPlan *hr_plan_of_run(HrRun *run)
{
    HrPlan plan = {run->recording, run->mapping, .classic = run->classic, .run = run};
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        plan.platforms[memory] = run->models[memory] ? run->models[memory]->platform : NULL;
        plan.chosen[memory] = HR_CHOSEN_NOW;
    }
    return hr_plan_copy(&plan);
}

HrPlan *hr_plan_copy(const HrPlan *plan)
{
    HrPlan *copy = g_memdup2(plan, sizeof *plan);
    hr_recording_ref(copy->recording);
    copy->mapping = hr_mapping_copy(plan->mapping);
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
    g_clear_pointer(&plan->mapping, hr_mapping_free);
    g_ptr_array_unref(plan->notices);
    g_free(plan);
}

void hr_plan_load_library(HrPlan *plan)
{
    if (!plan->library)
        plan->library = hr_library_list(plan->notices);
}

static void list_confirmed(const HrPlan *plan, HrPlatform *confirmed[HR_CURVED_MEMORIES])
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        confirmed[memory] =
            plan->chosen[memory] < HR_CHOSEN_EARLIER ? NULL : plan->platforms[memory];
}

static void pick_measured(HrPlan *plan, HrMemoryKind memory)
{
    const char *processor = plan->recording->input->processor;
    if (!processor || plan->chosen[memory] != HR_CHOSEN_BY_GUESS ||
        !hr_plan_uses_platform(plan, memory))
        return;
    hr_plan_load_library(plan);
    const HrPlatform *best = hr_platforms_measured_on(plan->library, processor, memory);
    g_autoptr(HrPlatform) platform =
        best ? hr_platform_find(best->id, plan->clock_ghz, NULL) : NULL;
    if (platform)
        hr_plan_set_platform(plan, memory, platform, HR_CHOSEN_BY_PROCESSOR);
}

void hr_plan_changed(HrPlan *plan)
{
    g_clear_pointer(&plan->run, hr_run_unref);
    /* Only what the user confirmed may say how many cores a socket has. */
    HrPlatform *confirmed[HR_CURVED_MEMORIES];
    list_confirmed(plan, confirmed);
    hr_mapping_refine(plan->mapping, plan->recording, confirmed);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        pick_measured(plan, memory);
        if (!hr_plan_is_open(plan, memory))
            continue;
        hr_plan_load_library(plan);
        HrPlatform *certain = NULL;
        g_ptr_array_unref(
            hr_platforms_narrow(plan->library, hr_socket_facts(plan->mapping, memory), &certain));
        plan->platforms[memory] =
            certain ? hr_platform_find(certain->id, plan->clock_ghz, NULL) : NULL;
    }
}

gboolean hr_plan_catch_up(HrPlan *plan, HrProgress *progress, GError **error)
{
    gboolean complete = TRUE;
    for (guint i = 0; i < plan->mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(plan->mapping, i);
        const HrCounter *read = hr_mapping_find(plan->recording->mapping, counter->id);
        complete &= !counter->used || (read && read->per_core == counter->per_core);
    }
    if (complete)
        return TRUE;
    g_autoptr(HrRecording) before = plan->recording;
    plan->recording = hr_recording_new(before->input, plan->mapping, before->spares);
    if (!hr_recording_read(plan->recording, HR_NEED_ANYTHING, progress, error) ||
        !hr_join_readings(plan->recording, progress, error))
        return FALSE;
    hr_plan_changed(plan);
    return TRUE;
}

void hr_plan_choose(HrPlan *plan, HrMemoryKind memory, HrPlatform *platform)
{
    hr_plan_set_platform(plan, memory, platform, HR_CHOSEN_NOW);
    hr_notices_remove(plan->mapping->notices, "platform-picked");
    hr_notices_remove(plan->mapping->notices, "platform-misfit");
    hr_plan_changed(plan);
}

gboolean hr_plan_remember(const HrPlan *plan, GError **error)
{
    const HrInput *input = plan->recording->input;
    HrPlatform *confirmed[HR_CURVED_MEMORIES];
    list_confirmed(plan, confirmed);
    return input->synthetic || input->anonymous || !hr_mapping_has_memory(plan->mapping) ||
           hr_machine_remember(input->counters, input->node_names[0], plan->mapping, confirmed,
                               error);
}

gboolean hr_plan_is_open(const HrPlan *plan, HrMemoryKind memory)
{
    return hr_mapping_has(plan->mapping, memory) && !plan->platforms[memory] &&
           plan->chosen[memory] == HR_CHOSEN_BY_GUESS;
}

gboolean hr_plan_uses_platform(const HrPlan *plan, HrMemoryKind memory)
{
    if (hr_mapping_has_memory(plan->mapping))
        return hr_mapping_has(plan->mapping, memory);
    return memory == HR_MEMORY_DDR &&
           plan->recording->contents & (HR_NEED_ACCESSES | HR_NEED_STALLS);
}

gboolean hr_plan_has_curves(const HrPlan *plan)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (hr_mapping_has(plan->mapping, memory) && !plan->platforms[memory])
            return FALSE;
    return hr_mapping_has_memory(plan->mapping) && hr_mapping_check_sum(plan->mapping, NULL);
}

gboolean hr_plan_is_settled(const HrPlan *plan)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (hr_mapping_has(plan->mapping, memory) && plan->chosen[memory] == HR_CHOSEN_BY_GUESS)
            return FALSE;
    return hr_plan_has_curves(plan) && hr_mapping_check(plan->mapping, NULL);
}

static void note_choice(const HrPlan *plan, HrMemoryKind memory, HrNotices *notices)
{
    const HrPlatform *platform = plan->platforms[memory];
    hr_measurement_note_fit(platform, plan->recording->input->processor, notices);
    if (plan->chosen[memory] == HR_CHOSEN_BY_GUESS)
        hr_notices_add(notices, "platform-picked",
                       _("The platform is taken to be %s, which fits what the trace shows of its "
                         "machine. If your machine differs, choose another."),
                       platform->name);
    else if (hr_platform_fit(platform, plan->mapping) == HR_FIT_NO &&
             !hr_notices_find(notices, "platform-misfit"))
        hr_notices_add(notices, "platform-misfit",
                       _("%s is made for other counters than the trace’s. Latency and stress are "
                         "not those of the machine that ran it."),
                       platform->name);
}

HrRun *hr_plan_run(HrPlan *plan, GError **error)
{
    if (plan->run || (!plan->lenient && !hr_mapping_check(plan->mapping, error)))
        return plan->run;
    HrMapping *mapping = hr_mapping_copy(plan->mapping);
    HrPlatform *used[HR_CURVED_MEMORIES] = {0};
    gboolean curves_apply = hr_mapping_check_sum(mapping, NULL);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES && curves_apply; memory++) {
        /* Address samples are judged against a platform even without any counters. */
        if (hr_mapping_has(mapping, memory) || !hr_mapping_has_memory(mapping))
            used[memory] = plan->platforms[memory];
        if (hr_mapping_has(mapping, memory) && used[memory])
            note_choice(plan, memory, mapping->notices);
    }
    return plan->run = hr_run_new(plan->recording, mapping, used, plan->classic);
}
