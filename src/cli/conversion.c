/* Converts a trace as the options say, and prints the summary. */
#include "cli/conversion.h"

#include "analysis/scope/placement.h"

#define READING_SHARE 0.5
/* A longer summary would push the paths that follow it out of sight. */
#define MAX_SUMMARY_ROWS 32

/* Paraver's log collapses spaces, which would jumble a table. */
static void print_sentences(const HrTable *summary)
{
    for (gsize row = 0; row < summary->n_rows; row++)
        hr_terminal_say(
            _("%s, socket %.0f, %s: %.2f GB/s, peak %.2f GB/s, stress %.2f"),
            hr_table_text(summary, row, "node"), hr_table_number(summary, row, "socket"),
            hr_table_text(summary, row, "memory"), hr_table_number(summary, row, "bandwidth_gb_s"),
            hr_table_number(summary, row, "peak_gb_s"), hr_table_number(summary, row, "stress"));
}

static gboolean print_summary(HrInvocation *call, const HrRun *run, const HrTable *summary,
                              GError **error)
{
    if (call->format != HR_FORMAT_TEXT)
        return hr_call_print(call, summary, error);

    g_auto(GStrv) platforms = hr_run_platforms(run);
    for (GStrv platform = platforms; *platform; platform++)
        hr_terminal_say(_("Platform: %s"), *platform);
    if (summary->n_rows > MAX_SUMMARY_ROWS)
        hr_terminal_say(_("Rows written: %zu. “headroom-cli show” prints their figures."),
                        summary->n_rows);
    else if (g_getenv("PARAVER_LOADED") && !hr_call_get(call, "per-channel"))
        print_sentences(summary);
    else
        return hr_call_print(call, summary, error);
    return TRUE;
}

static gboolean make_folder(const char *target, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(target);
    return g_mkdir_with_parents(folder, 0777) == 0 || hr_fail_errno(error, folder);
}

HrConverted *hr_call_convert(HrInvocation *call, const char *input, const char *output,
                             gboolean quiet, GError **error)
{
    gboolean threads = hr_call_get(call, "thread-stress") != NULL;
    gboolean marks =
        (threads || hr_call_get(call, "keep-original")) && !hr_call_get(call, "no-budget");
    HrRequest request = {input, .needs = HR_NEED_STRESS,
                         .uses = threads || marks ? HR_NEED_ACTIVITY : 0};
    hr_progress_stage(call->progress, _("Reading"), READING_SHARE);
    g_autoptr(HrQuery) query = hr_call_open(call, request, error);
    g_autoptr(HrPlacement) placement = query && threads ? hr_placement_new(query, error) : NULL;
    if (!query || (threads && !placement))
        return NULL;

    g_autofree char *target = hr_convert_target(query->run->input, output);
    HrConvertOptions options = {
        .per_channel = hr_call_get(call, "per-channel") != NULL,
        .keep_original = hr_call_get(call, "keep-original") != NULL,
        .thread_stress = placement ? hr_placement_series(placement) : NULL,
        .selection = query->selection,
        .marked = marks ? query : NULL,
    };
    hr_progress_stage(call->progress, _("Writing"), 1);
    g_autoptr(HrConverted) converted =
        make_folder(target, error) ? hr_convert(query->run, target, &options, call->progress, error)
                                   : NULL;
    if (!converted) {
        /* A truncated or malformed file may be why. */
        hr_notices_extend(call->notices, query->run->recording->notices);
        return NULL;
    }

    hr_notices_extend(call->notices, converted->notices);
    hr_notices_extend(call->notices, placement ? placement->notices : NULL);
    return quiet || print_summary(call, query->run, converted->summary, error)
               ? g_steal_pointer(&converted)
               : NULL;
}
