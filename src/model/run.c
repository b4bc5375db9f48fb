/* The life of a run, and what can be said of it before any analysis. */
#include "model/run.h"

#include "base/strv.h"

HrRun *hr_run_new(HrRecording *recording, HrMapping *mapping,
                  HrPlatform *const platforms[HR_CURVED_MEMORIES], gboolean classic)
{
    HrRun *run = g_atomic_rc_box_new(HrRun);
    *run = (HrRun){hr_recording_ref(recording), recording->input, mapping, .classic = classic,
                   .cache = hr_cache_new()};
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    hr_strv_append(files, (const char *const *)run->input->files);
    if (mapping->path)
        g_strv_builder_add(files, mapping->path);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++) {
        if (!platforms[i])
            continue;
        run->models[i] = hr_curve_model_new(platforms[i], classic);
        hr_strv_append(files, (const char *const *)platforms[i]->files);
    }
    run->files = g_strv_builder_end(files);
    return run;
}

static void run_clear(gpointer data)
{
    HrRun *run = data;
    hr_cache_free(run->cache);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        g_clear_pointer(&run->models[i], hr_curve_model_free);
    g_strfreev(run->files);
    hr_mapping_free(run->mapping);
    hr_recording_unref(run->recording);
}

HrRun *hr_run_ref(HrRun *run)
{
    return g_atomic_rc_box_acquire(run);
}

void hr_run_unref(HrRun *run)
{
    g_atomic_rc_box_release_full(run, run_clear);
}

gboolean hr_run_require_curves(const HrRun *run, GError **error)
{
    if (!hr_mapping_check_sum(run->mapping, error))
        return FALSE;
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        if (hr_mapping_has(run->mapping, i) && !run->models[i])
            return hr_fail(error, HR_ERROR_CHOICE,
                           _("Latency and stress need the curves of the platform on which %s ran. "
                             "Choose one in the wizard, or with --platform."),
                           run->input->name);
    return TRUE;
}

GStrv hr_run_platforms(const HrRun *run)
{
    GStrv names = g_new0(char *, HR_CURVED_MEMORIES + 1);
    for (guint memory = 0, n = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (run->models[memory])
            names[n++] = hr_platform_describe(run->models[memory]->platform);
    return names;
}

static void note_assumptions(const HrRun *run, HrNotices *notices)
{
    const HrMapping *mapping = run->mapping;
    gboolean curves = run->models[HR_MEMORY_DDR] || run->models[HR_MEMORY_HBM];
    if (hr_mapping_needs_write_share(mapping) && !isnan(mapping->write_share))
        hr_notices_add(notices, "assumed-writes",
                       _("These counters do not tell reads from writes, so a write share of %g%% "
                         "is assumed. Latency and stress rest on it."),
                       100 * mapping->write_share);
    else if (hr_mapping_needs_write_share(mapping) && curves)
        hr_notices_add(notices, "write-share",
                       _("These counters do not tell reads from writes, so latency and stress are "
                         "a range over all the platform’s curves. Where one figure is shown, it is "
                         "the worst case. If you know the share of writes, give --write-share."));

    if (hr_mapping_sums_sockets(mapping) && mapping->sockets > 1 && curves)
        hr_notices_add(notices, "node-sums",
                       _("Each row adds up a node’s sockets. Latency and stress assume that its "
                         "%u sockets share the traffic evenly; a busier one fares worse."),
                       mapping->sockets);
    else if (hr_mapping_sums_sockets(mapping) && mapping->sockets != 1)
        hr_notices_add(notices, "node-sums", _("Each row adds up all the sockets of a node."));
}

HrNotices *hr_run_input_notices(const HrRun *run)
{
    HrNotices *notices = hr_notices_new();
    hr_notices_extend(notices, run->recording->notices);
    hr_notices_extend(notices, run->mapping->notices);
    for (guint i = 0; i < HR_CURVED_MEMORIES; i++)
        if (run->models[i])
            hr_notices_extend(notices, run->models[i]->platform->notices);
    note_assumptions(run, notices);
    return notices;
}
