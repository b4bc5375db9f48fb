/* headroom-cli measure: this machine's curves, kept as a platform. */
#include "cli/command.h"

#include "collect/measure.h"
#include "platform/measurement.h"

static const HrColumn columns[] = {
    {"id", N_("Id"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"write_percent", N_("Writes"), "%", HR_COLUMN_INTEGER},
    {"peak_gb_s", N_("Peak"), "GB/s", HR_COLUMN_REAL},
    {"unloaded_latency_ns", N_("Unloaded"), "ns", HR_COLUMN_REAL},
    {"peak_latency_ns", N_("At the peak"), "ns", HR_COLUMN_REAL},
};

static gboolean run(HrInvocation *call, GError **error)
{
    g_autoptr(HrPlatform) platform = hr_measure(call->options, NULL, NULL, call->progress, error);
    if (!platform)
        return FALSE;

    g_autoptr(HrTable) table = hr_table_new(platform->name, columns, G_N_ELEMENTS(columns));
    for (guint i = platform->n_curves; i-- > 0;) {
        const HrCurve *curve = &platform->curves[i];
        const HrPoint *last = &curve->points[curve->n_points - 1];
        hr_table_append(table, HR_TEXT(platform->id), HR_INTEGER(100 - curve->read_percent),
                        HR_REAL(last->bandwidth), HR_REAL(curve->points->latency),
                        HR_REAL(last->latency));
    }
    g_autofree char *how = hr_measurement_describe(platform);
    hr_notices_add(table->notices, "measured", "%s", how);
    hr_notices_extend(table->notices, platform->notices);
    hr_notices_add(table->notices, "imported", _("Saved as %s. Use it with --platform %s."),
                   platform->files[0], platform->id);
    if (hr_measurement_stands_for(platform, platform->measurement.processor, platform->memory))
        hr_notices_add(table->notices, "measured-picked",
                       _("Recordings from this kind of machine need no --platform."));
    return hr_call_print(call, table, error);
}

const HrCommand hr_measure_command = {
    .name = "measure",
    .usage = "[--id ID]",
    .summary = N_("Measure this machine’s curves in under a minute, and keep them as a platform"),
    .flags = HR_COMMAND_FORMAT,
    .options = hr_measure_options,
    .run = run,
};
