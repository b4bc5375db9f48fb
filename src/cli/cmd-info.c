/* headroom-cli info: what a trace holds, its counter mapping, and the platforms that fit it. */
#include "cli/command.h"

#include "analysis/memory/memory-area.h"
#include "platform/choice.h"
#include "platform/mapping-file.h"

static void add_fitting(const GPtrArray *library, HrSocketFacts socket, HrTable *facts)
{
    g_autoptr(GPtrArray) fitting = hr_platforms_narrow(library, socket, NULL);
    for (guint i = 0; i < fitting->len; i++) {
        const HrPlatform *platform = fitting->pdata[i];
        g_autofree char *text = g_strdup_printf("%s (%s, %s)", platform->id, platform->name,
                                                platform->measured ? _("measured") : _("modelled"));
        hr_table_append(facts, HR_TEXT("fitting"), HR_TEXT(_("Matching platform")), HR_TEXT(text));
    }
}

static gboolean run(HrInvocation *call, GError **error)
{
    hr_progress_stage(call->progress, _("Reading"), 1);
    g_autoptr(HrQuery) query =
        hr_call_open(call, (HrRequest){call->args[0], .manner = HR_OPEN_LENIENTLY}, error);
    if (!query)
        return FALSE;
    g_autoptr(HrNotices) notices = hr_run_notices(query->run);
    hr_notices_extend(call->notices, notices);
    const char *target = hr_call_get(call, "save-mapping");
    if (target && !hr_mapping_save(query->run->mapping, target, query->run->input->files, error))
        return FALSE;

    g_autoptr(HrTable) facts = hr_facts_table(query, error);
    g_autoptr(GPtrArray) library = hr_library_list(call->notices);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        add_fitting(library, hr_socket_facts(query->run->mapping, memory), facts);
    if (!hr_call_print(call, facts, error))
        return FALSE;

    g_autoptr(GError) lack = NULL;
    if (!hr_notices_find(call->notices, "open-question") &&
        !hr_query_require(query, HR_NEED_TRAFFIC, &lack))
        hr_notices_add(call->notices, "no-memory", "%s", lack->message);

    /* CSV and JSON hold one table; `show counters` gives the other. */
    g_autoptr(HrTable) counters =
        call->format == HR_FORMAT_TEXT ? hr_query_table(query, "counters", NULL) : NULL;
    if (!counters || counters->n_rows == 0)
        return TRUE;
    putchar('\n');
    return hr_call_print(call, counters, error);
}

static const HrOption options[] = {
    {"save-mapping", "FILE", N_("Write the counter mapping, to edit and give with --mapping")},
    {NULL},
};

const HrCommand hr_info_command = {
    .name = "info",
    .usage = "TRACE",
    .summary = N_("Show what a trace holds, its counter mapping and the platforms that match"),
    .min_args = 1,
    .max_args = 1,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_FORMAT,
    .options = options,
    .run = run,
};
