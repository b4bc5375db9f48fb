/* headroom-cli platforms: the platforms that have an id, and adding to them. */
#include "cli/command.h"

#include "platform/extrae-config.h"
#include "platform/library.h"
#include "platform/measurement.h"

#define USAGE "[import PATH | show PLATFORM | extrae PLATFORM EXTRAE.XML -o FILE]"

static const HrColumn columns[] = {
    {"id", N_("Id"), NULL, HR_COLUMN_TEXT},
    {"name", N_("Platform"), NULL, HR_COLUMN_TEXT},
    {"memory", N_("Memory"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"measured", N_("Measured"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"curves", N_("Curves"), NULL, HR_COLUMN_TEXT},
    {"counters", N_("Counters"), NULL, HR_COLUMN_TEXT},
    {"peak_gb_s", N_("Peak"), "GB/s", HR_COLUMN_REAL},
    {"unloaded_latency_ns", N_("Unloaded"), "ns", HR_COLUMN_REAL},
    {"clock_ghz", N_("Clock"), "GHz", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"cpu_model", N_("Processor key"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"memory_system", N_("Memory key"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"credit", N_("Measured by"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"measurement", N_("Measurement"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
};

static gboolean print(HrInvocation *call, HrPlatform *const *platforms, guint n, GError **error)
{
    g_autoptr(HrTable) table = hr_table_new(_("Platforms"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < n; i++) {
        const HrPlatform *platform = platforms[i];
        g_autofree char *families = g_strjoinv(" ", platform->families);
        g_autofree char *how = hr_measurement_describe(platform);
        hr_table_append(
            table, HR_TEXT(platform->id), HR_TEXT(platform->name),
            HR_TEXT(platform->any_memory ? NULL : hr_memory_kind_name(platform->memory)),
            HR_INTEGER(platform->measured),
            HR_TEXT(platform->measured ? _("measured") : _("modelled")),
            HR_TEXT(*families ? families : NULL), HR_REAL(hr_platform_peak(platform)),
            HR_REAL(hr_platform_unloaded_latency(platform)), HR_REAL(platform->clock_ghz),
            HR_TEXT(platform->cpu_model), HR_TEXT(platform->memory_system),
            HR_TEXT(platform->credit), HR_TEXT(how));
        if (how && n == 1)
            hr_notices_add(table->notices, "measured", "%s", how);
        hr_notices_extend(table->notices, platform->notices);
        if (platform->credit && !platform->measured)
            hr_notices_add(table->notices, "credit", _("The models follow measurements by %s."),
                           platform->credit);
    }
    return hr_call_print(call, table, error);
}

static gboolean import(HrInvocation *call, double clock_ghz, GError **error)
{
    HrImport options = {hr_call_get(call, "id"),
                        hr_call_get(call, "name"),
                        clock_ghz,
                        hr_call_get(call, "like"),
                        hr_call_get(call, "replace") != NULL,
                        hr_options_number(call->options, "sockets", 0)};
    g_autoptr(HrPlatform) platform = hr_library_import(call->args[1], &options, error);
    if (!platform)
        return FALSE;

    hr_notices_add(call->notices, "imported", _("Saved as %s. Use it with --platform %s."),
                   platform->files[0], platform->id);
    if (!platform->families[0] && !platform->measurement.processor)
        hr_notices_add(call->notices, "imported-bare",
                       _("Its processor is unknown, so it is never offered for a trace and has no "
                         "core for predictions. To take those from a similar platform, import it "
                         "again with --like PLATFORM --replace."));
    return print(call, &platform, 1, error);
}

static gboolean write_extrae_config(HrInvocation *call, const HrPlatform *platform, GError **error)
{
    const char *output = hr_call_require(call, "output", error);
    if (!output || !hr_extrae_config_write(call->args[2], output, platform, error))
        return FALSE;
    hr_terminal_say("%s", output);
    return TRUE;
}

static gboolean is_action(const HrInvocation *call, const char *name, guint n_args)
{
    return call->n_args == n_args && g_str_equal(call->args[0], name);
}

static gboolean run(HrInvocation *call, GError **error)
{
    double clock_ghz = hr_options_number(call->options, "clock", 0);
    if (call->n_args == 0) {
        g_autoptr(GPtrArray) all = hr_library_list(call->notices);
        return print(call, (HrPlatform **)all->pdata, all->len, error);
    }
    if (is_action(call, "import", 2))
        return import(call, clock_ghz, error);
    if (!is_action(call, "show", 2) && !is_action(call, "extrae", 3))
        return hr_fail(error, HR_ERROR_USAGE, _("Usage: %s %s"), g_get_prgname(), USAGE);

    g_autoptr(HrPlatform) platform = hr_platform_find(call->args[1], clock_ghz, error);
    return platform && (is_action(call, "show", 2) ? print(call, &platform, 1, error)
                                                   : write_extrae_config(call, platform, error));
}

static const HrOption options[] = {
    HR_CLOCK_OPTION("clock", N_("The processor’s clock, for curves that do not state it")),
    {"id", "ID", N_("The id to import it under")},
    {"name", "NAME", N_("The name to show for it")},
    {"like", "PLATFORM", N_("Take its counters and core from this platform")},
    {"replace", NULL, N_("Overwrite a platform of yours that has the same id")},
    {"sockets", "N",
     N_("The number of sockets that Intel MLC measured, if its output does not say"),
     HR_OPTION_COUNT, 1, 64},
    {NULL},
};

const HrCommand hr_platforms_command = {
    .name = "platforms",
    .usage = USAGE,
    .summary = N_("List the platforms, import measured curves, or set up Extrae for a platform"),
    .max_args = 3,
    .flags = HR_COMMAND_FORMAT | HR_COMMAND_OUTPUT,
    .options = options,
    .run = run,
};
