/* Reads a prediction's platforms and core parameters from the run and the options. */
#include "analysis/predict/inputs.h"

#include "platform/library.h"

const HrOption hr_predict_options[] = {
    {"reorder-buffer", "N", N_("The instructions that the core’s reorder buffer holds"),
     HR_OPTION_NUMBER, 1, 10000},
    {"ipc-max", "N", N_("The most instructions that the core completes in a cycle"),
     HR_OPTION_NUMBER, 0.1, 100},
    {"llc-cycles", "N", N_("The latency of a hit in the last-level cache, in cycles"),
     HR_OPTION_NUMBER, 1, 10000},
    {"miss-registers", "N", N_("The cache misses that the core can have under way"),
     HR_OPTION_NUMBER, 1, 10000},
    {"on", "PLATFORM", N_("Predict for the memory of this platform")},
    HR_CLOCK_OPTION("on-clock", N_("The clock of that platform’s curves, if they are in cycles")),
    {NULL},
};

const HrCoreParameter hr_core_parameters[HR_CORE_PARAMETERS] = {
    {N_("Reorder buffer"), G_STRUCT_OFFSET(HrCore, reorder_buffer)},
    {N_("Highest IPC"), G_STRUCT_OFFSET(HrCore, ipc_max)},
    {N_("Last-level cache cycles"), G_STRUCT_OFFSET(HrCore, llc_cycles)},
    {N_("Miss registers"), G_STRUCT_OFFSET(HrCore, miss_registers)},
};

HrPlatform *hr_predict_own_platform(HrRun *run)
{
    HrSums sums[HR_CURVED_MEMORIES] = {0};
    const GPtrArray *sockets = hr_run_series(run, HR_ROWS_SOCKETS);
    HrMemoryKind most = ((const HrSeries *)sockets->pdata[0])->row.memory;
    for (guint i = 0; i < sockets->len; i++) {
        const HrSeries *series = sockets->pdata[i];
        HrSums *sum = &sums[series->row.memory];
        hr_series_sum(series, 0, HR_TIME_END, sum);
        if (sum->integral[HR_METRIC_BANDWIDTH] > sums[most].integral[HR_METRIC_BANDWIDTH])
            most = series->row.memory;
    }
    return run->models[most]->platform;
}

HrPlatform *hr_predict_target(const HrQuery *query, HrPlatform *own, GError **error)
{
    const char *spec = hr_query_get(query, "on");
    double clock_ghz = hr_options_number(query->options, "on-clock", 0);
    /* If the target is the run's own platform, its clock is known already. */
    g_autofree char *path = g_canonicalize_filename(spec, NULL);
    if (clock_ghz == 0 && g_strcmp0(path, own->spec) == 0)
        return hr_platform_ref(own);

    g_autoptr(GError) problem = NULL;
    HrPlatform *target = hr_platform_find(spec, clock_ghz, &problem);
    if (!target) {
        g_autoptr(GString) message = g_string_new(problem->message);
        g_string_replace(message, " --clock", " --on-clock", 0);
        g_set_error_literal(error, problem->domain, problem->code, message->str);
    }
    return target;
}

HrCore hr_predict_core(const HrQuery *query, const HrPlatform *own)
{
    HrCore core = own->core;
    core.source = NULL;
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++)
        *hr_core_value(&core, i) =
            hr_options_number(query->options, hr_predict_options[i].name, *hr_core_value(&core, i));
    return core;
}
